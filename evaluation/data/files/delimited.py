"""A delimited text file as a table of text, indexed by line number."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from evaluation.data.files.columns import HEADER_LINES, header_score, select_columns
from limited_info_envs import InputError

MAX_BYTES = 2**30
_SEPARATORS = ",;\t|"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Refuses a file that is too large, and puts its name to whatever goes wrong in reading it."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES:,} bytes")
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_delimited(path: Path, wanted: Collection[str]) -> pd.DataFrame:
    """The ``wanted`` columns that the file has."""
    with reading(path):
        return select_columns(read_cells(path, wanted), {}, {name: name for name in wanted})


def read_cells(path: Path, wanted: Collection[str]) -> pd.DataFrame:
    """The header is the early line that names most of the ``wanted`` columns."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text; save it as 'CSV UTF-8'") from None

    lines = text.split("\n", HEADER_LINES)
    position, separator, names = _find_header(lines[:HEADER_LINES], wanted)
    body = io.BytesIO("\n".join(lines[position + 1 :]).encode())
    del text, lines
    # One spare column catches rows that are too long, as an unquoted decimal comma makes them.
    try:
        cells = pd.read_csv(
            body,
            sep=separator,
            header=None,
            names=range(len(names) + 1),
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + position + 1), str(error).strip())
        raise InputError(f"a row does not fit the {len(names)} columns: {cause}") from None
    if not isinstance(cells.index, pd.RangeIndex):
        raise InputError(f"line {position + 2} has more cells than the header's {len(names)}")
    cells.index = pd.RangeIndex(position + 2, position + 2 + len(cells), name="line")
    if (overlong := cells.iloc[:, -1].astype(str).str.strip() != "").any():
        raise InputError(f"line {overlong.idxmax()} has more cells than the header's {len(names)}")
    return cells.iloc[:, :-1].set_axis(names, axis=1)


def _find_header(lines: Iterable[str], wanted: Collection[str]) -> tuple[int, str, list[str]]:
    readings = [
        (
            position,
            separator,
            next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)),
        )
        for position, line in enumerate(lines)
        for separator in _SEPARATORS
        if line.strip()
    ]
    if not readings:
        raise InputError("the file is empty")
    return max(readings, key=lambda reading: (header_score(reading[2], wanted), -reading[0], len(reading[2])))
