"""Estimating a hierarchy: the population's medians and spreads, and each person's parameters."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from baseline_learners import Hierarchy
from baseline_learners.populations.hierarchy import spread_of
from baseline_learners.populations.population import width
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimates import Estimate, Estimated, settled
from evaluation.fitting.estimator import PopulationEstimator, people_in_order
from evaluation.fitting.hierarchy.chains import Chains
from evaluation.fitting.hierarchy.likelihood import Likelihood
from evaluation.fitting.hierarchy.posterior import Posterior
from evaluation.fitting.hierarchy.quadrature import by_quadrature
from evaluation.fitting.hierarchy.summary import Summary
from evaluation.fitting.objective import Objective
from evaluation.fitting.people import as_one_person, person_by_person, require_people
from evaluation.fitting.search import search
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Doubles

_CHAINS, _DECISIONS_A_PASS = (8, 32), 100_000
_BLOCKS = (100, 200, 400, 800, 1600, 3200, 6400)
_PRECISE, _UNSETTLED = 0.06, 0.1
"""The error of each posterior mean, as a share of its standard deviation: the aim, and what calls for a note."""
_STEADY = 0.04
"""The relative error of a standard error. Two runs then seldom differ by more than 15%."""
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
    held = [name for each in hierarchy.varying for name in (each, spread_of(each)) if name in hierarchy.given]
    if not given.ranges and held:
        return settled({})
    if held:
        raise InputError(
            f"{hierarchy.name} cannot estimate people around {listed(held)}; give the rule itself a value for it"
        )
    if not (own := [name for name in given.names if name in hierarchy.varying]):
        raise InputError(f"{hierarchy.learner.name} has no parameter left to fit, so people cannot differ in one")
    pooled, roster = as_one_person(given), given.score.person_by_person()[1]
    require_people(len(roster.unit), "a hierarchy")
    likelihood = Likelihood(person_by_person(pooled, own))
    summary = Summary(likelihood, hierarchy, roster.unit, given.tested)
    bounds, random, unsteady = _bounds(likelihood, hierarchy), np.random.default_rng(seed), list[str]()
    with threadpool_limits(1):  # BLAS's sums may depend on its threads.
        posterior = None
        if not len(likelihood.common):
            posterior = by_quadrature(likelihood.losses, bounds, likelihood.people, random)
        if posterior is None:
            start = likelihood.objective.position(pooled.values_of_one(search(pooled, seed).position[0]))
            count = int(np.clip(_DECISIONS_A_PASS // given.score.size, *_CHAINS))
            for posterior, groups in Chains(likelihood, start, count, random).posteriors(_BLOCKS, bounds):
                unsteady = summary.unsteady(groups, _STEADY) if intervals else []
                if posterior.error < _PRECISE and not unsteady:
                    break
    assert posterior is not None
    found = summary.estimated(posterior, _UNINFORMED, intervals, {*unsteady, *given.withheld})
    people = {key: summary.medians(at).T for key, at in zip(("value", "low", "high"), posterior.people, strict=True)}
    found["people"] = {"row": roster.row, "parameter": np.array(own), **people}
    found["notes"] = _notes(posterior, unsteady)
    return found


def _bounds(likelihood: Likelihood, hierarchy: Hierarchy) -> Doubles:
    """(2, slot): the positions between which people are told apart. Those are the limits, if they are near."""
    found = []
    for name in likelihood.objective.own:
        span, declared = likelihood.objective.ranges[0, name], hierarchy.declared[name]
        limits = np.array([declared.low, declared.high], float)
        moves = np.log(limits.clip(1e-300) / span.low) if span.log else limits - span.low
        found.append((moves / width(span)).clip(-_BEYOND, 1 + _BEYOND))
    return np.transpose(found)


def _notes(posterior: Posterior, unsteady: list[str]) -> list[str]:
    notes, advice = [], "Give the rule values for some of its parameters."
    if posterior.error > _UNSETTLED:
        notes.append(
            "The Markov chains of the hierarchy did not settle: an estimate may be off by "
            f"{posterior.error:.1f} of its standard error or more. {advice}"
        )
    if unsteady:
        notes.append(
            f"There is no standard error and no interval for {listed(unsteady, len(unsteady))}, because the Markov "
            f"chains did not settle them to within 15%. {advice}"
        )
    return notes
