"""Telling kinds of file apart, and handing each to its format and its layout."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from evaluation.data.dataset import UNNAMED
from evaluation.data.files import cells
from evaluation.data.files.columns import Extract, chosen_keys, column_key
from evaluation.data.files.formats import workbook
from evaluation.data.files.formats.delimited import read_delimited, split_line
from evaluation.data.files.formats.labelled import read_spss, read_stata
from evaluation.data.files.formats.limits import check_bytes, check_shape
from evaluation.data.files.formats.matlab import read_matlab
from evaluation.data.files.formats.parquet import read_parquet
from evaluation.data.files.formats.r import read_r
from evaluation.data.files.formats.tables import Cells
from evaluation.data.files.formats.text import read_text
from evaluation.data.files.joining import joined
from evaluation.data.files.layouts import otree, plain, ztree
from evaluation.data.files.options import Reading
from limited_info_envs.core.checks import InputError, printable

File = str | os.PathLike[str]
Source = File | Sequence[File] | pd.DataFrame

_OPENING = 2**20


def read_source(source: Source, reading: Reading) -> tuple[str, Extract]:
    """The source's name and rows."""
    if isinstance(source, pd.DataFrame):
        check_shape(len(source))
        return UNNAMED, _from_cells(Cells(source.reset_index(drop=True).rename_axis("row"), has_factors=True), reading)
    files = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(files, Sequence) or not files or not all(isinstance(each, str | os.PathLike) for each in files):
        raise InputError(f"the source must be a file, a list of files or a pandas table; got {source!r:.80}")
    extracts, rows = {}, 0
    for path in dict.fromkeys(Path(file).expanduser() for file in files):
        with opened(path):
            extracts[path] = _from_file(path, reading)
            check_shape(rows := rows + len(extracts[path].table))
    name = printable(Path(files[0]).name)
    if len(extracts) == 1:
        return name, extracts.popitem()[1]
    return f"{name} and {len(extracts) - 1} more", joined(extracts)


def values_of(source: File | pd.DataFrame, column: str) -> list[str]:
    """The different entries of a column. There are none if the source lacks it."""
    extract = read_source(source, Reading())[1]
    if column_key(column) not in map(column_key, extract.found):
        return []
    written = read_source(source, Reading(columns={"treatment": column}))[1].table["treatment"]
    return [text for text in cells.each_distinct(written, str).unique() if text]


@contextmanager
def opened(path: Path) -> Iterator[None]:
    """Refuses a file that is too large, and puts its name to whatever goes wrong in reading it."""
    try:
        check_bytes(path.stat().st_size)
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _from_file(path: Path, reading: Reading) -> Extract:
    keys = chosen_keys(reading.named, reading.usual)
    wanted = {*keys.values(), otree.PERSON}
    labelled = {key for ours, key in keys.items() if ours.endswith("action") or ours not in reading.usual}
    match path.suffix.lower():
        case ".dta":
            found = read_stata(path, wanted, labelled)
        case ".sav" | ".zsav":
            found = read_spss(path, wanted, labelled)
        case ".parquet" | ".pq":
            found = read_parquet(path)
        case ".rds" | ".rda" | ".rdata":
            found = read_r(path, wanted, reading.table)
        case ".mat":
            found = read_matlab(path, wanted, reading.table)
        case _ if workbook.is_workbook(path):
            sheets = workbook.read_sheets(path)
            for sheet in sheets.values():
                if ztree.is_ztree(_lines_of_sheet(sheet)):
                    return ztree.read_ztree(_lines_of_sheet(sheet), reading.named, reading.table)
            found = workbook.find_table(path, sheets, wanted, reading.table)
        case _:
            text, notes = read_text(path, reading.encoding)
            for separator in "\t;,":
                if ztree.is_ztree(_lines_of_text(text[:_OPENING], separator)):
                    extract = ztree.read_ztree(_lines_of_text(text, separator), reading.named, reading.table)
                    return replace(extract, semicolons=separator == ";")
            found = read_delimited(text, wanted)
            found = replace(found, notes=(*notes, *found.notes))
    return _from_cells(found, reading)


def _from_cells(found: Cells, reading: Reading) -> Extract:
    app = None if reading.table == found.name else reading.table
    if otree.is_otree(found.table):
        extract = otree.read_otree(found.table, reading.named, app)
    elif app is None:
        extract = plain.read_plain(found.table, reading.named, reading.usual)
    else:
        raise InputError(f"there is no sheet, oTree app or table named {app!r}")
    factors = {
        column_key(name): [cells.text_of(each) for each in column.cat.categories]
        for name, column in found.table.items()
        if found.has_factors and isinstance(column.dtype, pd.CategoricalDtype)
    }
    return replace(extract, notes=(*found.notes, *extract.notes), semicolons=found.semicolons, factors=factors)


def _lines_of_text(text: str, separator: str) -> Iterator[list[str]]:
    """z-Tree itself writes tabs and quotes nothing, but a spreadsheet may have saved the file again."""
    for line in io.StringIO(text):
        quoted = line.startswith('"') if separator == "\t" else '"' in line
        yield split_line(line, separator) if quoted else line.rstrip("\n").split(separator)


def _lines_of_sheet(sheet: pd.DataFrame) -> Iterator[list[str]]:
    return ([*map(cells.text_of, row)] for row in sheet.to_numpy())
