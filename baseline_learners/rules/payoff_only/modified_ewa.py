"""Experience-weighted attraction for players who never see forgone payoffs."""

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.parameters import Value, parameter, payoff_parameter, precision_parameter, window_parameter
from baseline_learners.core.similarity import similarity
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs


class ModifiedEWA(LogitLearner):
    """An action that was not played is credited with what it has paid in the past.

    After earning y, with f_j the similarity of action j to the one played:

        b_j <- b_j + alpha f_j (y - b_j)          the payoff expected of j
        v_j  = f_j y + (1 - f_j) b_j              the payoff credited to j
        w_j  = delta + (1 - delta) f_j            its weight
        N'   = rho N + 1                          experience, from 0
        A_j <- (N A_j + w_j v_j) / N'
        p_j in proportion to exp(precision A_j)

    Every A_j and b_j starts at ``initial``.
    """

    source = "Chen and Khoroshilov (2002)"

    delta: Value = parameter(1.0, 0, 1)
    rho: Value = parameter(0.1, 0, 1)
    precision: Value = precision_parameter(0.007)
    alpha: Value = parameter(0.75, 0, 1)
    initial: Value = payoff_parameter(200)
    window: Value = window_parameter()

    def reset(self) -> None:
        self.attractions = self.per_action(self.initial)
        self.expected = self.per_action(self.initial)
        self.experience = self.per_lane()

    def update(self, feedback: Feedback) -> None:
        state = self.attractions, self.expected, self.experience
        _attract(*state, feedback.action, feedback.payoff, self.delta, self.rho, self.alpha, self.window)


@kernel
def _attract(
    attractions: Floats,
    expected: Floats,
    experience: Floats,
    played: Ints,
    payoff: Floats,
    delta: Floats,
    rho: Floats,
    alpha: Floats,
    window: Floats,
) -> None:
    for lane in packs(played.size):
        k, y, d, a, h = played[lane], payoff[lane], delta[lane], alpha[lane], window[lane]
        n = experience[lane]
        next_n = experience[lane] = rho[lane] * n + 1
        share = 1 / next_n
        for j in range(len(attractions)):
            f, b = similarity(j, k, h), expected[j, lane]
            b = expected[j, lane] = b + f * (a * (y - b))
            v, w = b + f * (y - b), share * d + share * (1 - d) * f
            attractions[j, lane] = share * n * attractions[j, lane] + w * v
