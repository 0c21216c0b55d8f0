"""The rules of a lab session: how long it lasts, who meets whom, who moves when and what they see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from limited_info_envs.core.checks import (
    MAX_PAYOFF,
    MAX_PLAYERS,
    MAX_ROUNDS,
    InputError,
    one_of,
    real_number,
    whole_number,
)
from limited_info_envs.core.feedback import FEEDBACK_LEVELS, FeedbackLevel
from limited_info_envs.games.seat import NewPartners

Matching = Literal["fixed", "random"]

MAX_MEMORY = 1_000
_CHANCE_OF_CAP = 1e-6


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """The rules under which a game is repeated. Every game takes these as keyword arguments.

    Parameters
    ----------
    rounds
        The known length of a match or, with ``continuation``, a cap on it.
    continuation
        The probability that a match goes on after each round. By default a match has a fixed length.
    matches
        The number of matches in an episode. Partners are drawn anew for each match after the first.
    groups
        The number of groups that play side by side. They form the population from which partners are drawn.
    matching
        ``"fixed"`` keeps partners for a match, and ``"random"`` draws new ones each round. Players keep their role.
    pace
        For each role, the number of rounds for which an action is held; by default 1. Payoffs arrive as one sum when
        the hold or the match ends.
    feedback
        ``"own"`` shows a player its own action and payoff. ``"forgone"`` adds what each of its actions would have
        paid. ``"full"`` also adds the others' actions.
    knows_game
        Whether players are told the size of their group and everybody's payoffs. By default they are told only under
        full feedback.
    action_error
        The probability that a decision is replaced by a uniform draw from all of the player's actions.
    payoff_noise
        The standard deviation of a normal shock to each player's payoff in each round.
    memory
        The number of past decisions that an observation shows, from 0 to 1,000.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.Protocol(rounds=1000, continuation=0.75, matches=5).expected_rounds
    20.0
    """

    rounds: int
    continuation: float | None = None
    matches: int = 1
    groups: int = 1
    matching: Matching = "fixed"
    pace: Sequence[int] = ()
    feedback: FeedbackLevel = "own"
    knows_game: bool | None = None
    action_error: float = 0.0
    payoff_noise: float = 0.0
    memory: int = 1

    def __post_init__(self) -> None:
        whole_number("rounds", self.rounds, 1, MAX_ROUNDS)
        whole_number("matches", self.matches, 1, MAX_ROUNDS // self.rounds)
        whole_number("groups", self.groups, 1, MAX_PLAYERS)
        whole_number("memory", self.memory, 0, MAX_MEMORY)
        one_of("matching", self.matching, get_args(Matching))
        one_of("feedback", self.feedback, FEEDBACK_LEVELS)
        if one_of("knows_game", self.knows_game, (None, True, False)) is None:
            object.__setattr__(self, "knows_game", self.feedback == "full")
        real_number("action_error", self.action_error, 0, 1)
        real_number("payoff_noise", self.payoff_noise, 0, MAX_PAYOFF)
        if self.continuation is not None:
            real_number("continuation", self.continuation, 0, 1)
        try:
            pace = tuple(whole_number("each pace", held, 1, MAX_ROUNDS) for held in self.pace)
        except TypeError:
            raise InputError(f"pace must list one whole number a role, such as (1, 5); got {self.pace!r}") from None
        object.__setattr__(self, "pace", pace)

    @property
    def expected_rounds(self) -> float:
        """The rounds in an episode, on average."""
        stopping = 0 if self.continuation is None else 1 - self.continuation
        return self.matches * (min(1 / stopping, self.rounds) if stopping else self.rounds)

    @property
    def new_partners(self) -> NewPartners:
        """When the groups of a game with several players are drawn anew."""
        if self.groups > 1 and self.matching == "random":
            return "each round"
        return "each match" if self.groups > 1 and self.matches > 1 else "never"

    def pace_of(self, role: int) -> int:
        """The number of rounds for which this role holds an action."""
        return self.pace[role] if self.pace else 1


def default_rounds(paper_rounds: int, continuation: float | None) -> int:
    """The paper's length or, under random stopping, a cap that one match in a million reaches."""
    if continuation is None or real_number("continuation", continuation, 0, 1) in (0, 1):
        return paper_rounds
    return min(math.ceil(math.log(_CHANCE_OF_CAP) / math.log(continuation)), MAX_ROUNDS)
