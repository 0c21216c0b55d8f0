"""The search for the best parameters, by the means that suit the loss: slopes if it is smooth, or else evolution."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from baseline_learners import Learner
from baseline_learners.core.settings import assuming
from evaluation.fitting.descent import Ends, descend
from evaluation.fitting.effort import Stage
from evaluation.fitting.evolution import evolve, hop, over_steps
from evaluation.fitting.objective import Objective, Slot
from evaluation.fitting.simulated import simulated_optimum
from evaluation.fitting.starts import AGREEMENT, apart, arrivals, beside_best, levels, many_starts, probed, reached
from limited_info_envs.core.compiled import Doubles, Indices, Mask

_SAMPLE, _CARRIED = 12_000, 8
"""A sample of 2,000 decisions can lack an optimum that all of the data have."""
_BUMP, _SAME_FLOOR = 5e-4, 0.5
_ISLAND, _GENERATIONS, _ISLAND_ROUNDS = 10, 30, 3
_SCAN, _SCATTER = 9, 0.02
_MOST_PLACES, _ELSEWHERE = 16, 0.15
_LANDMARKS, _NEAR_RIVAL = 3, 20
_GUIDED, _OTHER_SLOTS = 3, (0.15, 0.35, 0.6)


class Optimum(NamedTuple):
    """A row for each of the score's parts."""

    position: Doubles
    loss: Doubles
    starts: Indices
    reached: Indices
    """How many of the independent ``starts`` ended here."""
    rugged: Mask
    """Whether slopes led nowhere, or to so many different ends, that evolution took over."""
    ends: Ends


class _Found(NamedTuple):
    """What the stages hand on."""

    ends: Ends
    rugged: Mask


def search(objective: Objective, seed: int) -> Optimum:
    """Starts find the optima of a smooth loss. The later stages each repair one way in which that can fail."""
    parts, random = np.arange(len(objective.score.parts)), np.random.default_rng(seed)
    stages = objective.effort.stages
    if objective.near is not None:
        return _search_near(objective, objective.near)
    if not objective.score.exact:
        return _through_noise(objective, random)
    if "guide" in stages and len(parts) == 1 and (guided := _by_way_of_guide(objective, random)):
        return guided
    found = _by_way_of_sample(objective, random) if "sample" in stages else None
    if found is None:
        found = _Found(*many_starts(objective, random))
    return _finished(objective, found, random)


def search_from(objective: Objective, cheaper: Optimum, carry: Callable[[Doubles], Doubles], seed: int) -> Optimum:
    """For a costly loss of one part, from the search of a ``cheaper`` one whose positions it can ``carry`` over.

    That may rank its optima quite differently, so ends count as different by their place, and not by their loss.
    """
    if objective.near is not None:
        return _search_near(objective, carry(cheaper.position))
    places, best = cheaper.ends.position[cheaper.ends.loss.argsort(kind="stable")], np.full(1, np.inf)
    starts = places[apart(places, _MOST_PLACES, _ELSEWHERE)]
    found = descend(objective, carry(starts), np.zeros(len(starts), int), AGREEMENT / 10, best)
    ends = found.take(np.abs(places[:, None] - starts).max(axis=2).argmin(axis=1))
    if "probes" in objective.effort.stages:
        ends = probed(objective, ends, np.zeros(1, int), best, np.full(1, np.inf))
    # Evolution would take many minutes on large data, and the cheaper search has had it.
    skipped: list[Stage] = ["islands", "rough floor", "steps"] if objective.score.size > _SAMPLE else ["islands"]
    return _finished(objective.without(*skipped), _Found(ends, cheaper.rugged), np.random.default_rng(seed))


def _finished(objective: Objective, found: _Found, random: np.random.Generator) -> Optimum:
    parts = np.arange(len(objective.score.parts))
    for name, stage in (("scan", _scan), ("rough floor", _rough_floor), ("islands", _islands), ("steps", _steps)):
        if name in objective.effort.stages:
            found = stage(objective, found, random)
    best = descend(objective, found.ends.leaders(parts).position, parts, AGREEMENT / 200)
    agreeing = np.array([reached(found.ends.of_part(part).loss) for part in parts])
    return Optimum(best.position, best.loss, np.bincount(found.ends.part), agreeing, found.rugged, found.ends)


def landmarks(objective: Objective, seed: int) -> Doubles | None:
    """The best different optima (start, slot), from which to search like data. None if slopes miss them."""
    if not objective.ranges or (found := search(objective, seed)).rugged.any():
        return None
    return _different(found.ends.take(found.ends.loss < found.loss[0] + _NEAR_RIVAL), _LANDMARKS).position


