"""Logit choice: p_j in proportion to exp(precision x value_j)."""

from typing import Any

import numpy as np

from baseline_learners.core.choice.exponential import exp_of_negative
from baseline_learners.core.learner import Learner
from baseline_learners.core.state import for_kernels
from limited_info_envs.core.compiled import Floats, Ints, Words, helper, kernel
from limited_info_envs.core.packs import PACK, larger, packs
from limited_info_envs.core.streams import next_uniform


class LogitLearner(Learner):
    """A learner that keeps ``attractions`` (action, lane) and has a parameter ``precision``."""

    def reset(self) -> None:
        self.attractions = self.per_action()

    def probabilities(self) -> Floats:
        probabilities: Floats = logit_probabilities(*self._rule())
        return probabilities

    def choose(self, actions: Ints) -> None:
        logit_choice(*self._rule(), self.streams.state, actions)

    def _rule(self) -> tuple[Floats, Floats]:
        return for_kernels(self, "attractions", self.seat.actions), for_kernels(self, "precision")


@helper
def largest(values: Floats, lane: Any) -> Any:
    """The maximum over actions of ``values`` (action, lane)."""
    top = values[0, lane]
    for action in range(1, len(values)):
        top = larger(values[action, lane], top)
    return top


@kernel
def logit_probabilities(values: Floats, precision: Floats) -> Floats:
    probabilities = np.empty(values.shape, np.float32)
    for lane in packs(precision.size):
        top, scale, total = largest(values, lane), precision[lane], 0.0
        for action in range(len(values)):
            weight = probabilities[action, lane] = exp_of_negative(values[action, lane] - top, scale)
            total += weight
        for action in range(len(values)):
            probabilities[action, lane] *= 1 / total
    return probabilities


@kernel
def logit_choice(values: Floats, precision: Floats, state: Words, actions: Ints) -> None:
    running, whole = np.empty((len(values), PACK), np.float32), next(packs(PACK))
    for lane in packs(actions.size):
        top, scale, total = largest(values, lane), precision[lane], 0.0
        for action in range(len(values)):
            total += exp_of_negative(values[action, lane] - top, scale)
            running[action, whole] = total
        target, chosen = total * next_uniform(state, lane), 0
        for action in range(len(values) - 1):
            chosen += running[action, whole] <= target
        actions[lane] = chosen
