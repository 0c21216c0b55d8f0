"""Plots of results. Each draws on one Matplotlib ``Axes``."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from evaluation.results.records import EQUILIBRIUM, PEOPLE, BoardRecord, FitRecord
from evaluation.scores.behaviour import CHECKS
from evaluation.scores.catalog import TITLES
from limited_info_envs.core.checks import InputError, one_of

_DASHES = ("-", "--", ":", "-.")
_MARKERS = "os^Dv<>P"
_MOST_MARKED = 12
_AXES = {
    "switching": ("last change of payoff", "share who switch"),
    "runs": ("length of the run", "share of decisions"),
    "spread": ("a person's {measure}", "share of people"),
    "matches": ("match", "{measure} in round 1"),
    "calibration": ("forecast probability", "share chosen"),
}


def plot_scores(board: BoardRecord, score: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw each learner's held-out score with its 95% interval, beside that of chance.

    Parameters
    ----------
    board
        The result of `benchmark`.
    score
        One of the board's scores. By default it is the one that ranks the learners.
    ax
        The axes to draw on. By default there is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Those axes.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> from matplotlib.figure import Figure
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=9), "inertia", sessions=3)
    >>> board = evaluation.benchmark(data, ["random", "inertia"], scores=["log_loss"], workers=1)
    >>> evaluation.plot_scores(board, ax=Figure().subplots()).get_xlabel()
    'log loss (dashed: chance)'
    """
    score, table = one_of("the score", score or board.ranked_by, board.scores), board.table
    table = table[table[score].notna()]
    chance = board.chance[score]
    ax = _dots(ax, table["learner"], table[score], table[f"{score}_low"], table[f"{score}_high"], chance)
    ax.set_xlabel(f"{TITLES[score]} (dashed: chance)")
    return ax


