"""A sheet of an Excel workbook."""

import warnings
import zipfile
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from evaluation.data.files.columns import HEADER_LINES, header_score
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed, one_of

MAX_UNPACKED_BYTES = 2**30


def read_sheets(path: Path) -> dict[str, pd.DataFrame]:
    """Every sheet's cells as text, indexed by row number. A formula gives the value that was saved with it."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # About styles that openpyxl skips.
            read = size <= MAX_UNPACKED_BYTES and pd.read_excel(
                path, None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
        raise InputError(
            "this is not an xlsx workbook, or it is damaged or locked; save it again as xlsx or CSV"
        ) from None
    if read is False:
        raise InputError(f"the workbook unpacks to more than {MAX_UNPACKED_BYTES:,} bytes; save it as CSV")
    # Empty cells are empty text here, so only a formula's error reads as NaN. It must not pass for a missing value.
    read = {name: each.fillna("#ERROR") for name, each in read.items()}
    return {str(name): each.set_axis(pd.RangeIndex(1, len(each) + 1, name="row")) for name, each in read.items()}


def find_table(sheets: dict[str, pd.DataFrame], wanted: Collection[str], sheet: str | None) -> pd.DataFrame:
    """The rows below the early row that names most of the ``wanted`` columns."""
    names = list(sheets) if sheet is None or len(sheets) == 1 else [one_of("the sheet", sheet, sheets)]
    scores = {name: [header_score(row, wanted) for row in sheets[name].to_numpy()[:HEADER_LINES]] for name in names}
    if not (best := {name: max(each) for name, each in scores.items() if each}):
        raise InputError("the workbook is empty")
    first, *rivals = [name for name in best if best[name] == max(best.values())]
    if rivals and best[first]:
        raise InputError(
            f"the sheets {listed([first, *rivals])} all hold such a table; choose one with --table or table="
        )
    header = scores[first].index(best[first])
    return sheets[first].iloc[header + 1 :].set_axis(list(sheets[first].iloc[header]), axis=1)
