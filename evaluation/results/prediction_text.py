"""A prediction in words, for the terminal and the page."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd
from rich.console import RenderableType

from evaluation.results.console import heading
from evaluation.results.summary import in_words
from evaluation.results.tables import TextTable
from evaluation.results.text import titled

_MOST_NAMED = 4


class Wording(NamedTuple):
    answer: str
    warnings: list[str]
    tables: list[TextTable]
    designs: list[str]
    method: str


def parts(wording: Wording) -> Iterator[RenderableType]:
    yield wording.answer
    yield from (f"\n{each}" for each in wording.warnings)
    for table in wording.tables:
        yield from titled(table)
    yield heading("What was predicted")
    yield from wording.designs
    yield f"\n{wording.method}"


def answer(outcomes: pd.DataFrame, differences: pd.DataFrame) -> str:
    if differences.empty:
        clauses = [f"{_name(row)} {_number(row, 'value')} ({_interval(row)})" for row in outcomes.to_dict("records")]
        return f"The prediction, with 80% intervals, is {in_words(clauses)}."
    sentences = []
    for (name, baseline), rows in differences.groupby(["treatment", "baseline"], sort=False):
        moves, unsure = [], []
        for row in rows.to_dict("records"):
            if row["low"] > 0 or row["high"] < 0:
                moves.append(f"{'higher' if row['low'] > 0 else 'lower'} {_name(row)}")
            else:
                unsure.append(_name(row))
        if not moves:
            sentences.append(f"Between {baseline!r} and {name!r}, every outcome could go either way.")
        else:
            rest = f" Its {in_words(unsure)} could go either way." if unsure else ""
            sentences.append(f"Compared with {baseline!r}, {name!r} is predicted to have {in_words(moves)}.{rest}")
    if (more := len(sentences) - _MOST_NAMED) > 1:
        sentences[_MOST_NAMED:] = [f"The tables give {more} more treatments."]
    return " ".join(sentences)


def warnings(unlike: Mapping[str, str]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in unlike.items():
        by_reason.setdefault(reason, []).append(repr(name))
    return [
        f"{in_words(names)} {'are' if len(names) > 1 else 'is'} unlike all the studies behind the model. {reason} "
        "Take the prediction as a rough guide, which may miss by more than its intervals say."
        for reason, names in by_reason.items()
    ]


def tables(outcomes: pd.DataFrame, differences: pd.DataFrame, window: tuple[int, int] | None) -> list[TextTable]:
    rounds = "all rounds" if window is None else f"rounds {window[0]} to {window[1]}"
    found = [
        _table(
            "Outcomes",
            outcomes,
            "value",
            f"Means over {rounds}. With two actions, the mean action is the share of the second.",
        )
    ]
    if len(differences):
        found.append(
            _table(
                "Differences", differences, "difference", f"Each treatment less {differences['baseline'].iloc[0]!r}."
            )
        )
    return found


def method(studies: int, pilot: str, left_out: str | None) -> str:
    moved = f" They were moved towards the pilot ({pilot})." if pilot else ""
    blind = f" Nothing of {left_out} was used." if left_out else ""
    return (
        f"These numbers come from simulated people, who follow the generalist.{moved} An interval is meant to hold, "
        "four times in five, what a treatment of about 50 real people will show. Its width is set by the model's "
        f"errors in {studies} studies, each of which was left out of training in turn. In games of a new kind it "
        f"has missed more often than that.{blind}"
    )


def _table(title: str, table: pd.DataFrame, column: str, caption: str) -> TextTable:
    rows = [
        ["" if place else _name(row), row["treatment"], _number(row, column), _interval(row)]
        for _, alike in table.groupby("outcome", sort=False)
        for place, row in enumerate(alike.to_dict("records"))
    ]
    return TextTable(title, ["outcome", "treatment", "predicted", "80% interval"], rows, 2, caption)


def _name(row: Any) -> str:
    return str(row["outcome"]).replace("_", " ")


def _interval(row: Any) -> str:
    return f"{_number(row, 'low')} to {_number(row, 'high')}"


def _number(row: Any, column: str) -> str:
    """With the decimals that give the interval's width two digits."""
    decimals = 1 - math.floor(math.log10(row["high"] - row["low"] or 1))
    return f"{round(row[column], decimals):z,.{max(decimals, 0)}f}"