def _search_near(objective: Objective, starts: Doubles) -> Optimum:
    """In every part, from these ``starts`` (start, slot) alone."""
    parts = np.arange(len(objective.score.parts))
    lowest = np.full(len(parts), np.inf)
    ends = descend(objective, np.tile(starts, (len(parts), 1)), parts.repeat(len(starts)), AGREEMENT / 10, lowest)
    best, agreeing = ends.leaders(parts), np.array([reached(ends.of_part(part).loss) for part in parts])
    return Optimum(best.position, best.loss, np.bincount(ends.part), agreeing, np.zeros(len(parts), np.bool_), ends)


def _by_way_of_sample(objective: Objective, random: np.random.Generator) -> _Found | None:
    """Starts travel on a sample of the histories. The best different ends then go on from there on all of them."""
    score = objective.score
    if len(score.parts) > 1 or 2 * (sample := score.sample(_SAMPLE, random)).size > score.size:
        return None
    rough, rugged = many_starts(objective.on(sample), random)
    level, different = levels(rough.loss), _different(rough, _CARRIED)
    found = descend(objective, different.position, 0 * different.part, AGREEMENT / 10, np.full(1, np.inf))
    ends = found.take(np.minimum(level, _CARRIED - 1))
    ends.loss[level >= _CARRIED] = np.inf
    if arrivals(ends) > 1 and not rugged.any():
        return _Found(ends, rugged)
    # Many data make many small bumps, at which descents to one optimum stop apart. Evolution can tell if that is all.
    if "rough floor" not in objective.effort.stages or (found.loss < (1 + _BUMP) * found.loss.min()).sum() < 2:
        return None
    part, floors = np.zeros(1, int), Ends.none(len(objective.ranges))
    for _ in range(2):
        floors = floors.joined(_over_rough_floor(objective, found.joined(floors).leaders(part), random))
        if np.ptp(np.sort(floors.loss)[:2]) < _SAME_FLOOR:
            return _Found(ends.joined(floors), np.zeros(1, np.bool_))
    return None


def _by_way_of_guide(objective: Objective, random: np.random.Generator) -> Optimum | None:
    """The learner's cheap guide is searched in full, and the learner itself from a few promising starts."""
    score, part, slots = objective.score, np.zeros(1, int), list(objective.ranges)
    guide = objective.learner.hints.guide
    if guide is None or not (shared := {slot: span for slot, span in objective.ranges.items() if _has(guide, slot)}):
        return None
    some = objective.on(score.sample(_SAMPLE, random)) if score.size > 2 * _SAMPLE else objective
    guide = assuming(guide, objective.learner.assumed_range)
    guided = search(replace(some, learner=guide, ranges=shared), int(random.integers(2**32)))
    near = _different(guided.ends, _GUIDED).position
    points = np.repeat(_OTHER_SLOTS, len(near))[:, None].repeat(len(slots), axis=1)
    points[:, [slots.index(slot) for slot in shared]] = np.tile(near, (len(_OTHER_SLOTS), 1))
    best_near = points[some.losses(points[:, None], part)[:, 0].argsort()[:_GUIDED]]
    starts = np.concatenate([best_near, _best_points(some, 128, 2 * _GUIDED, part, random)[0][:, 0]])
    ends = descend(some, starts, part.repeat(len(starts)), AGREEMENT / 2, np.full(1, np.inf))
    if guided.rugged.any():
        ends = ends.joined(_over_rough_floor(some, ends.leaders(part), random))
    best = descend(objective, ends.leaders(part).position, part, AGREEMENT / 20)
    return Optimum(best.position, best.loss, part + len(ends.loss), part + reached(ends.loss), guided.rugged, best)


def _has(learner: Learner, slot: Slot) -> bool:
    return slot[1].partition("[")[0] in learner.declared


def _different(ends: Ends, count: int) -> Ends:
    """The best few that are not the same optimum."""
    level = levels(ends.loss)
    return ends._replace(part=level).leaders(np.unique(level)[:count])


