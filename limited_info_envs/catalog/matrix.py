"""Games given as payoff tables, among them the four 2x2 games of Ioannou and Romero (2014)."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from limited_info_envs.core.checks import InputError, real_array
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.game import Game, Label


@environment(rounds=100)
def matrix_game(
    row_payoffs: ArrayLike,
    column_payoffs: ArrayLike | None = None,
    *more_payoffs: ArrayLike,
    labels: Sequence[Sequence[str]] | None = None,
    ordered: bool = False,
) -> Game:
    """Any game that is given as one payoff table for each player, or as one table of payoff pairs.

    Every table is indexed [row's action, column's action, third player's action, ...]. Each player has a role of its
    own, even where the payoffs are symmetric.

    Parameters
    ----------
    row_payoffs
        The first player's table. Or, given alone, a table whose every cell holds all players' payoffs, as textbooks
        print it.
    column_payoffs
        The second player's table. By default it is the transpose of the first, which must then be square.
    *more_payoffs
        The tables of any further players.
    labels
        For each player, the names of its actions. By default the actions are named by their positions.
    ordered
        Whether neighbouring actions are alike, so that learners' similarity windows are fitted.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 100 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> pennies = lie.matrix_game([[1, -1], [-1, 1]], [[-1, 1], [1, -1]])
    >>> pennies.game.payoffs([0, 1]).tolist()
    [-1.0, 1.0]
    >>> dilemma = lie.matrix_game([[(3, 3), (0, 5)], [(5, 0), (1, 1)]])
    >>> dilemma.game.payoffs([0, 1]).tolist()
    [0.0, 5.0]
    """
    first = real_array("row_payoffs", row_payoffs)
    if first.ndim > 2 and column_payoffs is None and not more_payoffs:
        return _from_tables(_by_player(first, row_payoffs), labels, ordered)
    second = first.T if column_payoffs is None else real_array("column_payoffs", column_payoffs)
    return _from_tables([first, second, *(real_array("payoffs", table) for table in more_payoffs)], labels, ordered)


@environment(rounds=100)
def prisoners_dilemma(payoffs: ArrayLike = ((3, 1), (4, 2))) -> Game:
    """Two players cooperate (0) or defect (1); defecting is dominant, but both gain if both cooperate.

    The default payoffs follow Ioannou and Romero (2014), but are not checked against the paper.

    Parameters
    ----------
    payoffs
        A 2x2 table that both players share, indexed [own action, other's action].

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 100 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.pure_equilibria(lie.prisoners_dilemma())
    [(1, 1)]
    """
    return _symmetric_2x2(payoffs, ("cooperate", "defect"))


@environment(rounds=100)
def battle_of_the_sexes(payoffs: ArrayLike = ((1, 2), (4, 1))) -> Game:
    """Two players concede (0) or insist (1); both prefer that exactly one insists.

    The default payoffs follow Ioannou and Romero (2014), but are not checked against the paper.

    Parameters
    ----------
    payoffs
        A 2x2 table that both players share, indexed [own action, other's action].

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 100 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.pure_equilibria(lie.battle_of_the_sexes())
    [(0, 1), (1, 0)]
    """
    return _symmetric_2x2(payoffs, ("concede", "insist"))


@environment(rounds=100)
def stag_hunt(payoffs: ArrayLike = ((3, 0), (2, 1))) -> Game:
    """Two players hunt the stag (0), which pays only if both do, or the safer hare (1).

    The default payoffs follow Ioannou and Romero (2014), but are not checked against the paper.

    Parameters
    ----------
    payoffs
        A 2x2 table that both players share, indexed [own action, other's action].

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 100 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.pure_equilibria(lie.stag_hunt())
    [(0, 0), (1, 1)]
    """
    return _symmetric_2x2(payoffs, ("stag", "hare"))


@environment(rounds=100)
def chicken(payoffs: ArrayLike = ((3, 1), (4, 0))) -> Game:
    """Two players play dove (0) or hawk (1); a hawk gains against a dove, but two hawks do worst.

    The default payoffs follow Ioannou and Romero (2014), but are not checked against the paper.

    Parameters
    ----------
    payoffs
        A 2x2 table that both players share, indexed [own action, other's action].

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 100 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.pure_equilibria(lie.chicken())
    [(0, 1), (1, 0)]
    """
    return _symmetric_2x2(payoffs, ("dove", "hawk"))


def _symmetric_2x2(payoffs: ArrayLike, labels: tuple[str, str]) -> Game:
    table = real_array("payoffs", payoffs)
    if table.shape != (2, 2):
        raise InputError(f"payoffs must be a 2x2 table, indexed [own action, other's action]; got {payoffs!r}")
    return _from_tables([table, table.T], [labels, labels], ordered=False)


def _by_player(cells: Doubles, given: ArrayLike) -> list[Doubles]:
    # For a 2x2 game, a list of the two players' tables has the very shape of a table of pairs.
    is_list_of_tables = isinstance(given, list | tuple) and all(isinstance(each, np.ndarray) for each in given)
    if cells.shape[-1] != cells.ndim - 1 or is_list_of_tables:
        raise InputError(
            f"one table for all needs a payoff for each player in every cell, as in [[(3, 3), (0, 5)], [(5, 0), "
            f"(1, 1)]]. Pass the players' own tables as separate arguments; got the shape {cells.shape}"
        )
    return list(np.moveaxis(cells, -1, 0))


def _from_tables(tables: list[Doubles], labels: Sequence[Sequence[str]] | None, ordered: bool) -> Game:
    shape = tables[0].shape
    if len(shape) != len(tables) or any(table.shape != shape for table in tables):
        shapes = " and ".join(str(table.shape) for table in tables)
        raise InputError(f"{len(tables)} players need tables of one shape with {len(tables)} axes; got {shapes}")
    names: Sequence[Sequence[Label]] = [range(count) for count in shape]
    if labels is not None:
        names = [[str(label) for label in own] for own in labels]
        if tuple(map(len, names)) != shape:
            raise InputError(f"labels must name each player's actions, {shape} of them; got {labels!r}")
    return Game(partial(_look_up, np.array(tables)), names, ordered=ordered)


def _look_up(tables: Doubles, actions: Indices) -> Doubles:
    return tables[:, *actions]
