"""All that a player is ever told: its seat before play, and a feedback record after each decision."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from limited_info_envs.core.compiled import Floats, Ints, Mask

FeedbackLevel = Literal["own", "forgone", "full"]
FEEDBACK_LEVELS: tuple[FeedbackLevel, ...] = get_args(FeedbackLevel)

_LONG, _HIGH = 2_000, 50


def provides(given: FeedbackLevel, needed: FeedbackLevel) -> bool:
    """Whether feedback at the ``given`` level includes everything at the ``needed`` one."""
    return FEEDBACK_LEVELS.index(given) >= FEEDBACK_LEVELS.index(needed)


def level_used(given: FeedbackLevel, needs: FeedbackLevel, reads: FeedbackLevel) -> FeedbackLevel:
    """What a learner ``needs``, and beyond that as much of what it ``reads`` as is ``given``."""
    return max(needs, min(given, reads, key=FEEDBACK_LEVELS.index), key=FEEDBACK_LEVELS.index)


@dataclass(frozen=True)
class Seat:
    """What a learner knows before its first decision.

    Parameters
    ----------
    actions
        The number of its own actions.
    payoff_range
        The lowest and highest payoff of a decision, before any noise, for rules that need payoffs on a fixed scale.
    rounds
        The most rounds that a match lasts.
    ordered
        Whether neighbouring actions are alike, as demands are.
    feedback
        What it will be told after each decision: ``"own"``, ``"forgone"`` or ``"full"``.
    others
        How many actions each other member of the group has. This is empty unless feedback is full.
    payoff_table
        Its own payoffs, indexed by its own action and then the other player's. This is given only under full feedback,
        in a game of two players with one payoff type.
    decisions
        About how many decisions an episode holds over all its matches. It only sets the precision of arithmetic.
    pace
        The number of rounds for which it holds an action.
    labels
        What a file calls its actions. This is given only where the game is not known.
    role
        Its role, counted from 0. Seats that differ in nothing else count as equal.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> seat = lie.chicken().design.seat(0)
    >>> seat.actions, seat.payoff_range, seat.payoff_table
    (2, (0.0, 4.0), None)
    """

    actions: int
    payoff_range: tuple[float, float]
    rounds: int
    ordered: bool = False
    feedback: FeedbackLevel = "own"
    others: tuple[int, ...] = ()
    payoff_table: tuple[tuple[float, ...], ...] | None = None
    decisions: int = 0
    pace: int = 1
    labels: tuple[str | int | float, ...] = ()
    role: int = field(default=0, compare=False)

    @cached_property
    def float_type(self) -> type[np.floating]:
        """That of a learner's state. Single precision would lose what a round adds to a long sum or a high level."""
        low, high = self.payoff_range
        is_long, is_high = max(self.decisions, self.rounds) > _LONG, max(-low, high) > _HIGH * (high - low)
        return np.float64 if is_long or is_high else np.float32


@dataclass(slots=True)
class Feedback:
    """What followed one decision, in every lane.

    A lane is one independent run, or one person being replayed. The arrays are overwritten after the next decision,
    so copy whatever you keep.

    Parameters
    ----------
    action
        The action that was played, as an array (lane,).
    payoff
        Its payoff, summed over the rounds for which it was held, as an array (lane,).
    match_over
        Whether the match ended with this decision, as an array (lane,).
    forgone
        What each action would have paid, as an array (action, lane). It is empty under own feedback.
    others
        What the rest of the group played, in seat order, as an array (other player, lane). It is empty unless feedback
        is full.

    Examples
    --------
    A learner can use the record to credit each lane's payoff to the action played in that lane.

    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> feedback = lie.Feedback(np.int32([0, 1, 1]), np.float32([3, 4, 2]), np.zeros(3, bool))
    >>> totals = np.zeros((2, 3))
    >>> totals[feedback.action, np.arange(3)] += feedback.payoff
    >>> totals.tolist()
    [[3.0, 0.0, 0.0], [0.0, 4.0, 2.0]]
    """

    action: Ints
    payoff: Floats
    match_over: Mask
    forgone: Floats = field(default_factory=lambda: np.empty((0, 0), np.float32))
    others: Ints = field(default_factory=lambda: np.empty((0, 0), np.int32))


def choices_made(seat: Seat) -> int:
    """How often the seat is asked to choose in an episode, or in its longest match if that is more."""
    return math.ceil(max(seat.decisions, seat.rounds) / seat.pace)
