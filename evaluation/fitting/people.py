"""Each person's own loss, from which the likelihood of a population is built."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from baseline_learners.populations.population import moved, width
from evaluation.fitting.objective import Objective, Values
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices

FEWEST_PEOPLE = 3


@dataclass(frozen=True)
class PersonObjective(Objective):
    """Its parts are people. Their ``own`` parameters go in even steps, and may lie outside their ranges."""

    own: tuple[str, ...] = ()

    def values(self, positions: Doubles) -> Values:
        found = super().values(positions)
        for place, (slot, span) in enumerate(self.ranges.items()):
            if slot[1] in self.own:
                by = positions[..., place].ravel() * width(span)
                found[slot] = moved(span.low, by, span.log, self.learner.declared[slot[1]])
        return found


def as_one_person(objective: Objective) -> Objective:
    """The pooled fit of a population's rule. The learner is a hierarchy, or one with effects."""
    population: Any = objective.learner
    rule, stand_ins = population.for_one_person(), dict[str, Any](objective.score.stand_ins)
    score = replace(objective.score, stand_ins={name: each.for_one_person() for name, each in stand_ins.items()})
    ranges = {slot: span for slot, span in objective.ranges.items() if slot[1].partition("[")[0] in rule.declared}
    return Objective(score, rule, ranges, objective.seed, objective.effort, near=objective.near)


def person_by_person(pooled: Objective, own: Sequence[str]) -> PersonObjective:
    ranges = {slot: span.even if slot[1] in own else span for slot, span in pooled.ranges.items()}
    return PersonObjective(pooled.score.person_by_person()[0], pooled.learner, ranges, pooled.seed, own=tuple(own))


def require_people(count: int, model: str) -> None:
    if count < FEWEST_PEOPLE:
        raise InputError(f"{model} needs at least {FEWEST_PEOPLE} people; got {count}. Fit by person instead")


def without_own(curvature: Doubles, own: Indices, spreads: Doubles) -> Doubles:
    """What each person's ``curvature`` leaves for a population in which their ``own`` slots have these spreads."""
    across = curvature[..., :, own] * spreads[..., None, :]
    within = across[..., own, :] * spreads[..., :, None] + np.eye(len(own))
    left: Doubles = curvature - across @ np.linalg.solve(within, across.mT)
    return left
