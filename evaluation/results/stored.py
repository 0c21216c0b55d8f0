"""Results as JSON that loads back, from this release and from earlier ones."""

import json
import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evaluation.results.records import BoardRecord, FitRecord
from evaluation.scores.behaviour import CHECK_COLUMNS
from limited_info_envs import InputError

FORMAT_VERSION = 3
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
)
FIT_TABLES = ("shares", "tests", "people")
FIT_COLUMNS = ["learner", "score", "fold", "starts", "reached", "in_sample", "simulation_error"]
_FACTS = [field.name for field in fields(BoardRecord) if field.name not in TABLES]
_FROM_VERSION_1 = (
    "This result was stored in format version 1. Its search may have missed the optimum, its intervals for parameters "
    "are too narrow, unidentified parameters are not flagged, and its efficiency is the group's payoff over the "
    "highest possible. Its tests were worked out anew from the stored scores. Run it again before you publish it."
)


def as_json(board: BoardRecord) -> str:
    """``leaderboard`` and ``tests`` are for readers. Loading works them out again."""
    result = {
        "format_version": FORMAT_VERSION,
        **{name: getattr(board, name) for name in _FACTS},
        "leaderboard": records(board.table),
        **{name: records(getattr(board, name)) for name in ("tests", *TABLES)},
        "columns": {name: list(getattr(board, name)) for name in TABLES},
    }
    return json.dumps(result, allow_nan=False)


def read_fields(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The fields of the record in a ``result.json``, or in the folder that holds one."""
    file = Path(path) / "result.json" if Path(path).is_dir() else Path(path)
    try:
        stored = json.loads(file.read_bytes())
        if (version := stored["format_version"]) in range(1, FORMAT_VERSION + 1):
            found = {name: _table(stored[name], columns) for name, columns in stored["columns"].items()}
            added = {"checks": pd.DataFrame(columns=CHECK_COLUMNS), "oddities": ()} if version < 3 else {}
            found |= added | {name: stored[name] for name in _FACTS if name not in added}
            found = _from_version_1(found) if version == 1 else found
            return {name: found[name] for name in (*TABLES, *_FACTS)} | {
                name: tuple(found[name]) for name in ("notes", "oddities")
            }
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{file} is not a benchmark's result, or is damaged") from None
    raise InputError(
        f"{file} has format version {version!r}, but this release reads up to {FORMAT_VERSION}; upgrade it"
    )


def fit_record(found: FitRecord) -> dict[str, Any]:
    names = "value", "identified", "decisions", "log_likelihood", "aic", "bic"
    facts = {"score": found.score, **records(pd.DataFrame([{name: getattr(found, name) for name in names}]))[0]}
    tables = {name: records(getattr(found, name)) for name in ("estimates", "searches", *FIT_TABLES)}
    return {"format_version": FORMAT_VERSION, **facts, "notes": found.notes, **tables}


def records(table: pd.DataFrame) -> Any:
    """Rows for JSON, with null for NaN and for infinity."""
    return table.astype(object).where(table.notna() & ~table.isin([np.inf, -np.inf]), None).to_dict("records")


def with_whole_folds(table: pd.DataFrame) -> pd.DataFrame:
    """Folds stay whole numbers where the fit to all units has none."""
    return table.astype({"fold": "Int64"}) if {"fold", "score"} <= {*table} and "unit" not in table else table


def _table(rows: list[dict[str, Any]], columns: list[str]) -> Any:
    cells = [[np.nan if row[name] is None else row[name] for name in columns] for row in rows]
    return with_whole_folds(pd.DataFrame(cells, columns=columns))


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
