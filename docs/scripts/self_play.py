"""Remakes docs/learners/generalist-play.md: people, beside the generalist and the best rule in play with themselves.

Each model is fitted in the leaderboard's folds, and its play is averaged over them.
"""

import re
import sys

import numpy as np
import pandas as pd
from leaderboard_cells import DATA, FOLDS, INDIVIDUAL, ROOT, RULES, cell, learners_of, study
from matplotlib.figure import Figure
from scipy.stats import wasserstein_distance

import evaluation
from baseline_learners.core.parameters import Scale

PAGE = ROOT / "docs/learners/generalist-play.md"
SIMULATED_PEOPLE = 500
COLOURS = {"people": "black", "generalist": "tab:blue", "best rule": "tab:orange"}
MEASURES = ["path", "switching", "outcome"]


def best_rule(name: str) -> str:
    scored = {row: found for row in RULES + INDIVIDUAL if "units" in (found := cell(name, row))}
    return min(scored, key=lambda row: np.mean(scored[row]["units"]["value"]))


def simulated(data: evaluation.Dataset, row: str) -> pd.DataFrame:
    (design,), (learner,), played = data.designs.values(), learners_of(row), []
    for number, held_out in enumerate(evaluation.folds(data, min(FOLDS, len(data.units)))):
        calibration = data.scoring_only(~data.choices["unit"].isin(held_out))
        fitted = evaluation.fit(calibration, learner, score="step_msd", intervals=False, workers=1).learner
        choices = evaluation.simulate_choices(
            design, fitted, -(-SIMULATED_PEOPLE // len(design.agents)), seed=number
        ).choices
        played.append(choices.assign(episode=number))
    return pd.concat(played, ignore_index=True)


def by_decision(choices: pd.DataFrame, data: evaluation.Dataset) -> pd.DataFrame:
    """With each decision's place in its history, whether it was a switch, and a role only where seats differ."""
    history = choices.groupby(["session", "subject", "episode"], observed=True)
    before = history["action"].shift()
    return choices.assign(
        history=history.ngroup(),
        decision=history.cumcount() + 1,
        switched=(choices["action"] != before).astype(float).where(before.notna()),
        role=choices["role"] * (len(set(data.all_seats())) > 1),
    )


def summary(rows: pd.DataFrame, length: int, scale: Scale) -> dict:
    rows = rows[rows["decision"] <= length]
    late = rows[rows["decision"] > 0.8 * length].groupby("history")["payoff"].mean().dropna()
    shares = pd.crosstab([rows["role"], rows["decision"]], rows["action"], normalize="index")
    return {
        "path": shares.reindex(columns=range(scale.actions), fill_value=0),
        "switching": rows.groupby("decision")["switched"].mean().dropna(),
        "outcome": ((late - scale.low) / scale.spread).to_numpy(),
    }


def distances(people: dict, model: dict) -> dict[str, float]:
    return {
        "path": (people["path"] - model["path"]).abs().sum(axis=1).mean() / 2,
        "switching": (people["switching"] - model["switching"]).abs().mean(),
        "outcome": wasserstein_distance(people["outcome"], model["outcome"]),
    }


def summaries(name: str) -> dict[str, dict]:
    data = study(name)
    rows = {
        "people": data.choices,
        "generalist": simulated(data, "generalist"),
        "best rule": simulated(data, best_rule(name)),
    }
    rows = {who: by_decision(each, data) for who, each in rows.items()}
    length = int(rows["people"].groupby("history").size().quantile(0.25))
    return {who: summary(each, length, Scale.of(data.all_seats())) for who, each in rows.items()}


def draw(found: dict[str, dict[str, dict]]) -> Figure:
    figure = Figure(figsize=(10, 1.55 * len(found) + 0.8), layout="constrained")
    rows = figure.subplots(len(found), 3)
    for (name, by_who), (path, switching, outcome) in zip(found.items(), rows, strict=True):
        for who, each in by_who.items():
            style = {"color": COLOURS[who], "linewidth": 1 if who == "people" else 1.6, "label": who}
            shares = each["path"].loc[0]
            path.plot(shares @ np.linspace(0, 1, shares.shape[1]), **style)
            switching.plot(each["switching"], **style)
            outcome.ecdf(each["outcome"], **style)
        path.set_ylabel(name.replace("_", " "), fontsize=9)
        for axes in (path, switching, outcome):
            axes.set_ylim(0, 1)
            axes.spines[["top", "right"]].set_visible(False)
    titles = (
        "Mean action, from the first (0) to the last (1)",
        "Share who switch",
        "Share who earn at most this, late on",
    )
    for top, bottom, title, label in zip(
        rows[0], rows[-1], titles, ["decision", "decision", "payoff, as a share of its range"], strict=True
    ):
        top.set_title(title, fontsize=10)
        bottom.set_xlabel(label)
    figure.legend(*rows[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    return figure


def as_markdown(found: dict[str, dict[str, dict]]) -> str:
    lines = [["data set", "best rule", *MEASURES], ["---", "---", *["--:"] * len(MEASURES)]]
    for name, by_who in found.items():
        both = [distances(by_who["people"], by_who[who]) for who in ("generalist", "best rule")]
        pairs = [[each[measure] for each in both] for measure in MEASURES]
        cells = [
            " / ".join(f"**{each:.3f}**" if each == min(pair) else f"{each:.3f}" for each in pair) for pair in pairs
        ]
        lines.append([f"`{name}`", f"`{best_rule(name)}`", *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    played = {name: summaries(name) for name in sys.argv[1:] or DATA if study(name).designs}
    PAGE.write_text(
        re.sub(r"\| data set \|.*?\n\n", as_markdown(played) + "\n\n", PAGE.read_text(), count=1, flags=re.S)
    )
    draw(played).savefig(PAGE.with_suffix(".png"), dpi=90)
