"""The lottery contest of Tullock (1980), and the all-pay auction."""

from typing import Literal

from limited_info_envs.catalog.grids import amounts
from limited_info_envs.core.checks import MAX_PAYOFF, one_of, real_number, whole_number
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.contest import Contest
from limited_info_envs.games.game import Game

_MAX_PLAYERS = 100


@environment(rounds=20)
def contest(
    kind: Literal["lottery", "all-pay"] = "lottery",
    players: int = 2,
    prize: float = 100,
    endowment: float = 100,
    step: float = 1,
) -> Game:
    """Players bid for one prize, and everybody pays their bid.

    A player earns ``endowment - bid``, and the winner also earns ``prize``. In a lottery, a player's chance of winning
    is its share of all bids, and all have the same chance if nobody bids. In an all-pay auction the highest bid wins,
    and nature breaks a tie. The lottery's equilibrium bid is ``prize * (players - 1) / players**2``.

    Parameters
    ----------
    kind
        ``"lottery"`` or ``"all-pay"``.
    players
        The size of a group, from 2 to 100. All players share one role.
    prize
        What the winner gets.
    endowment
        What each player has in a round. It is also the highest bid.
    step
        The distance between bids, which start at 0.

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
    A bid of 30 against one of 10 wins three times in four.

    >>> import limited_info_envs as lie
    >>> lie.contest().game.payoffs([30, 10]).tolist()
    [145.0, 115.0]
    >>> lie.solutions.pure_equilibria(lie.contest())
    [(25, 25)]
    """
    return Contest(
        amounts("endowment", real_number("endowment", endowment, 0, MAX_PAYOFF / 2), step),
        whole_number("players", players, 2, _MAX_PLAYERS),
        real_number("prize", prize, 0, MAX_PAYOFF / 2),
        float(endowment),
        is_lottery=one_of("kind", kind, ("lottery", "all-pay")) == "lottery",
    )
