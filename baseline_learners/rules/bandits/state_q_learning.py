"""Q-learning on the last observation."""

import numpy as np

from baseline_learners.core.learner import too_many_cells
from baseline_learners.core.parameters import Range, Value, count_parameter, parameter
from baseline_learners.core.scaling import scaled
from baseline_learners.rules.bandits.q_learning import QLearning
from limited_info_envs.core.compiled import Floats, Ints, Mask, kernel, lane_array
from limited_info_envs.core.feedback import Feedback, Seat

_START = 0


class StateQLearning(QLearning):
    """Q-learning whose state is all that the last round showed: the own action, and its payoff.

    Payoffs are sorted into ``levels`` equal parts of their range, and a match starts in a state of its own. After
    playing k in state s for y, scaled to [0, 1], which leads to s':

        Q(s, k) <- Q(s, k) + rate (y + discount max Q(s', .) - Q(s, k))

    Every Q starts at optimism / (1 - discount). The learner does not see the clock, so it treats the end of a match as
    a cut-off and still looks ahead.

    The update is the usual form of Watkins's Q-learning. It has not been checked against the original paper.

    Parameters
    ----------
    rate : float, default 0.1
        How fast a value Q follows new payoffs.
    epsilon : float, default 0.1
        The probability of a uniform draw from all actions in place of the best one.
    optimism : float, default 1
        The payoff that is first expected of every action, from 0 for the game's lowest to 1 for its highest.
    discount : float, default 0.5
        The weight of the next state's value.
    levels : int, default 4
        The number of equal parts into which the range of payoffs is cut.

    Examples
    --------
    Action 0 disappoints in the state that follows a low payoff from action 0, so the player avoids it there.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, StateQLearning
    >>> player = Player(StateQLearning(epsilon=0.1), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(1, {"action": 0})
    >>> player.observe(1, {"action": 0})
    >>> print(player.probabilities().round(2))
    [0.05 0.95]
    """

    name = "state-q-learning"

    discount: Value = parameter(0.5, 0, 0.999, search=Range(0, 0.99))
    levels: int = count_parameter(4, 1, 1000)

    def objection(self, seat: Seat) -> str | None:
        return too_many_cells((1 + seat.actions * self.levels) * seat.actions)

    def reset(self) -> None:
        first, count = self.optimism / (1 - self.discount), self.seat.actions
        self.table = lane_array((1 + count * self.levels, count, self.lanes), fill=first)
        self.state: Ints = lane_array(self.lanes, np.int32, fill=_START)
        self.attractions, self.error = self.per_action(first), self.epsilon

    def update(self, feedback: Feedback) -> None:
        seen = feedback.action, scaled(feedback.payoff, self.seat, clip=False), feedback.match_over
        _learn(self.table, self.state, self.attractions, *seen, self.rate, self.discount, self.levels)


@kernel
def _learn(
    table: Floats,
    state: Ints,
    values: Floats,
    played: Ints,
    payoff: Floats,
    match_over: Mask,
    rate: Floats,
    discount: Floats,
    levels: int,
) -> None:
    """Also copies the new state's row of ``table`` to ``values``."""
    for lane in range(played.size):
        s, k, y = np.uint32(state[lane]), np.uint32(played[lane]), payoff[lane]
        reached = np.uint32(1 + played[lane] * levels + int(min(max(y * levels, 0), levels - 1)))
        ahead = table[reached, 0, lane]
        for j in range(1, len(values)):
            ahead = max(ahead, table[reached, j, lane])
        table[s, k, lane] += rate[lane] * (y + discount[lane] * ahead - table[s, k, lane])
        s = state[lane] = np.uint32(_START) if match_over[lane] else reached
        for j in range(len(values)):
            values[j, lane] = table[s, j, lane]
