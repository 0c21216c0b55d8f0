"""Stata and SPSS files, whose codes may have value labels."""

from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from evaluation.data.dataset import MAX_ROWS
from evaluation.data.files.cells import Column
from evaluation.data.files.columns import is_wanted
from evaluation.data.files.formats.limits import MAX_BYTES, MAX_CELLS, check_bytes, check_shape, parsing
from evaluation.data.files.formats.tables import Cells, numbered_rows

_SHARED = "Some codes of {} share a label, so the codes were read. Those for missed trials go in --missing or missing=."
_ZIPPED_SPSS = b"$FL3"


def read_stata(path: Path, wanted: Collection[str], labelled: Collection[str]) -> Cells:
    """Columns keep their codes, but those keyed ``labelled`` are read by their labels where these tell all apart.

    Only ``wanted`` columns become dates, so that an impossible date elsewhere does no harm.
    """
    notes = []
    with parsing("a Stata file"):
        table = pd.read_stata(path, convert_categoricals=False, convert_dates=False)
        if used := [name for name in table.columns if is_wanted(name, wanted)]:
            table[used] = pd.read_stata(path, convert_categoricals=False, columns=used)
        for name in (name for name in table.columns if is_wanted(name, labelled)):
            try:
                words = pd.read_stata(path, columns=[name])[name]
            except ValueError:  # This is how pandas says that two codes share a label.
                notes.append(_SHARED.format(name))
                continue
            table[name], note = _by_label(table[name], dict(zip(table[name], words, strict=True)))
            notes.append(note)
    return Cells(numbered_rows(table), notes=tuple(filter(None, notes)))


def read_spss(path: Path, wanted: Collection[str], labelled: Collection[str]) -> Cells:
    """As `read_stata`. Values that the file declares missing are empty."""
    with parsing("an SPSS file"), path.open("rb") as file:
        import pyreadstat

        about = pyreadstat.read_sav(str(path), metadataonly=True)[1]
        columns = len(about.column_names)
        check_shape(about.number_rows or 0, columns)
        row_bytes = sum(about.variable_storage_width.values()) if file.read(4) == _ZIPPED_SPSS else 0
        check_bytes((about.number_rows or 0) * row_bytes)
        # Some programs leave the number of rows out of the header. One row too many shows that a limit is passed.
        most = min(MAX_ROWS, MAX_CELLS // columns, MAX_BYTES // max(row_bytes, 1))
        read = partial(pyreadstat.read_sav, str(path), row_limit=0 if about.number_rows else most + 1)
        table = read(disable_datetime_conversion=True)[0]
        if used := [name for name in table.columns if is_wanted(name, wanted)]:
            table[used] = read(usecols=used)[0]
    check_bytes(len(table) * row_bytes)
    notes = []
    for name, labels in about.variable_value_labels.items():
        if is_wanted(name, labelled):
            table[name], note = _by_label(table[name], labels)
            notes.append(note)
    return Cells(numbered_rows(table), notes=tuple(filter(None, notes)))


def _by_label(codes: Column, labels: Mapping[Any, Any]) -> tuple[Column, str]:
    """The column to read, and a note if labels were passed over because they are not all different."""
    words = [labels.get(code) for code in codes.dropna().unique()]
    spelt = [word.strip().casefold() for word in words if isinstance(word, str)]
    if len({*spelt}) < len(spelt):
        return codes, _SHARED.format(codes.name)
    return codes.map(labels) if len(spelt) == len(words) else codes, ""
