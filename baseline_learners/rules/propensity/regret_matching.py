"""Regret matching without forgone payoffs."""

import numpy as np

from baseline_learners.core.choice.exponential import exp_of_negative
from baseline_learners.core.choice.mixed import MixedLearner, give_the_rest, of_action
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import too_many_cells
from baseline_learners.core.parameters import Range, Value, parameter
from baseline_learners.core.scaling import scaled
from limited_info_envs.core.compiled import Floats, Ints, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import any_lane, larger, packs, smaller, where
from limited_info_envs.games.seat import Seat


class RegretMatching(MixedLearner):
    """Switch to an action in proportion to the estimated regret of not having played it instead.

    After playing k, one of m actions, in round t, with payoffs y scaled to [0, 1]:

        regret_j = (the sum of y p_k / p_j over rounds of j  -  the sum of y over rounds of k) / t
        d        = delta / t^gamma
        p_j      = (1 - d) min(max(regret_j, 0) / mu, 1 / (m - 1)) + d / m        for the others; k takes the rest

    The rule is the usual form of Hart and Mas-Colell's (2001) procedure for players who see only their own payoffs. It
    has not been checked against the original paper. It takes up to 512 actions.

    Parameters
    ----------
    mu : float, default 1
        What regrets are divided by. The larger it is, the more seldom the player switches.
    delta : float, default 0.2
        The probability of exploring after the first round.
    gamma : float, default 0.1
        How fast exploration dies away.

    Examples
    --------
    Action 1 paid the most that it can, so there is no regret and the player leaves it only to explore.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, RegretMatching
    >>> player = Player(RegretMatching(delta=0.2), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.1 0.9]
    """

    hints = Hints(source="Hart and Mas-Colell (2001)")

    mu: Value = parameter(1, 1e-6, 1e6, search=Range(0.01, 100, log=True))
    delta: Value = parameter(0.2, 1e-6, 1, search=Range(0.001, 1, log=True), noise=True)
    gamma: Value = parameter(0.1, 0, 0.25)

    def objection(self, seat: Seat) -> str | None:
        return too_many_cells(seat.actions**2)

    def reset(self) -> None:
        super().reset()
        self.sums = lane_array((self.seat.actions, self.seat.actions, self.lanes), self.seat.float_type)
        """[j, k]: the sum of y p_k / p_j over the rounds in which j was played."""
        self.rounds = self.per_lane()

    def update(self, feedback: Feedback) -> None:
        self.rounds += 1
        _estimate(self.sums, self.mix, feedback.action, scaled(feedback.payoff, self.seat))
        _match(self.sums, self.mix, feedback.action, self.rounds, np.log(self.rounds), self.mu, self.delta, self.gamma)


@kernel
def _estimate(sums: Floats, mix: Floats, played: Ints, payoff: Floats) -> None:
    for lane in packs(played.size):
        weighted = payoff[lane] / of_action(mix, played[lane], lane)
        for j in range(len(mix)):
            if any_lane(played[lane] == j):
                mine = where(played[lane] == j, weighted, 0.0)
                for k in range(len(mix)):
                    sums[j, k, lane] += mine * mix[k, lane]


@kernel
def _match(
    sums: Floats, mix: Floats, played: Ints, t: Floats, log_t: Floats, mu: Floats, delta: Floats, gamma: Floats
) -> None:
    m = len(mix)
    for lane in packs(played.size):
        for k in range(m):
            mine = played[lane] == k
            if any_lane(mine):
                for j in range(m):
                    mix[j, lane] = where(mine, sums[j, k, lane] - sums[k, k, lane], mix[j, lane])
        d = smaller(delta[lane] * exp_of_negative(-log_t[lane], gamma[lane]), 1)
        per_regret = 1 / (t[lane] * mu[lane])
        for j in range(m):
            mix[j, lane] = (1 - d) * smaller(larger(mix[j, lane], 0) * per_regret, 1 / max(m - 1, 1)) + d / m
        give_the_rest(mix, played[lane], lane, d / m)
