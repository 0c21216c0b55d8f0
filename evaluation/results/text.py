"""Results for the terminal."""

from collections.abc import Iterator

import pandas as pd
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from evaluation.results import tables
from evaluation.results.console import heading, plain_table
from evaluation.results.records import BoardRecord, FitRecord
from evaluation.results.summary import answer, treatment_answer
from evaluation.scores.catalog import TITLES

_FEW_UNITS = 6


def fit_parts(found: FitRecord) -> Iterator[RenderableType]:
    table = tables.fit_estimates(found)
    yield table.caption
    yield _drawn(table) if table.rows else "There was no parameter to fit."
    yield from tables.search_summary(found.searches, "group")
    if len(found.tests):
        yield from titled(tables.effects(found))
    yield from found.notes
    if len(found.types):
        yield from titled(tables.type_counts(found.types))


def titled(table: tables.TextTable) -> list[RenderableType]:
    return [heading(table.title), table.caption, _drawn(table)]


def treatment_parts(found: pd.DataFrame) -> list[RenderableType]:
    table = tables.treatments(found)
    return [heading(table.title), treatment_answer(found), _drawn(table), table.caption]


def board_parts(board: BoardRecord) -> Iterator[RenderableType]:
    yield Text(f"{board.data}: {board.description}", "bold")
    yield from filter(None, [board.citation])
    if len(board.treatments):
        yield from treatment_parts(board.treatments)
    yield "\n" + " ".join([*answer(board), *board.oddities])
    yield heading(f"Held-out scores with 95% intervals, {board.method}; lower is better")
    yield _drawn(scores := tables.scores(board))
    if tables.MARKS in scores.caption:
        yield tables.MARKS
    yield from (f"Left out: {reason}." for reason in board.left_out.values())
    by_unit = board.by_unit(board.ranked_by)[board.table["learner"]]
    if len(by_unit) <= _FEW_UNITS:
        yield heading(f"Held-out {TITLES[board.ranked_by]} in each unit")
        yield plain_table(
            ["learner", *by_unit.index], ([str(name), *map("{:.4f}".format, each)] for name, each in by_unit.items())
        )
    if len(board.parameters):
        yield heading(tables.parameters_title(board))
        yield _parameters(board)
        if board.reported_parameters["at_bound"].any():
            yield "! at a bound of its search range"
        if board.reported_parameters["identified"].eq(False).any():
            yield "? not identified by these data"
        yield tables.POOLED_ON_BOARDS
        yield from tables.search_summary(board.fits, "learner")
    if len(board.table) > 1:
        yield heading("Differences (two-sided paired t tests, corrected for all pairs on a score)")
        yield from _differences(board)
    if board.notes:
        yield heading("Notes")
        yield from board.notes


def _drawn(table: tables.TextTable) -> Table:
    return plain_table(table.header, table.rows, table.left)


def _parameters(board: BoardRecord) -> Table:
    reported = board.reported_parameters
    rows = []
    for learner in board.table["learner"]:
        fits = reported[reported["learner"] == learner].groupby("score", sort=False)
        for position, (score, fitted) in enumerate(fits):
            values = " ".join(
                f"{row['parameter']}={tables.figures(row['value'], 3)}"
                + ("?" if row["identified"] is False else ("!" if row["at_bound"] else ""))
                for row in fitted.to_dict("records")
            )
            rows.append(["" if position else learner, TITLES[str(score)], values])
    return plain_table(["learner", "fitted to", "parameters"], rows, left=3)


def _differences(board: BoardRecord) -> Iterator[RenderableType]:
    if reason := tables.too_few_units(board):
        yield reason
        return
    rows = [row for score in board.scores for row in _significant(board, score)]
    yield plain_table(["score", "learner", "is better at the 5% level than (Holm's p)"], rows, left=3)


def _significant(board: BoardRecord, score: str) -> list[list[str]]:
    tests = board.tests[(board.tests["score"] == score) & board.tests["significant"]]
    rows = []
    for position, (better, wins) in enumerate(tests.groupby("better", sort=False)):
        beaten = [f"{win['worse']} ({win['p_holm']:.2g})" for win in wins.to_dict("records")]
        rows.append(["" if position else TITLES[score], str(better), ", ".join(beaten)])
    return rows or [[TITLES[score], "", "no difference is significant"]]
