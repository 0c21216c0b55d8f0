"""Columns that were not asked for, but whose values suggest that they hold the rounds or the sessions."""

import re
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.columns import column_key
from evaluation.data.files.notation import numbers
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices

_HISTORIES_SEEN, _ROWS_SEEN = 50, 200
_MOSTLY = 0.75
_TIME = re.compile(r".*\d(:\d\d|[-/.]\d\d?[-/.]\d).*")
_TRAIT = re.compile(r"(.*[._])?(age|sex|gender|female|male)")
_IN_ORDER = "if the rows are in order of play, say --columns round= or columns={'round': None}"


def ask_about_order(unused: pd.DataFrame, rows: "pd.Index[int]", history: Indices) -> None:
    """For a table without rounds, whose ``rows`` belong to these histories."""
    turn = pd.Series(history).groupby(history).cumcount().to_numpy()
    seen = np.flatnonzero((history < _HISTORIES_SEEN) & (turn < _ROWS_SEEN))
    seen = seen[np.argsort(history[seen], kind="stable")]
    follows = np.diff(history[seen]) == 0
    for name, column, codes in _columns(unused, rows):
        if _parts_people(codes, history):
            raise InputError(
                f"there is no column for the round, and each subject has rows under several values of {name!r}. If "
                f"subjects' numbers start again there, say --columns session={name}; {_IN_ORDER}"
            )
        values, is_time = _as_moments(column.iloc[seen])
        if not follows.any() or np.isnan(values).any():
            continue
        steps = np.diff(values)[follows]
        if not is_time and _is_counter(values, history[seen], steps):
            raise InputError(
                f"no column named 'round', but {name!r} looks like a counter. If it counts the rounds, say --columns "
                f"round={name} or columns={{'round': {name!r}}}; {_IN_ORDER}"
            )
        if (steps < 0).mean() > (1 - _MOSTLY if is_time else _MOSTLY):
            raise InputError(
                f"no column named 'round', and by {name!r} the rows may not be in order of play. Sort them by it, "
                f"oldest first; {_IN_ORDER}"
            )


def ask_about_sessions(unused: pd.DataFrame, choices: pd.DataFrame, in_fixed_groups: bool) -> None:
    """For a table without sessions. Groups that never mix are independent, whatever session they were in."""
    person, unit = (cells.distinct(choices[name])[0] for name in ("subject", "unit"))
    for name, _, codes in _columns(unused, choices.index):
        if _TRAIT.fullmatch(column_key(name)) or not _is_constant(codes, person):
            continue
        sizes = np.bincount(codes[np.unique(person, return_index=True)[1]])
        if len(sizes) > 1 and sizes.min() > 1 and not (in_fixed_groups and _is_constant(codes, unit)):
            raise InputError(
                f"no column named 'session', but {name!r} divides the people into {len(sizes):,} sets, who may have "
                f"met and so not be independent. If these are sessions, say --columns session={name} or "
                f"columns={{'session': {name!r}}}; if not, say --columns session= or columns={{'session': None}}"
            )


def _columns(unused: pd.DataFrame, rows: "pd.Index[int]") -> Iterator[tuple[str, cells.Column, Indices]]:
    """Each with these rows, and with a number for each different value."""
    for name, whole in unused.items():
        column = whole.loc[rows]
        try:
            yield str(name).strip(), column, cells.distinct(column)[0]
        except InputError:  # Its cells hold lists.
            continue


def _is_constant(codes: Indices, within: Indices) -> bool:
    return bool((codes == codes[np.unique(within, return_index=True)[1]][within]).all())


def _parts_people(codes: Indices, history: Indices) -> bool:
    """Whether the file has a block of rows for each value, and most subjects have many rows in several blocks."""
    if not codes.any() or (np.diff(codes) < 0).any():
        return False
    blocks = pd.Series(codes).groupby(history).agg(["nunique", "size"])
    return len(blocks) > 1 and bool(((blocks["nunique"] > 1) & (blocks["size"] > blocks["nunique"])).mean() > 0.5)


def _as_moments(column: cells.Column) -> tuple[Doubles, bool]:
    """Numbers, or else times as numbers, and whether they are times."""
    if not cells.where(column, _TIME.fullmatch).all():
        return numbers(column), False
    with warnings.catch_warnings(action="ignore"):  # pandas remarks on each format that it has to guess.
        times = pd.to_datetime(cells.each_distinct(column, str), errors="coerce", format="mixed", utc=True)
    return numbers((times - times.min()).dt.total_seconds()), True


def _is_counter(values: Doubles, history: Indices, steps: Doubles) -> bool:
    """Whether it mostly moves by one in one direction, or holds neighbouring numbers once each in any order."""
    if (values != values.round()).any():
        return False
    by_history = pd.Series(values).groupby(history).agg(["min", "max", "nunique", "size"])
    once_each = by_history["nunique"] == by_history["size"]
    is_dense = by_history["max"] - by_history["min"] < by_history["size"] / _MOSTLY
    return max((steps == 1).mean(), (steps == -1).mean()) > _MOSTLY or bool((once_each & is_dense).all())
