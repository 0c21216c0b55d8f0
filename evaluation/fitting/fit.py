"""Scoring a learner on all of some data, and finding the parameters with which it scores best."""

from functools import partial
from typing import Literal, get_args

import numpy as np
import pandas as pd

from baseline_learners import Learner
from baseline_learners.core.names import LearnerLike, make_learner
from evaluation.data.dataset import Dataset, checked_dataset
from evaluation.fitting.bootstrap import FEW_UNITS, bootstrap_jobs, checked_resamples, resample_counts, uncertainty
from evaluation.fitting.estimates import Estimate, criteria_of, estimates_of
from evaluation.fitting.estimator import estimate
from evaluation.fitting.grid import Grid, best_points, grid_jobs, on_grid, resolve_grid
from evaluation.fitting.objective import Objective
from evaluation.jobs.workers import run_batches, run_jobs
from evaluation.results.public import Fit
from evaluation.scores.admission import admit
from evaluation.scores.catalog import SCORES, ScoreName, available_scores
from evaluation.scores.score import POOLED
from limited_info_envs.core.checks import one_of
from limited_info_envs.core.compiled import Indices
from limited_info_envs.core.streams import resolve_seed

Pooling = Literal["pooled", "role", "person"]
MEDIAN = "median person"


def score(data: Dataset, learner: LearnerLike, seed: int | None = 0, *, more_feedback: bool = False) -> pd.DataFrame:
    """Score a learner as it is, without fitting: a row an independent unit, a column a score."""
    data, seed, model = checked_dataset(data), resolve_seed(seed), make_learner(learner)
    entrant = admit(model, data, more_feedback)
    scores = {name: entrant.seated(SCORES[name].of(data, model.needs)) for name in available_scores(data)}
    by_unit = {name: each.evaluate([model], seed)["by_unit"] for name, each in scores.items()}
    return pd.DataFrame(by_unit, index=pd.Index(data.units, name="unit"))


def fit(
    data: Dataset,
    learner: LearnerLike,
    score: ScoreName | None = None,
    seed: int | None = 0,
    *,
    by: Pooling = "pooled",
    grid: Grid | None = None,
    bootstrap: int = 0,
    more_feedback: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> Fit:
    """Fit the parameters that ``learner`` was not given, to all of ``data``: pooled, or ``by`` role or person.

    The default ``score`` is log loss, which gives maximum likelihood, or path MSD where the data hold no histories.
    The search is global unless ``grid`` lists values to try or is ``"paper"``, for Chen and Khoroshilov's.
    ``bootstrap`` resamples of the independent units give standard errors and 95% intervals.
    """
    data, model, seed = checked_dataset(data), make_learner(learner), resolve_seed(seed)
    name = one_of(f"the score on {data.name}", score or available_scores(data)[-1], available_scores(data))
    one_of("by", by, get_args(Pooling))
    resamples = checked_resamples(bootstrap)
    model, axes = (model, None) if grid is None else resolve_grid(grid, model, data)
    entrant = admit(model, data, more_feedback, progress)
    whole = entrant.seated(SCORES[name].of(data, model.needs))
    parts, scale = {(POOLED,): whole} if by == "pooled" else whole.split(by), whole.scale
    objectives = [Objective.of(part, model, groups, scale) for groups, part in parts.items()]

    if axes is None:
        jobs = [partial(estimate, each, seed, scale) for each in objectives]
        found = list(run_jobs(jobs, workers, "Fitting" * progress))
        refits = [bootstrap_jobs(*each, resamples, seed) for each in zip(objectives, found, strict=True)]
        resampled = run_batches(refits, workers, "Bootstrap" * progress)
    else:
        objectives = [on_grid(each, axes) for each in objectives]
        grids = [grid_jobs(each, axes, resamples, seed) for each in objectives]
        points = [best_points(each) for each in run_batches(grids, workers, "Searching the grid" * progress)]
        found = [each.named(best[:, 0]) for each, best in zip(objectives, points, strict=True)]
        resampled = [[best[:, 1:]] for best in points]

    learners, estimates, fits = dict[str, Learner](), [], []
    totals, decisions = np.zeros((2, len(whole.units)))
    for objective, values, blocks in zip(objectives, found, resampled, strict=True):
        learners |= dict(zip(objective.groups, fitted := objective.learners(values), strict=True))
        estimates += estimates_of(objective, values, blocks)
        fits.append((values, in_sample := objective.score.evaluate(fitted, seed)))
        totals[objective.score.units] += in_sample["by_unit"] * in_sample["decisions"]
        decisions[objective.score.units] += in_sample["decisions"]
    if by == "person":
        estimates += _median_person(np.array([part.units[0] for part in parts.values()]), estimates, resamples, seed)
    table, value = pd.DataFrame(estimates, columns=Estimate._fields), float((totals / decisions).mean())
    notes = (*entrant.notes, *bootstrap_note(data, len(data.units), resamples))
    return Fit(learners, table, name, value, *criteria_of(fits)[1:], notes=notes)


def bootstrap_note(data: Dataset, units: int, resamples: int) -> list[str]:
    if not resamples or units >= FEW_UNITS:
        return []
    if units == 1:
        return [f"One independent {data.unit} cannot be resampled, so there are no standard errors."]
    return [f"The bootstrap has only {units} independent {data.unit}s to draw from: its intervals are rough."]


def _median_person(unit: Indices, estimates: list[Estimate], resamples: int, seed: int) -> list[Estimate]:
    """One person's estimates have no units to resample, but the median over people has. ``unit`` is by person."""
    units, rows = unit.max() + 1, []
    counts = resample_counts(units, resamples if units > 1 else 0, seed).astype(int)
    for name in dict.fromkeys(each.parameter for each in estimates):
        values = np.array([each.value for each in estimates if each.parameter == name])
        medians = np.array([[np.median(values.repeat(drawn[unit])) for drawn in counts]])
        error, low, high = uncertainty(medians, units)[0] if len(counts) else (np.nan,) * 3
        flagged = np.mean([each.at_bound for each in estimates if each.parameter == name]) > 0.5
        rows.append(Estimate(MEDIAN, name, float(np.median(values)), error, low, high, bool(flagged)))
    return rows
