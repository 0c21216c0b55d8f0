"""Exp3, for payoffs that an adversary may set."""

from baseline_learners.core.choice.best_reply import with_error
from baseline_learners.core.choice.exponential import exp_of_negative
from baseline_learners.core.choice.mixed import MixedLearner, of_action
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Range, Value, parameter
from baseline_learners.core.scaling import scaled
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import larger, packs, where


class Exp3(MixedLearner):
    """Exponential weights on payoffs that are scaled up by how seldom their action is played.

    After playing k, one of m actions, for y, scaled to [0, 1]:

        w_k <- w_k exp(gamma y / (m p_k))
        p_j  = (1 - gamma) w_j / sum(w) + gamma / m

    The rule is the usual form of that of Auer, Cesa-Bianchi, Freund and Schapire. It has not been checked against the
    original paper.

    Parameters
    ----------
    gamma : float, default 0.1
        The probability of exploring, which is also the learning rate.

    Examples
    --------
    Payoffs in this game run from 1 to 4, so a payoff of 4 is scaled to 1.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Exp3, Player
    >>> player = Player(Exp3(gamma=0.5), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.44 0.56]
    """

    hints = Hints(source="after Auer, Cesa-Bianchi, Freund and Schapire", in_kernels=True)

    gamma: Value = parameter(0.1, 1e-6, 1, search=Range(0.001, 1, log=True), noise=True)

    def reset(self) -> None:
        super().reset()
        self.log_weights = self.per_action()

    def update(self, feedback: Feedback) -> None:
        _reweigh(self.log_weights, self.mix, feedback.action, scaled(feedback.payoff, self.seat), self.gamma)


@kernel
def _reweigh(log_weights: Floats, mix: Floats, played: Ints, payoff: Floats, gamma: Floats) -> None:
    """The largest log weight is kept at 0, where float32 is finest."""
    m = len(mix)
    for lane in packs(played.size):
        k, g, total = played[lane], gamma[lane], 0.0
        raised = of_action(log_weights, k, lane) + g * payoff[lane] / (m * of_action(mix, k, lane))
        for j in range(m):
            log_weight = log_weights[j, lane] = where(k == j, raised, log_weights[j, lane]) - larger(raised, 0)
            weight = mix[j, lane] = exp_of_negative(log_weight, 1.0)
            total += weight
        for j in range(m):
            mix[j, lane] = with_error(mix[j, lane] * (1 / total), g, m)
