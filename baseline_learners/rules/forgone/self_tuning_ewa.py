"""Self-tuning EWA."""

import numpy as np

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.choice.mixed import of_action
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Value, option, precision_parameter, prior_parameter
from baseline_learners.core.state import by_action
from baseline_learners.rules.forgone.ewa import gain_experience
from limited_info_envs.core.compiled import TINY, Floats, Ints, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where


class SelfTuningEWA(LogitLearner):
    """EWA that forgets when the others surprise it, and imagines only the actions that would have done no worse.

    After playing k, with g_j what action j paid or would have paid:

        S    = the squared distance between the other's action, as an indicator, and its frequencies so far
        phi  = 1 - S / 2
        N'   = phi N + 1                          from 1
        A_j <- (phi N A_j + [g_j >= g_k] g_j) / N'
        p_j in proportion to exp(precision A_j)

    With several others, S is the mean over them. A starts at ``prior``, by default 0. An action that is passed over
    is credited with 0, which among losses would reward it for being worse. So in a game with losses it is credited
    with the lowest payoff, unless ``ignored="zero"``.

    The rule is Ho, Camerer and Chong's, as Ioannou and Romero (2014) use it. It has not been checked against the
    papers' full texts.

    Parameters
    ----------
    precision : float, default 1
        How sharply choice favours the actions with larger attractions, in the inverse of payoff units. At 0 all actions
        are equally likely.
    prior : list of float, optional
        The first attraction of each action, in payoff units. By default all are 0.
    ignored : str, default "lowest"
        What an action that would have done worse is credited with in a game with losses: the ``"lowest"`` payoff, or
        ``"zero"``. In other games both give 0.

    Examples
    --------
    Action 0 would have done worse, so it is credited with 0. The attractions become 0 and 2.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, SelfTuningEWA
    >>> player = Player(SelfTuningEWA(), lie.prisoners_dilemma(feedback="full"), "player_0", seed=0)
    >>> player.observe(4, {"action": 1, "forgone": [3, 4], "others": [0]})
    >>> print(player.probabilities().round(2))
    [0.12 0.88]
    """

    name = "self-tuning-ewa"
    hints = Hints(source="Ioannou and Romero (2014), after Ho, Camerer and Chong")
    needs = "full"

    precision: Value = precision_parameter(1)
    prior: tuple[float, ...] = prior_parameter()
    ignored: str = option("lowest", "zero")

    def reset(self) -> None:
        self.attractions = by_action(self, self.prior)
        self.experience, self.rounds = self.per_lane(1), self.per_lane()
        self.frequencies = lane_array((sum(self.seat.others), self.lanes), self.seat.float_type)
        self._floor = min(float(self.seat.payoff_range[0]), 0.0) if self.ignored == "lowest" else 0.0

    def update(self, feedback: Feedback) -> None:
        seen = _indicators(feedback.others, np.array(self.seat.others, np.int32))
        phi = stability(self.frequencies, self.rounds, seen, max(len(self.seat.others), 1))
        attract_no_worse(self.attractions, self.experience, feedback.action, feedback.forgone, phi, self._floor)


@kernel
def stability(means: Floats, count: Floats, latest: Floats, others: int) -> Floats:
    """Add ``latest`` (option, lane), one distribution for each of the ``others``, to its ``means``, and return phi."""
    phi = np.empty(count.size, np.float32)
    for lane in packs(count.size):
        count[lane] += 1
        share, surprise = 1 / count[lane], 0.0
        for j in range(len(means)):
            mean = means[j, lane] = means[j, lane] + share * (latest[j, lane] - means[j, lane])
            surprise += (latest[j, lane] - mean) * (latest[j, lane] - mean)
        phi[lane] = 1 - surprise * (0.5 / others)
    return phi


@kernel
def attract_no_worse(
    attractions: Floats, experience: Floats, played: Ints, gains: Floats, phi: Floats, floor: float
) -> None:
    """Credit each option that did no worse than the one played with its gain, and the others with ``floor``."""
    for lane in packs(played.size):
        kept, share = gain_experience(experience, lane, phi[lane], phi[lane])
        earned = of_action(gains, played[lane], lane)
        for j in range(len(attractions)):
            credit = where(gains[j, lane] >= earned, gains[j, lane], floor)
            attractions[j, lane] = kept * attractions[j, lane] + (share * credit + TINY)


@kernel
def _indicators(others: Ints, counts: Ints) -> Floats:
    """The others' actions as indicators, end to end."""
    indicators = np.empty((counts.sum(), others.shape[1]), np.float32)
    for lane in packs(others.shape[1]):
        row = 0
        for other in range(counts.size):
            for action in range(counts[other]):
                indicators[row, lane] = where(others[other, lane] == action, 1.0, 0.0)
                row += 1
    return indicators
