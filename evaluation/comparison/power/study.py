"""Power by the number of sessions."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from baseline_learners import Learner, Varying
from baseline_learners.core.names import LearnerLike, as_list, make_learner
from evaluation.comparison.entrants import Learners, named_learners
from evaluation.comparison.power.arms import Arms
from evaluation.comparison.power.effects import Treatments
from evaluation.comparison.power.outcomes import Outcome
from evaluation.comparison.power.rivals import Contest
from evaluation.comparison.recovery import MAX_REPEATS, left_open, seeds_of
from evaluation.data.dataset import MAX_ROWS, Dataset
from evaluation.jobs.workers import run_batches, run_jobs
from evaluation.results.power import Power
from evaluation.results.prediction import Prediction
from evaluation.results.records import FitRecord
from evaluation.results.statistics import FEWEST_TESTED, share_interval
from evaluation.results.summary import in_words
from evaluation.scores.admission import admit
from evaluation.scores.catalog import TITLES
from evaluation.scores.outcomes import MEANS, MeanName
from evaluation.simulation.subjects import simulate_choices
from limited_info_envs import Design, InputError, design_of
from limited_info_envs.core.checks import checked_window, listed, one_of, whole_number
from limited_info_envs.core.feedback import provides
from limited_info_envs.core.streams import resolve_seed
from limited_info_envs.lanes.policy import Task

_MOST_SIZES = 50
_PILOT_DECISIONS, _DECISIONS_A_JOB, _EXPERIMENTS_A_JOB = 10_000, 80_000, 10


class _Plan(NamedTuple):
    study: Contest | Treatments | Outcome
    names: list[str]
    """Of its tests."""
    question: str
    arms: Arms
    pilots: Sequence[Callable[[int, int], Any]] = ()
    experiments_a_job: int = 0
    """By default it follows from their size."""
    overall: Callable[..., Any] = np.any
    """Whether an experiment succeeds, given which of its tests do."""


def power(
    env: object,
    truth: Any,
    rivals: Learners | None = None,
    sessions: Sequence[int] = (4, 8, 16),
    *,
    seed: int | None = 0,
    outcome: MeanName | None = None,
    window: tuple[int, int] | None = None,
    vary: Mapping[str, Any] | None = None,
    model: LearnerLike | None = None,
    score: Literal["step_msd", "log_loss"] = "step_msd",
    repeats: int = 100,
    workers: int | None = None,
    progress: bool = False,
) -> Power:
    """Simulate an experiment many times at each size, and see how often its test finds what is there.

    With an ``outcome``, success means that `compare_treatments` finds a treatment that differs from the first. With
    ``rivals``, it means that `benchmark` finds the true model significantly better than every one of them. With
    ``vary``, it means that `fit` finds an effect. All tests are at the 5% level, after Holm's correction.

    Parameters
    ----------
    env
        The game and protocol. A session is one episode of it. With ``outcome`` or ``vary``, a dict gives one for each
        treatment.
    truth
        The learner that the simulated subjects follow, a `Fit` or a `Prediction`. It may have individual differences. A
        list gives one learner for each seat. With ``outcome`` or ``vary``, a dict gives one for each treatment.
    rivals
        The learners to tell it from. Parameters that they were not given are fitted.
    sessions
        The sizes to try. With several treatments, each is the total, which they share evenly.
    seed
        The seed of the experiments. None draws a fresh one.
    outcome
        What is compared between treatments: ``"mean_action"``, ``"mean_payoff"``, ``"efficiency"`` or
        ``"equilibrium_share"``. If the treatments are the same, the power is the size of the test.
    window
        The first and the last round of each match over which the ``outcome`` is taken. By default it is all rounds.
    vary
        The parameters whose effects are tested, each with its true value in every treatment, as in
        ``{"precision": [0.3, 0.5]}``. With ``"treatment"`` or ``"role"`` in place of the values, ``truth`` says how
        they differ. If it is a single ordinary learner, they do not, and the power is the size of the test.
    model
        What is fitted to stand for the truth. By default it is the true learner with all its parameters open.
    score
        The score on which rivals are compared. Effects are always fitted by maximum likelihood.
    repeats
        How many experiments to simulate at each size.
    workers
        How many cores to use. By default it is all of them. The result does not depend on it.
    progress
        Whether to show progress bars.

    Returns
    -------
    Power
        The power at each size, with a 95% interval.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> found = evaluation.power(lie.chicken(), "inertia(stay=0.9)", ["random"], [2, 12], repeats=10, workers=1)
    >>> found.table["power"].tolist()
    [0.0, 1.0]
    """
    seed, repeats = resolve_seed(seed), whole_number("repeats", repeats, 1, MAX_REPEATS)
    if sum(each is not None for each in (outcome, rivals, vary)) != 1:
        raise InputError(
            "give exactly one of these: an outcome to compare, rivals to tell the truth from, or parameters that vary"
        )
    if window is not None and outcome is None:
        raise InputError("a window of rounds goes with outcome=")
    truth = {name: _plain(each) for name, each in truth.items()} if isinstance(truth, Mapping) else _plain(truth)
    if outcome is not None:
        plan = _outcome(env, truth, one_of("outcome", outcome, MEANS), window)
    elif vary is not None:
        plan = _effects(env, truth, vary, model)
    else:
        plan = _contest(env, truth, rivals, model, one_of("score", score, ("step_msd", "log_loss")))
    study, names, question, arms, pilots, most_at_once, overall = plan
    decisions = max(len(each.agents) * each.protocol.expected_rounds for each in arms.designs.values())
    sizes = _checked_sizes(sessions, decisions)
    first_seed, *seeds = seeds_of(seed, 1 + len(sizes))
    block = [most_at_once or max(int(_DECISIONS_A_JOB / decisions / size), 1) for size in sizes]
    samples = {name: simulate_choices(each, "random", 1) for name, each in arms.designs.items()}
    reasons = [_too_few(arms.shares(size), samples) for size in sizes]
    batches: list[list[Any]] = [[] for _ in sizes]
    if not all(reasons):
        pilot_size = max(round(_PILOT_DECISIONS / decisions), 2 * len(arms.designs))
        starts = list(
            run_jobs(
                [partial(each, pilot_size, first_seed) for each in pilots], workers, "Piloting" if progress else ""
            )
        )
        for batch, size, most, own, reason in zip(batches, sizes, block, seeds, reasons, strict=True):
            counts = [] if reason else [len(each) for each in np.array_split(range(repeats), -(-repeats // most))]
            batch += [
                partial(study.wins, size, count, starts, each)
                for count, each in zip(counts, seeds_of(own, repeats), strict=False)
            ]
    found = run_batches(batches, workers, "Simulating experiments" if progress else "")
    wins = np.array([np.vstack(each) if each else np.zeros((repeats, len(names)), np.bool_) for each in found])
    people = [
        sum(len(arms.designs[name].agents) * share for name, share in arms.shares(size).items()) for size in sizes
    ]
    detail = pd.MultiIndex.from_product([sizes, names], names=["sessions", "against"]).to_frame(index=False)
    untested = np.array(reasons) != ""
    return Power(
        question,
        _with_shares(pd.DataFrame({"sessions": sizes}), overall(wins, axis=2).sum(axis=1), repeats, untested).assign(
            people=people
        ),
        _with_shares(detail, wins.sum(axis=1).ravel(), repeats, untested.repeat(len(names))),
        tuple(filter(None, reasons)),
        repeats,
        seed,
    )


def _checked_sizes(sessions: Any, decisions: float) -> list[int]:
    given = sessions if np.ndim(sessions) == 1 else [sessions]
    most = int(MAX_ROWS / decisions)
    sizes = sorted({whole_number("each number of sessions", each, 1, most) for each in given})
    whole_number("the number of sizes", len(sizes), 1, _MOST_SIZES)
    return sizes


def _plain(truth: Any) -> Any:
    if isinstance(truth, Prediction):
        return truth.people
    return truth.learner if isinstance(truth, FitRecord) else truth


def _outcome(env: object, truth: Any, outcome: str, window: Any) -> _Plan:
    arms = _arms(env, truth, {}, several=True)
    for design in () if window is None else arms.designs.values():
        window = checked_window(window, design.protocol.rounds, design.pace)
    first, *others = arms.designs
    rounds = "" if window is None else f" in rounds {window[0]} to {window[1]}"
    question = f"The chance of finding that the {outcome.replace('_', ' ')}{rounds} differs from that of {first!r}"
    return _Plan(Outcome(arms, outcome, window), others, question, arms)


def _contest(env: object, truth: Any, rivals: Any, model: LearnerLike | None, score: str) -> _Plan:
    if isinstance(truth, Mapping) or isinstance(env, Mapping):
        raise InputError(
            "a game or a truth for each treatment goes with outcome= or vary=; rivals are compared in one treatment"
        )
    design, truths, others = design_of(env), [make_learner(each) for each in as_list(truth)], named_learners(rivals)
    analysed, sample = _analysed(truths[0], model, design), simulate_choices(design, truths, 2)
    for each in (analysed, *others.values()):
        _check_feedback(each, design)
        admit(each, sample)
    question = (
        f"The chance that {analysed.name} is significantly better than {in_words(list(others))} on the {TITLES[score]}"
    )
    study = Contest(design, truths, [analysed, *others.values()], score)
    pilots = [partial(study.pilot, each) for each in study.models]
    return _Plan(study, list(others), question, Arms({"all": design}, {"all": truths}), pilots, overall=np.all)


def _effects(env: object, truth: Any, vary: Any, model: LearnerLike | None) -> _Plan:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError(
            f"vary takes each parameter's value in every treatment, as in {{'precision': [0.3, 0.5]}}; got {vary!r}"
        )
    values = {name: each for name, each in vary.items() if not isinstance(each, str)}
    traits = {
        name: "treatment" if name in values else one_of("what a parameter varies with", each, ("treatment", "role"))
        for name, each in vary.items()
    }
    arms = _arms(env, truth, values, "treatment" in traits.values())
    first = next(iter(arms.designs))
    study = Treatments(arms, Varying(_analysed(arms.truths[first][0], model, arms.designs[first]), traits))
    for design in arms.designs.values():
        _check_feedback(study.model, design)
    effects = admit(study.model, arms.data(2 * len(arms.designs), 0)).learner
    assert isinstance(effects, Varying)
    question = f"The chance of finding an effect on {in_words(list(vary), 'or')}"
    return _Plan(study, list(effects.effects), question, arms, [study.pilot], _EXPERIMENTS_A_JOB)


def _check_feedback(model: Learner, design: Design) -> None:
    if not provides(given := design.protocol.feedback, model.needs):
        raise InputError(
            f"{model.name} needs {model.needs} feedback, but the planned game gives {given}; "
            f'plan it with feedback="{model.needs}", or leave that model out'
        )


def _arms(env: object, truth: Any, values: Mapping[str, Any], several: bool) -> Arms:
    """Treatments take their names from the games or the truths, and are otherwise numbered."""
    games = {str(name): design_of(each) for name, each in env.items()} if isinstance(env, Mapping) else None
    truths, fewest = (
        {str(name): each for name, each in truth.items()} if isinstance(truth, Mapping) else None,
        1 + several,
    )
    count = max((np.size(each) for each in values.values()), default=fewest)
    names: Any = [str(place + 1) for place in range(count)] if truths is None else truths
    if isinstance(truth, Varying):
        if not truth.trait_kinds or {*truth.trait_kinds} - {"treatment", "role"}:
            raise InputError("a truth with effects must have been fitted, and to treatments or roles alone")
        names = truth.trait_kinds.get("treatment", names)
    designs = dict.fromkeys(names, design_of(env)) if games is None else games
    if truths is not None and truths.keys() != designs.keys():
        raise InputError(f"the games are for {listed(designs)}, but the truths are for {listed(truths)}")
    if values and (any(np.shape(each) != (len(designs),) for each in values.values()) or len(designs) < fewest):
        raise InputError(
            f"a parameter that varies needs one value for each of two or more treatments; got {dict(values)}"
        )
    if len(designs) < fewest:
        raise InputError(f"this question needs {'two or more treatments' if several else 'a game'}; got {len(designs)}")
    learners = {}
    for place, (name, design) in enumerate(designs.items()):
        own = truth if truths is None else truths[name]
        if isinstance(own, Varying):
            own = [own.bound_to(Task(people={"treatment": name, "role": role})) for role in design.game.roles]
        changes = {key: each[place] for key, each in values.items()}
        learners[name] = [make_learner(each).replace(**changes) for each in as_list(own)]
    return Arms(designs, learners)


def _analysed(truth: Learner, model: LearnerLike | None, design: Design) -> Learner:
    return left_open(truth, design, ()) if model is None else make_learner(model)


def _too_few(shares: Mapping[str, int], samples: Mapping[str, Dataset]) -> str:
    """``samples`` holds one session of each treatment."""
    by_treatment = [share * len(samples[name].units) for name, share in shares.items()]
    sessions, arms, units, fewest = sum(shares.values()), len(shares), sum(by_treatment), min(by_treatment)
    unit = kinds.pop() if len(kinds := {each.unit for each in samples.values()}) == 1 else "unit"
    opening = f"With {sessions} session{'s' if sessions > 1 else ''} no test is possible:"
    if units < FEWEST_TESTED:
        return (
            f"{opening} it needs {FEWEST_TESTED} independent {unit}s, and there {'are' if units > 1 else 'is'} {units}."
        )
    return f"{opening} it needs two independent {unit}s in each of the {arms} treatments." if fewest < 2 else ""


def _with_shares(table: pd.DataFrame, hits: Any, repeats: int, untested: Any) -> pd.DataFrame:
    low, high = share_interval(hits, repeats)
    return table.assign(power=hits / repeats, low=low, high=np.where(untested, 0, high))
