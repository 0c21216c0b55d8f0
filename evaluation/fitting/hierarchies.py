"""Estimating a hierarchy: the population's medians and spreads, and each person's parameters."""

from dataclasses import replace
from typing import Any

import numpy as np

from baseline_learners import Hierarchy, Learner
from baseline_learners.populations.hierarchy import spread_of
from baseline_learners.populations.population import moved, width
from evaluation.fitting.estimates import Estimated, settled
from evaluation.fitting.objective import RULED_OUT, Objective, Values
from evaluation.fitting.sampler import Draws, Sampler
from evaluation.fitting.search import search
from evaluation.results.statistics import SIGNIFICANCE, student
from evaluation.scores.catalog import likelihood_of
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Doubles, Indices

_FEWEST_PEOPLE = 3
_CHAINS, _DECISIONS_A_PASS = (8, 32), 100_000
_UNSETTLED = 0.1
_UNINFORMED = 0.27
"""A median whose posterior is this wide has kept its prior, which is uniform with a standard deviation of 0.29."""
_TAILS = [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2]


def estimate_hierarchy(given: Objective, hierarchy: Hierarchy, seed: int, intervals: bool) -> Estimated:
    names = [name for _, name in given.ranges]
    held = [name for each in hierarchy.varying for name in (each, spread_of(each)) if name in hierarchy.given]
    if not names and held:
        return settled({})
    if odd := held or [name for name in names if name not in hierarchy.varying]:
        raise InputError(
            f"{hierarchy.name} cannot estimate people around {listed(odd)}; give the rule itself a value for it"
        )
    if not names:
        raise InputError(f"{hierarchy.learner.name} has no parameter left to fit, so people cannot differ in one")
    whole = likelihood_of(given.score, "a hierarchy")
    whole = replace(whole, stand_ins={name: _centre(each) for name, each in whole.stand_ins.items()})
    pooled = replace(given, score=whole, learner=hierarchy.centre.assuming(hierarchy.assumed_range))
    people, roster = whole.person_by_person()
    if (count := len(roster.unit)) < _FEWEST_PEOPLE:
        raise InputError(f"a hierarchy needs at least {_FEWEST_PEOPLE} people; got {count}. Fit by person instead")
    each = replace(pooled, score=people, ranges={slot: span.even for slot, span in pooled.ranges.items()})
    everybody = np.arange(count)

    def losses(positions: Doubles) -> Doubles:
        values = {name: value.ravel() for name, value in zip(names, _values(each, positions), strict=True)}
        found = people.measure([each.learner.replace(**values)], len(positions), everybody, each.seed, "search", False)
        return np.fmin(found.losses, RULED_OUT)

    def information(positions: Doubles) -> Doubles:
        total: Doubles = each.local(positions.clip(0, 1), everybody).curvature.sum(axis=0)
        return total

    start = each.position(pooled.values_of_one(search(pooled, seed).position[0]))
    chains = int(np.clip(_DECISIONS_A_PASS // whole.size, *_CHAINS))
    draws = Sampler(losses, information, start, (chains, count), np.random.default_rng(seed)).run()
    found = _summary(each, draws, roster.unit, intervals)
    found["people"] = {"row": roster.row, "parameter": np.array(names), **_people(each, draws)}
    return found


def _centre(hierarchy: Learner) -> Learner:
    assert isinstance(hierarchy, Hierarchy)
    return hierarchy.centre


def _values(objective: Objective, positions: Doubles) -> list[Doubles]:
    """For each slot. Unlike a search's, these positions may lie outside the ranges."""
    return [
        moved(span.low, positions[..., slot] * width(span), span.log, objective.learner.declared[name])
        for slot, ((_, name), span) in enumerate(objective.ranges.items())
    ]


def _people(objective: Objective, draws: Draws) -> dict[str, Any]:
    """Each (slot, person)."""
    places = draws.people.mean(axis=0), *np.quantile(draws.people, _TAILS, axis=0)
    return {key: np.array(_values(objective, each)) for key, each in zip(("value", "low", "high"), places, strict=True)}


def _summary(objective: Objective, draws: Draws, units: Indices, intervals: bool) -> Estimated:
    both, slots = np.hstack([draws.centre, draws.spread]), len(objective.ranges)
    mean, deviation, (low, high) = both.mean(axis=0), both.std(axis=0), np.quantile(both, _TAILS, axis=0)
    inflation = np.ones(2 * slots)
    if (count := units.max() + 1) > 1:
        clustered = _clustered_error(draws, units)
        low, high = (
            np.minimum(low, mean - student(count) * clustered),
            np.maximum(high, mean + student(count) * clustered),
        )
        inflation = np.maximum(clustered / deviation, 1)
    widths = np.array([width(span) for span in objective.ranges.values()])

    def natural(positions: Doubles) -> Doubles:
        medians = np.stack(_values(objective, positions[..., :slots].clip(0, 1)), axis=-1)
        return np.concatenate([medians, positions[..., slots:].clip(min=0) * widths], axis=-1)

    spreads = np.column_stack([natural(both).std(axis=0) * inflation, natural(low), natural(high)])
    names = [name for _, name in objective.ranges]
    order, keys = np.arange(2 * slots).reshape(2, -1).T.ravel(), [*names, *map(spread_of, names)]
    values: Values = {(0, keys[place]): float(natural(mean)[place]) for place in order}
    identified = np.tile(deviation[:slots] < _UNINFORMED, 2)
    unsettled = (
        "The Markov chains of the hierarchy did not settle: an estimate may be off by "
        f"{draws.error:.1f} of its standard error or more. Give the rule values for some of its parameters."
    )
    return Estimated(
        values=values,
        identified=identified[order].tolist(),
        count=int(identified.sum()),
        spreads=np.where(intervals & identified[:, None], spreads, np.nan)[order],
        starts=0,
        reached=0,
        smooth=True,
        notes=[unsettled] * (draws.error > _UNSETTLED),
    )


def _clustered_error(draws: Draws, units: Indices) -> Doubles:
    """From how far each unit's people pull the population, which is their slope times the posterior's covariance."""
    variance, centre = (draws.spread**2).mean(axis=0), draws.centre.mean(axis=0)
    apart = draws.people - centre
    slopes = np.hstack([apart.mean(axis=0) / variance, (apart**2).mean(axis=0) / variance**1.5])
    by_unit = np.zeros((units.max() + 1, slopes.shape[1]))
    np.add.at(by_unit, units, (slopes - slopes.mean(axis=0)) @ np.cov(np.hstack([draws.centre, draws.spread]).T))
    error: Doubles = np.sqrt((by_unit**2).sum(axis=0) * len(by_unit) / (len(by_unit) - 1))
    return error
