"""A leaderboard as a folder: a page, tables, figures and JSON."""

from pathlib import Path

import pandas as pd

from evaluation.results.folder import remove_own, write_files
from evaluation.results.latex import as_latex
from evaluation.results.records import BoardRecord
from evaluation.results.stored import TABLES, as_json
from evaluation.results.tables import report_tables

PAGE = "report.html"
_FORMATS = ("png", "pdf")
FILE_NAMES = [
    PAGE,
    "result.json",
    *(f"{name}.csv" for name in ("leaderboard", "tests", *TABLES)),
    *(f"{name}.tex" for name in ("leaderboard", "tests", "parameters", "criteria", "outcomes", "first_round")),
    *(f"{name}.{kind}" for name in ("differences", "scores", "paths", "checks") for kind in _FORMATS),
]


def as_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return table.replace(r"^(?=[=+\-@\t\r])", "'", regex=True).to_csv(index=False).encode()


def save(board: BoardRecord, folder: Path) -> list[Path]:
    # Matplotlib and Jinja are slow to load, and --json does without them.
    from evaluation.results.figures import gathered, panels_of, rendered
    from evaluation.results.page import as_page

    panels = panels_of(board)
    figures = {name: gathered(each) for name, each in panels.items()}
    pictures = {f"{name}.{kind}": rendered(figure, kind) for name, figure in figures.items() for kind in _FORMATS}
    tables = {"leaderboard": board.table, **{name: getattr(board, name) for name in ("tests", *TABLES)}}
    contents = {
        PAGE: as_page(board, panels).encode(),
        "result.json": as_json(board).encode(),
        **{f"{name}.csv": as_csv(table) for name, table in tables.items() if len(table)},
        **{f"{name}.tex": as_latex(table).encode() for name, table in report_tables(board).items()},
        **pictures,
    }
    written = write_files(folder, contents)
    remove_own(folder, set(FILE_NAMES) - contents.keys())
    return written
