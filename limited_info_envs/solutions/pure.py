"""Solution concepts in pure actions. A profile holds one action for each player."""

from collections.abc import Callable
from itertools import compress
from typing import Any

import numpy as np

from limited_info_envs.core.checks import InputError, whole_number
from limited_info_envs.core.compiled import Doubles, Indices, Mask
from limited_info_envs.games.design import design_of
from limited_info_envs.games.game import Game

Profile = tuple[int, ...]
Survivors = tuple[tuple[int, ...], ...]

MAX_SEARCH_CELLS = 2**27
_ROUNDING = 1e-11


def can_list(game: object) -> bool:
    """Say whether a game is small enough for every profile to be examined.

    The limit is 2**24 payoffs, about 16 million, and 31 players. In a larger game, `pure_equilibria` and
    `efficient_outcomes` examine only some profiles.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.

    Returns
    -------
    bool
        Whether the results of those two functions are complete.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.can_list(lie.serial_cost()), lie.solutions.can_list(lie.median_game())
    (True, False)
    """
    return stage_of(game).can_list


def pure_equilibria(game: object) -> list[Profile]:
    """List the pure Nash equilibria: the profiles in which no player gains by changing only its own action.

    In a game that is too large to list, only the profiles in which all play the same action are examined.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.

    Returns
    -------
    list of tuple
        The equilibria, each with one action for each player.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.pure_equilibria(lie.stag_hunt())
    [(0, 0), (1, 1)]
    """
    stage = stage_of(game)
    if not can_list(stage):
        common = _common_profiles(stage)
        return list(compress(common, in_equilibrium(stage, np.transpose(common))))
    slack = _slack(stage.table)
    best_replies = [own >= own.max(axis=seat, keepdims=True) - slack for seat, own in enumerate(stage.table)]
    return _profiles(np.logical_and.reduce(best_replies))


def in_equilibrium(game: object, profiles: Indices) -> Mask:
    """Test whether given profiles are pure Nash equilibria, in a game of any size.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.
    profiles
        A NumPy array (player, case) of actions, with one profile in each column.

    Returns
    -------
    ndarray
        One boolean for each profile.

    Examples
    --------
    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> profiles = np.transpose([(0, 0), (0, 1), (1, 1)])
    >>> lie.solutions.in_equilibrium(lie.chicken(), profiles).tolist()
    [False, True, False]
    """
    stage = stage_of(game)
    paid, stable = stage.payoffs(profiles), np.ones(profiles.shape[1], np.bool_)
    paid = paid + _slack(paid)
    for seat, count in enumerate(stage.actions):
        for action in range(count):
            changed = profiles[:, stable]
            changed[seat] = action
            if changed.size:
                stable[stable] = stage.payoffs(changed)[seat] <= paid[seat, stable]
    return stable


def efficient_outcomes(game: object) -> list[Profile]:
    """List the profiles with the largest sum of payoffs.

    In a game that is too large to list, a local search changes one action at a time. It starts from the lowest, the
    highest and the best common action, and returns the one best profile that it reaches.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.

    Returns
    -------
    list of tuple
        The efficient profiles, each with one action for each player.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.efficient_outcomes(lie.prisoners_dilemma())
    [(0, 0)]
    """
    return _extreme_outcomes(stage_of(game), 1)


def total_payoff_range(game: object) -> tuple[float, float]:
    """The lowest and the highest sum of all players' payoffs, found as `efficient_outcomes` finds the highest.

    Parameters
    ----------
    game
        An environment or a `Game`.

    Returns
    -------
    tuple of float
        The two sums.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.total_payoff_range(lie.chicken())
    (0.0, 6.0)
    """
    stage = stage_of(game)
    low, high = (float(stage.payoffs(_extreme_outcomes(stage, sign)[0]).sum()) for sign in (-1, 1))
    return low, high


def stackelberg_outcomes(game: object, leader: int) -> list[Profile]:
    """List the outcomes of a two-player game when one player commits first and the other plays a best reply.

    A follower who is indifferent favours the leader.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.
    leader
        The seat of the player who commits first, 0 or 1.

    Returns
    -------
    list of tuple
        The outcomes that are best for the leader, each with the actions in seat order.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.stackelberg_outcomes(lie.chicken(), leader=0)
    [(1, 0)]
    """
    table = _two_player_table(game)
    follower = 1 - whole_number("leader", leader, 0, 1)
    replies = table[follower] >= table[follower].max(axis=follower, keepdims=True) - _slack(table)
    return _profiles(replies & (table[leader] >= table[leader][replies].max() - _slack(table)))


