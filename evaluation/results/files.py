"""A leaderboard as a folder: a page, tables, figures and JSON."""

import re
from contextvars import Context
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from evaluation.folder import write_files
from evaluation.jobs.workers import run_jobs
from evaluation.results.latex import as_latex
from evaluation.results.records import BoardRecord
from evaluation.results.stored import TABLES, as_json
from evaluation.results.tables import report_tables

PAGE = "report.html"
_FORMATS = ("png", "pdf")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
FILE_NAMES = [
    PAGE,
    "result.json",
    *(f"{name}.csv" for name in ("leaderboard", "tests", "contenders", *TABLES)),
    *(
        f"{name}.tex"
        for name in ("leaderboard", "tests", "parameters", "criteria", "outcomes", "first_round", "treatments")
    ),
    *(f"{name}.{kind}" for name in ("differences", "scores", "paths", "checks") for kind in _FORMATS),
]


def as_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy()
    for place, (_, column) in enumerate(table.items()):
        if column.dtype.kind not in "biuf":
            safe.isetitem(place, np.array([*map(_as_text, column)], object))
    return safe.rename(columns=_as_text).to_csv(index=False).encode()


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def save(board: BoardRecord, folder: Path, workers: int | None = 1) -> list[Path]:
    # Matplotlib and Jinja are slow to load, and --json does without them.
    from evaluation.results.figures import panels_of

    jobs = [partial(_page, board), *(partial(_figure, board, name) for name in reversed(panels_of(board)))]
    drawn = Context().run(list, run_jobs(jobs, workers))  # Pictures go neither to a cluster nor into checkpoints.
    tables = {"leaderboard": board.table, **{name: getattr(board, name) for name in ("tests", "contenders", *TABLES)}}
    contents = {
        **{name: content for each in drawn for name, content in each.items()},
        "result.json": as_json(board).encode(),
        **{f"{name}.csv": as_csv(table) for name, table in tables.items() if len(table)},
        **{f"{name}.tex": as_latex(table).encode() for name, table in report_tables(board).items()},
    }
    return write_files(folder, contents, outdated=FILE_NAMES)


def _page(board: BoardRecord) -> dict[str, bytes]:
    from evaluation.results.figures import panels_of
    from evaluation.results.page import as_page

    return {PAGE: as_page(board, panels_of(board)).encode()}


def _figure(board: BoardRecord, name: str) -> dict[str, bytes]:
    from evaluation.results.figures import gathered, panels_of, rendered

    figure = gathered(panels_of(board)[name])
    return {f"{name}.{kind}": rendered(figure, kind) for kind in _FORMATS}
