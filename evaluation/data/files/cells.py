"""Columns of cells as text and names. The index says where each cell came from, for error messages."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from evaluation.data.dataset import in_natural_order
from limited_info_envs.core.checks import InputError, printable
from limited_info_envs.core.compiled import Indices, Mask

Column: TypeAlias = "pd.Series[Any]"

MISSING = {"", "na", "n/a", "#n/a", "nan", "none", "null", "<na>", ".", "-", "\N{EN DASH}", "\N{EM DASH}"}
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_ZEROS_AT_THE_END = re.compile(r"(?<=^[01])([.,]0*)?(e\+?0+)?$")


def refuse(column: Column, wrong: Any, rule: str, advice: str = "") -> None:
    """Raise for the first cell that is ``wrong``, if there is one."""
    if np.any(wrong):
        got = text_of(column.iloc[int(np.argmax(wrong))])
        raise InputError(
            f"{places(column.index, wrong)}: {column.name} must be {rule}; got {got!r:.80}{advice and '. '}{advice}"
        )


def places(index: "pd.Index[Any]", chosen: Any) -> str:
    """Such as "line 5 (and 2 more)"."""
    first, *others = np.flatnonzero(chosen)
    return place(index, int(first)) + (f" (and {len(others):,} more)" if others else "")


def place(index: "pd.Index[Any]", position: int) -> str:
    """Such as "line 5", or "line 5 of second.csv" where files were joined."""
    if index.nlevels == 1:
        return f"{index.name} {index[position]}"
    file, line = index[position]
    return f"{index.names[1]} {line} of {file}"


def constant(text: str, rows: int) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(np.zeros(rows, np.int8), pd.Index([text]))


def text_of(cell: Any) -> str:
    """Trimmed, and empty for a missing value. Many formats store 7 as 7.0."""
    if isinstance(cell, str):
        return printable(cell.strip())
    if pd.isna(cell):
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16 else cell)


def plain_spelling(text: str) -> str:
    """What names share that differ only in letter case, in spaces, or in how Unicode composes their letters."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def distinct(column: Column) -> tuple[Indices, list[Any]]:
    """Each row's place among the different cells, and those cells."""
    try:
        codes, found = pd.factorize(column, use_na_sentinel=False)
    except (TypeError, NotImplementedError):
        raise InputError(f"each cell of {column.name} must hold one value, but some hold lists") from None
    return codes, found.tolist()


def each_distinct(column: Column, convert: Callable[[str], Any]) -> Column:
    """``convert`` each cell's text. Columns repeat few values, so each is converted once."""
    codes, found = distinct(column)
    converted = pd.Series([convert(text_of(cell)) for cell in found])
    return converted.take(codes).set_axis(column.index).rename(str(column.name))


def where(column: Column, holds: Callable[[str], object]) -> Mask:
    """The rows whose text, in small letters, passes a test."""
    return each_distinct(column, lambda cell: bool(holds(cell.casefold()))).to_numpy(bool)


def is_missing(column: Column) -> Mask:
    return column.isna().to_numpy() if column.dtype.kind == "f" else where(column, MISSING.__contains__)


def is_filler(column: Column, header: str) -> Mask:
    """Empty, or the header again where files were joined."""
    return where(column, ("", header.strip().casefold()).__contains__)


def names(column: Column) -> Column:
    """Identifiers, as categories in natural order. Spreadsheets turn 7 into 7.0, which stays the same name."""
    text = each_distinct(column, lambda cell: re.sub(r"^(\d+)[.,]00?$", r"\1", cell))
    refuse(column, text == "", "filled in")
    return text.astype(pd.CategoricalDtype(in_natural_order(text.unique())))


def flags(column: Column) -> Mask:
    truth = each_distinct(column, lambda cell: _TRUTH.get(_ZEROS_AT_THE_END.sub("", cell.casefold())))
    refuse(column, truth.isna(), "true or false")
    return truth.to_numpy(bool)
