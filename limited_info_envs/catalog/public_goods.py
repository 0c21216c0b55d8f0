"""The linear public goods game."""

import numpy as np

from limited_info_envs.core.checks import real_number, whole_number
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.game import Game
from limited_info_envs.games.summaries import Total

_MAX_PLAYERS, _MAX_ENDOWMENT = 1_000, 100


@environment(rounds=10)
def public_goods(players: int = 4, endowment: int = 20, share: float = 0.4) -> Game:
    """Players keep their tokens, or put them into a project that pays everyone.

    A player earns ``endowment - own contribution + share * the group's total``. The defaults are those of Fischbacher
    and Gächter (2010). With them, giving nothing is dominant, and giving everything is efficient.

    Parameters
    ----------
    players
        The size of a group, at most 1,000. All players share one role.
    endowment
        The tokens that each player has in a round, at most 100. Action a is a contribution of a tokens.
    share
        What each player gets from a token in the project. It is also called the marginal per capita return.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 10 rounds.

    Examples
    --------
    Three players give everything, and the last gives nothing.

    >>> import limited_info_envs as lie
    >>> lie.public_goods().game.payoffs([20, 20, 20, 0]).tolist()
    [24.0, 24.0, 24.0, 44.0]
    """
    players = whole_number("players", players, 1, _MAX_PLAYERS)
    given = np.arange(whole_number("endowment", endowment, 1, _MAX_ENDOWMENT) + 1)
    table = endowment - given[:, None] + real_number("share", share) * np.arange(players * endowment + 1)
    return AggregateGame(table, Total(len(given)), given.tolist(), players, ordered=True)
