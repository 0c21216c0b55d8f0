"""Upper confidence bounds."""

import numpy as np

from baseline_learners.core.choice.best_reply import BestReplyLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Range, Value, error_parameter, parameter
from baseline_learners.core.scaling import scaled
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where

_UNTRIED = 1e30


class UCB(BestReplyLearner):
    """Try every action once, in random order, and then the one that could plausibly be best.

    After t decisions, n_j of them for action j, with payoffs scaled to [0, 1]:

        play the largest mean_j + exploration sqrt(ln t / n_j)

    UCB1 has an ``exploration`` of sqrt(2).

    The rule is the usual form of that of Auer, Cesa-Bianchi and Fischer. It has not been checked against the original
    paper.

    Parameters
    ----------
    exploration : float, default 1.414
        The weight of the bonus for actions that have seldom been tried.
    error : float, default 0
        The probability of a uniform draw from all actions in place of the rule's choice.

    Examples
    --------
    Action 1 paid well, but action 0 has not been tried yet.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import UCB, Player
    >>> player = Player(UCB(), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [1. 0.]
    """

    hints = Hints(source="after Auer, Cesa-Bianchi and Fischer")

    exploration: Value = parameter(1.414, 0, 1000, search=Range(0.001, 10, log=True))
    error: Value = error_parameter()

    def reset(self) -> None:
        self.means, self.counts, self.errors = self.per_action(), self.per_action(), self.per_action()
        self.attractions = self.per_action(_UNTRIED)
        self.rounds = self.per_lane()

    def update(self, feedback: Feedback) -> None:
        payoff = scaled(feedback.payoff, self.seat, clip=False)
        add_payoff(self.means, self.counts, self.errors, feedback.action, payoff)
        self.rounds += 1
        _bound(self.attractions, self.means, self.errors, self.exploration * np.sqrt(np.log(self.rounds)))


@kernel
def _bound(bounds: Floats, means: Floats, errors: Floats, width: Floats) -> None:
    for lane in packs(width.size):
        for j in range(len(bounds)):
            bounds[j, lane] = where(errors[j, lane] > 0, means[j, lane] + width[lane] * errors[j, lane], _UNTRIED)


@kernel
def add_payoff(means: Floats, counts: Floats, errors: Floats, played: Ints, payoff: Floats) -> None:
    """Update the played action's mean, its count n and its error, 1 / sqrt(n). All three are (action, lane)."""
    for lane in range(played.size):
        k = np.uint32(played[lane])
        counts[k, lane] += np.float32(1)
        share = np.float32(1) / counts[k, lane]
        means[k, lane] += share * (payoff[lane] - means[k, lane])
        errors[k, lane] = np.sqrt(share)
