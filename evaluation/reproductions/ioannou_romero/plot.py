"""Payoff distributions over the feasible set."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from evaluation.reproductions.ioannou_romero.paper import GAMES, MODELS, VERSIONS
from evaluation.reproductions.ioannou_romero.record import CHECKS, MAIN, PEOPLE, Case, Record

_COLORS = {"action": "tab:orange", "strategy": "tab:blue", "": "black"}
_AREA_OF_ALL = 900


def plot_payoffs(result: Record) -> Figure:
    """A row a game, and a column for each model and version, and for people if there are any."""
    columns = [(MAIN, *each) for each in product(MODELS, VERSIONS)]
    return _grid(result, [*columns, (MAIN, PEOPLE, "")], "Simulated pairs")


def plot_checks(result: Record) -> Figure:
    columns = [(check, model, "strategy") for check, (models, _) in CHECKS.items() for model in models]
    return _grid(result, columns, "Robustness checks on simulated pairs")


def _grid(result: Record, columns: list[tuple[str, str, str]], title: str) -> Figure:
    points = dict(iter(result.distributions.groupby(list(Case._fields))))
    outcomes = result.outcomes.set_index(list(Case._fields)).to_dict("index")
    columns = [each for each in columns if any((each[0], game, *each[1:]) in points for game in GAMES)]
    figure = Figure(figsize=(2.2 * len(columns) + 0.4, 2.3 * len(GAMES) + 0.8), layout="constrained")
    figure.suptitle(f"{title}: mean payoffs over the feasible set. A circle's area is its share of pairs.")
    panels = figure.subplots(len(GAMES), len(columns), sharex=True, sharey=True, squeeze=False)
    for (row, game), (column, (check, model, version)) in product(enumerate(GAMES), enumerate(columns)):
        axes, case = panels[row, column], (check, game, model, version)
        _draw_feasible_set(axes, game)
        if not row:
            axes.set_title(f"{model}\n{version if check == MAIN else check}", size=11)
        if not column:
            axes.set_ylabel(game.replace("_", " "), size=11)
        if case in points:
            first, second, share = (points[case][name] for name in ("first", "second", "share"))
            axes.scatter(first, second, _AREA_OF_ALL * share, _COLORS[version], alpha=0.7, linewidths=0)
            known = {"published distance": "published_distance", "distance to your data": "distance"}
            distances = {text: outcomes[case].get(name, np.nan) for text, name in known.items()}
            lines = [f"{text} {value:.3f}" for text, value in distances.items() if not np.isnan(value)]
            axes.text(0.98, 0.02, "\n".join(lines), size=8, ha="right", va="bottom", transform=axes.transAxes)
    return figure


def _draw_feasible_set(axes: Axes, game: str) -> None:
    corners = GAMES[game].game.table.reshape(2, -1).T
    axes.fill(*corners[ConvexHull(corners).vertices].T, facecolor="0.93", edgecolor="0.6", linewidth=0.8)
    axes.set(xlim=(-0.5, 4.6), ylim=(-0.9, 4.6), xticks=range(5), yticks=range(5), aspect="equal")
    axes.spines[["top", "right"]].set_visible(False)
