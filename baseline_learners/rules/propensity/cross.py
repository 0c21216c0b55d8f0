"""Cross learning."""

from baseline_learners.core.choice.mixed import MixedLearner, give_the_rest
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Range, Value, parameter
from baseline_learners.core.scaling import scaled
from limited_info_envs.core.compiled import TINY, Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import larger, packs, smaller


class Cross(MixedLearner):
    """A payoff moves probability toward the action that earned it.

    After playing k for y, scaled to [0, 1]:

        p_k <- p_k + step y (1 - p_k)
        p_j <- p_j (1 - step y)                   for the others

    The rule is the usual form of that of Cross. It has not been checked against the original paper.

    Parameters
    ----------
    step : float, default 0.1
        The share of the other actions' probability that the highest payoff moves to the action played.

    Examples
    --------
    Payoffs in this game run from 1 to 4, so a payoff of 4 is scaled to 1.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Cross, Player
    >>> player = Player(Cross(step=0.2), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.4 0.6]
    """

    hints = Hints(source="after Cross", in_kernels=True)

    step: Value = parameter(0.1, 0, 1, search=Range(0.001, 1, log=True))

    def update(self, feedback: Feedback) -> None:
        shrink_others(self.mix, feedback.action, scaled(feedback.payoff, self.seat), self.step, 0.0)


@kernel
def shrink_others(mix: Floats, played: Ints, payoff: Floats, step: Floats, floor_per_step: float) -> None:
    """No action falls below ``floor_per_step`` x step, or below an equal share if that is less."""
    for lane in packs(played.size):
        kept, floor = 1 - step[lane] * payoff[lane], smaller(floor_per_step * step[lane] + TINY, 1 / len(mix))
        for j in range(len(mix)):
            mix[j, lane] = larger(kept * mix[j, lane], floor)
        give_the_rest(mix, played[lane], lane, floor)
