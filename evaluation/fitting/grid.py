"""Trying every point of a grid, as Chen and Khoroshilov (2002) do."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from baseline_learners import ModifiedEWA, PayoffAssessment, Reinforcement
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Range
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimates import Estimated, settled
from evaluation.fitting.jackknife import samples_of, widened
from evaluation.fitting.objective import RULED_OUT, Objective, Slot, Values
from evaluation.jobs.workers import run_batches
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed, real_array
from limited_info_envs.core.compiled import Doubles, Indices

Grid = Mapping[str, ArrayLike] | Literal["paper"]
Axes = dict[str, Doubles]
"""The values to try, by parameter."""

MAX_POINTS = 1_000_000
_POINTS_A_JOB = 64


def resolve_grid(grid: Grid, learner: Learner, data: Dataset) -> tuple[Learner, Axes]:
    """The learner with what the grid holds fixed, and each searched parameter's values."""
    if isinstance(grid, str) and grid == "paper":
        return papers_grid(learner, {design.name for design in data.designs.values()})
    if not isinstance(grid, Mapping) or not grid:
        raise InputError(f"grid must be 'paper', or name values to try, such as {{'rate': [0.1, 0.5]}}; got {grid!r}")
    axes = {name: np.unique(real_array(f"the grid of {name}", values)) for name, values in grid.items()}
    for name, values in axes.items():
        if not len(values) or name in learner.given:
            raise InputError(f"the grid of {name} needs at least one value, and the learner must leave {name} open")
        learner.replace(**{name: values})
    return learner, axes


def search_grid(
    objective: Objective,
    axes: Mapping[str, Doubles],
    intervals: bool,
    resamples: int,
    seed: int,
    workers: int | None,
    title: str,
) -> tuple[Objective, list[Estimated]]:
    """``objective`` with the grid's ends as its bounds, and the best point for each of its parts.

    Each unit's score at each point is known, so other samples of the units cost nothing. An interval reaches at least
    to the neighbouring points, between which the grid cannot tell.
    """
    score = objective.score
    slots = {(group, name): axis for group in range(len(score.parts[0])) for name, axis in axes.items()}
    if (count := math.prod(map(len, slots.values()))) > MAX_POINTS:
        raise InputError(f"the grid has {count:,} points, above the limit of {MAX_POINTS:,}")
    objective = replace(objective, ranges={slot: Range(axis[0], axis[-1]) for slot, axis in slots.items()})
    points = np.reshape(np.meshgrid(*slots.values(), indexing="ij"), (len(slots), -1))
    blocks, parts = np.array_split(points, math.ceil(count / _POINTS_A_JOB), axis=1), range(len(score.parts))
    each_part = [objective.on(score.of_part(part)) for part in parts]
    samples = [samples_of(len(each.score.units), intervals, resamples, seed) for each in each_part]
    jobs = [
        [partial(_losses, each, block, [*a, *b]) for block in blocks]
        for each, (a, b) in zip(each_part, samples, strict=True)
    ]
    estimates = []
    for part, (jackknife, _), results in zip(each_part, samples, run_batches(jobs, workers, title), strict=True):
        losses, places, least = (np.concatenate(each) for each in zip(*results, strict=True))
        winners = least.argmin(axis=0)
        chosen = [
            losses.argmin(),
            *(np.cumsum([0, *(b.shape[1] for b in blocks)])[winners] + places[winners, np.arange(len(winners))]),
        ]
        best, *refits = (dict(zip(slots, points[:, each].tolist(), strict=True)) for each in chosen)
        found = _at_point(slots, best, losses.reshape([len(axis) for axis in slots.values()]), bool(refits))
        estimates.append(widened(part, found, refits[: len(jackknife)], refits[len(jackknife) :]))
    return objective, estimates


def _losses(objective: Objective, points: Doubles, samples: list[Indices]) -> tuple[Doubles, Indices, Doubles]:
    """The loss at each of ``points`` (slot, point), and for each sample, as (1, sample), its best point and loss."""
    score, learners = objective.score, objective.learners(dict(zip(objective.ranges, points, strict=True)))
    weighted = np.fmin(score.by_unit(learners, points.shape[1], objective.seed), RULED_OUT) * score.weights
    sampled = np.reshape([weighted[:, sample].sum(axis=1) for sample in samples], (1, -1, len(weighted)))
    return weighted.sum(axis=1), sampled.argmin(axis=2), sampled.min(axis=2)


def _at_point(slots: Mapping[Slot, Doubles], best: Values, losses: Doubles, intervals: bool) -> Estimated:
    """A parameter is not identified if all its values score the same."""
    found, at = settled(best), np.unravel_index(losses.argmin(), losses.shape)
    for place, (axis, index) in enumerate(zip(slots.values(), at, strict=True)):
        line = np.moveaxis(losses, place, -1)[at[:place] + at[place + 1 :]]
        found["identified"][place] = identified = len(axis) == 1 or bool(np.ptp(line) > 1e-7 * line.min())
        if intervals and identified and len(axis) > 1:
            near = axis[max(int(index) - 1, 0) : index + 2]
            found["spreads"][place] = np.diff(near).max() / 2, near[0], near[-1]
    found["count"] = sum(found["identified"])
    return found


def papers_grid(learner: Learner, games: set[str]) -> tuple[Learner, Axes]:
    """The paper raises precision until its arithmetic overflows. This goes to 20 steps, past all its estimates."""
    cost_sharing = bool(games) and games <= {"serial_cost", "average_cost"}
    if not (cost_sharing or games == {"median_game"}):
        raise InputError(
            "the paper's grid is in the payoff units of serial_cost, average_cost and median_game; for "
            f"{listed(sorted(games)) or 'an unknown game'} give a grid of your own, or none for the global search"
        )
    tenths = np.arange(11) / 10
    precisions = np.arange(1, 21) / (1000 if cost_sharing else 10)
    held = {"initial": 200, "alpha": 0.75, "window": 1} if cost_sharing else {"initial": 0.5, "alpha": 0.5, "window": 1}
    if isinstance(learner, Reinforcement):
        axes = {"discount": tenths, "precision": precisions}
    elif isinstance(learner, ModifiedEWA):
        axes = {"delta": tenths, "rho": tenths, "precision": precisions}
    elif isinstance(learner, PayoffAssessment):
        widths = np.arange(101.0) if learner.shock == "uniform" else np.arange(1.0, 11)
        axes = {"rate": tenths, "noise": widths if cost_sharing else np.arange(1, 11) / 50}
    else:
        raise InputError(
            f"the paper has grids for reinforcement, modified-ewa and payoff-assessment; got {learner.name}"
        )
    still_open = learner.declared.keys() - learner.given
    if not (axes := {name: axis for name, axis in axes.items() if name in still_open}):
        raise InputError(f"{learner.label} leaves no parameter of the paper's grid open")
    return learner.replace(**{name: value for name, value in held.items() if name in still_open}), axes
