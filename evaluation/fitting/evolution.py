"""Differential evolution on many populations side by side, for losses whose slopes say little."""

import numpy as np

from evaluation.fitting.objective import RULED_OUT, Objective
from limited_info_envs.core.compiled import Doubles, Indices, Mask

_ELITE = 0.2
_CROSSOVER = 0.9
_LEAPS_AT_ONCE, _STEPS_KEPT, _PATIENCE, _GAIN, _SHORTEST_STEP = 256, 12, 64, 0.02, 1e-4
_KEPT, _HOPS, _LEAPS, _SHORTEST_LEAP = 8, 16, 32, 1e-3


def evolve(
    objective: Objective,
    members: Doubles,
    losses: Doubles,
    parts: Indices,
    generations: int,
    tolerance: float,
    random: np.random.Generator,
) -> tuple[Doubles, Doubles]:
    """The last ``members`` (member, population, slot) and their ``losses``, best first.

    Each member steps toward one of the best, and along the difference of two others (Zhang and Sanderson's
    current-to-pbest). A population stops once its better half lies within ``tolerance``.
    """
    size, going = len(members), np.arange(len(parts))
    for generation in range(generations + 1):
        members, losses = _in_order(members, losses)
        going = going[losses[size // 2, going] - losses[0, going] > tolerance]
        if generation == generations or not len(going):
            break
        own, leaders = members[:, going], random.integers(max(int(_ELITE * size), 1), size=size)
        one = random.permutation(size)
        other = (one + random.integers(1, size, size)) % size
        stepped = own + random.uniform(0.4, 1, (size, 1, 1)) * (own[leaders] - own + own[one] - own[other])
        trial = np.where(random.random((size, 1, own.shape[2])) < _CROSSOVER, stepped, own).clip(0, 1)
        found = objective.losses(trial, parts[going])
        members[:, going] = np.where((found <= losses[:, going])[..., None], trial, own)
        losses[:, going] = np.minimum(found, losses[:, going])
    return members, losses


def hop(
    objective: Objective, members: Doubles, losses: Doubles, parts: Indices, random: np.random.Generator
) -> tuple[Doubles, Doubles]:
    """The same, after leaps of every size from the best few. This finds the narrow steps that evolution walks past."""
    kept, slots = min(len(members), _KEPT), members.shape[2]
    for _ in range(_HOPS):
        shape = (_LEAPS * slots, 1, slots)
        leaps = np.exp(random.uniform(np.log(_SHORTEST_LEAP), 0, shape)) * random.normal(size=shape)
        trial = (members[random.integers(kept, size=len(leaps))] + leaps * (random.random(shape) < 0.6)).clip(0, 1)
        members, losses = (
            np.concatenate([members[:kept], trial]),
            np.concatenate([losses[:kept], objective.losses(trial, parts)]),
        )
        # Members with one loss lie on one step. They count once, so that a wide step cannot crowd out the rest.
        members, losses = _in_order(members, losses)
        members, losses = _in_order(members, np.where(np.diff(losses, axis=0, prepend=-1) > 1e-6, losses, RULED_OUT))
    return members, losses


def over_steps(objective: Objective, starts: Doubles, stepped: Mask, random: np.random.Generator) -> Doubles:
    """The best point of one part that leaps from ``starts`` (start, slot) find, in the ``stepped`` slots alone.

    The others stay as in the first start, so that points with different losses lie on different steps. The best
    steps are often tiny and close to other good ones, so leaps go on from many of those until they stop gaining.
    """
    part, members = np.zeros(1, int), np.where(stepped, starts, starts[0])
    losses, idle = objective.losses(members[:, None], part)[:, 0], 0
    while idle < _PATIENCE:
        shape = (_LEAPS_AT_ONCE, len(stepped))
        sizes = np.exp(random.uniform(np.log(_SHORTEST_STEP), np.log(0.3), (_LEAPS_AT_ONCE, 1)))
        origins = members[random.integers(len(members), size=_LEAPS_AT_ONCE)]
        trial = (origins + np.where(stepped, sizes * random.normal(size=shape), 0)).clip(0, 1)
        found = objective.losses(trial[:, None], part)[:, 0]
        idle = 0 if found.min() < losses.min() - _GAIN else idle + 1
        # New points come first, so that they take the place of old ones with the same loss, and wander along a step.
        members, losses = np.concatenate([trial, members]), np.concatenate([found, losses])
        best = np.unique((losses / _GAIN).round(), return_index=True)[1][:_STEPS_KEPT]
        members, losses = members[best], losses[best]
    return members[:1]


def _in_order(members: Doubles, losses: Doubles) -> tuple[Doubles, Doubles]:
    order = losses.argsort(axis=0, kind="stable")
    return np.take_along_axis(members, order[..., None], 0), np.take_along_axis(losses, order, 0)
