"""What every format yields, and the choice among the tables of one file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from evaluation.data.files.columns import header_score
from evaluation.data.files.formats.limits import check_shape
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed, one_of


@dataclass(frozen=True)
class Cells:
    """A table under the file's own column names."""

    table: pd.DataFrame
    name: str | None = None
    """What the file calls it, in a format that can hold several."""
    notes: tuple[str, ...] = ()
    semicolons: bool = False
    has_factors: bool = False
    """Whether a categorical column was made so by the user, and not just to save memory."""


def numbered_rows(table: pd.DataFrame) -> pd.DataFrame:
    check_shape(*table.shape)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))


def best_table(scores: Mapping[str, int], chosen: str | None, kind: str) -> str:
    """The one that was ``chosen``, or else the one whose header has the best score."""
    if not scores:
        raise InputError(f"the file has no {kind} with any rows")
    if chosen is not None and len(scores) > 1:
        return one_of(f"the {kind}", chosen, scores)
    first, *rivals = [name for name, score in scores.items() if score == max(scores.values())]
    if rivals and scores[first]:
        raise InputError(
            f"the {kind}s {listed([first, *rivals])} all hold such columns; choose one with --table or table="
        )
    return first


def one_of_tables(tables: Mapping[str, pd.DataFrame], wanted: Collection[str], chosen: str | None) -> Cells:
    name = best_table({name: header_score(table.columns, wanted) for name, table in tables.items()}, chosen, "table")
    return Cells(numbered_rows(tables[name]), name)