def _scan(objective: Objective, found: _Found, random: np.random.Generator) -> _Found:
    """Moves each parameter alone across its range, to see what slopes cannot.

    That may be a better point right on a bound, which joins the ends. Or the loss may change in steps, without any
    slope between them, which makes the part rugged.
    """
    ends, parts = found.ends, np.arange(len(found.rugged))
    best, slots = ends.leaders(parts), len(objective.ranges)
    moved = np.eye(slots, dtype=np.bool_)[:, None, None]
    points = np.where(moved, np.linspace(0, 1, _SCAN)[:, None, None], best.position).reshape(-1, len(parts), slots)
    losses = objective.losses(points, parts)
    flat = objective.local(best.position, parts).curvature.diagonal(0, 1, 2).T == 0
    stepped = (flat & (np.ptp(losses.reshape(slots, _SCAN, -1), axis=1) > AGREEMENT)).any(axis=0)
    if len(better := parts[losses.min(axis=0) < best.loss - AGREEMENT]):
        lowest = losses.argmin(axis=0)[better]
        held = moved[lowest // _SCAN, 0, 0]  # Its slope may be too steep for the others to move beside it.
        ends = ends.joined(descend(objective, points[lowest, better], better, AGREEMENT / 10, held=held))
    return _Found(ends, found.rugged | stepped)


def _rough_floor(objective: Objective, found: _Found, random: np.random.Generator) -> _Found:
    rough = np.array([part for part in np.flatnonzero(~found.rugged) if _is_rough(found.ends.of_part(part))])
    if not len(rough):
        return found
    return found._replace(ends=found.ends.joined(_over_rough_floor(objective, found.ends.leaders(rough), random)))


def _islands(objective: Objective, found: _Found, random: np.random.Generator) -> _Found:
    """In rugged parts, independent populations evolve until two starts agree."""
    ends, going = found.ends, np.flatnonzero(found.rugged)
    for _ in range(_ISLAND_ROUNDS):
        if not len(going):
            break
        for _ in range(2 * objective.effort.breadth):
            ends = ends.joined(_island(objective, going, random))
        going = going[[reached(ends.of_part(part).loss) < 2 for part in going]]
    return found._replace(ends=ends)


def _steps(objective: Objective, found: _Found, random: np.random.Generator) -> _Found:
    """Many decisions make steps too narrow for the islands. Those of one person, as in a fit of many parts, do not."""
    if len(found.rugged) > 1 or not found.rugged[0]:
        return found
    ends, starts = found.ends, _different(found.ends, _CARRIED).position
    stepped = (objective.local(starts, np.zeros(len(starts), int)).curvature.diagonal(0, 1, 2) == 0).any(axis=0)
    for _ in range(2 * objective.effort.breadth) if stepped.any() else ():
        best = over_steps(objective, starts, stepped, random)
        ends = ends.joined(descend(objective, best, np.zeros(1, int), AGREEMENT / 10, held=stepped[None]))
    return found._replace(ends=ends)


def _is_rough(ends: Ends) -> bool:
    """Whether most descents to the best place stopped at different small bumps, as where choices are ruled out."""
    beside = ends.loss[beside_best(ends)]
    return bool(np.median(beside) - beside.min() > AGREEMENT / 2)


def _over_rough_floor(objective: Objective, best: Ends, random: np.random.Generator) -> Ends:
    """Two small populations evolve around each of these ends."""
    parts, (count, slots) = np.tile(best.part, 2), best.position.shape
    members = random.normal(np.tile(best.position, (2, 1)), _SCATTER, (4 + 3 * slots, 2 * count, slots)).clip(0, 1)
    members, losses = evolve(
        objective, members, objective.losses(members, parts), parts, _GENERATIONS, AGREEMENT, random
    )
    return Ends(members[0], losses[0], parts)


def _best_points(
    objective: Objective,
    count: int,
    kept: int,
    parts: Indices,
    random: np.random.Generator,
) -> tuple[Doubles, Doubles]:
    """The best of ``count`` new points in each part, (point, part, slot), and their losses."""
    from scipy.stats import qmc  # It takes half a second to load, and most searches do without it.

    points = qmc.Sobol(len(objective.ranges), rng=random).random(count)
    losses = objective.losses(np.broadcast_to(points[:, None], (count, len(parts), points.shape[1])), parts)
    order = losses.argsort(axis=0, kind="stable")[:kept]
    return points[order], np.take_along_axis(losses, order, 0)


def _island(objective: Objective, parts: Indices, random: np.random.Generator) -> Ends:
    """One more independent start: a population evolves, and slopes then finish what is smooth."""
    size = _ISLAND * (1 + len(objective.ranges))
    first = _best_points(objective, 256, size, parts, random)
    members, _ = hop(objective, *(evolve(objective, *first, parts, _GENERATIONS, AGREEMENT, random)), parts, random)
    return descend(objective, members[0], parts, AGREEMENT / 10)


def _through_noise(objective: Objective, random: np.random.Generator) -> Optimum:
    position, part = simulated_optimum(objective, random)[None], np.zeros(1, int)
    best = Ends(position, objective.losses(position[None], part)[0], part)
    return Optimum(best.position, best.loss, part + 1, part + 1, np.zeros(1, np.bool_), best)
