"""The Volunteer's Dilemma of Diekmann (1985)."""

import numpy as np

from limited_info_envs.core.checks import MAX_PLAYERS, real_number, whole_number
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.game import Game
from limited_info_envs.games.summaries import Total


@environment(rounds=20)
def volunteer(players: int = 3, benefit: float = 1.0, cost: float = 0.2, fallback: float = 0.2) -> Game:
    """Players wait (0) or volunteer (1), and all gain if at least one volunteers.

    The default payoffs are those of Goeree, Holt and Smith (2017). In the symmetric equilibrium, each player waits with
    probability ``(cost / (benefit - fallback)) ** (1 / (players - 1))``.

    Parameters
    ----------
    players
        The size of a group. All players share one role.
    benefit
        What everybody earns if somebody volunteers.
    cost
        What a volunteer pays out of that.
    fallback
        What everybody earns if nobody volunteers.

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
    >>> import limited_info_envs as lie
    >>> game = lie.volunteer().game
    >>> game.payoffs([0, 0, 1]).tolist(), game.payoffs([0, 0, 0]).tolist()
    ([1.0, 1.0, 0.8], [0.2, 0.2, 0.2])
    """
    volunteers = np.arange(whole_number("players", players, 1, MAX_PLAYERS) + 1)
    waiting = np.where(volunteers > 0, real_number("benefit", benefit), real_number("fallback", fallback))
    table = np.array([waiting, np.full(players + 1, benefit - real_number("cost", cost))])
    return AggregateGame(table, Total(2), ("wait", "volunteer"), players, ordered=False)
