"""Results as tables of text, worded once for the terminal, the page and LaTeX."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from evaluation.results.records import PEOPLE, BoardRecord, FitRecord
from evaluation.results.statistics import FEWEST_TESTED, SIGNIFICANCE
from evaluation.scores.catalog import TITLES
from evaluation.scores.outcomes import OUTCOMES, STREAK
from limited_info_envs.core.checks import listed

MARKS = "* marks the learners that could be the best on a score. The others are ruled out at the 5% level."
POOLED_ON_BOARDS = (
    "A board fits a plain rule with the same parameters for everybody, since it only predicts. To interpret "
    "parameters, use fit, which lets people differ."
)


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
        "treatments": treatments(board.treatments),
        "leaderboard": scores(board),
        "tests": _tests(board),
        "parameters": _parameters(board),
        "criteria": criteria(board),
        "outcomes": _outcomes(board),
        "first_round": _first_round(board),
    }
    return {name: table for name, table in tables.items() if table.rows}


def scores(board: BoardRecord) -> TextTable:
    is_marked = len(board.table) > 1 and board.units["unit"].nunique() >= FEWEST_TESTED
    marked = {score: board.could_be_best(score) if is_marked else [] for score in board.scores}

    def cell(row: Any, score: str) -> str:
        return with_margin(row[score], row[f"{score}_high"]) + (" *" if row["learner"] in marked[score] else "")

    rows = [[row["learner"], *(cell(row, score) for score in board.scores)] for row in board.table.to_dict("records")]
    for name, values in board.references.groupby("reference"):
        known = dict(zip(values["score"], values["value"], strict=True))
        rows.append([f"({name})", *(with_margin(known.get(score, np.nan), np.nan) for score in board.scores)])
    header = ["learner", *(TITLES[score] for score in board.scores)]
    caption = f"Held-out scores with 95% intervals, {board.method}. Each is a mean over units; lower is better."
    if is_marked:
        caption += f" {MARKS}"
    return TextTable("Leaderboard", header, rows, len(header), caption)


def treatments(found: pd.DataFrame) -> TextTable:
    """From the result of `compare_treatments`."""
    rows = [
        [
            row["outcome"].replace("_", " ") if first else "",
            row["treatment"],
            *(figures(row[name], 3) for name in ("mean", "baseline_mean", "difference")),
            "" if np.isnan(row["low"]) else f"{figures(row['low'], 3)} to {figures(row['high'], 3)}",
            _p(row["p"]),
            ("* " if row["p_holm"] <= SIGNIFICANCE else "") + _p(row["p_holm"]),
        ]
        for row, first in zip(found.to_dict("records"), ~found["outcome"].duplicated(), strict=True)
    ]
    caption = (
        f"Means over independent units, against the baseline {listed(found['baseline'].unique())}. With two "
        "actions, the mean action is the share of the second. Tests are two-sided t tests"
        f"{', paired where units met both treatments' if found['paired_units'].any() else ''}, and need two units in "
        "each. Holm's p corrects for all rows, and * marks those that are significant at 5%."
    )
    header = ["outcome", "treatment", "mean", "baseline", "difference", "95% interval", "p", "Holm's p"]
    return TextTable("Differences between treatments", header, rows, 2, caption)


def criteria(board: BoardRecord) -> TextTable:
    rows = [
        [name, str(count), number(-likelihood / decisions, ".4f"), *(f"{each:,.1f}" for each in (likelihood, aic, bic))]
        for name, count, decisions, likelihood, aic, bic in board.criteria.itertuples(index=False)
    ]
    caption = (
        "In sample, by maximum likelihood, counting identified parameters. Here every decision counts alike, so "
        "log loss is minus the log-likelihood a decision. The leaderboard's is held out, and its units count alike."
    )
    header = ["learner", "parameters", "log loss a decision", "log-likelihood", "AIC", "BIC"]
    return TextTable("Information criteria", header, rows, 1, caption)


def figures(value: float, digits: int) -> str:
    """To that many significant digits, with 1100 in place of 1.1e+03."""
    return number(float(f"{value:.{digits}g}"), "g")


def _estimates(table: pd.DataFrame, owners: list[str], title: str, caption: str = "") -> TextTable:
    """``owners`` are the columns that say whose parameter a row is. They are shown where they change."""
    errors, rows = bool(table["standard_error"].notna().any()), []
    changes = [
        (table[owners[: place + 1]] != table[owners[: place + 1]].shift()).any(axis=1) for place in range(len(owners))
    ]
    for row, *changed in zip(table.to_dict("records"), *changes, strict=True):
        interval = "" if np.isnan(row["low"]) else f"{figures(row['low'], 3)} to {figures(row['high'], 3)}"
        rows.append(
            [
                *(str(row[owner]) if shown else "" for owner, shown in zip(owners, changed, strict=True)),
                row["parameter"],
                figures(row["value"], 4),
                *([figures(row["standard_error"], 2), interval] if errors else []),
                "not identified" if row["identified"] is False else ("at bound" if row["at_bound"] else ""),
            ]
        )
    header = [*owners, "parameter", "estimate", *(["s.e.", "95% interval"] if errors else []), ""]
    return TextTable(title, header, rows, len(owners) + 1, caption)


def fit_estimates(found: FitRecord) -> TextTable:
    caption = f"In sample, {TITLES[found.score]} {found.value:.4f} as a mean over units."
    if not np.isnan(found.aic):
        caption += (
            f" Summed over {found.decisions:,} decisions, the log-likelihood is {found.log_likelihood:,.1f}, or a log "
            f"loss of {-found.log_likelihood / found.decisions:.4f} a decision. AIC {found.aic:,.1f} and BIC "
            f"{found.bic:,.1f} count {found.identified:,} identified parameter{'s' if found.identified != 1 else ''}."
        )
    return _estimates(found.estimates, ["group"] if len(found.learners) > 1 else [], "Estimates", caption)


def effects(found: FitRecord) -> TextTable:
    rows = [
        [
            row["parameter"],
            f"{row['level']} against {row['baseline']}" if row["level"] else f"each unit of {row['varies_with']}",
            row["scale"],
            figures(row["effect"], 3),
            "" if np.isnan(row["low"]) else f"{figures(row['low'], 3)} to {figures(row['high'], 3)}",
            _p(row["p"]),
            _p(row["p_holm"]),
        ]
        for row in found.tests.to_dict("records")
    ]
    caption = "Two-sided tests of no effect, clustered by independent unit. Holm's p corrects for all of them."
    return TextTable(
        "Effects", ["parameter", "contrast", "scale", "effect", "95% interval", "p", "Holm's p"], rows, 3, caption
    )


def type_counts(table: pd.DataFrame) -> TextTable:
    rows = [
        [
            row["types"],
            str(row["count"]),
            *(f"{row[name]:,.1f}" for name in ("log_likelihood", "aic")),
            ("* " if row["chosen"] else "") + f"{row['bic']:,.1f}",
            f"{row['certainty']:.2f}",
        ]
        for row in table.to_dict("records")
    ]
    caption = (
        "Each row drops the type that is missed least from the row below. * marks the lowest BIC, which counts people."
    )
    return TextTable(
        "How many types?", ["types", "count", "log-likelihood", "AIC", "BIC", "certainty"], rows, 1, caption
    )


def search_summary(searches: pd.DataFrame, owner: str) -> list[str]:
    """How sure the optimum is. ``owner`` is the column that names a search."""
    searched = searches[searches["starts"] > 1]
    if searched.empty:
        return []
    if len(doubtful := searched[searched["reached"] < 2]):
        return [
            f"In {len(doubtful):,} of {len(searched):,} searches only one independent start reached the estimate "
            f"({listed(doubtful[owner].unique(), 6)}). That score is rugged, and another seed may find a better fit."
        ]
    if len(searched) == 1:
        return [f"{searched['reached'].item()} of {searched['starts'].item()} independent starts reached this optimum."]
    which = "every search" if (searches["starts"] != 1).all() else "every search of a step score"
    return [f"In {which}, at least {searched['reached'].min()} independent starts reached the optimum."]


def parameters_title(board: BoardRecord) -> str:
    return "Parameters fitted to all units" if board.parameters["fold"].isna().any() else "Calibrated parameters"


def too_few_units(board: BoardRecord) -> str:
    """Empty if any difference is significant."""
    units = board.units["unit"].nunique()
    if units < FEWEST_TESTED:
        return f"A test needs at least {FEWEST_TESTED} held-out units, and there are too few: {units}."
    if not board.tests["significant"].any():
        return f"No difference is significant in these {units} held-out units."
    return ""


def with_margin(mean: float, high: float, decimals: int = 4) -> str:
    return number(mean, f".{decimals}f") + ("" if np.isnan(high) else f" ±{high - mean:.{decimals}f}")


def number(value: Any, form: str) -> str:
    return "" if np.isnan(value) else format(value, form)


def _p(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else number(value, ".4f")


def _tests(board: BoardRecord) -> TextTable:
    rows = [
        [
            TITLES[test["score"]],
            test["better"],
            test["worse"],
            f"{test['difference']:.4f}",
            "" if np.isnan(test["low"]) else f"{test['low']:.4f} to {test['high']:.4f}",
            _p(test["p"]),
            ("* " if test["significant"] else "") + _p(test["p_holm"]),
        ]
        for test in board.tests.to_dict("records")
    ]
    caption = (
        "Two-sided paired t tests over independent units. The interval and p are for one pair alone. Holm's p corrects "
        f"for all pairs on a score, and * marks those that are significant at 5%. {too_few_units(board)}"
    )
    header = ["score", "lower", "higher", "difference", "95% interval", "p", "Holm's p"]
    return TextTable("Pairwise tests", header, rows, 3, caption.strip())


def main_estimates(board: BoardRecord) -> TextTable:
    """Those for the last score, which is the likelihood where there is one."""
    score = board.scores[-1]
    found = _parameters(replace(board, parameters=board.parameters[board.parameters["score"] == score]))
    caption = f"These are fitted to {TITLES[score]}. {found.caption}"
    header, *rows = ([row[0], *row[2:]] for row in [found.header, *found.rows])
    return TextTable("Estimates", header, rows, found.left - 1, caption)


def _parameters(board: BoardRecord) -> TextTable:
    ranks = {learner: rank for rank, learner in enumerate(board.table["learner"])}
    table = board.reported_parameters.sort_values("learner", key=lambda names: names.map(ranks), kind="stable")
    caption = "An estimate at a bound lies at an end of its search range. One that is not identified could be far off."
    if board.resamples:
        caption = f"Standard errors are from {board.resamples} bootstrap resamples of units. {caption}"
    caption = " ".join([POOLED_ON_BOARDS, caption, *search_summary(board.fits, "learner")])
    named = table.assign(**{"fitted to": table["score"].map(TITLES)})
    return _estimates(named, ["learner", "fitted to"], parameters_title(board), caption)


def _outcomes(board: BoardRecord) -> TextTable:
    forms = dict(zip(OUTCOMES, (".3f", ".3f", ".2f", ".1f"), strict=True))
    rows = [
        [row["treatment"] if first else "", row["source"], *(number(row[name], form) for name, form in forms.items())]
        for row, first in zip(board.outcomes.to_dict("records"), ~board.outcomes["treatment"].duplicated(), strict=True)
    ]
    caption = (
        "Equilibria are the stage game's pure ones, and their columns are empty if it has none. Efficiency runs from 0 "
        f"at the lowest total payoff to 1 at the highest. A match converges in the first of {STREAK} equilibrium "
        "rounds in a row; the time is the mean among those that do."
    )
    if (board.outcomes["source"] != PEOPLE).any():
        caption = f"Learners play each other with their reported parameters, and this is no held-out test. {caption}"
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
