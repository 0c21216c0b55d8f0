"""Further columns that the user asked to keep."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.meaning.missing import without_codes
from evaluation.data.files.notation import numbers
from evaluation.data.files.options import Reading, covariate_key


def read_covariate(table: pd.DataFrame, name: str, reading: Reading, levels: Sequence[str] | None) -> Any:
    """Floats if the column holds numbers, and otherwise categories, in the order of the source's ``levels``.

    An empty cell is NaN in both.
    """
    key = covariate_key(name)
    written = without_codes(table[key], reading.codes.get(key), name)
    values, missing = numbers(written), cells.is_missing(written)
    is_declared = levels is not None or name in reading.categories
    if not is_declared and (missing.all() or np.isfinite(values[~missing]).mean() > 0.5):
        advice = f"If it stands for a missing value, name it in --missing {name}=..."
        cells.refuse(written, ~missing & ~np.isfinite(values), "a number, like most of its values", advice)
        return values
    # Beside other words, "none" is an answer.
    missing = missing & ~cells.where(written, "none".__eq__)
    found = pd.Categorical(cells.each_distinct(written, str).mask(missing).to_numpy())
    present = found.categories.tolist()
    if np.isfinite(values[~missing]).all():
        present.sort(key=float)
    first = [each for each in levels or () if each in present]
    return found.reorder_categories(list(dict.fromkeys([*first, *present])))
