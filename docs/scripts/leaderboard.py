"""Rebuilds the tables and the figure of docs/leaderboard.md. It needs the ``rl`` extra.

Each cell is kept in results/leaderboard, so an interrupted run goes on. Delete that folder to start afresh.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from leaderboard_cells import (
    AGENTS,
    DATA,
    FORECASTERS,
    INDIVIDUAL,
    ROOT,
    ROWS,
    RULES,
    SHARES_ONLY,
    board,
)
from matplotlib.figure import Figure

import evaluation
from baseline_learners.networks.generalist.shipped import study_behind

PAGE = ROOT / "docs/leaderboard.md"
SHORT = {
    "battle_of_the_exes": "exes",
    "indefinite_dilemma": "indef. dilemma",
    "interior_public_goods": "interior goods",
}


@dataclass(frozen=True)
class Column:
    """One data set's results, by learner."""

    units: int
    scores: pd.Series
    margins: pd.Series
    contenders: list[str]
    collapsed: list[str]
    lead: pd.Series
    """The generalist's difference from its closest rival, with its interval."""

    @classmethod
    def of(cls, found: evaluation.Leaderboard) -> "Column":
        table, pairs = found.table.set_index("learner"), found.differences
        scores, units = table[found.ranked_by], len(found.by_unit(found.ranked_by))
        rival = next(name for name in scores.index if not name.startswith("generalist"))
        lead = pairs[pairs[["better", "worse"]].isin(["generalist", rival]).all(axis=1)].squeeze()
        collapsed = [name for name in found.at_chance if name != "random" and not name.endswith("as trained")]
        if found.ranked_by != "step_msd":  # Many rules have the path of chance by symmetry.
            collapsed = []
        return cls(
            units,
            scores,
            table[f"{found.ranked_by}_high"] - scores,
            found.could_be_best(found.ranked_by),
            collapsed,
            lead,
        )

    def score_of(self, row: str) -> str:
        if row not in self.scores:
            return ""
        text = decimals(self.scores[row]) + ("†" if row in self.collapsed else "")
        return f"**{text}**" if row in self.contenders else text

    @property
    def completeness(self) -> pd.Series:
        chance = self.scores["random"]
        return 100 * (chance - self.scores) / (chance - self.scores.min())


def decimals(value: float) -> str:
    return re.sub(r"\b0\.", ".", f"{value:z.3f}")


def title(name: str) -> str:
    return SHORT.get(name, name.replace("_", " "))


def label(row: str) -> str:
    name, comma, state = row.partition(", as ")
    return f"`{name}`{comma}{state}"


def markdown(header: list[str], rows: list[list[str]], words: int = 1) -> str:
    rule = ["---"] * words + ["--:"] * (len(header) - words)
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *rows])


def score_table(columns: dict[str, Column]) -> str:
    def cell(each: Column, row: str) -> str:
        return each.score_of(row) and f"{each.score_of(row)}&nbsp;±{decimals(each.margins[row])}"

    rows = [[label(row), *(cell(each, row) for each in columns.values())] for row in ROWS]
    return markdown(["learner", *map(title, columns)], [row for row in rows if any(row[1:])])


def lead_table(columns: dict[str, Column]) -> str:
    rows = []
    for name, each in columns.items():
        sign = 1 if each.lead["better"] == "generalist" else -1
        rival, (low, high) = each.lead["worse" if sign > 0 else "better"], sorted(sign * each.lead[["low", "high"]])
        rule = each.scores.reindex(RULES + INDIVIDUAL).idxmin()
        rows.append(
            [
                f"`{name}`",
                label(rule),
                label(rival),
                *(decimals(each.scores[row]) for row in (rule, rival, "generalist")),
                f"{decimals(sign * each.lead['difference'])} ({decimals(low)} to {decimals(high)})",
            ]
        )
    header = [
        "data set",
        "best rule",
        "closest rival",
        "the rule",
        "the rival",
        "`generalist`",
        "its lead over the rival",
    ]
    return markdown(header, rows, 3)


def completeness_table(columns: dict[str, Column]) -> str:
    shares = pd.DataFrame({name: each.completeness for name, each in columns.items()})

    def cell(rule: str, name: str) -> str:
        both = shares.loc[[rule, f"individual-{rule}"], name]
        return "" if both.isna().all() else "&nbsp;/&nbsp;".join(f"{each:z.0f}" for each in both)

    return markdown(
        ["rule", *map(title, columns)], [[label(rule), *(cell(rule, name) for name in columns)] for rule in RULES]
    )


def data_table(columns: dict[str, Column]) -> str:
    rows = [
        [
            f"`{name}`",
            f"`{DATA[name]}`" if DATA[name] else "all",
            f"`{study_behind(name)}`",
            str(each.units),
        ]
        for name, each in columns.items()
    ]
    return markdown(["data set", "treatment", "pretrained weights never saw", "units"], rows, 3)


def draw(columns: dict[str, Column]) -> Figure:
    families = {
        "generalist": (["generalist"], "tab:blue", "o"),
        "generalist, unadapted": (["generalist(adapt=False)"], "lightskyblue", "o"),
        "best other forecaster": (FORECASTERS[2:], "tab:green", "s"),
        "best rule with individual differences": (INDIVIDUAL, "tab:orange", "^"),
        "best rule without": (RULES, "tab:red", "v"),
        "best RL agent without human data": ([row for row in AGENTS if "anchored" not in row], "grey", "x"),
    }
    figure = Figure(figsize=(8.5, 6.6), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(columns))
    for name, (rows, colour, marker) in families.items():
        gains = [100 * (1 - each.scores.reindex(rows).min() / each.scores["random"]) for each in columns.values()]
        axes.scatter(gains, places, color=colour, marker=marker, label=name, zorder=3 if name == "generalist" else 2)
    axes.set_yticks(places, [name.replace("_", " ") for name in columns])
    axes.set(
        xlabel="Held-out error on human choices, in percent below chance (further right is better)", xlim=(0, None)
    )
    axes.invert_yaxis()
    axes.grid(axis="y", color="0.92")
    axes.set_axisbelow(True)
    axes.tick_params(left=False)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=9)
    return figure


if __name__ == "__main__":
    found = {name: Column.of(board(name)) for name in DATA}
    tables = iter(
        [
            lead_table(found),
            *(score_table({name: found[name] for name in some}) for some in np.split(np.array([*DATA]), 4)),
            score_table({SHARES_ONLY: Column.of(board(SHARES_ONLY))}),
            *(completeness_table({name: found[name] for name in some}) for some in np.split(np.array([*DATA]), 2)),
            data_table(found),
        ]
    )
    PAGE.write_text(re.sub(r"^\|.*(\n\|.*)*", lambda _: next(tables), PAGE.read_text(), flags=re.M))
    draw(found).savefig(PAGE.with_suffix(".png"), dpi=100)
