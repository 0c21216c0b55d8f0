"""Levenberg and Marquardt's method within bounds, from many starts side by side.

SciPy's minimisers take one start at a time, and a pass over the histories costs hardly more for dozens than for one.
"""

from typing import NamedTuple

import numpy as np

from evaluation.fitting.objective import Local, Objective
from limited_info_envs.core.compiled import Doubles, Indices, Mask

_FIRST_REACH = 0.3
_LEAST_DAMPING = 1e-3
_SHORTEST_STEP = 2e-5
_MOST_STEPS = 150
_NEARLY = 10
_HOPELESS = 0.01
"""A start ends when it stands to gain less than this share of its distance from its part's best."""


class Ends(NamedTuple):
    """Where starts ended, a row a start."""

    position: Doubles
    loss: Doubles
    part: Indices

    @classmethod
    def none(cls, slots: int) -> "Ends":
        return cls(np.empty((0, slots)), np.empty(0), np.empty(0, int))

    def joined(self, others: "Ends") -> "Ends":
        return Ends._make(map(np.concatenate, zip(self, others, strict=True)))

    def take(self, rows: Indices | Mask) -> "Ends":
        return Ends(self.position[rows], self.loss[rows], self.part[rows])

    def leaders(self, parts: Indices) -> "Ends":
        """The best in each of these parts."""
        order = np.lexsort((self.loss, self.part))
        return self.take(order[np.searchsorted(self.part[order], parts)])

    def of_part(self, part: int | np.integer) -> "Ends":
        return self.take(self.part == part)


def descend(
    objective: Objective,
    starts: Doubles,
    parts: Indices,
    tolerance: float,
    best: Doubles | None = None,
    held: Mask | None = None,
    released: bool = False,
) -> Ends:
    """Each start goes on until it stands to gain less than ``tolerance``. ``held`` (start, slot) do not move.

    Given the ``best`` loss so far in each part, which is kept up to date, starts that lag far behind end sooner.
    If ``released``, the held slots join in once the others have nearly settled.
    """
    position, moving = starts.copy(), np.arange(len(starts))
    held = np.zeros(starts.shape, np.bool_) if held is None else held.copy()
    loss, slope, curvature = objective.local(position, parts)
    damping = np.maximum(np.linalg.norm(slope * ~held, axis=1) / _FIRST_REACH, _LEAST_DAMPING)
    for _ in range(_MOST_STEPS):
        # The step to take, and a bolder one that shows how much there may be left to gain.
        twice = np.concatenate([moving, moving])
        dampings = np.concatenate([damping[moving], np.minimum(damping[moving], 30 * tolerance)])
        steps, gains = newton_steps(position[twice], Local(loss, slope[twice], curvature[twice]), dampings, held[twice])
        step, expected, enough = steps[: len(moving)], gains[: len(moving)], np.full(len(moving), tolerance)
        if best is not None:
            np.minimum.at(best, parts[moving], loss[moving])
            enough += _HOPELESS * (loss[moving] - best[parts[moving]])
        left, stuck = np.maximum(expected, gains[len(moving) :]), np.abs(step).max(axis=1) <= _SHORTEST_STEP
        if released and (ready := held[moving].any(axis=1) & (stuck | (left < _NEARLY * enough))).any():
            held[moving[ready]] = False
            damping[moving[ready]] += np.linalg.norm(slope[moving[ready]], axis=1) / _FIRST_REACH
            continue
        if not (going := (left > enough) & ~stuck).any():
            break
        moving, step, expected = moving[going], step[going], expected[going]
        found = objective.local(position[moving] + step, parts[moving])
        ratio = (loss[moving] - found.loss) / np.maximum(expected, 1e-12)
        stiffness = np.einsum("si,sij,sj->s", step, curvature[moving], step) / (step**2).sum(axis=1)
        eased = damping[moving] * np.where(ratio > 0.7, 0.15, np.where(ratio > 0.3, 0.6, 1.5))
        damping[moving] = np.where(ratio > 0, eased, np.maximum(4 * damping[moving], stiffness / 2)) + _LEAST_DAMPING
        moved = moving[ratio > 0]
        position[moved] += step[ratio > 0]
        loss[moved], slope[moved], curvature[moved] = (each[ratio > 0] for each in found)
    return Ends(position.clip(0, 1), loss, parts)


def newton_steps(position: Doubles, local: Local, damping: Doubles, held: Mask) -> tuple[Doubles, Doubles]:
    """The damped Newton steps and their expected gains. A slot that meets a bound stays there, and the rest adjust."""
    identity, step = np.eye(position.shape[1]), np.zeros_like(position)
    fixed = held | ((position <= 0) & (local.slope > 0)) | ((position >= 1) & (local.slope < 0))
    stiffness = (local.curvature.diagonal(0, 1, 2) * ~fixed).sum(axis=1)
    matrix = local.curvature + (damping + 1e-7 * stiffness)[:, None, None] * identity
    for _ in range(3):
        wanted = np.linalg.solve(
            np.where(fixed[..., None], identity, matrix), np.where(fixed, step, -local.slope)[..., None]
        )[..., 0]
        step = np.minimum(np.maximum(wanted, -position), 1 - position)
        if not (cut := np.abs(step - wanted) > 1e-12).any():
            break
        share = np.where(cut, step / np.where(cut, wanted, 1), 2)
        fixed |= cut & (share <= share.min(axis=1, keepdims=True) + 1e-9)
    return step, -(step * (local.slope + (local.curvature @ step[..., None])[..., 0] / 2)).sum(axis=1)
