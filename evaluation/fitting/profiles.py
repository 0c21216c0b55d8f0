"""Intervals from the profile of the loss: all values that lose no more than a threshold when the others adjust.

Under the model the threshold is chi-square's. Units may differ by more than the model allows, so it is raised to where
the interval is as wide as a cluster jackknife's with Student's t, if that is wider.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from evaluation.fitting.descent import descend
from evaluation.fitting.objective import Local, Objective
from evaluation.fitting.search import Optimum
from evaluation.results.statistics import NORMAL, SIGNIFICANCE
from limited_info_envs.core.compiled import Doubles, Indices, Mask

ON_A_BOUND = float(np.sqrt(-2 * np.log(0.05)))
"""The rule of three. Where something rare never happened, chi-square's threshold would miss one time in seven."""
_CLOSE, _MOST_ROUNDS = 0.03, 12


class Clustering(NamedTuple):
    """By slot, what the differences between units say."""

    inflation: Doubles
    """The jackknife's standard error over the model's own."""
    freedom: Doubles
    """The degrees of freedom of that standard error."""


def profile_intervals(objective: Objective, optimum: Optimum, wanted: Mask, clustering: Clustering | None) -> Doubles:
    """(part, slot, 3): the standard error, and the ends of a 95% interval. NaN where none is ``wanted``."""
    position, size = optimum.position, optimum.position.shape[1]
    covariance, inflation, reach = np.linalg.inv(_curvature(objective, position)), np.ones(size), np.full(size, NORMAL)
    if clustering is not None:
        inflation = clustering.inflation
        reach = np.maximum(special.stdtrit(clustering.freedom, 1 - SIGNIFICANCE / 2) * inflation, NORMAL)
    part, slot = np.nonzero(wanted)
    # The way in which the others adjust, for each standard error that the parameter moves.
    step = covariance[part, slot] / np.sqrt(covariance[part, slot, slot])[:, None]
    far = np.maximum(reach[slot], ON_A_BOUND * (np.abs(position[part, slot] - 0.5) > 0.49))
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


def clustering_of(objective: Objective, position: Doubles, uneven: bool) -> Clustering:
    """One pass of lanes gives all units' slopes and curvatures."""
    units = len(objective.score.units)
    each = objective.on(objective.score.unit_by_unit()).local(np.tile(position, (units, 1)), np.arange(units))
    return clustering_from(each, uneven)


def clustering_from(each: Local, uneven: bool) -> Clustering:
    """From the loss in each unit, which is left out by one Newton step.

    Where units tell ``uneven`` amounts about a parameter, as about a treatment that few of them had, the degrees of
    freedom are Satterthwaite's, as Bell and McCaffrey proposed.
    """
    units, slots = each.slope.shape
    curvature = each.curvature.sum(axis=0) + np.eye(slots)
    own, covariance = each.curvature + np.eye(slots) / units, np.linalg.inv(curvature)
    # On a bound the slopes do not add up to zero. Only how they differ between units is noise.
    slopes, without = each.slope - own @ covariance @ each.slope.sum(axis=0), np.linalg.inv(curvature - each.curvature)
    variance = (without @ slopes[..., None])[..., 0].var(axis=0) * (units - 1)
    freedom = np.full(slots, units - 1.0)
    for slot in range(slots) if uneven else ():
        # Under the model, the steps have a covariance that is a diagonal less a matrix of low rank.
        pulls = np.einsum("uij,uj->ui", own, without[:, slot])
        alone, shared = (pulls * without[:, slot]).sum(axis=1), (pulls @ covariance * pulls).sum(axis=1)
        squares = (alone**2 - 2 * alone * shared).sum() + np.trace(
            np.linalg.matrix_power(covariance @ pulls.T @ pulls, 2)
        )
        freedom[slot] = np.clip((alone - shared).sum() ** 2 / max(squares, 1e-300), 1, units - 1)
    return Clustering(np.sqrt(variance / covariance.diagonal()), freedom)


def tests_of_zero(objective: Objective, optimum: Optimum, slots: Indices, clustering: Clustering) -> Doubles:
    """The p-values of these slots' being 0, which are below 5% just where their intervals leave 0 out."""
    held, spans = np.eye(len(objective.ranges), dtype=np.bool_)[slots], [*objective.ranges.values()]
    zeros = np.array([span.position_of(0) if slot in slots else np.nan for slot, span in enumerate(spans)])
    # Each starts once from the optimum, and once with all of them at 0, in case the others must move far.
    starts = np.where(np.concatenate([held, np.broadcast_to(held.any(axis=0), held.shape)]), zeros, optimum.position)
    losses = descend(objective, starts, np.zeros(len(starts), int), 0.005, held=np.tile(held, (2, 1))).loss
    roots = np.sqrt(2 * (losses.reshape(2, -1).min(axis=0) - optimum.loss[0]).clip(min=0))
    clustered = special.stdtr(clustering.freedom[slots], -roots / np.maximum(clustering.inflation[slots], 1e-12))
    p: Doubles = 2 * np.maximum(special.ndtr(-roots), clustered)
    return p


def _curvature(objective: Objective, positions: Doubles) -> Doubles:
    """One more unit of it keeps a parameter without effect within its range."""
    return objective.local(positions, np.arange(len(positions))).curvature + np.eye(positions.shape[1])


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
