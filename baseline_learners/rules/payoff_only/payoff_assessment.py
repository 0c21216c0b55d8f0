"""Sarin and Vahid's payoff assessment."""

from baseline_learners.core.choice.shocks import SHOCK_LAWS, sharpness_of
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import (
    Value,
    noise_parameter,
    option,
    parameter,
    payoff_parameter,
    window_parameter,
)
from baseline_learners.core.similarity import similarity
from baseline_learners.core.state import no_distribution
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs


class PayoffAssessment(Learner):
    """Keep a guess at what each action pays, and play the one that looks best today.

    After earning y, with f_j the similarity of action j to the one played:

        u_j <- u_j + rate f_j (y - u_j)
        play the largest u_j + z_j

    Every u_j starts at ``initial``. The shocks z are independent: ``"uniform"`` of total width ``noise``, or
    ``"gumbel"`` or ``"exponential"`` of scale ``noise``.

    The rule is Sarin and Vahid's, in the form of Chen and Khoroshilov (2002). The defaults are their estimates for
    serial cost sharing.

    Parameters
    ----------
    rate : float, default 0.8
        How fast an assessment u_j follows the payoffs received.
    noise : float, default 3
        The size of the shocks, in payoff units.
    shock : str, default "uniform"
        The distribution of the shocks: ``"uniform"``, ``"gumbel"`` or ``"exponential"``.
    initial : float, default 200
        The first value of every u_j, in payoff units.
    window : float, default 1
        How far a payoff spreads to neighbouring actions. After playing k, the similarity of action j is f_j = max(0, 1
        - |j - k| / window), so at 1 nothing spreads. It is fitted only where actions are ordered.

    Examples
    --------
    The assessment of action 1 rises from 2 to 3, but shocks can still put action 0 ahead.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import PayoffAssessment, Player
    >>> player = Player(PayoffAssessment(rate=0.5, noise=3, initial=2), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.22 0.78]
    """

    hints = Hints(source="Chen and Khoroshilov (2002), after Sarin and Vahid", in_kernels=True)

    rate: Value = parameter(0.8, 0, 1)
    noise: Value = noise_parameter(3)
    shock: str = option(*SHOCK_LAWS)
    initial: Value = payoff_parameter(200)
    window: Value = window_parameter()

    def reset(self) -> None:
        self.assessments = self.per_action(self.initial)
        self._sharpness = sharpness_of(self.noise)

    def probabilities(self) -> Floats:
        return SHOCK_LAWS[self.shock].probabilities(self.assessments, self._sharpness)

    def choose(self, actions: Ints) -> None:
        if not SHOCK_LAWS[self.shock].choose(self.assessments, self._sharpness, self.streams.state, actions):
            raise no_distribution(self)

    def update(self, feedback: Feedback) -> None:
        _assess(self.assessments, feedback.action, feedback.payoff, self.rate, self.window)


@kernel
def _assess(assessments: Floats, played: Ints, payoff: Floats, rate: Floats, window: Floats) -> None:
    for lane in packs(played.size):
        k, y, r, h = played[lane], payoff[lane], rate[lane], window[lane]
        for j in range(len(assessments)):
            assessments[j, lane] += similarity(j, k, h) * (r * (y - assessments[j, lane]))
