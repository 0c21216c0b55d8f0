"""Rebuilds the table and figure of docs/leaderboard.md. It needs the ``rl`` extra.

Each cell is kept in results/leaderboard, so an interrupted run goes on. Delete that folder to start afresh.
"""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import evaluation
from baseline_learners import make_learner
from limited_info_envs import InputError

ROOT = Path(__file__).parents[2]
CELLS = ROOT / "results/leaderboard"
FOLDS = 4
DATA = {
    "chicken": "own",
    "el_farol": "only score",
    "ordered_bandit": "pos",
    "minimum_effort": None,
    "long_dilemma": "fixed",
    "indefinite_dilemma": "delta 0.75, R 40",
    "battle_of_the_exes": "high",
    "inspection": "unframed",
    "selten_chmura": None,
}
FAMILIES = {
    "baselines": ["random", "inertia"],
    "tables of counts": ["memory-one", "count-table"],
    "Chen and Khoroshilov": ["reinforcement", "modified-ewa", "payoff-assessment"],
    "other payoff-only rules": ["roth-erev", "trial-and-error", "q-learning"],
    "more feedback": ["ewa", "self-tuning-ewa"],
    "hill climbing": ["hill-climbing", "individual-hill-climbing"],
    "RL agents": ["ppo-scratch", "ppo", "meta-rl"],
    "strategies": ["strategy-self-tuning-ewa"],
}
LEARNERS = [name for names in FAMILIES.values() for name in names]


def cell(data: evaluation.Dataset, name: str) -> float:
    """The held-out step MSD, or path MSD where there are only frequencies. NaN if the learner cannot take part."""
    path = CELLS / f"{data.name} {name}.json"
    if not path.exists():
        score = "step_msd" if data.frequencies is None else "path_msd"
        # Twelve asymmetric games would need 72 networks.
        learner = make_learner(name, seeds=1) if (name, score) == ("ppo", "path_msd") else name
        try:
            board = evaluation.benchmark(data, [learner], scores=[score], folds=min(FOLDS, len(data.units)))
            found = {"value": board.table[score].item()}
        except InputError as error:
            if "rl]" in str(error):
                raise
            found = {"value": None, "reason": str(error)}
        path.write_text(json.dumps(found))
        print(data.name, name, found, flush=True)
    value = json.loads(path.read_text())["value"]
    return np.nan if value is None else float(value)


def as_markdown(table: pd.DataFrame) -> str:
    cells = table.map(lambda value: "" if np.isnan(value) else f"{value:.3f}")
    cells = cells.mask(table == table.min(), "**" + cells + "**")
    lines = [["learner", *(name.replace("_", " ") for name in table)], ["---", *["--:"] * table.shape[1]]]
    lines += [[f"`{name}`", *row] for name, row in cells.iterrows()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def draw(table: pd.DataFrame) -> Figure:
    gain = 100 * (1 - table.drop("random") / table.loc["random"])
    figure = Figure(figsize=(9.5, 6), layout="constrained")
    axes = figure.subplots()
    axes.imshow(gain / gain.max(), cmap="Blues", vmin=0, vmax=1.6, aspect="auto")
    for (row, column), value in np.ndenumerate(gain):
        weight = "bold" if value == gain.iloc[:, column].max() else "normal"
        axes.text(column, row, "" if np.isnan(value) else f"{value:z.0f}", ha="center", va="center", weight=weight)
    axes.set_xticks(range(gain.shape[1]), [name.replace("_of_the_", "_of the_").replace("_", "\n") for name in gain])
    axes.set_yticks(range(len(gain)), gain.index)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    figure.suptitle("Held-out error on human choices, in percent below chance (best in bold)")
    return figure


if __name__ == "__main__":
    CELLS.mkdir(parents=True, exist_ok=True)
    studies = {name: evaluation.load_dataset(name, treatment) for name, treatment in DATA.items()}
    scores = pd.DataFrame([{key: cell(data, name) for key, data in studies.items()} for name in LEARNERS], LEARNERS)
    page = ROOT / "docs/leaderboard.md"
    page.write_text(
        re.sub(r"\| learner \|.*?\n\n", as_markdown(scores) + "\n\n", page.read_text(), count=1, flags=re.S)
    )
    draw(scores).savefig(ROOT / "docs/leaderboard.png", dpi=100)
