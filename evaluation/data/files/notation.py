"""Numbers as people write them. A column as a whole shows whether a mark stands for decimals or for thousands."""

import math
import re
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from limited_info_envs.core.compiled import Doubles, Indices

_THOUSANDS = {".": ",", ",": "."}
_NOTATIONS = {
    decimal: re.compile(rf"[+-]?(?=.?\d)([1-9]\d{{0,2}}([{thousands}]\d{{3}})+|\d*)([{decimal}]\d*)?([eE][+-]?\d+)?")
    for decimal, thousands in _THOUSANDS.items()
}
_BARE = re.compile(r"-?[\d.,]*")
_ORNAMENT = re.compile(r"^[$€£¥]\s?|(?<=^[-+(])[$€£¥]|\s?[$€£¥]$|(?<=\d)[\s'\N{RIGHT SINGLE QUOTATION MARK}](?=\d{3})")
_ADVICE = "Say which mark stands for decimals with --decimal . or --decimal , (decimal= in Python)"


def with_numbers(column: Column, decimal: str | None, semicolons: bool = False) -> tuple[Column, str]:
    """The column with a float for each cell that spells a number, and a note if that took a judgement.

    ``semicolons`` says that they separate the file's cells, as they do where a point marks thousands.
    """
    if pd.api.types.is_numeric_dtype(column):
        # Through text, so that a single-precision 32.4 stays 32.4.
        return column.astype(str).astype(float) if column.dtype == np.float32 else column, ""
    codes, found = cells.distinct(column)
    texts = [_bare(cell) if isinstance(cell, str) else "" for cell in found]
    if decimal or not any("." in text or "," in text for text in texts):
        mark, note = decimal or ".", ""
    else:  # A workbook's true numbers are evidence too, just as they would be in a text file.
        all_texts = [text or cells.text_of(cell) for text, cell in zip(texts, found, strict=True)]
        mark, note = _decimal_mark(column, codes, all_texts, semicolons)
    read = [_parsed(text, mark, cell) for text, cell in zip(texts, found, strict=True)]
    kind = float if all(isinstance(cell, float) for cell in read) else object
    return pd.Series(np.array(read, kind)[codes], column.index, kind, column.name), note


def numbers(column: Column) -> Doubles:
    """NaN where a cell is no number in plain notation."""
    plain = column if column.dtype.kind in "fiu" else cells.each_distinct(column, as_number)
    return plain.to_numpy(float, na_value=np.nan)


def whole_numbers(column: Column, low: int, high: int, advice: str = "") -> Indices:
    values = numbers(column)
    allowed = (values >= low) & (values <= high) & (values == values.round())
    cells.refuse(column, ~allowed, f"a whole number from {low} to {high}{advice}")
    return values.astype(int)


def as_number(cell: str) -> float:
    text = _bare(cell)
    return float(text) if "," not in text and _NOTATIONS["."].fullmatch(text) else math.nan


def _bare(cell: str) -> str:
    """Without a currency or spaces between thousands, and with a plain minus sign."""
    if _BARE.fullmatch(cell):
        return cell
    text = _ORNAMENT.sub("", cell.strip().replace("\N{MINUS SIGN}", "-"))
    return re.sub(r"^\((\d[\d.,]*)\)$", r"-\1", text)


def _parsed(text: str, decimal: str, cell: Any) -> Any:
    if _NOTATIONS[decimal].fullmatch(text):
        return float(text.replace(_THOUSANDS[decimal], "").replace(",", "."))
    return cell if cells.text_of(cell) else math.nan


def _decimal_mark(column: Column, codes: Indices, texts: list[str], semicolons: bool) -> tuple[str, str]:
    def only_with(mark: str, text: str) -> bool:
        return bool(_NOTATIONS[mark].fullmatch(text) and not _NOTATIONS[_THOUSANDS[mark]].fullmatch(text))

    def refuse(marks: str) -> None:
        marked = np.array([bool({*marks} & {*text} and _NOTATIONS[","].fullmatch(text)) for text in texts])
        cells.refuse(column, marked[codes], "a number whose mark cannot stand for decimals or thousands alike", _ADVICE)

    marked = [text for text in texts if "." in text or "," in text]
    # One point can only prove a decimal point, so a column of plain floats is not searched to its end.
    commas = [text for text in marked if "," in text or text.count(".") > 1]
    proven = [mark for mark, among in ((".", marked), (",", commas)) if any(only_with(mark, text) for text in among)]
    if len(proven) == 2:
        refuse(",")
    if proven:
        return proven[0], ""
    if not (either := [text for text in marked if _NOTATIONS[","].fullmatch(text)]):
        return ".", ""

    # Each of these has three digits after its mark, so only the numbers without a mark can tell.
    mark = "," if any("," in text for text in either) else "."
    whole = [abs(float(text)) for text in texts if text.lstrip("+-0").isdecimal()]
    padded = bool(whole) and any(text.endswith("0") for text in either)
    if not all(mark in text for text in either):
        refuse(".,")
    if max(whole, default=0) >= 1000:
        return mark, ""
    if padded and max(whole) >= 100:
        return _THOUSANDS[mark], f"In {column.name}, {either[0]} was read as {either[0].replace(mark, '')}."
    if mark == "," or padded or semicolons or median(whole or [0]) > max(100, *(abs(float(text)) for text in either)):
        refuse(mark)
    return ".", ""
