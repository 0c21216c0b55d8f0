"""Rules that work on the probabilities themselves."""

from typing import Any

from baseline_learners.core.learner import Learner
from limited_info_envs.core.compiled import Floats, helper
from limited_info_envs.core.packs import larger, where


class MixedLearner(Learner):
    """A learner that keeps its mixed strategy, ``mix`` (action, lane). All actions start alike."""

    def reset(self) -> None:
        self.mix = self.per_action(1 / self.seat.actions)

    def probabilities(self) -> Floats:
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
