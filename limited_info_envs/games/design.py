"""An experiment's design: a game under a protocol."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from limited_info_envs.core.checks import MAX_PLAYERS, InputError, one_of
from limited_info_envs.games.game import Game
from limited_info_envs.games.protocol import Protocol
from limited_info_envs.games.seat import Knowledge, Seat


@dataclass(frozen=True)
class Design:
    """A game together with the protocol under which it is played.

    A design holds everything that defines an environment, and none of its state.

    Parameters
    ----------
    name
        The name of the game.
    games
        One `Game` for each payoff type. They may differ only in their payoffs. A player earns what the game of its own
        type pays its seat.
    protocol
        The rules under which the game is repeated.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> design = lie.chicken().design.with_protocol(groups=2)
    >>> design.agents
    ['player_0', 'player_1', 'player_2', 'player_3']
    >>> design.place_of("player_2")
    (0, 1)
    """

    name: str
    games: tuple[Game, ...]
    protocol: Protocol

    def __post_init__(self) -> None:
        game, protocol = self.game, self.protocol
        if protocol.pace and len(protocol.pace) != game.role_count:
            raise InputError(f"pace needs one number a role, {game.role_count} in {self.name}; got {protocol.pace}")
        if game.players * protocol.groups > MAX_PLAYERS:
            raise InputError(
                f"{protocol.groups:,} groups of {game.players} exceed the limit of {MAX_PLAYERS:,} players"
            )
        if any((other.labels, other.roles) != (game.labels, game.roles) for other in self.games):
            raise InputError("types may differ only in payoffs; got types with different players or actions")
        if any(other.chance != game.chance for other in self.games):
            raise InputError("types may differ only in payoffs; got types with different draws of nature")
        if game.is_drawn_anew and protocol.knows_game:
            raise InputError("players cannot be told a game that is drawn anew for each episode; say knows_game=False")

    @property
    def game(self) -> Game:
        """The stage game. With several payoff types, it is the game of the first."""
        return self.games[0]

    @property
    def has_one_game(self) -> bool:
        """Whether all players play the same stage game in every episode."""
        return len(self.games) == 1 and not self.game.is_drawn_anew

    @property
    def agents(self) -> list[str]:
        """Agents' names, group by group: with two players, ``player_2`` is the first seat of the second group."""
        return [f"player_{index}" for index in range(self.game.players * self.protocol.groups)]

    @cached_property
    def pace(self) -> tuple[int, ...]:
        """The rounds for which each seat holds an action."""
        return tuple(self.protocol.pace_of(role) for role in self.game.roles)

    def place_of(self, agent: str) -> tuple[int, int]:
        """An agent's seat and home group."""
        agents = self.agents
        group, seat = divmod(agents.index(one_of("the agent", agent, agents)), self.game.players)
        return seat, group

    def with_protocol(self, **settings: Any) -> "Design":
        """A copy in which these settings of the `Protocol` are changed.

        If ``knows_game`` has the default of the old feedback, it takes that of the new.
        """
        if self.protocol.knows_game == (self.protocol.feedback == "full") and not self.game.is_drawn_anew:
            settings.setdefault("knows_game", None)
        return replace(self, protocol=replace(self.protocol, **settings))

    def role_seats(self) -> tuple[Seat, ...]:
        """What each role knows before play."""
        return tuple(map(self.seat, range(self.game.role_count)))

    def seat(self, position: int) -> Seat:
        """What the player at this position in a group knows before play."""
        if position not in self._seats:
            self._seats[position] = self._seat(position)
        return self._seats[position]

    @cached_property
    def _seats(self) -> dict[int, Seat]:
        return {}

    def _seat(self, position: int) -> Seat:
        game, protocol, held = self.game, self.protocol, self.pace[position]
        lows, highs = zip(*(typed.payoff_ranges[position] for typed in self.games), strict=True)
        sees_others = protocol.feedback == "full"
        has_table = sees_others and protocol.knows_game and game.players == 2 and self.has_one_game
        return Seat(
            actions=game.actions[position],
            payoff_range=(held * min(lows), held * max(highs)),
            rounds=protocol.rounds,
            ordered=game.ordered,
            feedback=protocol.feedback,
            others=game.actions[:position] + game.actions[position + 1 :] if sees_others else (),
            payoff_table=tuple(map(tuple, game.own_table(position).tolist())) if has_table else None,
            decisions=round(protocol.expected_rounds),
            pace=held,
            role=game.roles[position],
            continuation=protocol.continuation,
            matches=protocol.matches,
            new_partners=protocol.new_partners if game.players > 1 else "never",
            knowledge=Knowledge(self.games, position) if protocol.knows_game else None,
        )


def design_of(env: object) -> Design:
    """Find the design behind an environment of this library.

    Parameters
    ----------
    env
        An environment in any interface, wrapped or not. A `Design` is returned as it is.

    Returns
    -------
    Design
        The environment's game and protocol.

    Examples
    --------
    >>> import gymnasium
    >>> import limited_info_envs as lie
    >>> design = lie.design_of(gymnasium.make("limited_info/chicken-v0", rounds=7))
    >>> design.name, design.protocol.rounds
    ('chicken', 7)
    """
    design = env if isinstance(env, Design) else getattr(getattr(env, "unwrapped", env), "design", None)
    if not isinstance(design, Design):
        raise InputError(f"expected an environment such as limited_info_envs.serial_cost(); got {env!r}")
    return design
