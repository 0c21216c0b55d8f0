"""The paper's Figures 1-6: the mean choice in each round, one standard deviation either side, and the equilibria."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evaluation.reproductions.chen_khoroshilov.floors import Play
from evaluation.reproductions.chen_khoroshilov.readings import LOWER_START, OURS
from evaluation.reproductions.chen_khoroshilov.study import MAIN_MODELS, TREATMENTS, Case, Treatment
from evaluation.reproductions.chen_khoroshilov.subjects import Subjects
from evaluation.scores.targets import targets_of
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.solutions import pure_equilibria, stackelberg_outcomes

_TITLES = {"serial": "serial cost sharing", "average": "average cost pricing"}


class Panel(NamedTuple):
    title: str
    treatment: Treatment
    role: int
    shares: Doubles
    """(round, role, action); NaN where nobody decided."""

    def path(self) -> pd.DataFrame:
        labels, shares = np.array(self.treatment.env.game.labels[self.role]), self.shares[:, self.role]
        mean = shares @ labels
        deviation = np.sqrt((shares * (labels - mean[:, None]) ** 2).sum(axis=1))
        return pd.DataFrame({"round": np.arange(len(mean)) + 1, "mean": mean, "deviation": deviation}).dropna()


class Drawing(NamedTuple):
    number: str
    title: str
    rows: Sequence[Sequence[Panel]]

    def as_stored(self) -> dict[str, Any]:
        rows = [[(*each[:3], np.nan_to_num(each.shares, nan=-1).tolist()) for each in row] for row in self.rows]
        return {"number": self.number, "title": self.title, "rows": rows}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Drawing":
        def panel(title: str, treatment: list[str], role: int, shares: Any) -> Panel:
            return Panel(title, Treatment(*treatment), role, np.where(np.array(shares) < 0, np.nan, shares))

        return cls(stored["number"], stored["title"], [[panel(*each) for each in row] for row in stored["rows"]])

    def figure(self) -> Figure:
        height, width = len(self.rows), len(self.rows[0])
        figure = Figure(figsize=(10, 1.1 + 2.1 * height), layout="constrained")
        for position, panel in enumerate((panel for row in self.rows for panel in row), start=1):
            axes, path = figure.add_subplot(height, width, position), panel.path()
            labels = panel.treatment.env.game.labels
            band = path["mean"] - path["deviation"], path["mean"] + path["deviation"]
            axes.fill_between(path["round"], *band, alpha=0.25, linewidth=0, label="one standard deviation")
            axes.plot(path["round"], path["mean"], label="mean")
            for name, style, value in _equilibria(panel):
                axes.axhline(value, color="black", linestyle=style, linewidth=0.9, label=name)
            low, high = float(labels[0][0]), float(labels[0][-1])
            axes.set(title=panel.title, ylim=(low - (high - low) / 20, high + (high - low) / 20))
            axes.spines[["top", "right"]].set_visible(False)
        entries = {
            name: line for axes in figure.axes for line, name in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=len(entries), frameon=False)
        figure.suptitle(f"Figure {self.number}. {self.title}", parse_math=False)
        for axes in figure.axes[-width:]:
            axes.set_xlabel("round")
        for axes in figure.axes[::width]:
            axes.set_ylabel("choice" if self.rows[0][0].treatment.game == "median" else "demand")
        return figure

    def table(self) -> pd.DataFrame:
        paths = [panel.path().assign(figure=self.number, panel=panel.title) for row in self.rows for panel in row]
        return pd.concat(paths)[["figure", "panel", "round", "mean", "deviation"]]


def observed_drawings(subjects: Subjects) -> Iterator[Drawing]:
    """Figures 1 and 2."""
    for number, (game, title) in enumerate(_TITLES.items(), start=1):
        rows = [
            _by_type(treatment.name, treatment, targets_of(data)[0].observed())
            for treatment, data in subjects.data.items()
            if treatment.game == game
        ]
        if rows:
            yield Drawing(str(number), f"Demands under {title}: {subjects.source}", rows)


def simulated_drawings(played: Play) -> Iterator[Drawing]:
    """Figures 3 to 6, and Figure 5 again from the start that fits the published scores."""
    for number, (game, title) in enumerate(_TITLES.items(), start=3):
        cases = [Case(Treatment(game, "SYN_f"), model, 1) for model in MAIN_MODELS]
        if (OURS, cases[0]) in played:
            rows = [_by_type(case.model, case.treatment, played[OURS, case]) for case in cases]
            yield Drawing(str(number), f"Simulated learners under {title}, SYN_f", rows)
    medians = [treatment for treatment in TREATMENTS if treatment.game == "median"]
    for figure, reading, window, start in [("5", OURS, 1, 0.5), ("5b", LOWER_START, 1, 0.3), ("6", OURS, 6, 0.5)]:
        grid = [[Case(each, model, window) for model in MAIN_MODELS] for each in medians]
        if (reading, grid[0][0]) in played:
            rows = [
                [
                    Panel(f"{case.model}, {case.treatment.name}", case.treatment, 0, played[reading, case])
                    for case in row
                ]
                for row in grid
            ]
            yield Drawing(figure, f"Simulated learners in the median game, h = {window}, starting at {start}", rows)


def _by_type(title: str, treatment: Treatment, shares: Doubles) -> list[Panel]:
    return [Panel(f"{title}, type {role + 1}", treatment, role, shares) for role in range(2)]


def _equilibria(panel: Panel) -> list[tuple[str, str, float]]:
    if panel.treatment.game == "median":  # Those of the continuous game: the grid only comes near the second.
        return [("equilibrium", "--", value) for value in (0, 1 - 1 / panel.treatment.omega)]
    env = panel.treatment.env
    nash = pure_equilibria(env.game)
    led = [each for each in stackelberg_outcomes(env.game, leader=1) if max(env.design.pace) > 1 and each not in nash]
    lines = [*(("equilibrium", "--", each) for each in nash), *(("Stackelberg outcome", ":", each) for each in led)]
    return [(name, style, float(env.game.labels[panel.role][each[panel.role]])) for name, style, each in lines]
