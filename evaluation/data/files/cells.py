"""Columns of text as numbers and names. The index says where each cell came from, for error messages."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.dataset import in_natural_order
from limited_info_envs import InputError

_MISSING = {"", "na", "n/a", "#n/a", "nan", "none", "null", "<na>", ".", "-"}
_TRUTH = {"1": True, "true": True, "yes": True, "1.0": True, "0": False, "0.0": False, "false": False, "no": False}
_GROUPED_BY_COMMAS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GROUPED_BY_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?")


def refuse(column: "pd.Series[Any]", wrong: Any, rule: str) -> None:
    """Raise for the first cell that is ``wrong``, if there is one."""
    positions = np.flatnonzero(wrong)
    if len(positions):
        first, others = positions[0], f" (and {len(positions) - 1:,} more)" if len(positions) > 1 else ""
        where = f"{place(column.index, first)}{others}"
        raise InputError(f"{where}: {column.name} must be {rule}; got {str(column.iloc[first])!r}")


def place(index: "pd.Index[Any]", position: int) -> str:
    """Such as "line 5", or "line 5 of second.csv" where files were joined."""
    if index.nlevels == 1:
        return f"{index.name} {index[position]}"
    file, line = index[position]
    return f"{index.names[1]} {line} of {file}"


def constant(text: str, rows: int) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(np.zeros(rows, np.int8), pd.Index([text]))


def each_distinct(column: "pd.Series[Any]", convert: Callable[[str], Any]) -> "pd.Series[Any]":
    """``convert`` each cell's text, trimmed. Columns repeat few values, so each is converted once."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    converted = pd.Series([convert("" if pd.isna(cell) else str(cell).strip()) for cell in distinct])
    return converted.take(codes).set_axis(column.index).rename(str(column.name))


def is_missing(column: "pd.Series[Any]") -> "pd.Series[bool]":
    return each_distinct(column, lambda cell: cell.casefold() in _MISSING).astype(bool)


def is_filler(column: "pd.Series[Any]", header: str) -> "pd.Series[bool]":
    """Empty, or the header again where files were joined."""
    return each_distinct(column, lambda cell: cell.casefold() in ("", header.strip().casefold())).astype(bool)


def names(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Identifiers, as categories in natural order. Spreadsheets turn 7 into 7.0, which stays the same name."""
    text = each_distinct(column, lambda cell: re.sub(r"^(\d+)[.,]0$", r"\1", cell))
    refuse(column, text == "", "filled in")
    return text.astype(pd.CategoricalDtype(in_natural_order(text.unique())))


def flags(column: "pd.Series[Any]") -> "pd.Series[bool]":
    truth = each_distinct(column, lambda cell: _TRUTH.get(cell.casefold()))
    refuse(column, truth.isna(), "true or false")
    return truth.astype(bool)


def numbers(column: "pd.Series[Any]") -> "pd.Series[float]":
    """NaN where a cell is no number. The column as a whole shows whether a comma marks decimals or thousands."""
    if not any("," in str(cell) for cell in column.unique()):
        return each_distinct(column, _as_number).astype(float)
    cells = {_without_spaces(str(cell)) for cell in column.unique()}
    decimal_comma = any(
        re.fullmatch(r"[+-]?[\d.]*,\d+([eE].*)?", cell) and not _GROUPED_BY_COMMAS.fullmatch(cell) for cell in cells
    )
    decimal_point = any(
        re.fullmatch(r"[+-]?[\d,]*\.\d+([eE].*)?", cell) and not _GROUPED_BY_POINTS.fullmatch(cell) for cell in cells
    )
    if decimal_comma == decimal_point:
        has_comma = each_distinct(column, lambda cell: bool(re.fullmatch(r"[\d.+-]*,[\d,.]+", _without_spaces(cell))))
        refuse(column, has_comma, "written with a decimal point only, as the comma could mark decimals or thousands")

    def parse(cell: str) -> float:
        cell = _without_spaces(cell)
        if decimal_comma:
            cell = (cell.replace(".", "") if _GROUPED_BY_POINTS.fullmatch(cell) else cell).replace(",", ".")
        elif _GROUPED_BY_COMMAS.fullmatch(cell):
            cell = cell.replace(",", "")
        return _as_number(cell)

    return each_distinct(column, parse).astype(float)


def whole_numbers(column: "pd.Series[Any]", low: int, high: int, advice: str = "") -> "pd.Series[int]":
    values = numbers(column)
    refuse(column, ~(values.between(low, high) & (values % 1 == 0)), f"a whole number from {low} to {high}{advice}")
    return values.astype(int)


def _as_number(cell: str) -> float:
    try:
        return float(cell if cell.isascii() and " " not in cell else _without_spaces(cell))
    except ValueError:
        return np.nan


def _without_spaces(cell: str) -> str:
    return re.sub(r"(?<=\d)\s(?=\d{3})", "", cell.strip()).replace("\N{MINUS SIGN}", "-")
