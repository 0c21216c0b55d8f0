"""The minimum-effort game of Van Huyck, Battalio and Beil (1990)."""

import numpy as np

from limited_info_envs.core.checks import MAX_PLAYERS, real_number, whole_number
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.game import Game
from limited_info_envs.games.summaries import Ranked

_MAX_LEVELS = 1_000


@environment(rounds=20)
def minimum_effort(players: int = 4, levels: int = 7, base: float = 60, benefit: float = 20, cost: float = 10) -> Game:
    """Choose an effort from 1 to ``levels`` and earn base + benefit x (the group's lowest effort) - cost x (own).

    With the defaults every common effort is an equilibrium, and the highest is efficient.
    """
    efforts = np.arange(1, whole_number("levels", levels, 1, _MAX_LEVELS) + 1)
    gain = real_number("base", base) + real_number("benefit", benefit) * efforts
    table = gain - real_number("cost", cost) * efforts[:, None]
    players = whole_number("players", players, 1, MAX_PLAYERS)
    return AggregateGame(table, Ranked((0,), len(efforts)), efforts.tolist(), players, ordered=True)
