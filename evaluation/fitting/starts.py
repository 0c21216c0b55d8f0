"""Descents from many starts, until it is unlikely that a better optimum is left unseen."""

import math

import numpy as np

from evaluation.fitting.descent import Ends, descend
from evaluation.fitting.objective import Objective
from limited_info_envs.core.compiled import Doubles, Indices, Mask

AGREEMENT = 0.05
"""Starts whose losses end this close have reached the same optimum. For log loss the unit is the log-likelihood's."""

_FEWEST, _EDGE, _CENTRE = 8, 0.08, 0.1
_WORTH_PROBING, _MANY_SLOTS = 0.25, 5
_BESIDE, _ROUGHNESS = 0.05, 2
_RIVAL = 20
"""Ends further behind the best are mostly plateaus, on which the learner ignores its payoffs."""
_UNSEEN, _WAVES = 0.04, 4
# Few decisions, as of one person, leave more optima and narrower ones, and make a start cheap.
_FEW, _UNSEEN_IF_FEW, _WAVES_IF_FEW = 500, 0.001, 6


def many_starts(objective: Objective, random: np.random.Generator) -> tuple[Ends, Mask]:
    """Where all starts ended, and the parts in which they kept ending in new places."""
    count, slots, stages = len(objective.score.parts), len(objective.ranges), objective.effort.stages
    few = objective.score.size < _FEW * count
    size = 2 * slots * math.ceil(_FEWEST / 2 / slots) * objective.effort.breadth
    waves = _WAVES_IF_FEW if few else _WAVES
    ends, going = Ends.none(slots), np.arange(count)
    best, last_probe = np.full((2, count), np.inf)
    for wave in range(waves if "more starts" in stages else 1):
        if wave > 1:
            size *= 2
        # Waves take turns: from near the centre along lines just inside the edges, and from anywhere along the edges.
        reach, edge = (0.5, 0.0) if wave % 2 else (_CENTRE, _EDGE)
        starts = random.uniform(0.5 - reach, 0.5 + reach, (size, slots))
        ends = ends.joined(_along_edges(objective, np.tile(starts, (len(going), 1, 1)), going, best, edge))
        if "probes" in stages:
            ends = probed(objective, ends, going, best, last_probe)
        going = going[[not _is_settled(ends.of_part(part), few) for part in going]]
        if not len(going):
            break
    return ends, np.array([_is_rugged(ends.of_part(part)) for part in range(count)])


def probed(objective: Objective, ends: Ends, parts: Indices, best: Doubles, last_probe: Doubles) -> Ends:
    """A narrow optimum often differs from a wide one in a single parameter, so each is probed from the best end.

    ``last_probe`` is each part's best loss at the time of its last probe, and is kept up to date.
    """
    unsure = parts[[np.ptp(ends.of_part(part).loss) > AGREEMENT for part in parts]]
    while len(unsure := unsure[best[unsure] < last_probe[unsure] - _WORTH_PROBING]):
        last_probe[unsure] = best[unsure]
        around = ends.leaders(unsure).position[:, None].repeat(2 * len(objective.ranges), axis=1)
        found = _along_edges(objective, around, unsure, best, _EDGE).leaders(unsure)
        ends = ends.joined(found.take(found.loss < last_probe[unsure] - AGREEMENT))
    return ends


def beside_best(ends: Ends) -> Mask:
    """The ends that lie in the same place as the best. Their losses can still differ if the floor there is rough."""
    distance = np.abs(ends.position - ends.position[ends.loss.argmin()]).max(axis=1)
    beside: Mask = (distance < _BESIDE) & (ends.loss < ends.loss.min() + _ROUGHNESS)
    return beside


def apart(places: Doubles, most: int, distance: float) -> list[int]:
    """The first of these ``places`` (place, slot), without those that lie within ``distance`` of an earlier one."""
    kept = list[int]()
    for number, place in enumerate(places):
        if len(kept) < most and (np.linalg.norm(places[kept] - place, axis=1) > distance).all():
            kept.append(number)
    return kept


def reached(losses: Doubles) -> int:
    return int((losses <= losses.min() + AGREEMENT).sum())


def levels(losses: Doubles) -> Indices:
    """A number for each different end. Ends far from the best are known less closely, so they merge more readily."""
    return np.unique(np.floor(np.log1p((losses - losses.min()) / AGREEMENT / 4) * 4), return_inverse=True)[1]


def _along_edges(objective: Objective, starts: Doubles, parts: Indices, best: Doubles, edge: float) -> Ends:
    """From ``starts`` (part, start, slot), each with one parameter held ``edge`` from an end of its range at first.

    Optima often lie on a ridge along an edge, such as that of a small rate with a high precision, and descents from
    the inside seldom get there.
    """
    _, size, slots = starts.shape
    held = np.resize(np.eye(slots, dtype=np.bool_), (len(parts) * size, slots))
    held &= "edges" in objective.effort.stages
    edges = np.resize(np.repeat([edge, 1 - edge], slots), len(held))
    starts = np.where(held, edges[:, None], starts.reshape(-1, slots))
    return descend(objective, starts, np.repeat(parts, size), AGREEMENT / 10, best, held, released=True)


def _is_settled(ends: Ends, few: bool) -> bool:
    if few:
        return _unseen(ends.loss) < _UNSEEN_IF_FEW
    # Among many parameters, the more optima have turned up, however poor, the likelier is one more.
    gaps = np.sort(ends.loss - ends.loss.min())
    optima = 1 + int((np.diff(gaps) > _ROUGHNESS + gaps[:-1] / 10).sum())
    if ends.position.shape[1] >= _MANY_SLOTS and _share_unseen(optima, len(gaps)) >= _UNSEEN:
        return False
    return _unseen(ends.loss) < _UNSEEN or arrivals(ends) > max(len(ends.loss) / 4, 2)


def _is_rugged(ends: Ends) -> bool:
    return _unseen(ends.loss) >= _UNSEEN and arrivals(ends) < max(len(ends.loss) / 8, 2)


def arrivals(ends: Ends) -> int:
    """How many starts ended at the best, by its loss or by its place."""
    return max(reached(ends.loss), int(beside_best(ends).sum()))


def _unseen(losses: Doubles) -> float:
    """The expected share of starts that lead to rival ends not seen yet, or 1 if no start has confirmed the best."""
    different = int(levels(losses[losses < losses.min() + _RIVAL]).max()) + 1
    return _share_unseen(different, len(losses)) if reached(losses) > 1 else 1.0


def _share_unseen(different: int, starts: int) -> float:
    """Boender and Rinnooy Kan's estimate, after this many ``different`` ends."""
    return different * (different + 1) / (starts * (starts - 1))