def plot_differences(board: BoardRecord, score: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw by how much each learner scores above the lowest, with the 95% interval of that paired difference.

    A dot is filled if the difference is significant after Holm's correction.

    Parameters
    ----------
    board, score, ax
        As in `plot_scores`.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> from matplotlib.figure import Figure
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=9), "inertia(stay=0.9)", sessions=3)
    >>> board = evaluation.benchmark(data, ["random", "inertia"], scores=["log_loss"], workers=1)
    >>> evaluation.plot_differences(board, ax=Figure().subplots()).get_xlabel()
    'log loss above that of inertia'
    """
    score = one_of("the score", score or board.ranked_by, board.scores)
    if not len(tests := board.tests[board.tests["score"] == score]):
        raise InputError("differences need at least two learners")
    tests = tests[tests["better"] == (best := tests["better"].iloc[0])]
    ax = _dots(ax, tests["worse"], tests["difference"], tests["low"], tests["high"], 0, tests["significant"])
    ax.set_xlabel(f"{TITLES[score]} above that of {best}", parse_math=False, wrap=True)
    return ax


def plot_paths(board: BoardRecord, treatment: str | None = None, role: int = 0, ax: Axes | None = None) -> Axes:
    """Draw people's mean play in each round beside each learner's held-out simulation, and the `logit_solution`.

    Where only overall frequencies are known, each treatment is a point, with people on one axis and the learner on the
    other.

    Parameters
    ----------
    board, ax
        As in `plot_scores`. The board must have a path score.
    treatment
        By default it is the first.
    role
        The role, counted from 0. Those of a symmetric game are pooled as role 0.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> from matplotlib.figure import Figure
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=9), "inertia", sessions=3)
    >>> board = evaluation.benchmark(data, "random", workers=1)
    >>> evaluation.plot_paths(board, ax=Figure().subplots()).get_xlabel()
    'round'
    """
    if not len(paths := board.paths):
        raise InputError("this board has no paths; they need a known game and the score path_msd or path_rps")
    by_round = paths["round"].max() > 1
    paths = _of_treatment(paths, treatment) if by_round or treatment else paths
    panel, ax = paths[paths["role"] == one_of("the role", role, paths["role"].unique().tolist())], axes_or_new(ax)
    first, sources = panel.iloc[0], board.table["learner"].tolist()
    whose = f"role {role}" if paths["role"].nunique() > 1 else ""
    if not by_round:
        values = panel.pivot(index="treatment", columns="source", values="value")
        ax.axline((0, 0), slope=1, color="0.75", linewidth=1)
        for place, source in ((place, each) for place, each in enumerate(sources) if each in values):
            ax.plot(values[PEOPLE], values[source], _MARKERS[place % len(_MARKERS)], gid=source, alpha=0.75)
        if EQUILIBRIUM in values:
            ax.plot(values[PEOPLE], values[EQUILIBRIUM], "x", gid=EQUILIBRIUM, color="0.3")
        ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="people", ylabel="model")
        ax.set_title(", ".join(filter(None, [first["measure"], whose])), parse_math=False)
        return with_legend(ax)
    _lines(ax, panel.rename(columns={"round": "x"}), sources)
    if len(solved := panel[panel["source"] == EQUILIBRIUM]):
        ax.plot(solved["round"], solved["value"], ":", gid=EQUILIBRIUM, color="0.3", linewidth=2, clip_on=False)
    ax.locator_params("x", integer=True)
    ax.set_title(", ".join(filter(None, [first["treatment"], whose])), parse_math=False)
    ax.set_xlabel("round")
    ax.set_ylabel(first["measure"], parse_math=False)
    _hold(ax, board.paths[board.paths["measure"] == first["measure"]].rename(columns={"round": "x"}))
    if first["measure"].startswith("share"):
        ax.set_ylim(0, 1)
    return with_legend(ax)


def plot_check(
    checks: pd.DataFrame | BoardRecord,
    check: str,
    treatment: str | None = None,
    learners: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one predictive check: people in black with a 95% band, and each learner in colour.

    Parameters
    ----------
    checks
        The result of `predictive_checks`, or a board.
    check
        ``"switching"``, ``"runs"``, ``"spread"``, ``"matches"`` or ``"calibration"``.
    treatment
        By default it is the first.
    learners
        The names of those to show. By default it is all.
    ax
        The axes to draw on. By default there is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Those axes.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> from matplotlib.figure import Figure
    >>> checks = evaluation.predictive_checks(evaluation.simulate_choices(lie.chicken(rounds=9), "inertia"), "random")
    >>> evaluation.plot_check(checks, "runs", ax=Figure().subplots()).get_xlabel()
    'length of the run'
    """
    table = checks.checks if isinstance(checks, BoardRecord) else checks
    known = checks.table["learner"].tolist() if isinstance(checks, BoardRecord) else [*table["source"].unique()]
    known = [name for name in known if name != PEOPLE]
    shown = known if learners is None else [one_of("a learner", name, known) for name in learners]
    panel = _of_treatment(table, treatment) if len(table) else table
    if not len(panel := panel[panel["check"] == one_of("the check", check, CHECKS)]):
        raise InputError(f"these data have nothing to show for the check {check!r}")
    ax = axes_or_new(ax)
    _lines(ax, panel[panel["source"].isin([PEOPLE, *shown])], known)
    _hold(ax, everywhere := table[(table["check"] == check) & table["source"].isin([PEOPLE, *shown])])
    across, up = (text.format(measure=panel["measure"].iloc[0]) for text in _AXES[check])
    ax.set_xlabel(across, parse_math=False)
    ax.set_ylabel(up, parse_math=False)
    if check == "calibration":
        ax.axline((0, 0), slope=1, color="0.6", linewidth=1, linestyle="--")
        ax.set_xlim(0, 1)
    elif check == "matches":
        ax.locator_params("x", integer=True)
    else:
        ticks = everywhere.drop_duplicates("x").sort_values("x")
        ax.set_xticks(ticks["x"], ticks["label"])
    ax.set_ylim(0, 1 if check in ("matches", "calibration") else None)
    return with_legend(ax)


def plot_shares(fitted: FitRecord, ax: Axes | None = None) -> Axes:
    """Draw the share of each type in a mixture, with its 95% interval.

    Parameters
    ----------
    fitted
        The result of `fit_mixture`.
    ax
        The axes to draw on. By default there is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Those axes.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> from matplotlib.figure import Figure
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=9), "random")
    >>> mix = evaluation.fit_mixture(data, ["random", "defector"])
    >>> evaluation.plot_shares(mix, Figure().subplots()).get_xlabel()
    'share of people'
    """
    if not len(shares := fitted.shares):
        raise InputError("this fit has no shares; they come from fit_mixture()")
    ax = _dots(ax, shares["type"], shares["share"], shares["low"], shares["high"])
    ax.set(xlabel="share of people", xlim=(-0.02, 1.02))
    return ax


