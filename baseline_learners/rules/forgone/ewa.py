"""Experience-weighted attraction (EWA)."""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Range, Value, parameter, precision_parameter, prior_parameter
from baseline_learners.core.state import by_action
from limited_info_envs.core.compiled import TINY, Floats, Ints, helper, kernel
from limited_info_envs.core.feedback import Feedback, FeedbackLevel
from limited_info_envs.core.packs import packs, where


class Weights(NamedTuple):
    phi: Value
    delta: Value
    rho: Value
    experience: Value = 1.0


class AttractionRule(Learner):
    """EWA's update. A subclass gives the `weights` and mixes in a rule of choice."""

    needs: ClassVar[FeedbackLevel] = "forgone"

    prior: tuple[float, ...] = prior_parameter()

    @abstractmethod
    def weights(self) -> Weights:
        """phi, delta, rho and the first N."""

    def reset(self) -> None:
        self._phi, self._delta, self._rho, self.observations = (self.per_lane(each) for each in self.weights())
        self.attractions = by_action(self, self.prior)

    def update(self, feedback: Feedback) -> None:
        gains = feedback.payoff[None] if self.needs == "own" else feedback.forgone
        attract(self.attractions, self.observations, feedback.action, gains, self._phi, self._delta, self._rho)


class EWA(AttractionRule, LogitLearner):
    """Actions attract by what they paid and, with less weight, by what they would have paid.

    After playing k, with g_j what action j paid or would have paid:

        N'   = rho N + 1
        A_j <- (phi N A_j + (delta + (1 - delta) [j = k]) g_j) / N'
        p_j in proportion to exp(precision A_j)

    N starts at ``experience`` and A at ``prior``, by default 0.

    The rule is the experience-weighted attraction of Camerer and Ho (1999).

    Parameters
    ----------
    phi : float, default 0.9
        The weight that old attractions keep in a round.
    delta : float, default 0.5
        The weight of a forgone payoff, where a payoff received has the weight 1.
    rho : float, default 0.8
        The share of experience N that is kept from one round to the next.
    experience : float, default 1
        The first value of N, which says how many rounds the prior is worth.
    precision : float, default 1
        How sharply choice favours the actions with larger attractions, in the inverse of payoff units. At 0 all actions
        are equally likely.
    prior : list of float, optional
        The first attraction of each action, in payoff units. By default all are 0.

    Examples
    --------
    Action 0 earns 3, and the 4 that action 1 would have earned counts by half.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import EWA, Player
    >>> player = Player(EWA(delta=0.5, experience=0), lie.prisoners_dilemma(feedback="forgone"), "player_0", seed=0)
    >>> player.observe(3, {"action": 0, "forgone": [3, 4]})
    >>> print(player.probabilities().round(2))
    [0.73 0.27]
    """

    hints = Hints(source="Camerer and Ho (1999)", in_kernels=True)

    phi: Value = parameter(0.9, 0, 1)
    delta: Value = parameter(0.5, 0, 1)
    rho: Value = parameter(0.8, 0, 1)
    experience: Value = parameter(1, 0, 1e6, search=Range(0.1, 100, log=True))
    precision: Value = precision_parameter(1)

    def weights(self) -> Weights:
        return Weights(self.phi, self.delta, self.rho, self.experience)


@helper
def gain_experience(experience: Floats, lane: Any, phi: Any, rho: Any) -> Any:
    """N <- rho N + 1. Returns the weights of an old attraction, phi N / N', and of a new payoff, 1 / N'."""
    before = experience[lane]
    after = experience[lane] = rho * before + 1
    share = 1 / after
    return phi * before * share, share


@kernel
def attract(
    attractions: Floats, experience: Floats, played: Ints, gains: Floats, phi: Floats, delta: Floats, rho: Floats
) -> None:
    """EWA's update of ``attractions`` (option, lane). Where delta is 0, ``gains`` may be the one row of own payoffs."""
    for lane in packs(played.size):
        kept, share = gain_experience(experience, lane, phi[lane], rho[lane])
        k, imagined = played[lane], share * delta[lane]
        for j in range(len(attractions)):
            gain = gains[min(j, len(gains) - 1), lane]
            attractions[j, lane] = kept * attractions[j, lane] + (where(k == j, share, imagined) * gain + TINY)
