"""Q-learning without states."""

from baseline_learners.core.choice.best_reply import BestReplyLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Range, Value, error_parameter, parameter
from baseline_learners.core.scaling import scaled
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where


class QLearning(BestReplyLearner):
    """Keep a moving average of what each action pays, and play the largest or, with probability ``epsilon``, any.

    After playing k for y, scaled to [0, 1]:

        Q_k <- Q_k + rate (y - Q_k)

    Every Q_j starts at ``optimism``.

    The rule is the usual form of that of Watkins. It has not been checked against the original paper.

    Parameters
    ----------
    rate : float, default 0.1
        How fast a value Q follows new payoffs.
    epsilon : float, default 0.1
        The probability of a uniform draw from all actions in place of the best one.
    optimism : float, default 1
        The payoff that is first expected of every action, from 0 for the game's lowest to 1 for its highest.

    Examples
    --------
    Action 0 pays less than was hoped, so the player turns to action 1.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, QLearning
    >>> player = Player(QLearning(epsilon=0.1), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(3, {"action": 0})
    >>> print(player.probabilities().round(2))
    [0.05 0.95]
    """

    name = "q-learning"
    hints = Hints(source="after Watkins", in_kernels=True)

    # At smaller rates rounding decides which values tie, and a search would fit that and not the rule.
    rate: Value = parameter(0.1, 0, 1, search=Range(0.01, 1))
    epsilon: Value = error_parameter(0.1)
    optimism: Value = parameter(1, 0, 1)

    def reset(self) -> None:
        self.attractions, self.error = self.per_action(self.optimism), self.epsilon

    def update(self, feedback: Feedback) -> None:
        _learn(self.attractions, feedback.action, scaled(feedback.payoff, self.seat, clip=False), self.rate)


@kernel
def _learn(values: Floats, played: Ints, payoff: Floats, rate: Floats) -> None:
    for lane in packs(played.size):
        k, y, r = played[lane], payoff[lane], rate[lane]
        for j in range(len(values)):
            values[j, lane] += where(k == j, r * (y - values[j, lane]), 0.0)
