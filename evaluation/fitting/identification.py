"""Which parameters the data say anything about."""

from typing import NamedTuple

import numpy as np

from evaluation.fitting.objective import RULED_OUT, Objective
from evaluation.fitting.search import Optimum
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices, Mask

REACH = 1 / 8
FLAT, _FLAT_IF_SIMULATED = 0.005, 1e-9
"""The first is in units of log-likelihood. Simulations share their draws, so there only no change at all is flat."""
_NEAR = 0.01
_COLLINEAR = 2e-4


class Identification(NamedTuple):
    identified: Mask
    """(part, slot)"""
    number: Indices
    """(part,): how many numbers the data settle. Of two parameters that act only through their product, that is one."""


def identification(objective: Objective, optimum: Optimum) -> Identification:
    """A parameter is not identified if it can move an eighth of its range, alone or with others, at no cost."""
    position, parts = optimum.position, np.arange(len(optimum.position))
    moved = np.repeat(position[None], 4 * position.shape[1], axis=0).reshape(-1, 4, *position.shape)
    possible = np.empty((position.shape[1], 2, len(parts)), np.bool_)
    for slot, span in enumerate(objective.ranges.values()):
        # Measured in even steps: where a range is searched finely, an eighth of the search is next to nothing.
        far = span.even.position_of(span.at(position[:, slot])) + np.array([[-REACH], [REACH]])
        moved[slot, :2, :, slot], possible[slot] = span.position_of(span.even.at(far)), (far >= 0) & (far <= 1)
        moved[slot, 2:, :, slot] += np.array([[-_NEAR], [_NEAR]])
    found = objective.losses(np.vstack([position[None], *moved]).clip(0, 1), parts)
    at_estimate, losses = found[0], found[1:].reshape(moved.shape[:-1])
    if (losses[:, 2:] >= RULED_OUT).any():
        raise InputError(
            f"{type(objective.learner).__name__}.probabilities() must be at least 0 and sum to 1 in every lane, and "
            "fails to right beside the best parameters; if exp() overflows, subtract each lane's maximum first"
        )
    flat = np.abs(losses[:, :2] - at_estimate) < (FLAT if objective.score.exact else _FLAT_IF_SIMULATED)
    matters = ~(possible & flat).any(axis=1).T
    if not objective.score.exact:
        return Identification(matters, matters.sum(axis=1))
    redundant, lost = _redundancy(objective.local(position, parts).curvature, matters)
    return Identification(matters & ~redundant, matters.sum(axis=1) - lost)


def _redundancy(curvature: Doubles, matters: Mask) -> tuple[Mask, Indices]:
    """The parameters that others can stand in for, and in how many independent ways."""
    size = np.sqrt(curvature.diagonal(0, 1, 2))
    scaled = (matters & (size > 0)) / np.maximum(size, 1e-30)
    correlation = curvature * scaled[:, :, None] * scaled[:, None] + np.eye(size.shape[1]) * (scaled == 0)[:, None]
    values, vectors = np.linalg.eigh(correlation)
    # A mere ridge is steep across and still bends along its length. A redundant direction does not bend at all.
    along = values / ((vectors * scaled[:, :, None]) ** 2).sum(axis=1).clip(min=1e-30)
    null = (values < _COLLINEAR) & (along * REACH**2 / 2 < 4 * FLAT)
    return (vectors**2 * null[:, None]).sum(axis=2) > 0.01, null.sum(axis=1)
