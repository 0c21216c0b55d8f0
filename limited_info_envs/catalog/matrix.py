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
    """One payoff table a player, each indexed [row's action, column's action, third player's action, ...].

    Without ``column_payoffs`` the game is symmetric: the column player has the transpose of a square table.
    """
    first = real_array("row_payoffs", row_payoffs)
    second = first.T if column_payoffs is None else real_array("column_payoffs", column_payoffs)
    return _from_tables([first, second, *(real_array("payoffs", table) for table in more_payoffs)], labels, ordered)


@environment(rounds=100)
def prisoners_dilemma(payoffs: ArrayLike = ((3, 1), (4, 2))) -> Game:
    """Cooperate (0) or defect (1). ``payoffs`` is indexed [own action, other's action]."""
    return _symmetric_2x2(payoffs, ("cooperate", "defect"))


@environment(rounds=100)
def battle_of_the_sexes(payoffs: ArrayLike = ((1, 2), (4, 1))) -> Game:
    """Concede (0) or insist (1); both prefer that exactly one insists. ``payoffs`` is indexed [own, other's]."""
    return _symmetric_2x2(payoffs, ("concede", "insist"))


@environment(rounds=100)
def stag_hunt(payoffs: ArrayLike = ((3, 0), (2, 1))) -> Game:
    """Hunt the stag (0) or the hare (1). ``payoffs`` is indexed [own action, other's action]."""
    return _symmetric_2x2(payoffs, ("stag", "hare"))


@environment(rounds=100)
def chicken(payoffs: ArrayLike = ((3, 1), (4, 0))) -> Game:
    """Play dove (0) or hawk (1). ``payoffs`` is indexed [own action, other's action]."""
    return _symmetric_2x2(payoffs, ("dove", "hawk"))


def _symmetric_2x2(payoffs: ArrayLike, labels: tuple[str, str]) -> Game:
    table = real_array("payoffs", payoffs)
    if table.shape != (2, 2):
        raise InputError(f"payoffs must be a 2x2 table, indexed [own action, other's action]; got {payoffs!r}")
    return _from_tables([table, table.T], [labels, labels], ordered=False)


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
