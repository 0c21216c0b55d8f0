"""Intervals from the profile of the loss: all values that lose no more than a threshold when the others adjust.

Under the model the threshold is chi-square's. Units may differ by more than the model allows, so it is raised to where
the interval is as wide as a cluster jackknife's with Student's t, if that is wider.
"""

import numpy as np
from scipy import special

from evaluation.fitting.descent import descend
from evaluation.fitting.objective import Objective
from evaluation.fitting.search import Optimum
from evaluation.results.statistics import student
from limited_info_envs.core.compiled import Doubles, Indices, Mask

_NORMAL = float(special.ndtri(0.975))
_ON_A_BOUND = float(np.sqrt(-2 * np.log(0.05)))
"""The rule of three. Where something rare never happened, chi-square's threshold would miss one time in seven."""
_CLOSE, _MOST_ROUNDS = 0.03, 12


def profile_intervals(objective: Objective, optimum: Optimum, wanted: Mask, clustered: bool) -> Doubles:
    """(part, slot, 3): the standard error, and the ends of a 95% interval. NaN where none is ``wanted``."""
    position, size = optimum.position, optimum.position.shape[1]
    # One more unit of curvature keeps a parameter without effect within its range.
    curvature = objective.local(position, np.arange(len(position))).curvature + np.eye(size)
    covariance, inflation, reach = np.linalg.inv(curvature), np.ones(size), np.full(size, _NORMAL)
    if clustered:
        inflation = np.sqrt(_jackknife_variance(objective, position[0], curvature[0]) / covariance[0].diagonal())
        reach = np.maximum(student(len(objective.score.units)) * inflation, _NORMAL)
    part, slot = np.nonzero(wanted)
    # The way in which the others adjust, for each standard error that the parameter moves.
    step = covariance[part, slot] / np.sqrt(covariance[part, slot, slot])[:, None]
    far = np.maximum(reach[slot], _ON_A_BOUND * (np.abs(position[part, slot] - 0.5) > 0.49))
    cases = np.tile(part, 2), np.tile(slot, 2), np.concatenate([-step, step]), np.tile(far, 2)
    ends = _crossings(objective, optimum, *cases).reshape(2, -1)

    found = np.full((*wanted.shape, 3), np.nan)
    for place, span in enumerate(objective.ranges.values()):
        mine = slot == place
        (low, high), value = span.at(ends[:, mine]), span.at(position[part[mine], place])
        # Half the width, unless a bound cuts one side short.
        cut = (ends[0, mine] <= 0) | (ends[1, mine] >= 1)
        half = np.where(cut, np.maximum(high - value, value - low), (high - low) / 2)
        found[part[mine], place] = np.column_stack([half / far[mine] * max(inflation[place], 1), low, high])
    return found


def _jackknife_variance(objective: Objective, position: Doubles, curvature: Doubles) -> Doubles:
    """Each unit is left out by one Newton step. One pass of lanes gives all units' slopes and curvatures."""
    units = len(objective.score.units)
    each = objective.on(objective.score.unit_by_unit()).local(np.tile(position, (units, 1)), np.arange(units))
    # On a bound the slopes do not add up to zero. Only how they differ between units is noise.
    slopes = each.slope - (each.curvature + np.eye(len(position)) / units) @ np.linalg.solve(
        curvature, each.slope.sum(axis=0)
    )
    variance: Doubles = np.linalg.solve(curvature - each.curvature, slopes[..., None])[..., 0].var(axis=0) * (units - 1)
    return variance


def _crossings(
    objective: Objective, optimum: Optimum, part: Indices, slot: Indices, step: Doubles, reach: Doubles
) -> Doubles:
    """For each case, where the root of twice the profile's rise gets to ``reach``, or else the bound."""
    cases, centre, least = np.arange(len(part)), optimum.position[part], optimum.loss[part]
    side, held = np.sign(step[cases, slot]), np.eye(step.shape[1], dtype=np.bool_)[slot]
    inner, inner_root = centre.copy(), np.zeros(len(part))
    for case in cases:  # Another peak within the threshold belongs to the interval too.
        roots = np.sqrt(2 * (optimum.ends.loss - least[case]).clip(min=0))
        outward = side[case] * (optimum.ends.position[:, slot[case]] - centre[case, slot[case]])
        outward[(optimum.ends.part != part[case]) | (roots >= reach[case])] = 0
        if outward.max() > abs(step[case, slot[case]]):
            inner[case], inner_root[case] = optimum.ends.position[outward.argmax()], roots[outward.argmax()]
    outer, outer_root, going = inner.copy(), np.full(len(part), np.nan), cases
    trial = (inner + step * (reach - inner_root)[:, None]).clip(0, 1)
    for _ in range(_MOST_ROUNDS):
        found = descend(objective, trial[going], part[going], 0.01 * reach.min() ** 2, held=held[going])
        root = np.sqrt(2 * (found.loss - least[going]).clip(min=0))
        within = root < reach[going]
        inner[going[within]], inner_root[going[within]] = found.position[within], root[within]
        outer[going[~within]], outer_root[going[~within]] = found.position[~within], root[~within]

        share, beyond = (reach - inner_root) / (outer_root - inner_root), reach / inner_root.clip(min=reach / 3)
        between, onward = (
            inner + share.clip(0.1, 0.9)[:, None] * (outer - inner),
            centre + beyond[:, None] * (inner - centre),
        )
        trial = np.where(np.isnan(share)[:, None], onward, between).clip(0, 1)
        at_bound = inner[going, slot[going]] == (side[going] > 0)
        if not len(going := going[~at_bound & (np.abs(root / reach[going] - 1) > _CLOSE)]):
            break
    ends: Doubles = np.where(
        np.isnan(share), onward[cases, slot], (inner + share[:, None] * (outer - inner))[cases, slot]
    )
    ends[going] = np.where(np.isnan(share), side > 0, outer[cases, slot])[going]
    return ends.clip(0, 1)
