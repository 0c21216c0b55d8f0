"""Logit choice: p_j in proportion to exp(precision x value_j)."""

from typing import Any

import numpy as np

from baseline_learners.core.choice.exponential import exp_of_negative, power_of_two, two_to_the
from baseline_learners.core.learner import Learner
from baseline_learners.core.state import for_kernels, no_distribution
from limited_info_envs.core.compiled import Floats, Ints, Words, helper, kernel
from limited_info_envs.core.packs import PACK, any_lane, as_float, larger, packs, where
from limited_info_envs.core.streams import next_uniform


class LogitLearner(Learner):
    """A base class for rules that choose by logit on their ``attractions``.

        p_j in proportion to exp(precision attractions_j)

    A subclass declares a parameter ``precision`` and writes `update`, which changes ``self.attractions``. That is an
    array (action, lane) of float32 or float64, and it starts at 0 unless you override `reset`.

    Examples
    --------
    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> from baseline_learners import LogitLearner, Player, precision_parameter
    >>> class LastPayoff(LogitLearner):
    ...     precision = precision_parameter(0.25)
    ...
    ...     def update(self, feedback):
    ...         self.attractions[feedback.action, np.arange(self.lanes)] = feedback.payoff
    >>> player = Player(LastPayoff(), lie.prisoners_dilemma(), "player_0")
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.27 0.73]
    """

    def reset(self) -> None:
        """Set all attractions to 0."""
        self.attractions = self.per_action()

    def probabilities(self) -> Floats:
        """The probabilities (action, lane) that the attractions imply."""
        return logit_probabilities(*self._rule())

    def choose(self, actions: Ints) -> None:
        """Fill ``actions`` (lane,) with draws made straight from the attractions."""
        if not logit_choice(*self._rule(), self.streams.state, actions):
            raise no_distribution(self)

    def _rule(self) -> tuple[Floats, Floats]:
        return for_kernels(self, "attractions", self.seat.actions), for_kernels(self, "precision")


@helper
def largest(values: Floats, lane: Any) -> Any:
    """The maximum over actions of ``values`` (action, lane). It is NaN if any of them is."""
    top = total = values[0, lane]
    for action in range(1, len(values)):
        value = values[action, lane]
        top, total = larger(value, top), total + value
    return where(total == total, top, total)


@helper
def flaw(top: Any, scale: Any) -> Any:
    """0 if both are finite, and otherwise NaN. The exponential would hide that."""
    return (top - top) * scale


@helper
def _exponents(values: Floats, precision: Floats, lane: Any, powers: Ints) -> Any:
    """The first half of each exponential, and their `flaw`. Two short loops overlap better than a long one."""
    top, scale, whole = largest(values, lane), precision[lane], next(packs(PACK))
    for action in range(len(values)):
        powers[action, whole] = power_of_two(values[action, lane] - top, scale)
    return flaw(top, scale)


def logit_probabilities(values: Floats, precision: Floats) -> Floats:
    _fill(values, precision, probabilities := np.empty(values.shape, np.float32))
    return probabilities


@kernel
def _fill(values: Floats, precision: Floats, probabilities: Floats) -> None:
    powers, whole = np.empty((len(values), PACK), np.int32), next(packs(PACK))
    for lane in packs(precision.size):
        total = as_float(_exponents(values, precision, lane, powers))
        for action in range(len(values)):
            weight = probabilities[action, lane] = two_to_the(powers[action, whole])
            total += weight
        for action in range(len(values)):
            probabilities[action, lane] *= 1 / total


@kernel
def logit_choice(values: Floats, precision: Floats, state: Words, actions: Ints) -> bool:
    """Says whether the values were numbers."""
    flaws = 0.0
    if len(values) == 2:  # The larger one's weight is 1, so one exponential serves.
        for lane in packs(actions.size):
            lead = values[0, lane] - values[1, lane]
            weight = exp_of_negative(-abs(lead), precision[lane])
            actions[lane] = where(lead < 0, weight, 1.0) <= (1 + weight) * next_uniform(state, lane)
            flaws += flaw(largest(values, lane), precision[lane])
        return not any_lane(flaws != 0)
    powers, whole = np.empty((len(values), PACK), np.int32), next(packs(PACK))
    running = np.empty((len(values), PACK), np.float32)
    for lane in packs(actions.size):
        flaws += _exponents(values, precision, lane, powers)
        draw, total = next_uniform(state, lane), 0.0
        for action in range(len(values)):
            total += two_to_the(powers[action, whole])
            running[action, whole] = total
        target, chosen = total * draw, 0
        for action in range(len(values) - 1):
            chosen += running[action, whole] <= target
        actions[lane] = chosen
    return not any_lane(flaws != 0)
