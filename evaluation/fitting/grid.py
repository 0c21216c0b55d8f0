"""Trying every point of a grid, as Chen and Khoroshilov (2002) do."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from baseline_learners import ModifiedEWA, PayoffAssessment, Reinforcement
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Range
from evaluation.data.dataset import Dataset
from evaluation.fitting.bootstrap import resample_counts
from evaluation.fitting.objective import Objective, search_seeds
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed, real_array
from limited_info_envs.core.compiled import Doubles

Grid = Mapping[str, ArrayLike] | Literal["paper"]

MAX_POINTS = 1_000_000
_POINTS_A_JOB = 64


def resolve_grid(grid: Grid, learner: Learner, data: Dataset) -> tuple[Learner, dict[str, Doubles]]:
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


def on_grid(objective: Objective, axes: Mapping[str, Doubles]) -> Objective:
    """``objective`` over the grid's parameters, with the grid's ends as their bounds."""
    ranges = {(group, name): Range(axis[0], axis[-1]) for group in objective.groups for name, axis in axes.items()}
    if (points := math.prod(len(axes[name]) for _, name in ranges)) > MAX_POINTS:
        raise InputError(f"the grid has {points:,} points, above the limit of {MAX_POINTS:,}")
    return replace(objective, ranges=ranges)


def grid_jobs(
    objective: Objective, axes: Mapping[str, Doubles], resamples: int, seed: int
) -> list[Callable[[], tuple[Doubles, Doubles]]]:
    slots = [axes[name] for _, name in objective.ranges]
    points = np.reshape(np.meshgrid(*slots, indexing="ij"), (len(slots), -1))
    blocks = np.array_split(points, math.ceil(points.shape[1] / _POINTS_A_JOB), axis=1)
    return [partial(_best_of, objective, block, resamples, seed) for block in blocks]


def best_points(results: Sequence[tuple[Doubles, Doubles]]) -> Doubles:
    """(slot, 1 + resample): the best point for the data, and then for each resample."""
    values, losses = map(np.array, zip(*results, strict=True))
    best: Doubles = values[losses.argmin(axis=0), :, np.arange(losses.shape[1])].T
    return best


def _best_of(objective: Objective, values: Doubles, resamples: int, seed: int) -> tuple[Doubles, Doubles]:
    units = len(objective.score.units)
    weights = np.vstack([np.ones(units), resample_counts(units, resamples, seed)]) * objective.score.weights
    losses = weights @ objective.by_unit(values, search_seeds(seed)[0], "final").T
    return values[:, losses.argmin(axis=1)], losses.min(axis=1)


def papers_grid(learner: Learner, games: set[str]) -> tuple[Learner, dict[str, Doubles]]:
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
