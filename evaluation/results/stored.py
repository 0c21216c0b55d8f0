"""Results as JSON that loads back, from this release and from earlier ones."""

import json
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from evaluation.results.records import TREATMENT_COLUMNS, BoardRecord
from evaluation.scores.behaviour import CHECK_COLUMNS

FORMAT_VERSION = 5
TABLES = (
    "references",
    "units",
    "folds",
    "fits",
    "parameters",
    "paths",
    "criteria",
    "outcomes",
    "checks",
    "first_round",
    "treatments",
)
FIT_COLUMNS = ["learner", "score", "fold", "starts", "reached", "in_sample", "simulation_error", "identified"]
_FACTS = [field.name for field in fields(BoardRecord) if field.name not in TABLES]
_FROM_VERSION_1 = (
    "This result was stored in format version 1. Its search may have missed the optimum, its intervals for parameters "
    "are too narrow, unidentified parameters are not flagged, and its efficiency is the group's payoff over the "
    "highest possible. Its tests were worked out anew from the stored scores. Run it again before you publish it."
)


def as_json(board: BoardRecord) -> str:
    """``leaderboard``, ``tests`` and ``contenders`` are for readers. Loading works them out again."""
    result = {
        "format_version": FORMAT_VERSION,
        **{name: getattr(board, name) for name in _FACTS},
        "leaderboard": records(board.table),
        **{name: records(getattr(board, name)) for name in ("tests", "contenders", *TABLES)},
        "columns": {name: list(getattr(board, name)) for name in TABLES},
    }
    return json.dumps(result, allow_nan=False)


def board_fields(stored: dict[str, Any]) -> dict[str, Any]:
    version = stored["format_version"]
    found = {name: table_of(stored[name], columns) for name, columns in stored["columns"].items()}
    added = {"checks": pd.DataFrame(columns=CHECK_COLUMNS), "oddities": ()} if version < 3 else {}
    found |= added | {name: stored[name] for name in _FACTS if name not in added}
    if version == 1:
        found = _from_version_1(found)
    if version < 4:
        found["fits"] = _with_identified(found["fits"], found["parameters"], found["criteria"])
    if version < 5:
        found["treatments"] = pd.DataFrame(columns=TREATMENT_COLUMNS)
    sentences = {name: tuple(found[name]) for name in ("notes", "oddities")}
    return {name: found[name] for name in (*TABLES, *_FACTS)} | sentences


def records(table: pd.DataFrame) -> Any:
    """Rows for JSON, with null for NaN and for infinity."""
    return table.astype(object).where(table.notna() & ~table.isin([np.inf, -np.inf]), None).to_dict("records")


def with_whole_folds(table: pd.DataFrame) -> pd.DataFrame:
    """Folds stay whole numbers where the fit to all units has none."""
    return table.astype({"fold": "Int64"}) if {"fold", "score"} <= {*table} and "unit" not in table else table


def table_of(rows: list[dict[str, Any]], columns: list[str] | None = None) -> Any:
    """The reverse of `records`."""
    if columns is None:
        columns = list(rows[0]) if rows else []
    cells = [[np.nan if row[name] is None else row[name] for name in columns] for row in rows]
    return with_whole_folds(pd.DataFrame(cells, columns=columns))


def _with_identified(fits: pd.DataFrame, parameters: pd.DataFrame, criteria: pd.DataFrame) -> pd.DataFrame:
    """Earlier versions counted parameters only for the likelihood. Without that, those that were listed count."""
    listed = parameters.groupby("learner")["parameter"].nunique()
    counts = {**listed.to_dict(), **dict(zip(criteria["learner"], criteria["parameters"], strict=True))}
    return fits.assign(identified=np.array([counts.get(name, 0) for name in fits["learner"]], np.int64))


def _from_version_1(found: dict[str, Any]) -> dict[str, Any]:
    """Version 1 called the fit to all units fold 0. What it did not record is missing."""
    parameters, criteria = found["parameters"], found["criteria"]
    criteria.insert(2, "decisions", np.nan)
    return found | {
        "parameters": parameters.assign(fold=parameters["fold"].replace(0, pd.NA), identified=np.nan),
        "folds": found["units"][["fold", "unit"]]
        .drop_duplicates()
        .sort_values("fold", kind="stable", ignore_index=True),
        "fits": with_whole_folds(pd.DataFrame(columns=FIT_COLUMNS)),
        "notes": [*found["notes"], _FROM_VERSION_1],
    }
