"""Rules that work on the probabilities themselves."""

from typing import Any

from baseline_learners.core.learner import Learner
from limited_info_envs.core.compiled import Floats, helper
from limited_info_envs.core.packs import larger, where


class MixedLearner(Learner):
    """A base class for rules that keep their choice probabilities as their state.

    A subclass writes `update`, which changes ``self.mix``. That is an array (action, lane) in which each column sums to
    1. All actions start with equal probability.

    Examples
    --------
    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> from baseline_learners import MixedLearner, Player
    >>> class Habit(MixedLearner):
    ...     def update(self, feedback):
    ...         self.mix *= 0.8
    ...         self.mix[feedback.action, np.arange(self.lanes)] += 0.2
    >>> player = Player(Habit(), lie.prisoners_dilemma(), "player_0")
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.4 0.6]
    """

    def reset(self) -> None:
        """Make all actions equally likely."""
        self.mix = self.per_action(1 / self.seat.actions)

    def probabilities(self) -> Floats:
        """The mixed strategy, as (action, lane)."""
        return self.mix


@helper
def of_action(values: Floats, action: Any, lane: Any) -> Any:
    """Each lane's value for an action of its own."""
    found = 0.0
    for j in range(len(values)):
        found = where(action == j, values[j, lane], found)
    return found


@helper
def give_the_rest(mix: Floats, played: Any, lane: Any, at_least: Any) -> None:
    """The action played takes the probability that the others leave. ``at_least`` guards against rounding."""
    others = 0.0
    for j in range(len(mix)):
        others += where(played == j, 0.0, mix[j, lane])
    rest = larger(1 - others, at_least)
    for j in range(len(mix)):
        mix[j, lane] = where(played == j, rest, mix[j, lane])
