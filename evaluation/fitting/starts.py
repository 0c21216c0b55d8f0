"""Descents from many starts, until it is unlikely that a better optimum is left unseen."""

import numpy as np

from evaluation.fitting.descent import Ends, descend
from evaluation.fitting.objective import Objective
from limited_info_envs.core.compiled import Doubles, Indices, Mask

AGREEMENT = 0.05
"""Starts whose losses end this close have reached the same optimum. For log loss the unit is the log-likelihood's."""

_EDGE, _CENTRE = 0.08, 0.1
_UNSEEN, _WAVES = 0.04, 4
# Few decisions, as of one person, leave more optima and narrower ones, and make a start cheap.
_FEW, _UNSEEN_IF_FEW, _WAVES_IF_FEW = 500, 0.001, 6


def many_starts(objective: Objective, random: np.random.Generator, effort: int) -> tuple[Ends, Mask]:
    """Where all starts ended, and the parts in which they kept ending in new places."""
    count, slots = len(objective.score.parts), len(objective.ranges)
    few = objective.score.size < _FEW * count
    unseen, waves = (_UNSEEN_IF_FEW, _WAVES_IF_FEW) if few else (_UNSEEN, _WAVES)
    ends, best, probed = Ends.none(slots), np.full(count, np.inf), np.full(count, np.inf)
    going = np.arange(count)
    for wave in range(waves):
        reach, size = 0.5 if wave % 2 else _CENTRE, 2 * slots * effort << max(wave - 1, 0)
        starts = np.tile(random.uniform(0.5 - reach, 0.5 + reach, (size, slots)), (len(going), 1, 1))
        ends = ends.joined(_along_edges(objective, starts, going, best))
        # A narrow optimum often differs from a wide one in a single parameter.
        several = np.array([part for part in going if reached(ends.losses_of(part)) < (ends.part == part).sum()], int)
        while len(several := several[best[several] < probed[several] - AGREEMENT]):
            probed[several] = best[several]
            starts = ends.leaders(several).position[:, None].repeat(2 * slots, axis=1)
            found = _along_edges(objective, starts, several, best).leaders(several)
            ends = ends.joined(found.take(found.loss < probed[several] - AGREEMENT))
        if not len(going := going[[_unseen(ends.losses_of(part)) >= unseen for part in going]]):
            break
    return ends, np.array([_unseen(ends.losses_of(part)) >= _UNSEEN for part in range(count)])


def reached(losses: Doubles) -> int:
    return int((losses <= losses.min() + AGREEMENT).sum())


def levels(losses: Doubles) -> Indices:
    """A number for each different end. Ends far from the best are known less closely, so they merge more readily."""
    return np.unique(np.floor(np.log1p((losses - losses.min()) / AGREEMENT / 4) * 4), return_inverse=True)[1]


def _along_edges(objective: Objective, starts: Doubles, parts: Indices, best: Doubles) -> Ends:
    """From ``starts`` (part, start, slot), each with one parameter held near one end of its range at first.

    Optima often lie on a ridge along an edge, such as that of a small rate with a high precision, and descents from
    the inside seldom get there.
    """
    _, size, slots = starts.shape
    held = np.resize(np.eye(slots, dtype=np.bool_), (len(parts) * size, slots))
    edges = np.resize(np.repeat([_EDGE, 1 - _EDGE], slots), len(held))
    starts = np.where(held, edges[:, None], starts.reshape(-1, slots))
    return descend(objective, starts, np.repeat(parts, size), AGREEMENT / 10, best, held, released=True)


def _unseen(losses: Doubles) -> float:
    """The expected share of starts that lead to ends not seen yet (Boender and Rinnooy Kan), or 1 if in doubt."""
    different, starts = levels(losses).max() + 1, len(losses)
    return float(different * (different + 1) / (starts * (starts - 1))) if reached(losses) > 1 else 1.0
