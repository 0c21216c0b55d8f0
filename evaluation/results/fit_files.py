"""A fit as a folder: tables, and JSON that loads back with its learners."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from baseline_learners.storage import as_stored, from_stored
from evaluation.folder import write_files
from evaluation.results import tables
from evaluation.results.files import as_csv
from evaluation.results.latex import as_latex
from evaluation.results.records import FitRecord
from evaluation.results.stored import records, table_of
from evaluation.scores.score import POOLED
from limited_info_envs.core.on_request import OnRequest

FORMAT_VERSION = 4
_NUMBERS = ("value", "identified", "decisions", "log_likelihood", "aic", "bic")
_FURTHER_TABLES = ("shares", "tests", "people", "types")
_TABLES = ("estimates", "searches", *_FURTHER_TABLES)
FILE_NAMES = ("fit.json", "estimates.csv", "estimates.tex", "tests.tex", *(f"{name}.csv" for name in _FURTHER_TABLES))
_ESTIMATE_COLUMNS = ["group", "parameter", "value", "standard_error", "low", "high", "at_bound", "identified"]
_BEFORE_VERSION_4 = "this fit was saved by release 0.2.0, which kept its estimates but not its learners; fit it again"


def as_json(found: FitRecord) -> str:
    numbers = pd.DataFrame([{name: getattr(found, name) for name in _NUMBERS}])
    document = {
        "format_version": FORMAT_VERSION,
        "data": found.data,
        "learner": found.model,
        "seed": found.seed,
        "score": found.score,
        **records(numbers)[0],
        "notes": found.notes,
        **{name: records(getattr(found, name)) for name in _TABLES},
        "columns": {name: list(getattr(found, name)) for name in _TABLES},
        "learners": _stored_learners(found),
    }
    return json.dumps(document)


def save(found: FitRecord, folder: Path) -> list[Path]:
    contents = {
        "estimates.csv": as_csv(found.estimates),
        "estimates.tex": as_latex(tables.fit_estimates(found)).encode(),
        "fit.json": as_json(found).encode(),
    }
    for name in _FURTHER_TABLES:
        if len(table := getattr(found, name)):
            contents[f"{name}.csv"] = as_csv(table)
    if len(found.tests):
        contents["tests.tex"] = as_latex(tables.effects(found)).encode()
    # A leaderboard in the same folder has tests too.
    outdated = () if (folder / "result.json").exists() else FILE_NAMES
    return write_files(folder, contents, outdated)


def fit_fields(stored: dict[str, Any]) -> dict[str, Any]:
    if stored["format_version"] < FORMAT_VERSION:
        stored = _from_version_3(stored)
    return {
        **{name: stored[name] for name in ("data", "seed", "score")},
        **{name: np.nan if stored[name] is None else stored[name] for name in _NUMBERS},
        **{name: table_of(stored[name], stored["columns"].get(name)) for name in _TABLES},
        "model": stored["learner"],
        "notes": tuple(stored["notes"]),
        "learners": _StoredLearners(stored["learners"]),
    }


class _StoredLearners(OnRequest):
    """A fit's tables open even where its learners cannot, as when their class has not been imported."""

    def __init__(self, stored: dict[str, Any]) -> None:
        super().__init__({group: partial(from_stored, each) for group, each in stored.items()})
        self.stored = stored


def _stored_learners(found: FitRecord) -> dict[str, Any]:
    if isinstance(found.learners, _StoredLearners):
        return found.learners.stored
    return {group: as_stored(learner) for group, learner in found.learners.items()}


def _from_version_3(stored: dict[str, Any]) -> dict[str, Any]:
    groups = dict.fromkeys(row["group"] for row in stored["estimates"]) or [POOLED]
    learners = {group: {"lost": _BEFORE_VERSION_4} for group in groups}
    return {"types": [], **stored, "columns": {"estimates": _ESTIMATE_COLUMNS}, "learners": learners}
