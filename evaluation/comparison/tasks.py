"""One piece of a benchmark: a learner is estimated for one score in one fold, and then validated."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from baseline_learners import Learner, Range
from baseline_learners.core.parameters import Scale
from evaluation.fitting.estimator import estimate
from evaluation.fitting.objective import Objective, Values
from evaluation.scores.score import Evaluation, Score
from limited_info_envs.core.compiled import Indices

Conversions = dict[str, tuple[Range, Range]]
"""For parameters that depend on the payoffs' units, their range where they are fitted and where they are used."""


class Result(TypedDict):
    fitted: Values
    held_out: Evaluation | None
    in_sample: Evaluation | None


@dataclass(frozen=True)
class Task:
    """It holds whole scores, which tasks share, until it runs."""

    name: str
    learner: Learner
    score: str
    fold: int
    reported: bool
    """Whether these are the estimates that get standard errors and information criteria."""
    calibration: tuple[Score, Indices]
    validation: tuple[Score, Indices] | None
    conversions: Conversions

    def objective(self) -> Objective:
        score, units = self.calibration
        return Objective.of(score.of_units(units), self.learner)

    def converted(self, fitted: Values) -> Learner:
        """Search ranges follow the payoffs, so the same place in the new range is the same behaviour in new units."""
        values = {name: value for (_, name), value in fitted.items()}
        for name in values.keys() & self.conversions.keys():
            old, new = self.conversions[name]
            values[name] = float(new.at(np.array(old.position_of(values[name]))))
        return self.learner.replace(**values)

    def run(self, seed: int) -> Result:
        objective, held_out = self.objective(), None
        fitted = estimate(objective, seed)
        if self.validation is not None:
            score, units = self.validation
            held_out = score.of_units(units).evaluate([self.converted(fitted)], seed)
        in_sample = objective.score.evaluate(objective.learners(fitted), seed) if self.reported else None
        return Result(fitted=fitted, held_out=held_out, in_sample=in_sample)


def conversions_of(learner: Learner, calibration: Scale, validation: Scale) -> Conversions:
    old, new = learner.search_ranges(calibration), learner.search_ranges(validation)
    # A parameter that the validation game has no use for, such as a window, keeps the learner's own value.
    unused = {name: Range(learner.parameters[name], learner.parameters[name]) for name in old.keys() - new.keys()}
    return {name: (span, {**new, **unused}[name]) for name, span in old.items() if span != new.get(name)}
