"""Delimited text as a table of text, indexed by line number."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.columns import HEADER_LINES, column_key, header_score, is_wanted, numbered
from evaluation.data.files.formats.limits import check_shape
from evaluation.data.files.formats.tables import Cells
from evaluation.data.files.notation import as_number
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Indices

SEPARATORS = ",;\t| "
_LINES_COMPARED = 50
_FEWEST_COMPARED = 20
_REPEATING = ("treatment", "session", "group", "subject", "participant", "player", "id")
_SEPARATOR_ADVICE = "Put quotes around a cell that holds the separator"
_QUOTE_ADVICE = "Remove the quote, or double it and put the whole cell in quotes"


def read_delimited(text: str, wanted: Collection[str]) -> Cells:
    """The header is the early line that names most of the ``wanted`` columns."""
    lines = text.split("\n", HEADER_LINES)
    position, separator, names = _find_header(lines[:HEADER_LINES], wanted)
    header, body, first_line = lines[position], "\n".join(lines[position + 1 :]), position + 2
    del lines
    check_shape(body.count("\n"), len(names))
    table = _parsed(body, separator, len(names), first_line)
    table.index = pd.Index(_line_numbers(table, separator, first_line, '"' in body), name="line")
    table = _under_names(table, names, header, separator)
    if separator == ",":
        _check_spilt_numbers(table, body, first_line)
    if len(table) > 2:
        last = table.index[table.index <= first_line + body.rstrip().count("\n")][-1]
        if _lacks_cells(body, separator, names, wanted):
            return Cells(table[table.index < last], notes=(cut_off_note(last),), semicolons=separator == ";")
        if _ends_in_mid_number(body, table, wanted):
            raise InputError(
                f"line {last} stops without a line end, in a {names[-1]} that is shorter than all the others. If the "
                "line is whole, add a line end after it; if the file was cut off, delete the line"
            )
    return Cells(table, semicolons=separator == ";")


def cut_off_note(line: int) -> str:
    return f"The last line, line {line}, was dropped: it is short, so it may have been cut off."


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))


def _find_header(lines: Iterable[str], wanted: Collection[str]) -> tuple[int, str, list[str]]:
    def merit(reading: tuple[int, str, list[str]]) -> tuple[int, ...]:
        position, separator, names = reading
        return header_score(names, wanted), separator != " ", len(names) > 1, -position, len(names)

    readings = [
        (position, separator, split_line(line, separator))
        for position, line in enumerate(lines)
        for separator in SEPARATORS
        if line.strip()
    ]
    if not readings:
        raise InputError("the file is empty")
    return max(readings, key=merit)


def _parsed(body: str, separator: str, columns: int, first_line: int) -> pd.DataFrame:
    """With one spare column, for R's row names and to catch rows that are too long."""
    try:
        table = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=separator,
            header=None,
            names=range(columns + 1),
            dtype=object,  # For categories, pandas would read 1.050 as 1.05 and 007 as 7.
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if opened := re.search(r"inside string starting at row (\d+)", str(error)):
            line = first_line + int(opened[1])
            raise InputError(f"a quote on line {line} is never closed. {_QUOTE_ADVICE}") from None
        cause = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + first_line - 1), str(error).strip())
        raise InputError(f"a row does not fit the {columns} columns: {cause}") from None
    if not isinstance(table.index, pd.RangeIndex):
        raise InputError(f"line {first_line} has more cells than the header's {columns}")
    return table


def _line_numbers(table: pd.DataFrame, separator: str, first_line: int, quoted: bool) -> Indices:
    """A quoted cell may run over several lines, but not over other rows."""
    if not quoted:
        return first_line + np.arange(len(table))
    breaks, swallowing = np.zeros(len(table), int), np.zeros(len(table), bool)
    for before, (_, column) in enumerate(table.items()):
        codes, found = cells.distinct(column)
        counts, after = [str(cell).count("\n") for cell in found], max(table.shape[1] - before - 2, 0)
        if any(counts):
            breaks += np.take(counts, codes)
            swallowing |= np.take([_holds_rows(str(cell), separator, before, after) for cell in found], codes)
    lines: Indices = first_line + np.arange(len(table)) + breaks.cumsum() - breaks
    if swallowing.any():
        start, length = lines[swallowing][0], breaks[swallowing][0]
        raise InputError(f"a quote on line {start} swallows the rows down to line {start + length}. {_QUOTE_ADVICE}")
    return lines


