"""Reinforcement learning with logit choice."""

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.hints import Hints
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

    The rule is that of Chen and Khoroshilov (2002), and the defaults are their estimates for serial cost sharing.

    Parameters
    ----------
    discount : float, default 1
        The share of each R_j that is kept from one round to the next.
    precision : float, default 0.008
        How sharply choice favours the actions with larger attractions, in the inverse of payoff units. At 0 all actions
        are equally likely.
    initial : float, default 200
        The first value of every R_j.
    window : float, default 1
        How far a payoff spreads to neighbouring actions. After playing k, the similarity of action j is f_j = max(0, 1
        - |j - k| / window), so at 1 nothing spreads. It is fitted only where actions are ordered.

    Examples
    --------
    Action 1 earns 4, so its odds become exp(0.25 x 4) to 1.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, Reinforcement
    >>> player = Player(Reinforcement(precision=0.25), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.27 0.73]
    """

    hints = Hints(source="Chen and Khoroshilov (2002)", in_kernels=True)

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
