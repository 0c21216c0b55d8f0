"""Stata and SPSS files, whose codes may have value labels."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from evaluation.data.files.columns import is_wanted
from evaluation.data.files.formats.limits import MAX_CELLS, check_shape, parsing
from evaluation.data.files.formats.tables import Cells, numbered_rows


def read_stata(path: Path, labelled: Collection[str]) -> Cells:
    """Columns keep their codes, but those keyed ``labelled`` are read by their labels where these tell all apart."""
    with parsing("a Stata file"):
        table = pd.read_stata(path, convert_categoricals=False)
        for name in (name for name in table.columns if is_wanted(name, labelled)):
            with suppress(ValueError):  # Two codes share a label.
                words = pd.read_stata(path, columns=[name])[name]
                table[name] = _by_label(table[name], dict(zip(table[name], words, strict=True)))
    return Cells(numbered_rows(table))


def read_spss(path: Path, labelled: Collection[str]) -> Cells:
    """As `read_stata`. Values that the file declares missing are empty."""
    with parsing("an SPSS file"):
        import pyreadstat

        about = pyreadstat.read_sav(str(path), metadataonly=True)[1]
        columns = len(about.column_names)
        check_shape(about.number_rows or 0, columns)
        # Some programs leave the number of rows out of the header.
        table = pyreadstat.read_sav(str(path), row_limit=0 if about.number_rows else MAX_CELLS // columns + 1)[0]
    for name, labels in about.variable_value_labels.items():
        if is_wanted(name, labelled):
            table[name] = _by_label(table[name], labels)
    return Cells(numbered_rows(table))


def _by_label(codes: "pd.Series[Any]", labels: Mapping[Any, Any]) -> "pd.Series[Any]":
    words = [labels.get(code) for code in codes.dropna().unique()]
    distinct = {word.strip().casefold() for word in words if isinstance(word, str)}
    return codes.map(labels) if len(distinct) == len(words) else codes
