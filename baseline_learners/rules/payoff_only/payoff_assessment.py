"""Sarin and Vahid's payoff assessment."""

from baseline_learners.core.choice.shocks import SHOCK_LAWS, sharpness_of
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
    """

    source = "Chen and Khoroshilov (2002), after Sarin and Vahid"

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
        SHOCK_LAWS[self.shock].choose(self.assessments, self._sharpness, self.streams.state, actions)

    def update(self, feedback: Feedback) -> None:
        _assess(self.assessments, feedback.action, feedback.payoff, self.rate, self.window)


@kernel
def _assess(assessments: Floats, played: Ints, payoff: Floats, rate: Floats, window: Floats) -> None:
    for lane in packs(played.size):
        k, y, r, h = played[lane], payoff[lane], rate[lane], window[lane]
        for j in range(len(assessments)):
            assessments[j, lane] += similarity(j, k, h) * (r * (y - assessments[j, lane]))
