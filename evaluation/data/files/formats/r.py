"""R's files of one object (.rds) or of several (.rda, .RData)."""

import io
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from evaluation.data.files.formats.limits import NUMBER_BYTES, check_bytes, parsing, unpacked
from evaluation.data.files.formats.tables import Cells, one_of_tables


def read_r(path: Path, wanted: Collection[str], chosen: str | None) -> Cells:
    """A data frame that stands alone, in a workspace or in a named list."""
    # rdata warns about each class that it reads as its parent, such as a tibble.
    with parsing("an R file"), warnings.catch_warnings(action="ignore", category=UserWarning):
        import rdata

        expanders = _within_limit(rdata.parser.DEFAULT_ALTREP_MAP)
        content = rdata.read_rds(io.BytesIO(unpacked(path.read_bytes())), altrep_constructor_dict=expanders)
    objects = content if isinstance(content, dict) else {path.stem: content}
    tables = {str(name): each.rename(columns=str) for name, each in objects.items() if isinstance(each, pd.DataFrame)}
    return replace(one_of_tables(tables, wanted, chosen), has_factors=True)


def _within_limit(expanders: Mapping[bytes, Callable[[Any], Any]]) -> dict[bytes, Callable[[Any], Any]]:
    """R stores a sequence such as 1:1e9 as its length, start and step."""
    lengths = 0

    def checked(expand: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def sequence(state: Any) -> Any:
            nonlocal lengths
            lengths += abs(int(state.value[0]))
            check_bytes(lengths * NUMBER_BYTES)
            return expand(state)

        return sequence

    return {kind: checked(expand) if kind.startswith(b"compact") else expand for kind, expand in expanders.items()}
