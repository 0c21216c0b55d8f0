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
    """Players choose a costly effort, and the group earns according to its lowest.

    A player earns ``base + benefit * lowest effort - cost * own effort``. With the defaults, every common effort is an
    equilibrium, and the highest is efficient.

    Parameters
    ----------
    players
        The size of a group. All players share one role.
    levels
        The highest effort, at most 1,000. Efforts start at 1, so action a is effort a + 1.
    base
        The part of the payoff that does not depend on effort.
    benefit
        What each player gains from a unit of the group's lowest effort.
    cost
        What a player pays for a unit of its own effort.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 20 rounds.

    Examples
    --------
    Three players give effort 7, and the last gives effort 1.

    >>> import limited_info_envs as lie
    >>> lie.minimum_effort().game.payoffs([6, 6, 6, 0]).tolist()
    [10.0, 10.0, 10.0, 70.0]
    """
    efforts = np.arange(1, whole_number("levels", levels, 1, _MAX_LEVELS) + 1)
    gain = real_number("base", base) + real_number("benefit", benefit) * efforts
    table = gain - real_number("cost", cost) * efforts[:, None]
    players = whole_number("players", players, 1, MAX_PLAYERS)
    return AggregateGame(table, Ranked((0,), len(efforts)), efforts.tolist(), players, ordered=True)
