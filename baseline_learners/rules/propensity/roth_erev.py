"""Roth and Erev's reinforcement."""

from baseline_learners.core.choice.mixed import MixedLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Range, Value, parameter
from baseline_learners.core.scaling import scaled
from limited_info_envs.core.compiled import TINY, Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where


class RothErev(MixedLearner):
    """Payoffs add to propensities, which fade, and a part of each spills over to the other actions.

    After playing k, one of m actions, for y, scaled to [0, 1]:

        q_k <- (1 - forgetting) q_k + (1 - spill) y
        q_j <- (1 - forgetting) q_j + spill y / (m - 1)       for the others
        p_j in proportion to q_j

    Every q_j starts at ``strength``.

    The rule is the usual form of that of Roth and Erev. It has not been checked against the original paper.

    Parameters
    ----------
    forgetting : float, default 0.1
        The share of each propensity q_j that is lost in a round.
    spill : float, default 0.2
        The share of a payoff that goes to the actions that were not played.
    strength : float, default 1
        The first value of every q_j. The larger it is, the slower early learning is.

    Examples
    --------
    Payoffs in this game run from 1 to 4, so a payoff of 4 is scaled to 1. The propensities become 1 and 2.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, RothErev
    >>> player = Player(RothErev(forgetting=0, spill=0), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.33 0.67]
    """

    hints = Hints(source="after Roth and Erev", in_kernels=True)

    forgetting: Value = parameter(0.1, 0, 1)
    spill: Value = parameter(0.2, 0, 1)
    strength: Value = parameter(1, 0, 1e6, search=Range(0.01, 100, log=True))

    def reset(self) -> None:
        super().reset()
        self.propensities = self.per_action(self.strength)

    def update(self, feedback: Feedback) -> None:
        payoff = scaled(feedback.payoff, self.seat)
        _reinforce(self.propensities, self.mix, feedback.action, payoff, self.forgetting, self.spill)


@kernel
def _reinforce(
    propensities: Floats, mix: Floats, played: Ints, payoff: Floats, forgetting: Floats, spill: Floats
) -> None:
    for lane in packs(played.size):
        k, y, kept, total = played[lane], payoff[lane], 1 - forgetting[lane], 0.0
        own, other = (1 - spill[lane]) * y + TINY, spill[lane] * y / max(len(mix) - 1, 1) + TINY
        for j in range(len(mix)):
            propensity = propensities[j, lane] = kept * propensities[j, lane] + where(k == j, own, other)
            total += propensity
        for j in range(len(mix)):
            mix[j, lane] = propensities[j, lane] * (1 / total)