def undominated_actions(game: object) -> Survivors:
    """Find the actions of a two-player game that survive iterated strict dominance.

    An action is dominated when another pure action pays more against everything that the other player has left.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.

    Returns
    -------
    tuple of tuple
        For each player, the actions that are left.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.undominated_actions(lie.prisoners_dilemma())
    ((1,), (1,))
    """
    return _survivors(game, lambda own, slack: np.array([(own > row + slack).all(axis=1).any() for row in own]))


def unoverwhelmed_actions(game: object) -> Survivors:
    """Find the actions of a two-player game that survive iterated overwhelming.

    An action is overwhelmed when its best payoff is below another's worst. A player can notice that from its own
    payoffs alone, without knowing what the other did.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.

    Returns
    -------
    tuple of tuple
        For each player, the actions that are left.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.unoverwhelmed_actions(lie.serial_cost())
    ((3,), (5,))
    """
    return _survivors(game, lambda own, slack: own.max(axis=1) + slack < own.min(axis=1).max())


def stage_of(game: object) -> Game:
    games = (game,) if isinstance(game, Game) else design_of(game).games
    if games[0].is_drawn_anew:
        raise InputError("with random games there is no one stage game; solve one of them, from env.game_of(copy)")
    if len(games) > 1:
        raise InputError("with several payoff types there is no one stage game; solve one of env.design.games")
    return games[0]


def _two_player_table(game: object) -> Doubles:
    stage = stage_of(game)
    if stage.players != 2:
        raise InputError(f"this concept is for two players; got a game of {stage.players}")
    return stage.table


def _slack(payoffs: Doubles) -> float:
    """Differences below this are rounding, not preference."""
    return _ROUNDING * float(np.abs(payoffs).max())


def _profiles(holds: Any) -> list[Profile]:
    return list(map(tuple, np.argwhere(holds).tolist()))


def _survivors(game: object, beaten: Callable[[Doubles, float], Any]) -> Survivors:
    table = _two_player_table(game)
    own_first, slack = (table[0], table[1].T), _slack(table)
    left = [np.arange(count) for count in table.shape[1:]]
    while True:
        removed = [beaten(own_first[seat][np.ix_(left[seat], left[1 - seat])], slack) for seat in (0, 1)]
        if not any(each.any() for each in removed):
            return tuple(tuple(actions.tolist()) for actions in left)
        left = [actions[~gone] for actions, gone in zip(left, removed, strict=True)]


def _common_profiles(game: Game) -> list[Profile]:
    if (cells := game.players * sum(game.actions) * max(game.players, *game.actions)) > MAX_SEARCH_CELLS:
        raise InputError(f"solving this game needs {cells:,} payoffs, above the limit of {MAX_SEARCH_CELLS:,}")
    return [(action,) * game.players for action in range(min(game.actions))]


def _extreme_outcomes(stage: Game, sign: int) -> list[Profile]:
    if can_list(stage):
        totals = sign * stage.table.sum(axis=0)
        return _profiles(totals >= totals.max() - _slack(totals))
    common = _common_profiles(stage)
    best_common = common[int((sign * stage.payoffs(np.transpose(common))).sum(axis=0).argmax())]
    climbed = [_climb(stage, start, sign) for start in dict.fromkeys([best_common, common[0], common[-1]])]
    return [max(climbed, key=lambda profile: sign * stage.payoffs(profile).sum())]


def _climb(game: Game, profile: Profile, sign: int) -> Profile:
    seats = np.repeat(np.arange(game.players), game.actions)
    while True:
        # Every profile in which at most one player acts otherwise.
        profiles = np.repeat(np.array(profile)[:, None], len(seats), axis=1)
        profiles[seats, np.arange(len(seats))] = np.concatenate([np.arange(count) for count in game.actions])
        totals = sign * game.payoffs(profiles).sum(axis=0)
        if totals.max() <= sign * game.payoffs(profile).sum() + _slack(totals):
            return profile
        profile = tuple(profiles[:, totals.argmax()].tolist())
