"""What a player is told before play."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from limited_info_envs.core.feedback import FeedbackLevel
from limited_info_envs.games.game import Game

NewPartners = Literal["never", "each match", "each round"]

_LONG, _HIGH = 2_000, 50


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The game, as a player who was told it knows it. Two are equal if the game looks the same from both positions.

    Parameters
    ----------
    games
        One `Game` for each payoff type. The seat does not say which type is the player's own.
    position
        Which of the game's players this is, counted from 0.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> known = lie.volunteer(players=3, knows_game=True).design.seat(0).knowledge
    >>> known.players, known.games[0].payoffs([1, 0, 0]).tolist()
    (3, [0.8, 1.0, 1.0])
    """

    games: tuple[Game, ...]
    position: int

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Knowledge) and self._digests == other._digests

    def __hash__(self) -> int:
        return hash(self._digests)

    @property
    def players(self) -> int:
        """The size of the group, including the player."""
        return self.games[0].players

    @cached_property
    def _digests(self) -> tuple[bytes, ...]:
        return tuple(game.digest(game.roles[self.position]) for game in self.games)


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
        The length of a match or, with ``continuation``, the cap on it.
    ordered
        Whether neighbouring actions are alike, as demands are.
    feedback
        What it will be told after each decision: ``"own"``, ``"forgone"`` or ``"full"``.
    others
        How many actions each other member of the group has. This is empty unless feedback is full.
    payoff_table
        Its own payoffs, indexed by its own action and then the other player's. This is given only to a player who knows
        the game and has full feedback, in a game of two players with one payoff type.
    decisions
        About how many decisions an episode holds over all its matches. It only sets the precision of arithmetic.
    pace
        The number of rounds for which it holds an action.
    labels
        What a file calls its actions. This is given only where the game is not known.
    role
        Its role, counted from 0. Seats that differ in nothing else count as equal.
    continuation
        The chance that a match goes on after each round, or None if its length is known.
    matches
        The number of matches in an episode. `Feedback.match_over` says when the next one begins.
    new_partners
        When partners change: ``"never"``, ``"each match"`` or ``"each round"``.
    knowledge
        The size of the group and everybody's payoffs, if the player knows the game. Otherwise it is None.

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
    continuation: float | None = None
    matches: int = 1
    new_partners: NewPartners = "never"
    knowledge: Knowledge | None = None

    @property
    def knows_game(self) -> bool:
        """Whether it has `knowledge`."""
        return self.knowledge is not None

    @cached_property
    def float_type(self) -> type[np.floating]:
        """That of a learner's state. Single precision would lose what a round adds to a long sum or a high level."""
        low, high = self.payoff_range
        is_long, is_high = max(self.decisions, self.rounds) > _LONG, max(-low, high) > _HIGH * (high - low)
        return np.float64 if is_long or is_high else np.float32


def choices_made(seat: Seat) -> int:
    """How often the seat is asked to choose in an episode, or in its longest match if that is more."""
    return math.ceil(max(seat.decisions, seat.rounds) / seat.pace)
