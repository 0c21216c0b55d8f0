"""Estimating a learner that has a `Learner.fit_to` of its own."""

import copy
from dataclasses import dataclass, replace
from typing import Any

from baseline_learners import Batch, Learner
from baseline_learners.core.parameters import Scale
from evaluation.fitting.effort import Effort
from evaluation.fitting.estimates import Estimated, settled
from evaluation.fitting.estimator import Estimator
from evaluation.fitting.objective import Objective
from evaluation.fitting.searched import Search
from evaluation.scores.score import Score
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.lanes.some_lanes import require_lanes


class OwnMethod(Estimator[Learner]):
    def estimate(self, objective: Objective, seed: int, intervals: bool, scale: Scale | None) -> list[Estimated]:
        return [
            _own(self.model, _Calibration(each.score, seed, scale, each.effort)) for each in self.each_part(objective)
        ]


def _own(learner: Learner, calibration: "_Calibration") -> Estimated:
    asked, owner = copy.copy(learner), type(learner).__name__
    found = asked.fit_to(calibration)
    if not isinstance(found, dict):
        raise InputError(f"{owner}.fit_to() must return a dict of parameters; got {found!r:.80}")
    if assigned := [name for name, value in vars(asked).items() if value is not vars(learner).get(name, found)]:
        raise InputError(f"{owner}.fit_to() assigns self.{assigned[0]}; declare it as a parameter, and return it")
    fitted = learner.replace(**found)
    require_lanes(fitted, 1)
    return settled({(0, name): fitted.parameters.get(name, found[name]) for name in found if name not in learner.given})


@dataclass(frozen=True)
class _Calibration:
    """``baseline_learners.Calibration`` describes these members."""

    score: Score
    seed: int
    scale: Scale | None
    effort: Effort

    @property
    def batches(self) -> list[Batch]:
        return self.score.batches

    @property
    def units(self) -> Indices:
        return self.score.units

    def of_units(self, units: Indices) -> "_Calibration":
        return replace(self, score=self.score.of_units(units))

    def by_unit(self, learner: Learner, rough: bool = False) -> Doubles:
        return (self.score.at(1) if rough else self.score).evaluate([learner], self.seed)["by_unit"]

    def search(self, learner: Learner) -> dict[str, Any]:
        objective = Objective.of(self.score, learner, self.seed, self.scale, self.effort)
        (found,) = Search(learner).estimate(objective, self.seed, False, self.scale)
        return {name: value for (_, name), value in found["values"].items()}
