"""A player's payoffs as one table, however many others there are."""

import itertools
import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from limited_info_envs.core.compiled import Doubles
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.game import Game
from limited_info_envs.games.summaries import Ranked, Total

Kind = Literal["choices", "count", "sum", "lowest", "median"]


class PayoffTable(NamedTuple):
    kind: Kind
    """What a column stands for: the others' choices, the count of others who take the second action, the sum of the
    others' numbers, or the lowest or the median number of the whole group."""
    columns: tuple[tuple[float, ...], ...]
    """Each has one number, or the others' actions in the order of their seats."""
    rows: tuple[tuple[float | None, ...], ...]
    """For each own action. A cell that cannot occur is None."""


def payoff_table(game: Game, seat: int, earner: int, labels: Sequence[str], most_cells: int) -> PayoffTable | None:
    """What ``earner`` gets, with a row for each action of ``seat``. ``None`` if it would be too large."""
    summarised = _by_summary(game, labels) if isinstance(game, AggregateGame) and game.players > 2 else None
    if summarised is not None:
        kind, values, cells = summarised
        return _table(kind, values[:, None].tolist(), cells) if cells.size <= most_cells else None
    if game.profiles > most_cells or not game.can_list:
        return None
    own = np.moveaxis(game.table[earner], seat, 0)
    return _table("choices", list(itertools.product(*map(range, own.shape[1:]))), own.reshape(len(own), -1))


def _by_summary(game: AggregateGame, labels: Sequence[str]) -> tuple[Kind, Doubles, Doubles] | None:
    summary, table, others, own = game.summary, game.by_summary, game.players - 1, np.arange(len(labels))[:, None]
    rest = np.arange(others * (len(labels) - 1) + 1)
    if isinstance(summary, Total) and len(labels) == 2:
        return "count", rest.astype(np.float64), table[own, own + rest]
    if (scale := even_steps(labels)) is None:
        return None
    first, step = scale
    if isinstance(summary, Total):
        return "sum", others * first + step * rest, table[own, own + rest]
    assert isinstance(summary, Ranked)
    places = np.arange(table.shape[1])
    if summary.ranks == (0,):
        return "lowest", first + step * places, np.where(places <= own, table, np.nan)
    if {*summary.ranks} == {others // 2, game.players // 2}:
        return "median", first + step * places / len(summary.ranks), table
    return None


def even_steps(labels: Sequence[str]) -> tuple[float, float] | None:
    """The first label and the step between labels, if they are numbers that rise evenly."""
    try:
        numbers = np.array(labels, float)
    except ValueError:
        return None
    step = (numbers[-1] - numbers[0]) / max(len(numbers) - 1, 1)
    return (numbers[0], step) if step > 0 and np.allclose(np.diff(numbers), step, rtol=1e-9) else None


def _table(kind: Kind, columns: Sequence[Sequence[float]], cells: Doubles) -> PayoffTable:
    rows = tuple(tuple(None if math.isnan(cell) else cell for cell in row) for row in cells.tolist())
    return PayoffTable(kind, tuple(map(tuple, columns)), rows)
