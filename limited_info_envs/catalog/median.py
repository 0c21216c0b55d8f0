"""The median game of Van Huyck, Battalio and Rankin (1996)."""

import numpy as np

from limited_info_envs.core.checks import MAX_PLAYERS, real_number, whole_number
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.game import Game
from limited_info_envs.games.summaries import Ranked

_STEPS = 100


@environment(rounds=75)
def median_game(omega: float = 2.44, players: int = 5) -> Game:
    """Players choose a number from 0 to 1 and aim at a target that depends on the group's median.

    A player who chooses e from 0, 0.01, ..., 1 earns ``0.5 - abs(e - omega * M * (1 - M))``, where M is the median of
    all choices. In a group of even size, M is the mean of the middle two. The equilibria are 0 and, up to the grid,
    ``1 - 1 / omega``.

    Parameters
    ----------
    omega
        How strongly the target responds to the median. It must be at least 0.
    players
        The size of a group. All players share one role.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 75 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.pure_equilibria(lie.median_game())
    [(0, 0, 0, 0, 0), (59, 59, 59, 59, 59)]
    """
    efforts = np.arange(_STEPS + 1) / _STEPS
    players = whole_number("players", players, 1, MAX_PLAYERS)
    middle = (players // 2,) if players % 2 else (players // 2 - 1, players // 2)
    medians = np.linspace(0, 1, len(middle) * _STEPS + 1)
    table = 0.5 - np.abs(efforts[:, None] - real_number("omega", omega, 0) * medians * (1 - medians))
    return AggregateGame(table, Ranked(middle, len(efforts)), efforts.tolist(), players, ordered=True)
