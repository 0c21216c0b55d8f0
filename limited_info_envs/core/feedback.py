"""All that a player is ever told: its seat before play, and a feedback record after each decision."""

from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np

from limited_info_envs.core.compiled import Floats, Ints, Mask

FeedbackLevel = Literal["own", "forgone", "full"]
FEEDBACK_LEVELS: tuple[FeedbackLevel, ...] = get_args(FeedbackLevel)


def provides(given: FeedbackLevel, needed: FeedbackLevel) -> bool:
    """Whether feedback at the ``given`` level includes everything at the ``needed`` one."""
    return FEEDBACK_LEVELS.index(given) >= FEEDBACK_LEVELS.index(needed)


@dataclass(frozen=True)
class Seat:
    """What a learner knows before its first decision."""

    actions: int
    payoff_range: tuple[float, float]
    """The lowest and highest payoff of a decision, for rules that need payoffs on a fixed scale."""
    rounds: int
    """The most rounds that a match lasts."""
    ordered: bool = False
    """Whether neighbouring actions are alike, as demands are."""
    feedback: FeedbackLevel = "own"
    others: tuple[int, ...] = ()
    """How many actions each other member of the group has. Only under full feedback."""
    payoff_table: tuple[tuple[float, ...], ...] | None = None
    """Own payoff by own action, then the other's. Only under full feedback, with two players of one payoff type."""


@dataclass(slots=True)
class Feedback:
    """What followed one decision in every lane. The arrays are reused: copy what you keep."""

    action: Ints
    """(lane,): the action played."""
    payoff: Floats
    """(lane,): its payoff, summed over the rounds for which it was held."""
    match_over: Mask
    """(lane,): whether the match ended with this decision."""
    forgone: Floats = field(default_factory=lambda: np.empty((0, 0), np.float32))
    """(action, lane): what each action would have paid. Empty under own feedback."""
    others: Ints = field(default_factory=lambda: np.empty((0, 0), np.int32))
    """(other player, lane): what the rest of the group played, in seat order. Empty unless feedback is full."""
