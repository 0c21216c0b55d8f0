"""One piece of a benchmark: a learner is estimated for one score in one fold, and then validated."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from baseline_learners import Learner, Range
from baseline_learners.core.parameters import Scale
from baseline_learners.core.settings import search_ranges
from evaluation.comparison.splits import Fold
from evaluation.fitting.effort import Effort
from evaluation.fitting.estimates import Estimated
from evaluation.fitting.estimators import estimate
from evaluation.fitting.objective import Objective, Values
from evaluation.scores.forecasts import asked_once
from evaluation.scores.score import Evaluation, Score
from limited_info_envs.core.compiled import Indices

Conversions = dict[str, tuple[Range, Range]]
"""For parameters that depend on the payoffs' units, their range where they are fitted and where they are used."""


class Result(TypedDict):
    estimated: Estimated
    held_out: Evaluation | None
    in_sample: Evaluation | None


@dataclass(frozen=True)
class FoldTask:
    """It holds whole scores, which tasks share, until it runs."""

    name: str
    learner: Learner
    score: str
    fold: int | None
    reported: bool
    """Whether these are the estimates that get information criteria and, on request, intervals."""
    calibration: tuple[Score, Indices]
    validation: tuple[Score, Indices] | None
    conversions: Conversions | None
    """None unless the learner moves to another study's known game."""
    seed: int
    effort: Effort

    def objective(self) -> Objective:
        score, units = self.calibration
        return Objective.of(score.of_units(units), self.learner, self.seed, effort=self.effort)

    def converted(self, objective: Objective, fitted: Values) -> Learner:
        """Search ranges follow the payoffs, so the same place in the new range is the same behaviour in new units."""
        if self.conversions is None:
            return objective.learners(fitted)[0]
        values = {name: value for (_, name), value in fitted.items()}
        for name in values.keys() & self.conversions.keys():
            old, new = self.conversions[name]
            values[name] = float(new.at(old.position_of(values[name])))
        return self.learner.replace(**values)

    @property
    def shares_estimate(self) -> bool:
        return self.learner.hints.one_estimate or self.learner.hints.expensive

    def in_sample(self, objective: Objective, found: Estimated) -> Evaluation | None:
        # An expensive learner that was not fitted would only be asked about the same decisions again.
        if not (self.reported or self.validation is None) or (self.learner.hints.expensive and not found["values"]):
            return None
        return objective.score.evaluate(objective.learners(found["values"]), self.seed)


Done = list[tuple[Fold, FoldTask, Result]]


def sharing_estimates(tasks: Sequence[FoldTask]) -> list[list[int]]:
    """The tasks' numbers, in groups that need one estimate between them."""
    groups: dict[object, list[int]] = {}
    for number, task in enumerate(tasks):
        groups.setdefault((task.name, task.fold) if task.shares_estimate else number, []).append(number)
    return list(groups.values())


def run_group(tasks: Sequence[FoldTask], intervals: bool) -> list[Result]:
    """The last task makes the estimate, since it is the one that may be reported."""
    objectives, last = [task.objective() for task in tasks], tasks[-1]
    (found,) = estimate(objectives[-1], last.seed, intervals and last.reported)
    held_out: list[Evaluation | None] = [None] * len(tasks)
    if scores := [task.validation[0].of_units(task.validation[1]) for task in tasks if task.validation]:
        asked = asked_once(last.converted(objectives[-1], found["values"]), scores, last.seed)
        held_out = [score.evaluate([learner], last.seed) for score, learner in asked]
    return [
        Result(estimated=found, held_out=evaluation, in_sample=task.in_sample(objective, found))
        for task, objective, evaluation in zip(tasks, objectives, held_out, strict=True)
    ]


def conversions_of(learner: Learner, calibration: Scale, validation: Scale) -> Conversions:
    old, new = search_ranges(learner, calibration), search_ranges(learner, validation)
    # A parameter that the validation game has no use for, such as a window, keeps the learner's own value.
    unused = {name: Range(learner.parameters[name], learner.parameters[name]) for name in old.keys() - new.keys()}
    return {name: (span, {**new, **unused}[name]) for name, span in old.items() if span != new.get(name)}
