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
    """Stay out (0) for ``outside``, or enter (1) for a payoff that depends on how many enter.

    Entrants earn 1 if there are at most ``capacity`` of them and -1 otherwise, unless ``entry`` gives their payoff:
    as a function of their number, or as a list for 1, 2, ... entrants.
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