def plot_people(fitted: FitRecord, parameter: str, ax: Axes | None = None) -> Axes:
    """Draw each person's shrunken estimate of one parameter, in rising order and with its 95% interval.

    Parameters
    ----------
    fitted
        The result of ``fit(..., by="hierarchical")``.
    parameter
        The parameter's name.
    ax
        The axes to draw on. By default there is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        Those axes.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> from matplotlib.figure import Figure
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=9), "inertia", sessions=5)
    >>> fitted = evaluation.fit(data, "inertia", by="hierarchical")
    >>> evaluation.plot_people(fitted, "stay", Figure().subplots()).get_ylabel()
    'stay (dashed: the median person)'
    """
    if "parameter" not in (people := fitted.people):
        raise InputError('this fit has no estimates for people; they come from fit(..., by="hierarchical")')
    people = people[people["parameter"] == one_of("the parameter", parameter, people["parameter"].unique())]
    people, places, ax = people.sort_values("value"), np.arange(1, len(people) + 1), axes_or_new(ax)
    ax.vlines(places, people["low"], people["high"], color="0.75", linewidth=1)
    ax.plot(places, people["value"], ".", color="black")
    ax.axhline(fitted.parameters[parameter], color="0.4", linestyle="--", linewidth=1)
    if people["low"].min() > 0 and people["high"].max() > 30 * people["low"].min():
        ax.set_yscale("log")
    ax.set(xlabel="people, in order", ylabel=f"{parameter} (dashed: the median person)")
    return ax


def folded(name: str) -> str:
    """A long name on two lines."""
    return textwrap.fill(name, 30, max_lines=2, placeholder="…")


def axes_or_new(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot  # It picks a backend, which a report must not depend on.

        ax = pyplot.subplots(layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _of_treatment(table: pd.DataFrame, treatment: str | None) -> pd.DataFrame:
    known = table["treatment"].unique().tolist()
    return table[table["treatment"] == one_of("the treatment", treatment or known[0], known)]


def _dots(
    ax: Axes | None, names: Any, values: Any, low: Any, high: Any, line: float | None = None, filled: Any = True
) -> Axes:
    ax, places = axes_or_new(ax), np.arange(len(names))
    ax.hlines(places, low, high, color="black", linewidth=1.3)
    ax.scatter(values, places, facecolors=np.where(filled, "black", "white").tolist(), edgecolors="black", zorder=3)
    if line is not None:
        ax.axvline(line, color="0.6", linestyle="--", linewidth=1)
    ax.set_yticks(places, list(map(folded, names)), parse_math=False)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.locator_params("x", nbins=5)
    return ax


def _lines(ax: Axes, panel: pd.DataFrame, learners: list[str]) -> None:
    """A learner's place among ``learners`` decides its colour, so that all plots agree."""
    for source in [PEOPLE, *learners]:
        if not len(rows := panel[panel["source"] == source]):
            continue
        place = -1 if source == PEOPLE else learners.index(source)
        style: dict[str, Any] = {"color": f"C{place % 10}", "linestyle": _DASHES[place // 10 % 4], "linewidth": 1.3}
        if source == PEOPLE:
            style = {"color": "black", "linewidth": 1.8, "zorder": 3}
            ax.fill_between(rows["x"], rows["low"].astype(float), rows["high"].astype(float), color="0.87", linewidth=0)
        ax.plot(rows["x"], rows["value"], marker="." if len(rows) <= _MOST_MARKED else "", gid=source, **style)


def _hold(ax: Axes, rows: pd.DataFrame) -> None:
    """Widen the axes to hold these rows too, so that all treatments are drawn on the same ones."""
    heights = rows[["value", "low", "high"]].astype(float)
    ax.update_datalim([(rows["x"].min(), heights.min().min()), (rows["x"].max(), heights.max().max())])
    ax.autoscale_view()


def with_legend(ax: Axes) -> Axes:
    lines = [line for line in ax.lines if line.get_gid()]
    names = [folded(str(line.get_gid())) for line in lines]
    for text in ax.legend(lines, names, frameon=False, fontsize="small").get_texts():
        text.set_parse_math(False)
    return ax
