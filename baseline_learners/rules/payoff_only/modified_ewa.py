"""Experience-weighted attraction for players who never see forgone payoffs."""

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.hints import Hints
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

    The rule is Chen and Khoroshilov's (2002) version of experience-weighted attraction (EWA) for players who see only
    their own payoffs. The defaults are their estimates for serial cost sharing.

    Parameters
    ----------
    delta : float, default 1
        The weight of the payoff that is credited to an action that was not played.
    rho : float, default 0.1
        The share of experience N that is kept from one round to the next.
    precision : float, default 0.007
        How sharply choice favours the actions with larger attractions, in the inverse of payoff units. At 0 all actions
        are equally likely.
    alpha : float, default 0.75
        How fast the expected payoffs b_j follow the payoffs received.
    initial : float, default 200
        The first value of every A_j and b_j, in payoff units.
    window : float, default 1
        How far a payoff spreads to neighbouring actions. After playing k, the similarity of action j is f_j = max(0, 1
        - |j - k| / window), so at 1 nothing spreads. It is fitted only where actions are ordered.

    Examples
    --------
    Action 1 earns 4, and action 0 is credited with the 2 that is expected of it.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import ModifiedEWA, Player
    >>> player = Player(ModifiedEWA(precision=1, initial=2), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.12 0.88]
    """

    hints = Hints(source="Chen and Khoroshilov (2002)", in_kernels=True)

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
