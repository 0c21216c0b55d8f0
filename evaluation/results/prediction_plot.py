"""The picture of a prediction: paths of play above, and outcomes below."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from evaluation.results.plot import axes_or_new, folded

_MOST_PATHS, _MOST_BANDS, _MOST_IN_LEGEND = 4, 4, 10


def drawn(paths: pd.DataFrame, outcomes: pd.DataFrame) -> Figure:
    """Of many measures, it shows those with the highest values: the commonest actions."""
    colours = {name: f"C{place % 10}" for place, name in enumerate(outcomes["treatment"].unique())}
    groups = [rows for _, rows in paths.groupby(["role", "measure", "time_unit"], sort=False)]
    shown = sorted(sorted(range(len(groups)), key=lambda place: -groups[place]["value"].mean())[:_MOST_PATHS])
    heights = 3.2, 0.9 + 0.32 * len(colours)
    figure = Figure((9.5, sum(heights) + 0.4), layout="constrained")
    above, below = figure.subfigures(2, 1, squeeze=False, height_ratios=heights)[:, 0]
    for ax, place in zip(above.subplots(1, len(shown), squeeze=False)[0], shown, strict=True):
        _draw_paths(axes_or_new(ax), groups[place], colours, paths["role"].nunique() > 1)
    if 1 < len(colours) <= _MOST_IN_LEGEND:
        lines = [Line2D([], [], color=each) for each in colours.values()]
        legend = above.legend(lines, [*map(folded, colours)], loc="outside upper center", ncols=4, frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)
    by_outcome = outcomes.groupby("outcome", sort=False)
    row = below.subplots(1, by_outcome.ngroups, sharey=True, squeeze=False)[0]
    for ax, (outcome, rows) in zip(row, by_outcome, strict=True):
        places, own = (
            [[*colours].index(name) for name in rows["treatment"]],
            [colours[name] for name in rows["treatment"]],
        )
        axes_or_new(ax).hlines(places, rows["low"], rows["high"], colors=own, linewidth=2)
        ax.scatter(rows["value"], places, color=own)
        ax.set_yticks(range(len(colours)), [*map(folded, colours)], parse_math=False)
        ax.set(xlabel=str(outcome).replace("_", " "), ylim=(len(colours) - 0.5, -0.5))
        ax.locator_params("x", nbins=4)
    figure.supxlabel("Simulated people, with 80% intervals", fontsize="small", color="0.35")
    return figure


def _draw_paths(ax: Axes, paths: pd.DataFrame, colours: dict[str, str], has_roles: bool) -> None:
    for name, rows in paths.groupby("treatment", sort=False):
        ax.plot(rows["time"], rows["value"], color=colours[str(name)], marker="o" if len(rows) == 1 else "")
        if len(colours) <= _MOST_BANDS:
            ax.fill_between(rows["time"], rows["low"], rows["high"], color=colours[str(name)], alpha=0.15, linewidth=0)
    first = paths.iloc[0]
    ax.set_xlabel(first["time_unit"])
    ax.set_ylabel(folded(first["measure"]) + (f", role {first['role']}" if has_roles else ""), parse_math=False)
    ax.locator_params("x", integer=True)
    if first["measure"].startswith("share"):
        ax.set_ylim(0, 1)
