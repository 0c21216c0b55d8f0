"""Scoring a learner on all of some data, and finding the parameters with which it scores best."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from baseline_learners import Hierarchy, Learner, Mixture, Varying
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.populations.varying import Vary
from evaluation.data.dataset import Dataset, checked_dataset
from evaluation.fitting.effects import effect_table
from evaluation.fitting.estimates import Estimate, Estimated, criteria_of, estimates_of
from evaluation.fitting.estimator import estimate
from evaluation.fitting.grid import Grid, resolve_grid, search_grid
from evaluation.fitting.median import median_person
from evaluation.fitting.objective import Objective
from evaluation.fitting.people import people_table, share_table, with_gamma
from evaluation.fitting.refits import checked_resamples, with_refits
from evaluation.jobs.workers import run_jobs
from evaluation.results.public import Fit
from evaluation.scores.admission import admit
from evaluation.scores.catalog import SCORES, ScoreName, available_scores
from evaluation.scores.forecasts import asked_once
from limited_info_envs.core.checks import InputError, one_of
from limited_info_envs.core.streams import resolve_seed

Pooling = Literal["pooled", "role", "person", "hierarchical"]


def score(data: Dataset, learner: LearnerLike, seed: int | None = 0, *, more_feedback: bool = False) -> pd.DataFrame:
    """Score a learner as it is, without fitting it.

    Nothing is held out here. If the game is not known, a rule that scales payoffs is told the range of all recorded
    payoffs, unless it comes from `fit` and so brings a range of its own.

    Parameters
    ----------
    data
        The choices to forecast.
    learner
        A learner, its class or its name.
    seed
        The seed of the simulations. None draws a fresh one.
    more_feedback
        Whether to score a learner that needs more feedback than the people had.

    Returns
    -------
    pandas.DataFrame
        A row for each independent unit, and a column for each score that the data can give. An expensive learner
        and `Forecasts` get only the step scores.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=10), "inertia", sessions=3)
    >>> evaluation.score(data, "random").mean().round(3).to_dict()
    {'path_msd': 0.5, 'step_msd': 0.5, 'log_loss': 0.693}
    """
    data, seed, model = checked_dataset(data), resolve_seed(seed), make_learner(learner)
    entrant = admit(model, data, more_feedback)
    names = available_scores(data)
    names = [name for name in names if SCORES[name].exact or entrant.plays(on_request=len(names) == 1)]
    scores = asked_once(
        entrant.learner, [entrant.seated(SCORES[name].of(data, model.needs, model.reads)) for name in names], seed
    )
    by_unit = {
        name: each.evaluate([player], seed)["by_unit"] for name, (each, player) in zip(names, scores, strict=True)
    }
    return pd.DataFrame(by_unit, index=pd.Index(data.units, name="unit"))


def fit(
    data: Dataset,
    learner: LearnerLike,
    score: ScoreName | None = None,
    seed: int | None = 0,
    *,
    by: Pooling = "pooled",
    grid: Grid | None = None,
    vary: Vary | None = None,
    intervals: bool = True,
    bootstrap: int = 0,
    more_feedback: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> Fit:
    """Estimate the parameters that a learner was not given, on all of the data.

    Parameters
    ----------
    data
        The choices to fit.
    learner
        A learner, its class or its name. Parameters that it was given are held at their values.
    score
        What is minimised. The default is ``"log_loss"``, which gives maximum likelihood, or ``"path_msd"`` where the
        data hold only overall frequencies.
    seed
        The seed of the search. None draws a fresh one.
    by
        Whether one set of parameters serves everybody (``"pooled"``), or each ``"role"`` or ``"person"`` has its own.
        ``"hierarchical"`` estimates the population from which each person's parameters are drawn.
    vary
        Parameters that depend on the ``"treatment"``, the ``"role"`` or a covariate, as in
        ``{"precision": "treatment"}``. The result's ``tests`` hold the effects.
    grid
        Values to try in place of the search, such as ``{"rate": [0.2, 0.5]}``, or ``"paper"`` for the grid of Chen
        and Khoroshilov (2002).
    intervals
        Whether to work out standard errors and 95% intervals.
    bootstrap
        How many times to fit all over again to a resample of the independent units. The standard errors are then the
        bootstrap's, and the intervals also hold its percentile intervals.
    more_feedback
        Whether to fit a learner that needs more feedback than the people had.
    workers
        How many cores to use. By default it is all of them. The result does not depend on it.
    progress
        Whether to show a progress bar.

    Returns
    -------
    Fit
        The fitted learner, its estimates and how well it does.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=50), "inertia(stay=0.8)", sessions=30)
    >>> stay = evaluation.fit(data, "inertia", workers=1).estimates.iloc[0]
    >>> print(round(stay["value"], 1), stay["low"] < 0.8 < stay["high"])
    0.8 True
    """
    data, model, seed = checked_dataset(data), make_learner(learner), resolve_seed(seed)
    name = one_of(f"the score on {data.name}", score or available_scores(data)[-1], available_scores(data))
    model, split = _model(model, one_of("by", by, get_args(Pooling)), vary, name, grid)
    resamples = checked_resamples(bootstrap)
    model, axes = (model, None) if grid is None else resolve_grid(grid, model, data)
    entrant = admit(model, data, more_feedback, progress)
    whole = entrant.seated(SCORES[name].of(data, model.needs, model.reads))
    model, scale = whole.informed(entrant.learner), whole.scale
    objectives = [
        Objective.of(each, model, seed, scale) for each in ([whole] if split == "pooled" else whole.split(split))
    ]

    if axes is None:
        found = run_jobs(
            [partial(estimate, each, seed, intervals, scale) for each in objectives], workers, "Fitting" * progress
        )
        fits = _part_by_part(list(zip(objectives, found, strict=True)))
        refitted = with_refits(fits, intervals, resamples, seed, workers, "Refitting" * progress)
        fits = [(objective, each) for (objective, _), each in zip(fits, refitted, strict=True)]
    else:
        title = "Searching the grid" * progress
        fits = _part_by_part(
            [search_grid(each, axes, intervals, resamples, seed, workers, title) for each in objectives]
        )

    learners, rows, units = dict[str, Learner](), list[Estimate](), list[int]()
    (totals, decisions), likelihood = np.zeros((2, len(whole.units))), 0.0
    for objective, each in fits:
        part, fitted = objective.score, objective.learners(each["values"])
        learners |= dict(zip(part.parts[0], fitted, strict=True))
        rows += estimates_of(objective, part.parts[0], each)
        units += [part.units[0]] * (len(rows) - len(units))
        in_sample = part.evaluate(fitted, seed)
        totals[part.units] += in_sample["by_unit"] * in_sample["decisions"]
        decisions[part.units] += in_sample["decisions"]
        likelihood += in_sample["log_likelihood"]
    if by == "person":
        rows += median_person(
            pd.DataFrame(rows, columns=Estimate._fields).assign(unit=units), intervals or bool(resamples)
        )
    searches = [(", ".join(objective.score.parts[0]), each["starts"], each["reached"]) for objective, each in fits]
    tables, model, first = dict[str, Any](), entrant.learner, fits[0][1]
    if "people" in first:
        tables["people"] = people_table(data, model, first)
    if isinstance(model, Mixture) and "people" in first:
        rows, tables["shares"] = list(with_gamma(data, rows)), share_table(model, rows)
    if isinstance(model, Varying) and "p" in first:
        tables["tests"] = effect_table(model, first, len(data.units))
    likelihood = first.get("log_likelihood", likelihood)
    own_notes = [note for _, each in fits for note in each.get("notes", [])]
    return Fit(
        learners,
        pd.DataFrame(rows, columns=Estimate._fields),
        name,
        float((totals / decisions).mean()),
        pd.DataFrame(searches, columns=["group", "starts", "reached"]),
        *criteria_of([each for _, each in fits], likelihood, decisions.sum()),
        notes=(*data.notes, *entrant.notes, *interval_notes(data, len(data.units) * intervals), *own_notes),
        **tables,
    )


def _model(learner: Learner, by: Pooling, vary: Vary | None, score: str, grid: object) -> tuple[Learner, Any]:
    """The learner that stands for the whole request, and how that is pooled."""
    if vary is not None and by != "pooled":
        raise InputError(f"vary= lets pooled parameters depend on something, so it cannot go with by={by!r}")
    model = Hierarchy(learner) if by == "hierarchical" else learner if vary is None else Varying(learner, vary)
    by = "pooled" if by == "hierarchical" else by
    if isinstance(model, Mixture | Hierarchy | Varying) and (by != "pooled" or grid is not None):
        raise InputError(f"{model.name} is fitted to all people at once by its own method, without by= or grid=")
    if isinstance(model, Mixture | Hierarchy) and not SCORES[score].is_likelihood:
        raise InputError(f"{model.name} is estimated from the likelihood of people's choices, so it needs log_loss")
    return model, by


def interval_notes(data: Dataset, units: int) -> list[str]:
    if units != 1:
        return []
    return [f"With one independent {data.unit}, intervals hold only if the model is true, and only for that one."]


def _part_by_part(found: Sequence[tuple[Objective, Sequence[Estimated]]]) -> list[tuple[Objective, Estimated]]:
    return [(whole.on(whole.score.of_part(part)), each) for whole, parts in found for part, each in enumerate(parts)]
