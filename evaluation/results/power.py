"""The result of a power study: its tables, its plot and its files."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from rich.console import RenderableType

from evaluation.folder import write_files
from evaluation.results import console
from evaluation.results.files import as_csv
from evaluation.results.stored import records

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FILE_NAMES = ("power.json", "power.csv", "power_by_test.csv", "power.png", "power.pdf")
_USUAL_AIM = 0.8


@dataclass(frozen=True, eq=False, repr=False)
class Power:
    """The result of `power`. Printing it shows the tables.

    Parameters
    ----------
    question
        What counts as success, in words.
    table
        For each number of ``sessions``, the ``power``, its 95% interval from ``low`` to ``high``, and the ``people``
        that it takes. The interval shows the noise of simulation, and not any doubt about the truth.
    by_test
        The same ``against`` each rival, or for each effect or later treatment, taken alone.
    notes
        The sizes at which no test is possible. Their power is 0.
    repeats, seed
        The experiments at each size, and their seed.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> print(*evaluation.power(lie.chicken(), "inertia", ["random"], sessions=[2]).notes)
    With 2 sessions no test is possible: it needs 3 independent pairs, and there are 2.
    """

    question: str
    table: pd.DataFrame
    by_test: pd.DataFrame
    notes: tuple[str, ...]
    repeats: int
    seed: int

    def __repr__(self) -> str:
        return console.as_text(self._parts())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the power by the number of sessions, on these axes or in a new figure."""
        from evaluation.results.plot import axes_or_new, with_legend  # Matplotlib is slow to load.

        ax, table = axes_or_new(ax), self.table
        ax.axhline(_USUAL_AIM, color="0.6", linestyle="--", linewidth=1)
        ax.vlines(table["sessions"], table["low"], table["high"], color="black", linewidth=1.2)
        ax.plot(table["sessions"], table["power"], "o-", color="black", zorder=3, gid="overall", clip_on=False)
        for name, rows in self._several_tests():
            ax.plot(rows["sessions"], rows["power"], ".:", gid=name, clip_on=False)
        ax.set(xlabel="sessions", ylabel="power (dashed: 80%)", ylim=(0, 1), xticks=table["sessions"])
        return with_legend(ax) if self._several_tests() else ax

    def as_json(self) -> str:
        """All fields."""
        facts = {name: getattr(self, name) for name in ("question", "notes", "repeats", "seed")}
        return json.dumps(
            {"format_version": 1, **facts, "table": records(self.table), "by_test": records(self.by_test)}
        )

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the tables and the plot. Files from elsewhere are never overwritten."""
        from matplotlib.figure import Figure

        from evaluation.results.figures import rendered

        self.plot((figure := Figure((5.2, 3.6), layout="constrained")).subplots())
        contents = (
            self.as_json().encode(),
            as_csv(self.table),
            as_csv(self.by_test),
            rendered(figure, "png"),
            rendered(figure, "pdf"),
        )
        return write_files(Path(folder), dict(zip(FILE_NAMES, contents, strict=True)))

    def _several_tests(self) -> list[tuple[str, pd.DataFrame]]:
        tests = [(str(name), rows) for name, rows in self.by_test.groupby("against", sort=False)]
        return tests if len(tests) > 1 else []

    def _parts(self) -> Iterator[RenderableType]:
        yield f"{self.question}, from {self.repeats:,} simulated experiments of each size:\n"
        tests = self._several_tests()
        rows = [
            [
                f"{row['sessions']:,}",
                f"{row['people']:,}",
                f"{row['power']:.0%}",
                f"{row['low']:.0%} to {row['high']:.0%}",
                *(f"{own['power'].iloc[place]:.0%}" for _, own in tests),
            ]
            for place, row in enumerate(self.table.to_dict("records"))
        ]
        yield console.plain_table(
            ["sessions", "people", "power", "95% interval", *(f"{name} alone" for name, _ in tests)], rows, left=0
        )
        yield from self.notes
