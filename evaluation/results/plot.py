"""Figures: the scores, and people against models."""

import io
import math
import warnings
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evaluation.results.records import PEOPLE, BoardRecord
from evaluation.scores.catalog import TITLES

_DASHES = ("-", "--", ":", "-.")
_MARKERS = "os^Dv<>P"


def figures_of(board: BoardRecord) -> dict[str, Figure]:
    return {"scores": plot_scores(board), **({"paths": plot_paths(board)} if len(board.paths) else {})}


def rendered(figure: Figure, kind: str) -> bytes:
    """Without a date, so that the same result gives the same bytes."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Users' names may be in any script.
        figure.savefig(
            file := io.BytesIO(), format=kind, dpi=130, metadata={"CreationDate": None} if kind == "pdf" else {}
        )
    return file.getvalue()


def plot_scores(board: BoardRecord) -> Figure:
    table, chance = board.table, board.references[board.references["reference"] == "chance"].set_index("score")["value"]
    figure = Figure(figsize=(10.4, 1 + 0.3 * len(table)), layout="constrained")
    panels = figure.subplots(1, len(board.scores), sharey=True, squeeze=False)[0]
    for axes, score in zip(panels, board.scores, strict=True):
        axes.errorbar(table[score], table.index, xerr=table[f"{score}_high"] - table[score], fmt="o", color="black")
        axes.axvline(chance[score], color="0.6", linestyle="--", linewidth=1)
        axes.set_xlabel(f"{TITLES[score]} (dashed: chance)")
        axes.locator_params("x", nbins=5)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(table.index, table["learner"], parse_math=False)
    panels[0].set_ylim(len(table) - 0.5, -0.5)
    return figure


def plot_paths(board: BoardRecord) -> Figure:
    """A panel for each treatment and role or, where only overall frequencies are known, for each role."""
    by_round = board.paths["round"].max() > 1
    panels = list(board.paths.groupby(["treatment", "role"] if by_round else ["role"], sort=False))
    columns = min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(max(5.2 * columns, 8), 1.2 + (3 if by_round else 4.4) * rows), layout="constrained")
    for position, (_, panel) in enumerate(panels, start=1):
        axes = figure.add_subplot(rows, columns, position)
        axes.spines[["top", "right"]].set_visible(False)
        (_draw_rounds if by_round else _draw_frequencies)(axes, panel)
    figure.suptitle(f"{board.data}: people and held-out simulations", parse_math=False)
    lines = [line for line in figure.axes[0].lines if line.get_gid()]
    names = [str(line.get_gid()) for line in lines]
    legend = figure.legend(lines, names, loc="outside lower center", ncols=min(len(lines), 4), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _draw_rounds(axes: Axes, panel: pd.DataFrame) -> None:
    for position, (source, path) in enumerate(panel.groupby("source", sort=False), start=-1):
        dashes = _DASHES[position // 10 % len(_DASHES)]
        style: dict[str, Any] = {"color": f"C{position % 10}", "linestyle": dashes, "linewidth": 1.3}
        if source == PEOPLE:
            style = {"color": "black", "linewidth": 1.8, "zorder": 3}
            axes.fill_between(path["round"], path["low"], path["high"], color="0.87", linewidth=0)
        axes.plot(path["round"], path["value"], gid=source, **style)
    axes.locator_params("x", integer=True)
    first = panel.iloc[0]
    axes.set_title(f"{first['treatment']}, role {first['role']}", parse_math=False)
    axes.set_xlabel("round")
    axes.set_ylabel(first["measure"], parse_math=False)
    if first["measure"].startswith("share"):
        axes.set_ylim(0, 1)


def _draw_frequencies(axes: Axes, panel: pd.DataFrame) -> None:
    values = panel.pivot(index="treatment", columns="source", values="value")
    axes.axline((0, 0), slope=1, color="0.75", linewidth=1)
    for position, source in enumerate(name for name in panel["source"].unique() if name != PEOPLE):
        axes.plot(values[PEOPLE], values[source], _MARKERS[position % len(_MARKERS)], gid=source, alpha=0.75)
    axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", xlabel="people", ylabel="model")
    axes.set_title(f"{panel['measure'].iloc[0]}, a point a treatment", parse_math=False)
