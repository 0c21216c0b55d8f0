"""The benchmark: fit each learner on one part of the data and score it on another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from baseline_learners import Learner
from evaluation.comparison import tables
from evaluation.comparison.agenda import Agenda, chosen_scores
from evaluation.comparison.checks import play_tables
from evaluation.comparison.entrants import Learners, admit_all, default_learners, named_learners
from evaluation.comparison.first_round import first_round_test
from evaluation.comparison.notes import collapse_notes, method_notes
from evaluation.comparison.oddities import oddities
from evaluation.comparison.paths import path_table
from evaluation.comparison.splits import HoldOut, plan_folds
from evaluation.comparison.tasks import Done, run_group, sharing_estimates
from evaluation.comparison.treatments import treatment_tests
from evaluation.data.dataset import Dataset, checked_dataset
from evaluation.fitting.effort import EffortName, effort_named
from evaluation.fitting.estimators import estimator_for
from evaluation.fitting.refits import checked_resamples, with_refits
from evaluation.jobs.workers import run_jobs
from evaluation.results.public import Leaderboard
from evaluation.results.records import library_versions
from evaluation.scores.admission import Entrant
from evaluation.scores.catalog import SCORES, ScoreName
from limited_info_envs.core.streams import resolve_seed

Players = dict[str, tuple[Learner, Entrant]]


def benchmark(
    data: Dataset,
    learners: Learners | None = None,
    *,
    seed: int | None = 0,
    scores: Sequence[ScoreName] | None = None,
    hold_out: HoldOut = "units",
    folds: int | None = None,
    validation: Sequence[str] | None = None,
    calibration: Dataset | None = None,
    effort: EffortName = "usual",
    intervals: bool = False,
    bootstrap: int = 0,
    more_feedback: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> Leaderboard:
    """Rank learners by how well they predict choices that they were not fitted to.

    Each learner is estimated anew for each score and fold, by the same means as in `fit`. Give at most one of
    ``hold_out``, ``folds``, ``validation`` and ``calibration``.

    Parameters
    ----------
    data
        The choices to predict.
    learners
        A list of learners, their names or `Forecasts`, or a dict that gives each the name to show. Parameters that a
        learner was given are held at their values. An entry that is itself a list has a learner for each role.
        The default is Chen and Khoroshilov's three rules, ``inertia`` and ``random``.
        Where there are histories, ``generalist`` joins them, and ``count-table`` if the game stays the same.
        Where the game is known, so do ``nash`` and ``qre``.
    seed
        The seed of the folds, the searches and the simulations. None draws a fresh one.
    scores
        Some of ``"path_msd"``, ``"path_rps"``, ``"step_msd"`` and ``"log_loss"``. By default it is all that the data
        can give, but only the last two for an expensive learner. The path RPS needs more than two ordered actions.
    hold_out
        Whether to hold out independent ``"units"``, later ``"rounds"`` or whole ``"treatments"``.
    folds
        The number of folds of units. By default it is six, or one for each unit if there are fewer.
    validation
        The names of the units to hold out, in place of cross-validation.
    calibration
        Another study to which all learners are fitted instead.
    effort
        How hard each search tries, as in `fit`.
    intervals
        Whether the reported parameters get standard errors and intervals. The scores always get theirs.
    bootstrap
        The number of bootstrap resamples for the reported parameters, as in `fit`. It implies ``intervals``.
    more_feedback
        Whether to score learners that need more feedback than the people had. Otherwise they are left out.
    workers
        How many cores to use. By default it is all of them. The result does not depend on it.
    progress
        Whether to show progress bars.

    Returns
    -------
    Leaderboard
        The held-out scores, their differences and the estimates.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=20), "inertia", sessions=6)
    >>> evaluation.benchmark(data, ["random", "inertia"], folds=2, workers=1).table["learner"].tolist()
    ['inertia', 'random']
    """
    data, seed, resamples = checked_dataset(data), resolve_seed(seed), checked_resamples(bootstrap)
    searching = effort_named(effort)
    plan = plan_folds(data, hold_out, folds, validation, calibration, seed)
    source = data if calibration is None else calibration
    chosen = chosen_scores(scores, source, data)
    models = named_learners(default_learners(plan) if learners is None else learners)
    entrants, left_out = admit_all(models, source, data, more_feedback, progress)
    simulates_all = scores is not None or len(chosen) == 1
    agenda = Agenda(data, calibration, plan, chosen, simulates_all, entrants, left_out, seed, searching)
    intervals = intervals or resamples > 0

    done = _run(agenda, intervals, workers, progress)
    players = _finish_reported_fits(agenda, done, intervals, resamples, workers, progress)

    notes = tuple(dict.fromkeys(method_notes(agenda, done, players, intervals)))
    board = _report(agenda, done, players, notes, resamples, workers, progress)
    return replace(board, notes=(*notes, *collapse_notes(board)))


def _run(agenda: Agenda, intervals: bool, workers: int | None, progress: bool) -> Done:
    tasks = [task for _, task in agenda.tasks]
    groups = sharing_estimates(tasks)
    jobs = [partial(run_group, [tasks[number] for number in group], intervals) for group in groups]
    by_group = run_jobs(jobs, workers, "Fitting" if progress else "")
    results = dict(zip(chain(*groups), chain(*by_group), strict=True))
    done = [(fold, task, results[number]) for number, (fold, task) in enumerate(agenda.tasks)]
    reported = {task.name: (task.objective(), result["estimated"]) for _, task, result in done if task.reported}
    for _, task, result in done:
        if task.name in reported:
            objective, reference = reported[task.name]
            result["estimated"] = estimator_for(task.learner).aligned(objective, result["estimated"], reference)
    return done


def _finish_reported_fits(
    agenda: Agenda, done: Done, intervals: bool, resamples: int, workers: int | None, progress: bool
) -> Players:
    """Gives their results the intervals that take refits, and returns those of the learners that can be simulated."""
    reported = [(task, task.objective(), result) for _, task, result in done if task.reported]
    fits = [(objective, result["estimated"]) for _, objective, result in reported]
    refitted = with_refits(fits, intervals, resamples, agenda.seed, workers, "Refitting" if progress else "")
    with_path = {task.name for _, task, _ in done if not SCORES[task.score].exact}
    players = {}
    for (task, objective, result), found in zip(reported, refitted, strict=True):
        result["estimated"] = found
        _, scored = agenda.entrants[task.name]
        if scored.plays(on_request=task.name in with_path):
            players[task.name] = task.converted(objective, found["values"]), scored
    return players


def _report(
    agenda: Agenda,
    done: Done,
    players: Players,
    notes: tuple[str, ...],
    resamples: int,
    workers: int | None,
    progress: bool,
) -> Leaderboard:
    data, plan, seed = agenda.data, agenda.plan, agenda.seed
    scores = dict.fromkeys(task.score for _, task, _ in done)
    references = {name: agenda.whole(name, plan.validated.data).of_units(plan.validated.units) for name in scores}
    drawn = next((name for name in reversed(references) if references[name].targets), None)
    targets = references[drawn].targets if drawn else ()
    held_out = [(task.name, result["held_out"]) for _, task, result in done if task.score == drawn]
    forecasts = [(name, len(each["by_unit"]), each["forecasts"]) for name, each in held_out if each]
    outcomes, checks = play_tables(data, players, bool(targets), seed, workers, progress)
    first_round = first_round_test(data, seed=seed)
    sources = {name: fitted.learner.hints.source for name, (fitted, _) in agenda.entrants.items()}
    return Leaderboard(
        data=data.name,
        description=data.describe(),
        method=plan.method,
        citation="; ".join(filter(None, dict.fromkeys([data.citation, agenda.source.citation]))),
        notes=notes,
        seed=seed,
        units=tables.unit_table(done),
        folds=tables.fold_table(plan),
        fits=tables.fit_table(done),
        parameters=tables.parameter_table(done),
        references=tables.reference_table(references),
        paths=path_table(targets, forecasts),
        criteria=tables.criteria_table(done),
        outcomes=outcomes,
        checks=checks,
        first_round=first_round,
        treatments=treatment_tests(data),
        oddities=oddities(data, first_round),
        left_out=agenda.left_out,
        sources={name: source for name, source in sources.items() if source},
        resamples=resamples,
        versions=library_versions(),
    )
