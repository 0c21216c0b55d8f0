"""Power by the number of sessions."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from baseline_learners import Learner, Varying
from baseline_learners.core.names import LearnerLike, as_list, make_learner
from evaluation.comparison.entrants import Learners, named_learners
from evaluation.comparison.power.effects import Treatments
from evaluation.comparison.power.rivals import Contest
from evaluation.comparison.recovery import MAX_REPEATS, left_open, seeds_of
from evaluation.data.dataset import MAX_ROWS
from evaluation.jobs.workers import run_batches, run_jobs
from evaluation.results.power import Power
from evaluation.results.records import FitRecord
from evaluation.results.statistics import FEWEST_TESTED, share_interval
from evaluation.results.summary import in_words
from evaluation.scores.admission import admit
from evaluation.scores.catalog import TITLES
from evaluation.simulation.subjects import simulate_choices
from limited_info_envs import Design, InputError, design_of
from limited_info_envs.core.checks import one_of, whole_number
from limited_info_envs.core.feedback import provides
from limited_info_envs.core.streams import resolve_seed
from limited_info_envs.lanes.policy import Task

_MOST_SIZES = 50
_PILOT_DECISIONS, _DECISIONS_A_JOB, _EXPERIMENTS_A_JOB = 10_000, 80_000, 10


def power(
    env: object,
    truth: Any,
    rivals: Learners | None = None,
    sessions: Sequence[int] = (4, 8, 16),
    *,
    seed: int | None = 0,
    vary: Mapping[str, Any] | None = None,
    model: LearnerLike | None = None,
    score: Literal["step_msd", "log_loss"] = "step_msd",
    repeats: int = 100,
    workers: int | None = None,
    progress: bool = False,
) -> Power:
    """Simulate an experiment many times at each size, and see how often its test finds what is there.

    With ``rivals``, success means that `benchmark` finds the true model significantly better than every one of them.
    With ``vary``, it means that `fit` finds an effect. Both tests are at the 5% level, after Holm's correction.

    Parameters
    ----------
    env
        The game and protocol. A session is one episode of it.
    truth
        The learner that the simulated subjects follow, or a `Fit`. It may have individual differences. A list gives one
        learner for each seat. With ``vary``, a dict gives one for each treatment.
    rivals
        The learners to tell it from. Parameters that they were not given are fitted.
    sessions
        The sizes to try. With several treatments, each is the total, which they share evenly.
    seed
        The seed of the experiments. None draws a fresh one.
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
    design, seed, repeats = design_of(env), resolve_seed(seed), whole_number("repeats", repeats, 1, MAX_REPEATS)
    if (rivals is None) == (vary is None):
        raise InputError("give either rivals to tell the truth from, or the parameters that vary, but not both")
    decisions, sizes = len(design.agents) * design.protocol.expected_rounds, _checked_sizes(sessions, design)
    truth = truth.learner if isinstance(truth, FitRecord) else truth
    first_seed, *seeds = seeds_of(seed, 1 + len(sizes))
    study: Contest | Treatments
    if vary is None:
        study, names, question = _contest(
            design, truth, rivals, model, one_of("score", score, ("step_msd", "log_loss"))
        )
        pilots: list[Callable[[int, int], Any]] = [partial(study.pilot, each) for each in study.models]
        arms, block = 1, [max(int(_DECISIONS_A_JOB / decisions / size), 1) for size in sizes]
    else:
        study, names, question = _treatments(design, truth, vary, model)
        pilots, arms, block = [study.pilot], len(study.truths), [_EXPERIMENTS_A_JOB] * len(sizes)
    sample = simulate_choices(design, "random", 1)
    reasons = [_too_few(size, len(sample.units), sample.unit, arms) for size in sizes]
    batches: list[list[Any]] = [[] for _ in sizes]
    if not all(reasons):
        pilot_size = max(round(_PILOT_DECISIONS / decisions), 2 * arms)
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
    overall = (wins.all(axis=2) if vary is None else wins.any(axis=2)).sum(axis=1)
    people = len(design.agents) * np.array(sizes)
    detail = pd.MultiIndex.from_product([sizes, names], names=["sessions", "against"]).to_frame(index=False)
    untested = np.array(reasons) != ""
    return Power(
        question,
        _with_shares(pd.DataFrame({"sessions": sizes}), overall, repeats, untested).assign(people=people),
        _with_shares(detail, wins.sum(axis=1).ravel(), repeats, untested.repeat(len(names))),
        tuple(filter(None, reasons)),
        repeats,
        seed,
    )


