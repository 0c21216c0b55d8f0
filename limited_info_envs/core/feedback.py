"""What a player is told after each decision."""

from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np

from limited_info_envs.core.compiled import Floats, Ints, Mask

FeedbackLevel = Literal["own", "forgone", "full"]
FEEDBACK_LEVELS: tuple[FeedbackLevel, ...] = get_args(FeedbackLevel)


def provides(given: FeedbackLevel, needed: FeedbackLevel) -> bool:
    """Whether feedback at the ``given`` level includes everything at the ``needed`` one."""
    return FEEDBACK_LEVELS.index(given) >= FEEDBACK_LEVELS.index(needed)


def level_used(given: FeedbackLevel, needs: FeedbackLevel, reads: FeedbackLevel) -> FeedbackLevel:
    """What a learner ``needs``, and beyond that as much of what it ``reads`` as is ``given``."""
    return max(needs, min(given, reads, key=FEEDBACK_LEVELS.index), key=FEEDBACK_LEVELS.index)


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
