"""A sheet of an Excel workbook."""

import warnings
import zipfile
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from python_calamine import CalamineSheet, CellError, load_workbook

from evaluation.data.files.columns import HEADER_LINES, header_score, is_wanted
from evaluation.data.files.formats.limits import check_bytes, check_shape, parsing
from evaluation.data.files.formats.tables import Cells, best_table, numbered_rows
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Mask

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(path: Path) -> bool:
    """z-Tree and others also call their text files .xls."""
    with path.open("rb") as file:
        return path.suffix.lower() in (".xlsx", ".xlsm", ".xlsb") or file.read(len(_OLD_EXCEL)) == _OLD_EXCEL


def read_sheets(path: Path) -> dict[str, pd.DataFrame]:
    """The cells of each sheet that has any, indexed by row number. A formula gives the value saved with it."""
    with parsing("an Excel workbook"):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_bytes(sum(part.file_size for part in archive.infolist()))
                if archive.testzip():  # A part that unpacks to more than it declares fails its checksum.
                    raise zipfile.BadZipFile("a part of it fails its checksum")
        with path.open("rb") as file, load_workbook(file) as book:
            sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in book.sheet_names)
            return {sheet.name: _cells(sheet) for sheet in sheets if sheet.end is not None}


def find_table(path: Path, sheets: dict[str, pd.DataFrame], wanted: Collection[str], chosen: str | None) -> Cells:
    """The rows below the early row that names most of the ``wanted`` columns."""
    scores = {
        name: [header_score(row, wanted) for row in sheet.head(HEADER_LINES).dropna(how="all").to_numpy()] or [0]
        for name, sheet in sheets.items()
    }
    name = best_table({name: max(each) for name, each in scores.items()}, chosen, "sheet")
    sheet, header = sheets[name].dropna(how="all"), int(np.argmax(scores[name]))
    names = ["" if cell is None else str(cell) for cell in sheet.iloc[header]]
    table = sheets[name].loc[sheet.index[header] + 1 :].set_axis(names, axis=1)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        # Rows that hold nothing but such formulas do not show at all.
        _check_formulas(path, name, table if len(table) else table.reindex([sheet.index[header] + 1]), wanted)
    return Cells(table, name)


def _cells(sheet: CalamineSheet) -> pd.DataFrame:
    merged = sheet.merged_cell_ranges
    bottom, right = np.max([sheet.end or (0, 0), *(end for _, end in merged)], axis=0)
    check_shape(bottom + 1, right + 1)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    grid = np.full((bottom + 1, len(rows[0])), None, object)
    for number, row in enumerate(rows):
        grid[number] = [_as_word(cell) if isinstance(cell, CellError | bool) else cell for cell in row]
    for (top, left), (bottom, right) in merged:
        grid[top : bottom + 1, left : right + 1] = grid[top : top + 1, left : left + 1]
    return numbered_rows(pd.DataFrame(grid, dtype=object))


def _as_word(cell: CellError | bool) -> str:
    """So that an error cannot pass for a missing value, nor TRUE for 1."""
    return str(cell if isinstance(cell, bool) else cell.value)


def _check_formulas(path: Path, sheet: str, table: pd.DataFrame, wanted: Collection[str]) -> None:
    """Programs that write formulas do not work them out. They save no value, or 0 for all."""
    doubtful: dict[int, Mask] = {}
    for position, (name, column) in enumerate(table.items()):
        if is_wanted(name, wanted):
            unsaved = column.isna() | bool((column.dropna() == 0).all())
            doubtful |= {position: unsaved.to_numpy()} if unsaved.any() else {}
    if not doubtful:
        return
    # openpyxl warns about styles that it skips.
    with (
        parsing("an Excel workbook"),
        warnings.catch_warnings(action="ignore", category=UserWarning),
        closing(openpyxl.load_workbook(path, read_only=True)) as book,
    ):
        rows = book[sheet].iter_rows(int(table.index[0]), int(table.index[-1]), max_col=table.shape[1])
        found = [
            row[position].coordinate
            for number, row in enumerate(rows)
            for position, unsaved in doubtful.items()
            if unsaved[number] and row[position].data_type == "f"
        ]
    if found:
        raise InputError(
            f"{len(found):,} cells, first {found[0]}, hold formulas with no saved value. Open the workbook in a "
            "spreadsheet program and save it again; if that does not help, save it as CSV"
        )
