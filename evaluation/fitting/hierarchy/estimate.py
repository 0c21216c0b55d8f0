"""Estimating a hierarchy: the population's medians and spreads, and each person's parameters."""

from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from baseline_learners import Hierarchy, Learner
from baseline_learners.core.settings import assuming
from baseline_learners.populations.hierarchy import spread_of
from baseline_learners.populations.population import moved, width
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimates import Estimate, Estimated, settled
from evaluation.fitting.estimator import PopulationEstimator, people_in_order
from evaluation.fitting.hierarchy.chains import Chains
from evaluation.fitting.hierarchy.posterior import TAILS, Posterior
from evaluation.fitting.hierarchy.quadrature import by_quadrature
from evaluation.fitting.objective import RULED_OUT, Objective, Values
from evaluation.fitting.search import search
from evaluation.results.statistics import student
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Doubles, Indices

_FEWEST_PEOPLE = 3
_CHAINS, _DECISIONS_A_PASS = (8, 32), 100_000
_UNSETTLED = 0.1
_UNINFORMED = 0.27
"""A median whose posterior is this wide has kept its prior, which is uniform with a standard deviation of 0.29."""
_BEYOND = 0.5


class HierarchyEstimator(PopulationEstimator[Hierarchy]):
    def estimate_population(self, objective: Objective, seed: int, intervals: bool) -> Estimated:
        return _estimate(objective, self.model, seed, intervals)

    def tables(self, data: Dataset, found: Estimated, rows: list[Estimate]) -> dict[str, pd.DataFrame]:
        tables = super().tables(data, found, rows)
        if "people" in found:  # Otherwise it was given every value.
            who, order = people_in_order(data, found)
            names = found["people"]["parameter"]
            columns = {key: found["people"][key].T[order].ravel() for key in ("value", "low", "high")}
            repeated = who.loc[who.index.repeat(len(names))].reset_index(drop=True)
            tables["people"] = repeated.assign(parameter=np.tile(names, len(who)), **columns)
        return tables


def _estimate(given: Objective, hierarchy: Hierarchy, seed: int, intervals: bool) -> Estimated:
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
    whole = replace(given.score, stand_ins={name: _centre(each) for name, each in given.score.stand_ins.items()})
    pooled = replace(given, score=whole, learner=assuming(hierarchy.centre, hierarchy.assumed_range))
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

    bounds, random = _bounds(each), np.random.default_rng(seed)
    with threadpool_limits(1):  # BLAS's sums may depend on its threads.
        if (posterior := by_quadrature(losses, bounds, count, random)) is None:
            start = each.position(pooled.values_of_one(search(pooled, seed).position[0]))
            chains = int(np.clip(_DECISIONS_A_PASS // whole.size, *_CHAINS))
            posterior = Chains(losses, information, start, (chains, count), random).run(bounds)
    found = _summary(each, posterior, roster.unit, intervals)
    own = {key: np.array(_values(each, at)) for key, at in zip(("value", "low", "high"), posterior.people, strict=True)}
    found["people"] = {"row": roster.row, "parameter": np.array(names), **own}
    return found


def _bounds(objective: Objective) -> Doubles:
    """(2, slot): the positions between which people are told apart. Those are the limits, if they are near."""
    found = []
    for (_, name), span in objective.ranges.items():
        limits = np.array([objective.learner.declared[name].low, objective.learner.declared[name].high], float)
        moves = np.log(limits.clip(1e-300) / span.low) if span.log else limits - span.low
        found.append((moves / width(span)).clip(-_BEYOND, 1 + _BEYOND))
    return np.transpose(found)


def _centre(hierarchy: Learner) -> Learner:
    assert isinstance(hierarchy, Hierarchy)
    return hierarchy.centre


def _values(objective: Objective, positions: Doubles) -> list[Doubles]:
    """For each slot. Unlike a search's, these positions may lie outside the ranges."""
    return [
        moved(span.low, positions[..., slot] * width(span), span.log, objective.learner.declared[name])
        for slot, ((_, name), span) in enumerate(objective.ranges.items())
    ]


def _summary(objective: Objective, posterior: Posterior, units: Indices, intervals: bool) -> Estimated:
    both, slots = posterior.population, len(objective.ranges)
    mean, deviation, (low, high) = both.mean(axis=0), both.std(axis=0), np.quantile(both, TAILS, axis=0)
    inflation = np.ones(2 * slots)
    if (count := units.max() + 1) > 1:
        clustered = _clustered_error(posterior, units)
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
        f"{posterior.error:.1f} of its standard error or more. Give the rule values for some of its parameters."
    )
    return Estimated(
        values=values,
        identified=identified[order].tolist(),
        count=int(identified.sum()),
        spreads=np.where(intervals & identified[:, None], spreads, np.nan)[order],
        starts=0,
        reached=0,
        smooth=True,
        notes=[unsettled] if posterior.error > _UNSETTLED else [],
    )


def _clustered_error(posterior: Posterior, units: Indices) -> Doubles:
    """From how far each unit's people pull the population."""
    by_unit = np.zeros((units.max() + 1, posterior.pulls.shape[1]))
    np.add.at(by_unit, units, posterior.pulls - posterior.pulls.mean(axis=0))
    error: Doubles = np.sqrt((by_unit**2).sum(axis=0) * len(by_unit) / (len(by_unit) - 1))
    return error
