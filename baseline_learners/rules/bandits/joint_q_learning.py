"""Q-learning on everybody's last action."""

import math
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from baseline_learners.core.parameters import option
from baseline_learners.core.scaling import scaled
from baseline_learners.rules.bandits.tabular import TabularQLearning
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback, FeedbackLevel
from limited_info_envs.core.packs import packs
from limited_info_envs.games.seat import Seat


class JointQLearning(TabularQLearning):
    """Q-learning whose state is what every member of the group played in the last round.

    A match starts in a state of its own. After playing k in state s for y, scaled to [0, 1], which leads to s':

        Q(s, k) <- Q(s, k) + rate (y + discount max Q(s', .) - Q(s, k))

    After t decisions it plays the largest Q(s, .) or, with probability epsilon exp(-decay t), any action.

    This is the pricing algorithm of Calvano, Calzolari, Denicolò and Pastorello (2020), who set ``rate=0.15``,
    ``discount=0.95``, ``epsilon=1``, ``decay=4e-6`` and ``first_values="uniform-rival"``.

    Parameters
    ----------
    rate : float, default 0.1
        How fast a value Q follows new payoffs.
    epsilon : float, default 0.1
        The probability, at the start, of a uniform draw from all actions in place of the best one.
    optimism : float, default 1
        The payoff that is first expected of every action, from 0 for the game's lowest to 1 for its highest.
    discount : float, default 0.5
        The weight of the next state's value.
    decay : float, default 0
        How fast exploration fades. Fitting leaves this alone.
    first_values : str, default "optimism"
        Every Q starts at ``optimism`` / (1 - discount). With ``"uniform-rival"``, an action's mean payoff against a
        rival who plays at random takes the place of ``optimism``. That needs a game of two players.

    Examples
    --------
    Against a rival who plays at random, defecting pays more, so that is where this player starts.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import JointQLearning, Player
    >>> env = lie.prisoners_dilemma(feedback="full")
    >>> print(Player(JointQLearning(first_values="uniform-rival"), env, "player_0").probabilities().round(2))
    [0.05 0.95]
    """

    name = "joint-q-learning"
    hints = replace(
        TabularQLearning.hints,
        source="Calvano, Calzolari, Denicolò and Pastorello (2020)",
        in_kernels=True,
        skips_forgone=True,
    )
    needs: ClassVar[FeedbackLevel] = "full"

    first_values: str = option("optimism", "uniform-rival")

    def states(self, seat: Seat) -> int:
        return seat.actions * math.prod(seat.others)

    def objection(self, seat: Seat) -> str | None:
        if self.first_values == "uniform-rival" and seat.payoff_table is None:
            return "can start from a uniform rival only where it sees the payoff table of a game of two players"
        return super().objection(seat)

    def first_payoffs(self) -> Any:
        if self.first_values == "optimism":
            return self.optimism
        return scaled(np.mean(self.seat.payoff_table or (), axis=1), self.seat, clip=False)[:, None]

    def observe(self, feedback: Feedback, payoff: Floats, reached: Ints) -> None:
        _number(feedback.action, feedback.others, np.array(self.seat.others, np.int32), reached)


@kernel
def _number(played: Ints, others: Ints, counts: Ints, reached: Ints) -> None:
    for lane in packs(played.size):
        number = played[lane]
        for other in range(counts.size):
            number = number * counts[other] + others[other, lane]
        reached[lane] = number
