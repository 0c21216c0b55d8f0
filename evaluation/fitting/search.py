"""The search for the best parameters: independent starts, until it is unlikely that a better peak is left unseen."""

from typing import NamedTuple

import numpy as np
from scipy.stats import qmc

from evaluation.fitting.descent import Ends, descend
from evaluation.fitting.evolution import evolve, hop
from evaluation.fitting.objective import Objective
from limited_info_envs.core.compiled import Doubles, Indices, Mask

AGREEMENT = 0.05
"""Starts whose losses end this close have reached the same optimum. For log loss the unit is the log-likelihood's."""

_POINTS_A_START = 4
_FIRST_WAVE, _WAVES = 8, 4
_UNSEEN = 0.04
_ISLAND, _GENERATIONS, _ISLAND_ROUNDS = 10, 30, 3
_FINALISTS = 6


class Optimum(NamedTuple):
    """A row for each of the score's parts."""

    position: Doubles
    loss: Doubles
    starts: Indices
    reached: Indices
    """How many of the independent ``starts`` ended here."""
    rugged: Mask
    """Whether slopes led to so many different ends that evolution took over."""
    ends: Ends


def search(objective: Objective, seed: int, effort: int = 1) -> Optimum:
    """A larger ``effort``, a power of two, multiplies the starts."""
    count, random = len(objective.score.parts), np.random.default_rng(seed)
    sobol = qmc.Sobol(len(objective.ranges), rng=random)
    if not objective.score.exact:
        return _through_noise(objective, sobol, random)
    ends, best, unsettled = list[Ends](), np.full(count, np.inf), np.arange(count)
    for wave in range(_WAVES):
        size = effort * _FIRST_WAVE << max(wave - 1, 0)
        starts = _best_points(objective, sobol, _POINTS_A_START * size, size, unsettled)[0]
        ends.append(descend(objective, np.vstack(list(starts)), np.tile(unsettled, size), AGREEMENT / 10, best))
        unsettled = unsettled[[not _settled(_losses_of(ends, part)) for part in unsettled.tolist()]]
        if not len(unsettled):
            break
    rugged = np.isin(np.arange(count), unsettled)
    for _ in range(_ISLAND_ROUNDS if len(unsettled) else 0):
        ends += [_island(objective, sobol, unsettled, random) for _ in range(2 * effort)]
        unsettled = unsettled[[_reached(_losses_of(ends, part)) < 2 for part in unsettled.tolist()]]
        if not len(unsettled):
            break
    position, loss, part = map(np.concatenate, zip(*ends, strict=True))
    order = np.lexsort((loss, part))
    leaders = order[np.searchsorted(part[order], np.arange(count))]
    polished = descend(objective, position[leaders], part[leaders], AGREEMENT / 200)
    reached = np.array([_reached(loss[part == each]) for each in range(count)])
    return Optimum(polished.position, polished.loss, np.bincount(part), reached, rugged, Ends(position, loss, part))


def _best_points(
    objective: Objective, sobol: qmc.Sobol, count: int, kept: int, parts: Indices
) -> tuple[Doubles, Doubles]:
    """The best of ``count`` new points in each part, (point, part, slot), and their losses."""
    points = sobol.random(count)
    losses = objective.losses(np.broadcast_to(points[:, None], (count, len(parts), points.shape[1])), parts)
    order = losses.argsort(axis=0, kind="stable")[:kept]
    return points[order], np.take_along_axis(losses, order, 0)


def _losses_of(ends: list[Ends], part: int) -> Doubles:
    return np.concatenate([each.loss[each.part == part] for each in ends])


def _reached(losses: Doubles) -> int:
    return int((losses <= losses.min() + AGREEMENT).sum())


def _settled(losses: Doubles) -> bool:
    """With w different ends from n starts, a share w (w + 1) / (n (n - 1)) of all starts is expected to lead elsewhere.

    That is Boender and Rinnooy Kan's rule. Ends far from the best are known less closely, so they merge more readily.
    """
    gaps = np.sort(losses - losses.min())
    distinct = np.unique(np.floor(np.log1p(gaps / AGREEMENT / 4) * 4)).size
    return _reached(losses) > 1 and distinct * (distinct + 1) < _UNSEEN * len(gaps) * (len(gaps) - 1)


def _island(objective: Objective, sobol: qmc.Sobol, parts: Indices, random: np.random.Generator) -> Ends:
    """One more independent start: a population evolves, and slopes then finish what is smooth."""
    size = _ISLAND * (1 + len(objective.ranges))
    first = _best_points(objective, sobol, 256, size, parts)
    members, _ = hop(objective, *(evolve(objective, *first, parts, _GENERATIONS, AGREEMENT, random)), parts, random)
    return descend(objective, members[0], parts, AGREEMENT / 10)


def _through_noise(objective: Objective, sobol: qmc.Sobol, random: np.random.Generator) -> Optimum:
    """A simulated score: one population evolves on few groups, and its best play off on more."""
    slots, part = len(objective.ranges), np.zeros(1, int)
    first = _best_points(objective, sobol, 2 ** min(5 + slots, 9), 8 + 3 * slots, part)
    finalists = evolve(objective, *first, part, 4 + 3 * slots, 2e-5, random)[0][:_FINALISTS]
    losses = objective.losses(finalists, part, "play-off")
    best = Ends(finalists[losses.argmin()], losses.min(axis=0), part)
    return Optimum(best.position, best.loss, part + 1, part + 1, np.ones(1, np.bool_), best)
