"""The plots of a report: each alone, for the page, and gathered into figures, for a paper."""

import io
import math
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evaluation.results.plot import folded, plot_check, plot_differences, plot_paths, plot_scores
from evaluation.results.records import PEOPLE, BoardRecord
from evaluation.scores.behaviour import CHECKS
from evaluation.scores.catalog import TITLES

MOST_CHECKED = 4
"""More lines than this hide each other, so checks show the best learners."""
_MOST_TREATMENTS = 12
_CHECK_TITLES = {
    "switching": "Switching after gains and losses",
    "runs": "Run lengths",
    "spread": "Differences between people",
    "matches": "Learning across matches",
    "calibration": "Calibration of forecasts",
}


class Panel(NamedTuple):
    group: str
    """The treatment, if the panel shows one."""
    title: str
    draw: Callable[..., Axes]
    height: float = 3.3


def panels_of(board: BoardRecord) -> dict[str, list[Panel]]:
    """By the name of the figure that gathers them."""
    rows, paths = 0.9 + 0.3 * len(board.table), board.paths
    by_round = len(paths) and paths["round"].max() > 1
    places = paths[["treatment", "role"]].assign(treatment=paths["treatment"] if by_round else "").drop_duplicates()
    found = {
        "differences": [Panel("", "Differences from the lowest score", partial(plot_differences, board), rows)]
        if len(board.table) > 1
        else [],
        "scores": [Panel("", TITLES[score], partial(plot_scores, board, score), rows) for score in board.scores],
        "paths": [
            Panel(
                treatment,
                "Mean play by round" if by_round else "Overall frequencies",
                partial(plot_paths, board, treatment or None, role),
            )
            for treatment, role in places.itertuples(index=False)
        ],
        "checks": check_panels(board, board.checks, board.table["learner"][:MOST_CHECKED].tolist()),
    }
    return {name: panels for name, panels in found.items() if panels}


def check_panels(
    source: BoardRecord | pd.DataFrame, checks: pd.DataFrame, learners: Sequence[str] | None
) -> list[Panel]:
    """Only those in which some learner appears."""
    shown = checks[checks["source"] != PEOPLE if learners is None else checks["source"].isin(learners)]
    present = {*shown[["treatment", "check"]].itertuples(index=False, name=None)}
    return [
        Panel(treatment, _CHECK_TITLES[check], partial(plot_check, source, check, treatment, learners))
        for treatment in checks["treatment"].unique()[:_MOST_TREATMENTS]
        for check in CHECKS
        if (treatment, check) in present
    ]


def gathered(panels: Sequence[Panel], named: bool = True) -> Figure:
    """With one legend for all. Unless it is ``named``, a panel leaves its treatment to a heading outside."""
    treatments = Counter(each.group for each in panels)
    are_alike = len({*treatments.values()}) == 1
    a_row_each = len(treatments) > 1 and are_alike and treatments[panels[0].group] > 1
    columns = treatments[panels[0].group] if a_row_each else min(len(panels), 2 if len(panels) == 4 else 3)
    rows = math.ceil(len(panels) / columns)
    figure, entries = Figure(layout="constrained"), dict[str, Any]()
    for place, panel in enumerate(panels, start=1):
        ax = panel.draw(ax=figure.add_subplot(rows, columns, place))
        if legend := ax.get_legend():
            entries |= {str(line.get_gid()): line for line in ax.lines if line.get_gid()}
            legend.remove()
            role = ax.get_title().rpartition(", role ")
            parts = [panel.title, f"role {role[2]}" if role[1] else ""] if panel.group else [ax.get_title()]
            title = (f"{panel.group}\n" if named and len(treatments) > 1 else "") + ", ".join(filter(None, parts))
            ax.set_title(title, fontsize="medium", parse_math=False)
    across = 2 * columns if max(map(len, entries), default=0) <= 26 else columns
    figure.set_size_inches(4.4 * columns + 0.4, rows * panels[0].height + 0.22 * math.ceil(len(entries) / across))
    if entries:
        shared = figure.legend(
            list(entries.values()),
            list(map(folded, entries)),
            loc="outside lower center",
            ncols=across,
            frameon=False,
            columnspacing=1,
        )
        for text in shared.get_texts():
            text.set_parse_math(False)
    return figure


def rendered(figure: Figure, kind: str) -> bytes:
    """Without a date, so that the same result gives the same bytes."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Users' names may be in any script.
        figure.savefig(
            file := io.BytesIO(), format=kind, dpi=130, metadata={"CreationDate": None} if kind == "pdf" else {}
        )
    figure.set_layout_engine("none")  # A second format keeps the layout of the first.
    return file.getvalue()
