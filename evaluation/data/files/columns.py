"""Finding the columns that were asked for, and no others."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from evaluation.data.dataset import COLUMNS
from limited_info_envs import InputError
from limited_info_envs.core.checks import known_names, listed

STANDARD = [name for name in COLUMNS if name != "unit"]
HEADER_LINES = 50
"""How far down a header may be."""


@dataclass(frozen=True)
class Extract:
    """A source's rows, as they were written, under the standard names."""

    table: pd.DataFrame
    found: list[str]
    """All the source's column names, for messages."""
    dropped: dict[str, int] = field(default_factory=dict)
    """How many rows were left out, by kind."""
    from_lab_software: bool = False


def column_key(name: object) -> str:
    """Column names match whatever their letter case and surrounding space."""
    return str(name).strip().casefold()


def checked_mapping(columns: Mapping[str, str | None] | None) -> dict[str, str]:
    """From standard names to the user's. An empty name stands for a column to ignore."""
    if columns is not None and not isinstance(columns, Mapping):
        raise InputError(f"columns must map standard names to yours, as in {{'action': 'Effort'}}; got {columns!r}")
    known_names("columns", columns or {}, STANDARD)
    return {ours: "" if theirs is None else str(theirs) for ours, theirs in (columns or {}).items()}


def select_columns(table: pd.DataFrame, named: Mapping[str, str], usual: Mapping[str, str]) -> pd.DataFrame:
    """The columns that the user ``named``, which must exist, and the ``usual`` ones that do."""
    keys, taken = [column_key(name) for name in table.columns], {column_key(name) for name in named.values()}
    if absent := [name for name in named.values() if name and column_key(name) not in keys]:
        raise InputError(f"no column named {listed(absent)}; found were {listed(table.columns, 60)}")
    chosen = {**{ours: name for ours, name in usual.items() if column_key(name) not in taken}, **named}
    present = {ours: column_key(name) for ours, name in chosen.items() if name and column_key(name) in keys}
    if repeated := [key for key in present.values() if keys.count(key) > 1]:
        raise InputError(f"there is more than one column named {listed(repeated)}")
    return pd.DataFrame({ours: table.iloc[:, keys.index(key)] for ours, key in present.items()}, table.index)


def header_score(cells: Iterable[object], wanted: Collection[str]) -> int:
    """How many of the ``wanted`` keys a line names."""
    return len({column_key(cell) for cell in cells} & {*wanted})


def require_action(named: Mapping[str, str], software: str, fields: Iterable[str]) -> None:
    if not named.get("action"):
        raise InputError(
            f"{software} has no standard name for the action or for what it paid; name both, as in "
            f"--columns action=...,payoff=... or columns={{...}}. The fields are {listed(fields, 60)}"
        )
