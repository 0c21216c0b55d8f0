"""Q-learning on the last observation."""

from dataclasses import replace

from baseline_learners.core.parameters import count_parameter
from baseline_learners.rules.bandits.tabular import TabularQLearning
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import as_int, larger, packs, smaller
from limited_info_envs.games.seat import Seat


class StateQLearning(TabularQLearning):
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
    decay : float, default 0
        After t decisions the probability of a uniform draw is epsilon exp(-decay t). Fitting leaves this alone.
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
    hints = replace(TabularQLearning.hints, in_kernels=True)

    levels: int = count_parameter(4, 1, 1000)

    def states(self, seat: Seat) -> int:
        return seat.actions * self.levels

    def observe(self, feedback: Feedback, payoff: Floats, reached: Ints) -> None:
        _sort(feedback.action, payoff, self.levels, reached)


@kernel
def _sort(played: Ints, payoff: Floats, levels: int, reached: Ints) -> None:
    for lane in packs(played.size):
        reached[lane] = played[lane] * levels + as_int(smaller(larger(payoff[lane] * levels, 0), levels - 1))
