"""R's files of one object (.rds) or of several (.rda, .RData)."""

import io
import warnings
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from evaluation.data.files.formats.limits import parsing, unpacked
from evaluation.data.files.formats.tables import Cells, one_of_tables


def read_r(path: Path, wanted: Collection[str], chosen: str | None) -> Cells:
    """A data frame that stands alone, in a workspace or in a named list."""
    # rdata warns about each class that it reads as its parent, such as a tibble.
    with parsing("an R file"), warnings.catch_warnings(action="ignore", category=UserWarning):
        import rdata

        content = rdata.read_rds(io.BytesIO(unpacked(path.read_bytes())))
    objects = content if isinstance(content, dict) else {path.stem: content}
    tables = {str(name): each.rename(columns=str) for name, each in objects.items() if isinstance(each, pd.DataFrame)}
    return one_of_tables(tables, wanted, chosen)