def _holds_rows(cell: str, separator: str, before: int, after: int) -> bool:
    """Whether the lines of a cell, with ``before`` and ``after`` more cells around it, would be rows of the table."""
    lines = [line.split(separator) for line in (separator * before + cell + separator * after).split("\n") if line]
    fitting = [line for line in lines if len(line) == before + 1 + after]
    has_number = any(not math.isnan(as_number(part)) for line in fitting for part in line)
    return len(fitting) > max(1, len(lines) / 2) and has_number


def _under_names(table: pd.DataFrame, names: list[str], header: str, separator: str) -> pd.DataFrame:
    overlong = ~cells.is_filler(table.iloc[:, -1], "")
    if not overlong.any():
        return table.iloc[:, :-1].set_axis(names, axis=1)
    if _has_row_names(table[~cells.is_filler(table.iloc[:, 0], "")], names, header, separator):
        return table.iloc[:, 1:].set_axis(names, axis=1)
    raise InputError(
        f"line {table.index[overlong][0]} has more cells than the header's {len(names)}. {_SEPARATOR_ADVICE}; if the "
        "first cells are row names, give their column a name"
    )


def _check_spilt_numbers(table: pd.DataFrame, body: str, first_line: int) -> None:
    """An unquoted comma in a number pushes its digits into a mostly empty last column, such as one for remarks."""
    if body.count(",\n") <= len(table) / 2:
        return
    lines = body.split("\n")
    overlong = [
        number
        for number in table.index[cells.where(table.iloc[:, -1], str.isdecimal)]
        if len(split_line(lines[number - first_line], ",")) > table.shape[1]
    ]
    if overlong and cells.is_filler(table.iloc[:, -1], "").mean() > 0.5:
        raise InputError(f"line {overlong[0]} has more cells than the header's {table.shape[1]}. {_SEPARATOR_ADVICE}")


def _has_row_names(rows: pd.DataFrame, names: list[str], header: str, separator: str) -> bool:
    """R's write.table gives them no header. But unquoted decimal commas also add a cell to each row."""
    if len(rows) < 2 or not rows.iloc[:, 0].is_unique or cells.is_filler(rows.iloc[:, -1], "").any():
        return False
    if separator != "," or header.startswith('"'):
        return True
    # In a long table no person has just one row, so a first cell that never repeats is not the person's.
    return column_key(names[0]) in _REPEATING and not any(map(numbered, names)) and not rows.iloc[:, 1].is_unique


def _lacks_cells(body: str, separator: str, names: list[str], wanted: Collection[str]) -> bool:
    """Whether the last line is shorter than all those just before it, in a way that may have cost a wanted cell."""
    lines = body.rstrip("\n").rsplit("\n", _LINES_COMPARED)[-_LINES_COMPARED:]
    *before, last = [len(split_line(line, separator)) for line in lines if line.strip()] or [0]
    if len(set(before)) != 1 or last >= before[0]:
        return False
    doubtful = before[0] - last + (not body.endswith("\n"))
    return any(is_wanted(name, wanted) for name in names[-doubtful:])


def _ends_in_mid_number(body: str, table: pd.DataFrame, wanted: Collection[str]) -> bool:
    """Whether the text stops, without a line end, in a number that is shorter than any other of its column."""
    if not re.fullmatch(r"[-\d.,]", body[-1]) or not is_wanted(table.columns[-1], wanted):
        return False
    lengths = cells.each_distinct(table.iloc[:, -1], len).to_numpy()
    others = lengths[:-1][lengths[:-1] > 0]
    return len(others) >= _FEWEST_COMPARED and bool(0 < lengths[-1] < others.min())
