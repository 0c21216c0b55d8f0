"""Results as JSON that loads back."""

import json
import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evaluation.results.records import BoardRecord, FitRecord
from limited_info_envs import InputError

FORMAT_VERSION = 1
TABLES = ("references", "units", "parameters", "paths", "criteria", "outcomes", "first_round")
_FACTS = [field.name for field in fields(BoardRecord) if field.name not in TABLES]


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
        if (version := stored["format_version"]) == FORMAT_VERSION:
            tables: dict[str, Any] = {name: _table(stored[name], stored["columns"][name]) for name in TABLES}
            return {**{name: stored[name] for name in _FACTS}, "notes": tuple(stored["notes"]), **tables}
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{file} is not a benchmark's result, or is damaged") from None
    raise InputError(f"{file} has format version {version!r}, but this release reads {FORMAT_VERSION}; upgrade it")


def fit_record(found: FitRecord) -> dict[str, Any]:
    numbers = pd.DataFrame([{name: getattr(found, name) for name in ("value", "log_likelihood", "aic", "bic")}])
    facts = {"score": found.score, **records(numbers)[0], "notes": found.notes}
    return {"format_version": FORMAT_VERSION, **facts, "estimates": records(found.estimates)}


def records(table: pd.DataFrame) -> Any:
    """Rows for JSON, with null for NaN."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _table(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame(
        [[np.nan if row[name] is None else row[name] for name in columns] for row in rows], columns=columns
    )
