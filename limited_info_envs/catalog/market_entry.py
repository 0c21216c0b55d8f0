"""Market entry, of which the El Farol bar problem is a case."""

from collections.abc import Callable, Sequence

import numpy as np

from limited_info_envs.core.checks import MAX_PLAYERS, InputError, real_array, real_number, whole_number
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.game import Game
from limited_info_envs.games.summaries import Total


@environment(rounds=50)
def market_entry(
    players: int = 2,
    capacity: int = 1,
    outside: float = 0,
    entry: Sequence[float] | Callable[[int], float] | None = None,
) -> Game:
    """Players stay out of a market (0) or enter it (1), which pays only if few enter.

    The defaults are the two-player El Farol game of Andrade-Lotero and Goldstone (2024).

    Parameters
    ----------
    players
        The size of a group. All players share one role.
    capacity
        Entrants earn 1 if there are at most this many of them, and -1 otherwise.
    outside
        The payoff of staying out.
    entry
        An entrant's payoff, in place of the rule that ``capacity`` sets. It is a function of the number of entrants,
        or a list of the payoffs with 1, 2, ... entrants.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 50 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.pure_equilibria(lie.market_entry(players=3, capacity=2))
    [(0, 1, 1), (1, 0, 1), (1, 1, 0)]
    """
    entrants = range(1, whole_number("players", players, 1, MAX_PLAYERS) + 1)
    room = whole_number("capacity", capacity, 0)
    if entry is None:
        entry = [1 if count <= room else -1 for count in entrants]
    inside = real_array("entry", [entry(count) for count in entrants] if callable(entry) else entry)
    if inside.shape != (players,):
        raise InputError(f"entry must give one payoff for each number of entrants from 1 to {players}; got {entry!r}")
    table = np.array([np.full(players + 1, real_number("outside", outside)), [inside[0], *inside]])
    return AggregateGame(table, Total(2), ("stay", "enter"), players, ordered=False)
