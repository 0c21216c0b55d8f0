"""The one way in which anything is estimated: the learner is handed its calibration units."""

from dataclasses import dataclass, replace
from typing import Any

from baseline_learners import Batch, Learner
from baseline_learners.core.parameters import Scale
from evaluation.fitting.evolution import search
from evaluation.fitting.objective import Objective, Values
from evaluation.scores.score import Score
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices


def estimate(objective: Objective, seed: int, scale: Scale | None = None) -> Values:
    """What the learner's `fit_to` finds. Parameters that it was given stay as they are."""
    learner, (group, *others) = objective.learner, objective.groups
    if searches(learner) and others:
        return search(objective, seed)
    if others:
        raise InputError(f"{learner.name} estimates itself, so it can be fitted by role only to a step score")
    found = learner.fit_to(_Calibration(objective.score, seed, scale))
    if not isinstance(found, dict):
        raise InputError(f"{type(learner).__name__}.fit_to() must return a dict of parameters; got {found!r:.80}")
    fitted = learner.replace(**found)
    fitted.check_lanes(1)
    return {(group, name): fitted.parameters[name] for name in found if name not in learner.given}


def searches(learner: Learner) -> bool:
    """Whether its estimates are simply those with the best score."""
    return type(learner).fit_to is Learner.fit_to


@dataclass(frozen=True)
class _Calibration:
    """``baseline_learners.Calibration`` describes these members."""

    score: Score
    seed: int
    scale: Scale | None

    @property
    def batches(self) -> list[Batch]:
        return self.score.batches

    @property
    def units(self) -> Indices:
        return self.score.units

    def of_units(self, units: Indices) -> "_Calibration":
        return replace(self, score=self.score.of_units(units))

    def by_unit(self, learner: Learner) -> Doubles:
        return self.score.evaluate([learner], self.seed)["by_unit"]

    def search(self, learner: Learner) -> dict[str, Any]:
        found = search(Objective.of(self.score, learner, scale=self.scale), self.seed)
        return {name: value for (_, name), value in found.items()}
