"""Playing the largest value, with ties broken evenly, or by error any action."""

from typing import Any

import numpy as np

from baseline_learners.core.choice.logit import largest
from baseline_learners.core.learner import Learner
from baseline_learners.core.state import for_kernels, no_distribution
from limited_info_envs.core.compiled import Floats, Ints, Words, helper, kernel
from limited_info_envs.core.packs import any_lane, as_int, packs, where
from limited_info_envs.core.streams import next_uniform

# Sums that are equal on paper differ by a few roundings in float32.
_TIE = np.float32(2**-21)


class BestReplyLearner(Learner):
    """A base class for rules that play the action with the largest of their ``attractions``.

    Ties are broken evenly. With probability ``error`` the action is instead drawn uniformly from all actions.

    A subclass declares a parameter ``error`` and writes `update`, which changes ``self.attractions``. That is an array
    (action, lane) of float32 or float64, and it starts at 0 unless you override `reset`.

    Examples
    --------
    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> from baseline_learners import BestReplyLearner, Player, error_parameter
    >>> class BestLastPayoff(BestReplyLearner):
    ...     error = error_parameter(0.1)
    ...
    ...     def update(self, feedback):
    ...         self.attractions[feedback.action, np.arange(self.lanes)] = feedback.payoff
    >>> player = Player(BestLastPayoff(), lie.prisoners_dilemma(), "player_0")
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.05 0.95]
    """

    def reset(self) -> None:
        """Set all attractions to 0."""
        self.attractions = self.per_action()

    def probabilities(self) -> Floats:
        """The probabilities (action, lane) that the attractions imply."""
        _fill(*self._rule(), probabilities := np.empty((self.seat.actions, self.lanes), np.float32))
        return probabilities

    def choose(self, actions: Ints) -> None:
        """Fill ``actions`` (lane,) with draws made straight from the attractions."""
        if not best_reply_choice(*self._rule(), self.streams.state, actions):
            raise no_distribution(self)

    def _rule(self) -> tuple[Floats, Floats]:
        return for_kernels(self, "attractions", self.seat.actions), for_kernels(self, "error")


@helper
def tie_line(top: Any) -> Any:
    """The least value that counts as equal to ``top``."""
    return top - abs(top) * _TIE


@helper
def with_error(probability: Any, error: Any, count: int) -> Any:
    return probability * (1 - error) + error * (1 / count)


@helper
def choice_or_error(chosen: Any, error: Any, count: int, state: Words, lane: Any) -> Any:
    """``chosen``, or with probability ``error`` any of ``count`` actions."""
    return where(next_uniform(state, lane) < error, as_int(next_uniform(state, lane) * count), chosen)


@helper
def leaders_of(values: Floats, lane: Any) -> Any:
    """The value that it takes to lead, and how many actions have it. None has if any value is NaN."""
    top, leaders = largest(values, lane), 0
    line = where(top == np.inf, top, tie_line(top))
    for action in range(len(values)):
        leaders += values[action, lane] >= line
    return line, leaders


@helper
def one_leader(values: Floats, lane: Any, line: Any, leaders: Any, uniform: Any) -> Any:
    rank, passed, chosen = as_int(uniform * leaders), 0, 0
    for action in range(len(values) - 1):
        passed += values[action, lane] >= line
        chosen += passed <= rank
    return chosen


@kernel
def _fill(values: Floats, error: Floats, probabilities: Floats) -> None:
    for lane in packs(error.size):
        line, leaders = leaders_of(values, lane)
        leading, behind = with_error(1 / leaders, error[lane], len(values)), with_error(0, error[lane], len(values))
        behind = where(leaders > 0, behind, np.nan)
        for action in range(len(values)):
            probabilities[action, lane] = where(values[action, lane] >= line, leading, behind)


@kernel
def best_reply_choice(values: Floats, error: Floats, state: Words, actions: Ints) -> bool:
    """Says whether the values were numbers."""
    leaderless = False
    for lane in packs(actions.size):
        line, leaders = leaders_of(values, lane)
        chosen = one_leader(values, lane, line, leaders, next_uniform(state, lane))
        actions[lane] = choice_or_error(chosen, error[lane], len(values), state, lane)
        leaderless |= leaders == 0
    return not any_lane(leaderless)
