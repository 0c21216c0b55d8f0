"""Results as tables of text, worded once for the terminal, the page and LaTeX."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evaluation.results.records import BoardRecord, FitRecord
from evaluation.results.statistics import SIGNIFICANCE, smallest_paired_p
from evaluation.scores.catalog import TITLES
from evaluation.scores.outcomes import OUTCOMES, STREAK


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    left: int
    """The first columns hold words, the others numbers."""
    caption: str = ""


def report_tables(board: BoardRecord) -> dict[str, TextTable]:
    """Those that the data can fill, by file name."""
    tables = {
        "leaderboard": scores(board),
        "tests": _tests(board),
        "parameters": _parameters(board),
        "criteria": criteria(board),
        "outcomes": _outcomes(board),
        "first_round": _first_round(board),
    }
    return {name: table for name, table in tables.items() if table.rows}


def scores(board: BoardRecord) -> TextTable:
    def cell(mean: float, high: float) -> str:
        return number(mean, ".4f") + ("" if np.isnan(high) else f" ±{high - mean:.4f}")

    rows = [
        [row["learner"], *(cell(row[score], row[f"{score}_high"]) for score in board.scores)]
        for row in board.table.to_dict("records")
    ]
    for name, values in board.references.groupby("reference"):
        known = dict(zip(values["score"], values["value"], strict=True))
        rows.append([f"({name})", *(cell(known.get(score, np.nan), np.nan) for score in board.scores)])
    header = ["learner", *(TITLES[score] for score in board.scores)]
    caption = f"Held-out scores with 95% intervals, {board.method}; lower is better."
    return TextTable("Leaderboard", header, rows, len(header), caption)


def criteria(board: BoardRecord) -> TextTable:
    rows = [
        [row["learner"], str(row["parameters"]), *(f"{row[name]:,.1f}" for name in ("log_likelihood", "aic", "bic"))]
        for row in board.criteria.to_dict("records")
    ]
    caption = "In sample, by maximum likelihood. The criteria count every decision as an observation."
    return TextTable(
        "Information criteria", ["learner", "parameters", "log-likelihood", "AIC", "BIC"], rows, 1, caption
    )


def _estimates(table: pd.DataFrame, owners: list[str], title: str, caption: str = "") -> TextTable:
    """``owners`` are the columns that say whose parameter a row is. They are shown where they change."""
    errors, rows = bool(table["standard_error"].notna().any()), []
    changes = [
        (table[owners[: place + 1]] != table[owners[: place + 1]].shift()).any(axis=1) for place in range(len(owners))
    ]
    for row, *changed in zip(table.to_dict("records"), *changes, strict=True):
        interval = "" if np.isnan(row["low"]) else f"{row['low']:.3g} to {row['high']:.3g}"
        rows.append(
            [
                *(str(row[owner]) if shown else "" for owner, shown in zip(owners, changed, strict=True)),
                row["parameter"],
                f"{row['value']:.4g}",
                *[number(row["standard_error"], ".2g"), interval] * errors,
                "at bound" * row["at_bound"],
            ]
        )
    header = [*owners, "parameter", "estimate", *["s.e.", "95% interval"] * errors, ""]
    return TextTable(title, header, rows, len(owners) + 1, caption)


def fit_estimates(found: FitRecord) -> TextTable:
    caption = f"In sample, {TITLES[found.score]} {found.value:.4f}"
    if not np.isnan(found.aic):
        caption += f"; log-likelihood {found.log_likelihood:,.1f}, AIC {found.aic:,.1f}, BIC {found.bic:,.1f}"
    return _estimates(found.estimates, ["group"] * (len(found.learners) > 1), "Estimates", f"{caption}.")


def parameters_title(board: BoardRecord) -> str:
    return "Parameters fitted to all units" if board.parameters["fold"].min() == 0 else "Calibrated parameters"


def too_few_units(board: BoardRecord) -> str:
    units = board.units["unit"].nunique()
    if (smallest := smallest_paired_p(units)) <= SIGNIFICANCE:
        return ""
    return f"With {units} held-out units no test can reach the 5% level: the smallest possible p is {smallest:.4g}."


def number(value: Any, form: str) -> str:
    return "" if np.isnan(value) else format(value, form)


def _p(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else f"{value:.4f}"


def _tests(board: BoardRecord) -> TextTable:
    rows = [
        [
            TITLES[test["score"]],
            test["better"],
            test["worse"],
            f"{test['difference']:.4f}",
            _p(test["p"]),
            "* " * (test["p_holm"] <= SIGNIFICANCE) + _p(test["p_holm"]),
        ]
        for test in board.tests.to_dict("records")
    ]
    caption = (
        "One-tailed paired permutation tests over independent units. Holm's p corrects for all pairs on a score and "
        f"for both directions; * marks 5%. {too_few_units(board)}"
    )
    header = ["score", "lower", "higher", "difference", "p", "Holm's p"]
    return TextTable("Pairwise tests", header, rows, 3, caption.strip())


def _parameters(board: BoardRecord) -> TextTable:
    ranks = {learner: rank for rank, learner in enumerate(board.table["learner"])}
    table = board.reported_parameters.sort_values("learner", key=lambda names: names.map(ranks), kind="stable")
    caption = "An estimate at a bound lies at an end of its search range, where standard errors mislead."
    if table["standard_error"].notna().any():
        caption = f"Standard errors and intervals from {board.resamples} bootstrap resamples of units. {caption}"
    named = table.assign(**{"fitted to": table["score"].map(TITLES)})
    return _estimates(named, ["learner", "fitted to"], parameters_title(board), caption)


def _outcomes(board: BoardRecord) -> TextTable:
    forms = dict(zip(OUTCOMES, (".3f", ".3f", ".2f", ".1f"), strict=True))
    rows = [
        [row["treatment"] * first, row["source"], *(number(row[name], form) for name, form in forms.items())]
        for row, first in zip(board.outcomes.to_dict("records"), ~board.outcomes["treatment"].duplicated(), strict=True)
    ]
    caption = (
        "Learners play each other with the reported likelihood parameters, so this is not held out. Equilibria are the "
        "stage game's pure ones, and efficiency is the group's payoff over the highest possible. A match converges in "
        f"the first of {STREAK} equilibrium rounds in a row; the time is the mean among those that do."
    )
    return TextTable(
        "Outcomes", ["treatment", "players", *(name.replace("_", " ") for name in forms)], rows, 2, caption
    )


def _first_round(board: BoardRecord) -> TextTable:
    rows = [
        [treatment, str(role), str(people), f"{statistic:.1f}", _p(p), _p(p_holm)]
        for treatment, role, people, statistic, p, p_holm in board.first_round.itertuples(index=False)
    ]
    caption = "A small p rejects that people's first choices were uniform, as most learners' are."
    return TextTable(
        "First-round play", ["treatment", "role", "people", "chi-square", "p", "Holm's p"], rows, 2, caption
    )
