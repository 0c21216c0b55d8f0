"""Estimating `NoiseLevels`: the pooled rule is searched in full, and shows where to search the costlier likelihood."""

from dataclasses import fields
from functools import partial

from baseline_learners import NoiseLevels
from baseline_learners.populations.hierarchy import spread_of
from evaluation.fitting.estimates import Estimated, settled
from evaluation.fitting.estimator import PopulationEstimator
from evaluation.fitting.noise.objective import NoiseObjective
from evaluation.fitting.objective import Objective
from evaluation.fitting.people import as_one_person, require_people
from evaluation.fitting.search import Optimum, landmarks, search, search_from
from evaluation.fitting.searched import estimates_at
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles

_FIRST_SPREAD = 0.5


class NoiseEstimator(PopulationEstimator[NoiseLevels]):
    def estimate_population(self, objective: Objective, seed: int, intervals: bool) -> Estimated:
        (noise,) = self.model.varying
        if not objective.ranges:
            return settled({})
        if held := [name for name in (noise, spread_of(noise)) if name not in objective.names]:
            raise InputError(f"{self.model.name} cannot hold {held[0]} in a fit; fit the rule with by='pooled' instead")
        require_people(len(objective.score.person_by_person()[0].parts), self.model.name)
        whole = NoiseObjective(**{each.name: getattr(objective, each.name) for each in fields(Objective)}, noise=noise)
        optimum = _optimum(whole, seed)
        (found,) = estimates_at(whole, optimum, intervals)
        return {**found, "log_likelihood": -float(optimum.loss[0])}

    def landmarks(self, objective: Objective, seed: int) -> Doubles | None:
        return landmarks(as_one_person(objective), seed)


def _optimum(whole: NoiseObjective, seed: int) -> Optimum:
    if "guide" not in whole.effort.stages:
        return search(whole, seed)
    return search_from(whole, search(as_one_person(whole), seed), partial(whole.from_rule, spread=_FIRST_SPREAD), seed)