def _checked_sizes(sessions: Any, design: Design) -> list[int]:
    given = sessions if np.ndim(sessions) == 1 else [sessions]
    most = int(MAX_ROWS / len(design.agents) / design.protocol.expected_rounds)
    sizes = sorted({whole_number("each number of sessions", each, 1, most) for each in given})
    whole_number("the number of sizes", len(sizes), 1, _MOST_SIZES)
    return sizes


def _contest(
    design: Design, truth: Any, rivals: Any, model: LearnerLike | None, score: str
) -> tuple[Contest, list[str], str]:
    if isinstance(truth, Mapping):
        raise InputError("a truth for each treatment goes with vary=; rivals are compared in one treatment")
    truths, others = [make_learner(each) for each in as_list(truth)], named_learners(rivals)
    analysed, sample = _analysed(truths[0], model, design), simulate_choices(design, truths, 2)
    for each in (analysed, *others.values()):
        _check_feedback(each, design)
        admit(each, sample)
    question = (
        f"The chance that {analysed.name} is significantly better than {in_words(list(others))} on the {TITLES[score]}"
    )
    return Contest(design, truths, [analysed, *others.values()], score), list(others), question


def _treatments(design: Design, truth: Any, vary: Any, model: LearnerLike | None) -> tuple[Treatments, list[str], str]:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError(
            f"vary takes each parameter's value in every treatment, as in {{'precision': [0.3, 0.5]}}; got {vary!r}"
        )
    values = {name: each for name, each in vary.items() if not isinstance(each, str)}
    traits = {
        name: "treatment" if name in values else one_of("what a parameter varies with", each, ("treatment", "role"))
        for name, each in vary.items()
    }
    truths = _by_treatment(design, truth, values, "treatment" in traits.values())
    study = Treatments(design, truths, Varying(_analysed(next(iter(truths.values()))[0], model, design), traits))
    _check_feedback(study.model, design)
    effects = admit(study.model, study.data(2 * len(truths), 0)).learner
    assert isinstance(effects, Varying)
    return study, list(effects.effects), f"The chance of finding an effect on {in_words(list(vary), 'or')}"


def _check_feedback(model: Learner, design: Design) -> None:
    if not provides(given := design.protocol.feedback, model.needs):
        raise InputError(
            f"{model.name} needs {model.needs} feedback, but the planned game gives {given}; "
            f'plan it with feedback="{model.needs}", or leave that model out'
        )


def _by_treatment(design: Design, truth: Any, values: Mapping[str, Any], several: bool) -> dict[str, list[Learner]]:
    fewest = 2 if several else 1
    if isinstance(truth, Mapping):
        given = {str(name): [make_learner(each) for each in as_list(own)] for name, own in truth.items()}
    elif isinstance(truth, Varying):
        if not truth.trait_kinds or {*truth.trait_kinds} - {"treatment", "role"}:
            raise InputError("a truth with effects must have been fitted, and to treatments or roles alone")
        names: Any = truth.trait_kinds.get("treatment", ("1", "2")[:fewest])
        given = {
            name: [truth.bound_to(Task(people={"treatment": name, "role": role})) for role in design.game.roles]
            for name in names
        }
    else:
        count = max((np.size(each) for each in values.values()), default=fewest)
        given = {str(place + 1): [make_learner(each) for each in as_list(truth)] for place in range(count)}
    if any(np.shape(each) != (len(given),) for each in values.values()) or len(given) < fewest:
        raise InputError(
            f"a parameter that varies needs one value for each of two or more treatments; got {dict(values)}"
        )
    return {
        name: [each.replace(**{key: own[place] for key, own in values.items()}) for each in learners]
        for place, (name, learners) in enumerate(given.items())
    }


def _analysed(truth: Learner, model: LearnerLike | None, design: Design) -> Learner:
    return left_open(truth, design, ()) if model is None else make_learner(model)


def _too_few(sessions: int, units_each: int, unit: str, arms: int) -> str:
    units, fewest = sessions * units_each, sessions // arms * units_each
    opening = f"With {sessions} session{'s' if sessions > 1 else ''} no test is possible:"
    if units < FEWEST_TESTED:
        return (
            f"{opening} it needs {FEWEST_TESTED} independent {unit}s, and there {'are' if units > 1 else 'is'} {units}."
        )
    return f"{opening} it needs two independent {unit}s in each of the {arms} treatments." if fewest < 2 else ""


def _with_shares(table: pd.DataFrame, hits: Any, repeats: int, untested: Any) -> pd.DataFrame:
    low, high = share_interval(hits, repeats)
    return table.assign(power=hits / repeats, low=low, high=np.where(untested, 0, high))
