"""Finding the columns that were asked for, and no others."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from evaluation.data.dataset import COLUMNS, DRAW, PARTNER_ACTION
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed

STANDARD = [*(name for name in COLUMNS if name != "unit"), "partner", PARTNER_ACTION, "gain", "loss", DRAW]
HEADER_LINES = 50
"""How far down a header may be."""

_ROUND = r"(?:round|period|trial|[rtp])"
_NUMBERED = (
    re.compile(rf"(?P<stem>.*?[^\W\d_])(?:[ _.-]{_ROUND})?[ _.-]?(?P<round>\d{{1,8}})"),
    re.compile(rf"{_ROUND}?[ _.-]?(?P<round>\d{{1,8}})[ _.-](?P<stem>.+)"),
)


@dataclass(frozen=True)
class Extract:
    """A source's rows, as they were written, under the standard names."""

    table: pd.DataFrame
    found: list[str]
    """All the source's column names, for messages."""
    dropped: dict[str, int] = field(default_factory=dict)
    """How many rows were left out, by kind."""
    notes: tuple[str, ...] = ()
    from_lab_software: bool = False
    semicolons: bool = False
    """Whether they separate the cells."""
    designs: Mapping[str, str] = field(default_factory=dict)
    """By session, the design that an export of this library's oTree project brings with it, still packed."""
    unused: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The other columns of a table that people made themselves, with a row for each of the source's."""
    factors: Mapping[str, list[str]] = field(default_factory=dict)
    """For each column that the source itself declares to hold categories, those categories in order."""


def column_key(name: object) -> str:
    """Column names match whatever their letter case, and whether spaces or underscores part their words."""
    return "_".join(str(name).casefold().split())


def numbered(name: object) -> tuple[str, int] | None:
    """The stem and the round of a name such as action_3 or round3.action."""
    key = column_key(name)[:200]
    match = _NUMBERED[0].fullmatch(key) or _NUMBERED[1].fullmatch(key)
    return (match["stem"], int(match["round"])) if match else None


def select_columns(table: pd.DataFrame, named: Mapping[str, str], usual: Mapping[str, str]) -> pd.DataFrame:
    """The columns that the user ``named``, which must exist, and the ``usual`` ones that do."""
    keys = [column_key(name) for name in table.columns]
    if absent := [name for name in named.values() if name and column_key(name) not in keys]:
        raise InputError(f"no column named {listed(absent)}; found were {listed(table.columns, 60)}")
    present = {ours: key for ours, key in chosen_keys(named, usual).items() if key in keys}
    columns = {ours: _column_called(table, keys, key, ours, named.get(ours)) for ours, key in present.items()}
    return pd.DataFrame(columns, table.index)


def unused_columns(table: pd.DataFrame, keys: Collection[str]) -> pd.DataFrame:
    return table.loc[:, [column_key(name) not in keys for name in table.columns]]


def _column_called(table: pd.DataFrame, keys: list[str], key: str, ours: str, typed: str | None) -> "pd.Series[Any]":
    """Among names that differ only in letter case, the user's exact spelling decides."""
    alike = table.loc[:, [each == key for each in keys]]
    spellings = [str(name).strip() for name in alike.columns]
    if typed is not None and spellings.count(typed.strip()) == 1:
        return alike.iloc[:, spellings.index(typed.strip())]
    if len({*spellings}) < len(spellings):
        raise InputError(f"there is more than one column named {key!r}; rename or delete all but one")
    if len(spellings) > 1:
        option = f"--columns {ours}={spellings[0]} or columns={{{ours!r}: {spellings[0]!r}}}"
        advice = f"spell out which one is meant, as in {option}" if ours in STANDARD else "spell it exactly as one"
        raise InputError(f"there is more than one column named {key!r}, namely {listed(spellings)}; {advice}")
    return alike.iloc[:, 0]


def chosen_keys(named: Mapping[str, str], usual: Mapping[str, str]) -> dict[str, str]:
    """A column that the user gave one meaning loses its usual one. But a person can also be its own group."""
    taken = {column_key(name) for ours, name in named.items() if ours in STANDARD}
    taken -= {column_key(named.get(ours)) for ours in ("session", "group")} & {column_key(usual.get("subject"))}
    chosen = {**{ours: name for ours, name in usual.items() if column_key(name) not in taken}, **named}
    return {ours: column_key(name) for ours, name in chosen.items() if name}


def header_score(cells: Iterable[object], wanted: Collection[str]) -> int:
    """How many of the ``wanted`` keys a line names, once or for several rounds."""
    keys = {column_key(cell) for cell in cells}
    stems = Counter(found[0] for key in keys if (found := numbered(key)))
    return len((keys | {stem for stem, count in stems.items() if count > 1}) & {*wanted})


def is_wanted(name: object, wanted: Collection[str]) -> bool:
    """Whether a column may come to be read, in any layout."""
    key, parts = column_key(name), numbered(name)
    return key in wanted or key.rpartition(".")[2] in wanted or (parts is not None and parts[0] in wanted)


def require_action(named: Mapping[str, str], software: str, fields: Iterable[str]) -> None:
    if not named.get("action"):
        raise InputError(
            f"{software} has no standard name for the action or for what it paid; name both, as in "
            f"--columns action=...,payoff=... or columns={{...}}. The fields are {listed(fields, 60)}"
        )
