"""The benchmark: fit each learner on one part of the data and score it on another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from baseline_learners import Learner
from baseline_learners.core.parameters import Scale
from evaluation.comparison import tables
from evaluation.comparison.checks import play_tables
from evaluation.comparison.entrants import Learners, admit_all, default_learners, named_learners
from evaluation.comparison.first_round import first_round_test
from evaluation.comparison.oddities import oddities
from evaluation.comparison.paths import path_table
from evaluation.comparison.splits import Fold, HoldOut, Plan, Side, plan_folds
from evaluation.comparison.tasks import Task, conversions_of, run_group, sharing_estimates
from evaluation.data.dataset import Dataset, checked_dataset
from evaluation.fitting.fit import interval_notes
from evaluation.fitting.refits import checked_resamples, with_refits
from evaluation.jobs.workers import run_jobs
from evaluation.results.public import Leaderboard
from evaluation.results.records import library_versions
from evaluation.scores.admission import Entrant
from evaluation.scores.catalog import SCORES, TITLES, ScoreName, available_scores
from evaluation.scores.playback import Forecasts
from evaluation.scores.score import Score
from limited_info_envs.core.checks import InputError, one_of
from limited_info_envs.core.compiled import Indices
from limited_info_envs.core.streams import resolve_seed


def benchmark(
    data: Dataset,
    learners: Learners | None = None,
    seed: int | None = 0,
    *,
    scores: Sequence[ScoreName] | None = None,
    hold_out: HoldOut = "units",
    folds: int | None = None,
    validation: Sequence[str] | None = None,
    calibration: Dataset | None = None,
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
    seed
        The seed of the folds, the searches and the simulations. None draws a fresh one.
    scores
        Some of ``"path_msd"``, ``"step_msd"`` and ``"log_loss"``. By default it is all that the data can give, but
        only the last two for an expensive learner.
    hold_out
        Whether to hold out independent ``"units"``, later ``"rounds"`` or whole ``"treatments"``.
    folds
        The number of folds of units. By default it is six, or one for each unit if there are fewer.
    validation
        The names of the units to hold out, in place of cross-validation.
    calibration
        Another study to which all learners are fitted instead.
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
    plan = plan_folds(data, hold_out, folds, validation, calibration, seed)
    source = data if calibration is None else calibration
    chosen = _chosen_scores(scores, source, data)
    learners = default_learners(plan) if learners is None else learners
    entrants, left_out = admit_all(named_learners(learners), source, data, more_feedback, progress)
    whole = cache(lambda name, each, *feedback: SCORES[name].of(each, *feedback))

    def part(name: str, entrant: Entrant, side: Side) -> tuple[Score, Indices]:
        return entrant.seated(whole(name, side.data, entrant.learner.needs, entrant.learner.reads)), side.units

    # The scale of an unknown game could come only from the rows that are held out.
    converts, scales = (
        calibration is not None and not data.seats,
        (Scale.of(source.all_seats()), Scale.of(data.all_seats())),
    )

    def task_of(score: str, name: str, fold: Fold) -> Task | None:
        fitted, scored = entrants[name]
        on_request = scores is not None or len(chosen) == 1
        if not (SCORES[score].exact or (fitted.plays(on_request) and scored.plays(on_request))):
            return None
        validation = part(score, scored, fold.validation) if fold.validation else None
        if isinstance(fitted.learner, Forecasts):
            if validation is None:
                return None
            return Task(name, matched[name, fold.number], score, fold.number, False, validation, validation, None, seed)
        reported, calibrated = fold is plan.folds[0] and score == chosen[-1], part(score, fitted, fold.calibration)
        conversions = conversions_of(fitted.learner, *scales) if converts else None
        return Task(name, fitted.learner, score, fold.number, reported, calibrated, validation, conversions, seed)

    matched = _matched_forecasts(entrants, plan, chosen)
    planned = [(fold, task_of(score, name, fold)) for score in chosen for name in entrants for fold in plan.folds]
    folds_of, tasks = [fold for fold, task in planned if task], [task for _, task in planned if task]
    intervals = intervals or bool(resamples)
    groups = sharing_estimates(tasks)
    jobs = [partial(run_group, [tasks[number] for number in group], intervals) for group in groups]
    results = dict(zip(chain(*groups), chain(*run_jobs(jobs, workers, "Fitting" * progress)), strict=True))
    done, players = list(zip(folds_of, tasks, map(results.__getitem__, range(len(tasks))), strict=True)), {}

    reported = [(task, task.objective(), result) for _, task, result in done if task.reported]
    fits = [(objective, result["estimated"]) for _, objective, result in reported]
    refitted = with_refits(fits, intervals, resamples, seed, workers, "Refitting" * progress)
    for (task, objective, result), found in zip(reported, refitted, strict=True):
        result["estimated"] = found
        has_path = not all(SCORES[each.score].exact for each in tasks if each.name == task.name)
        if entrants[task.name][1].plays(on_request=has_path):
            players[task.name] = task.converted(objective, found["values"]), entrants[task.name][1]
    chosen = [name for name in chosen if any(task.score == name for task in tasks)]
    references = {
        name: whole(name, plan.validated.data, "own", "own").of_units(plan.validated.units) for name in chosen
    }
    targets = [target for score in references.values() for target in score.targets]
    forecasts = [(task.name, len(held["by_unit"]), held["forecasts"]) for _, task, r in done if (held := r["held_out"])]
    notes = [
        *data.notes,
        *_pooling_note(source),
        *_conversion_note(calibration, tasks),
        *(f"{task.name}: {note}" for _, task, result in done for note in result["estimated"].get("notes", [])),
        *(
            f"{task.name} is estimated by its likelihood, and that one estimate serves every score."
            for task in tasks
            if task.learner.one_estimate and task.learner.search_ranges(scales[0])
        ),
        *(
            f"{task.name} is expensive, so it is not simulated, and one estimate serves every score."
            for task in tasks
            if task.learner.expensive and task.name not in players
        ),
        *interval_notes(source, len(plan.folds[0].calibration.units) * intervals),
        *(note for pair in entrants.values() for entrant in pair for note in entrant.notes),
    ]
    outcomes, checks = play_tables(data, players, bool(targets), seed, workers, progress)
    first_round = first_round_test(data, seed)
    board = Leaderboard(
        data=data.name,
        description=data.describe(),
        method=plan.method,
        citation="; ".join(filter(None, dict.fromkeys([data.citation, source.citation]))),
        notes=tuple(dict.fromkeys(notes)),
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
        oddities=oddities(data, first_round),
        left_out=left_out,
        sources={name: entrant.learner.source for name, (entrant, _) in entrants.items() if entrant.learner.source},
        resamples=resamples,
        versions=library_versions(),
    )
    return replace(board, notes=(*board.notes, *_collapse_notes(board)))


def _matched_forecasts(
    entrants: Mapping[str, tuple[Entrant, Entrant]], plan: Plan, chosen: Sequence[str]
) -> dict[tuple[str, int | None], Learner]:
    """By name and fold. A table that does not fit is refused before any work is done."""
    matched: dict[tuple[str, int | None], Learner] = {}
    for name, (entrant, _) in entrants.items():
        if isinstance(table := entrant.learner, Forecasts):
            whole = table.on(plan.validated.data, plan.validated.units)
            if not any(SCORES[score].exact for score in chosen):
                raise InputError(f"the forecasts of {name} can get only step_msd and log_loss")
            for fold in plan.folds:
                if side := fold.validation:
                    matched[name, fold.number] = (
                        whole if side.data is plan.validated.data else table.on(side.data, side.units)
                    )
    return matched


def _collapse_notes(board: Leaderboard) -> list[str]:
    fitted = set(board.parameters.loc[board.parameters["score"] == board.ranked_by, "learner"])
    return [
        f"The fit of {name} has collapsed to chance: even in sample, its {TITLES[board.ranked_by]} is within 1% of a "
        "uniform forecast's. Its score says that the model does not help here, and its estimates mean little."
        for name in board.at_chance
        if name in fitted
    ]


def _chosen_scores(asked: Sequence[str] | None, source: Dataset, data: Dataset) -> list[str]:
    possible = [score for score in available_scores(data) if score in available_scores(source)]
    if not possible:
        raise InputError(f"{source.name} and {data.name} have no score in common")
    named = [asked] if isinstance(asked, str) else asked or possible
    chosen = {one_of(f"a score on {data.name}", score, possible) for score in named}
    return [score for score in possible if score in chosen]


def _pooling_note(data: Dataset) -> list[str]:
    if len(data.treatments) == 1 or data.frequencies is not None:
        return []
    return [f"One set of parameters serves all treatments: {'; '.join(data.treatments)}."]


def _conversion_note(calibration: Dataset | None, tasks: Sequence[Task]) -> list[str]:
    if calibration is None:
        return []
    if all(task.conversions is None for task in tasks):
        return [
            f"Without the game, payoffs are taken to be in the units of {calibration.name}. Give the game to have "
            "parameters rescaled to its payoffs."
        ]
    names = ", ".join(sorted({name for task in tasks for name in task.conversions or ()})) or "none"
    return [
        f"Parameters are shown in the units of {calibration.name}. For scoring, learners are told the range of the "
        f"held-out game's payoffs, and these parameters are rescaled to it: {names}."
    ]
