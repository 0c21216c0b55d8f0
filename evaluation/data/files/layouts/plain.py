"""A table that people made themselves, with a row a decision or a row a person."""

import re
from collections.abc import Mapping
from itertools import takewhile

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.columns import Extract, chosen_keys, numbered, select_columns, unused_columns
from evaluation.data.files.layouts.wide import as_long, columns_by_round
from evaluation.data.files.notation import numbers
from limited_info_envs.core.compiled import Mask

_TOTAL = re.compile(
    r"(.*\s)?((sub)?totals?|sum|mean|average|avg|median|overall|summe|gesamt|mittelwert|totale|moyenne)(\s.*|:)?"
)
_FEWEST_ADDED = 10
_LONGEST_FOOTER = 10


def read_plain(table: pd.DataFrame, named: Mapping[str, str], usual: Mapping[str, str]) -> Extract:
    found, keys = [str(name) for name in table.columns], chosen_keys(named, usual)
    unused = unused_columns(table, {*keys.values(), *(name for name, theirs in named.items() if not theirs)})
    if by_round := columns_by_round(table, keys):
        rows = as_long(table, named, by_round, usual)
        unused = unused.loc[:, [numbered(name) is None for name in unused.columns]]
        notes = ["The table was read as a row a person, with the round in each column's name."]
    else:
        rows, notes = select_columns(table, named, usual), []
    filled = np.zeros(len(rows), bool)
    for name in rows.columns.drop("round" if by_round else []):
        if not filled.all():
            filled |= ~cells.is_filler(rows[name], named.get(name, name))
    rows = rows[filled]
    if not (totals := _is_total(rows)).any():
        return Extract(rows, found, notes=tuple(notes), unused=unused)
    notes.append(f"Totals were dropped at {cells.places(rows.index, totals & ~rows.index.duplicated())}.")
    return Extract(rows[~totals], found, {"totals": int(totals.sum())}, tuple(notes), unused=unused)


def _is_total(rows: pd.DataFrame) -> Mask:
    """Rows that sum others up. A person who happens to be called Sum plays round after round, and is kept."""
    totals = np.zeros(len(rows), bool)
    if "round" in rows:
        totals |= cells.where(rows["round"], _TOTAL.fullmatch)
    if "subject" not in rows or rows.empty:
        return totals
    if (called := cells.where(rows["subject"], _TOTAL.fullmatch)).any():
        totals[called] |= ~_plays_rounds(rows[called])
    if "session" in rows:
        totals |= cells.where(rows["session"], _TOTAL.fullmatch) & cells.is_missing(rows["subject"])
    totals[len(rows) - _footer_rows(rows["subject"]) :] = True
    totals[-1] |= _adds_up(rows)
    return totals


def _plays_rounds(rows: pd.DataFrame) -> Mask:
    """Whether each row's subject has several lines, which differ in their round if they have one."""
    lines = pd.DataFrame({"line": rows.index, "round": numbers(rows["round"]) if "round" in rows else rows.index})
    counts = lines.groupby(cells.distinct(rows["subject"])[0]).transform("nunique")
    return (counts > 1).all(axis=1).to_numpy()


def _footer_rows(subjects: Column) -> int:
    """How many last rows, each under a word of its own, follow numbered people who all have several rows."""
    last = map(cells.text_of, subjects.iloc[::-1].iloc[:_LONGEST_FOOTER])
    words = list(takewhile(re.compile(r"\D+").fullmatch, last))
    if not words or len({*words}) < len(words) or subjects.index.has_duplicates:
        return 0
    codes, people = cells.distinct(subjects.iloc[: -len(words)])
    are_numbered = all(re.fullmatch(r"\D*\d+", cells.text_of(person)) for person in people)
    return len(words) if are_numbered and len(people) > 1 and np.bincount(codes).min() > 1 else 0


def _adds_up(rows: pd.DataFrame) -> bool:
    """Whether the last row, under whatever word, is nobody's and holds the sum of the payoffs above it."""
    if "payoff" not in rows or rows["subject"].duplicated().iloc[-1]:
        return False
    *above, last = np.nan_to_num(numbers(rows["payoff"]))
    return bool(np.count_nonzero(above) >= _FEWEST_ADDED and last and np.isclose(np.sum(above), last))
