"""Reinforcement learning with logit choice."""

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.parameters import Value, parameter, precision_parameter, window_parameter
from baseline_learners.core.similarity import similarity
from limited_info_envs.core.checks import MAX_PAYOFF
from limited_info_envs.core.compiled import TINY, Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs


class Reinforcement(LogitLearner):
    """Actions collect the payoffs that they earn.

    After earning y, with f_j the similarity of action j to the one played:

        R_j <- discount R_j + f_j y
        p_j in proportion to exp(precision R_j)

    Every R_j starts at ``initial``. Logit choice ignores a level common to all actions, so ``initial`` changes no
    probability and is not fitted.
    """

    source = "Chen and Khoroshilov (2002)"

    discount: Value = parameter(1.0, 0, 1)
    precision: Value = precision_parameter(0.008)
    initial: Value = parameter(200, -MAX_PAYOFF, MAX_PAYOFF, search=False)
    window: Value = window_parameter()

    def reset(self) -> None:
        self.attractions = self.per_action(self.initial)

    def update(self, feedback: Feedback) -> None:
        _reinforce(self.attractions, feedback.action, feedback.payoff, self.discount, self.window)


@kernel
def _reinforce(attractions: Floats, played: Ints, payoff: Floats, discount: Floats, window: Floats) -> None:
    for lane in packs(played.size):
        k, y, r, h = played[lane], payoff[lane], discount[lane], window[lane]
        for j in range(len(attractions)):
            attractions[j, lane] = r * attractions[j, lane] + (similarity(j, k, h) * y + TINY)
