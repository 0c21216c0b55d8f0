"""The result of a tournament: its tables, its heat map and its files."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from rich.console import RenderableType

from evaluation.folder import write_files
from evaluation.results import console
from evaluation.results.files import as_csv
from evaluation.results.stored import records
from evaluation.results.tables import figures, with_margin

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FILE_NAMES = ("tournament.json", "payoffs.csv", "ranking.csv", "tournament.png", "tournament.pdf")
_MOST_PRINTED, _MOST_LABELLED = 8, 14


@dataclass(frozen=True, eq=False, repr=False)
class Tournament:
    """The result of `tournament`. Printing it shows the ranking. All payoffs are means for one round.

    Parameters
    ----------
    game, runs, seed
        The name of the game, the episodes of each pairing and role, and the seed.
    table
        For each ``learner`` and ``opponent``, the learner's ``payoff`` as a mean over roles, with a 95% interval from
        ``low`` to ``high``. The interval shows the noise of simulation.
    by_role
        The same for each ``role`` of the learner.
    ranking
        Each ``learner``'s mean over all opponents, itself included, with its interval. The best comes first.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> result = evaluation.tournament(lie.prisoners_dilemma(rounds=10), ["cooperator", "defector"], runs=10)
    >>> result.ranking["learner"].tolist()
    ['defector', 'cooperator']
    """

    game: str
    runs: int
    seed: int
    table: pd.DataFrame
    by_role: pd.DataFrame
    ranking: pd.DataFrame

    @property
    def payoffs(self) -> pd.DataFrame:
        """What the learner of each row earns against that of each column."""
        names = self.table["learner"].unique()
        return self.table.pivot(index="learner", columns="opponent", values="payoff").reindex(names, columns=names)

    def __repr__(self) -> str:
        return console.as_text(self._parts())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw `payoffs` as a heat map, best learner first, on these axes or in a new figure."""
        from evaluation.results.plot import axes_or_new, folded  # Matplotlib is slow to load.

        names, ax = self.ranking["learner"].tolist(), axes_or_new(ax)
        payoffs, shown = self.payoffs.loc[names, names].to_numpy(), list(map(folded, names))
        image = ax.imshow(payoffs, cmap="viridis")
        ax.figure.colorbar(image, ax=ax, label="the learner's mean payoff", shrink=0.8)
        ax.set_xticks(range(len(names)), shown, rotation=40, ha="right", rotation_mode="anchor", parse_math=False)
        ax.set_yticks(range(len(names)), shown, parse_math=False)
        ax.set(xlabel="opponent", ylabel="learner")
        for (row, column), payoff in np.ndenumerate(payoffs) if len(names) <= _MOST_LABELLED else ():
            colour = "black" if payoff - payoffs.min() > 0.55 * np.ptp(payoffs) else "white"
            ax.text(column, row, figures(payoff, 3), ha="center", va="center", color=colour, fontsize="small")
        return ax

    def as_json(self) -> str:
        """The settings and the three tables."""
        tables = {name: records(getattr(self, name)) for name in ("table", "by_role", "ranking")}
        return json.dumps({"format_version": 1, "game": self.game, "runs": self.runs, "seed": self.seed, **tables})

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the tables and the heat map. Files from elsewhere are never overwritten."""
        from matplotlib.figure import Figure

        from evaluation.results.figures import rendered

        side = min(2.6 + 0.5 * len(self.ranking), 40)
        self.plot((figure := Figure((side + 1.4, side), layout="constrained")).subplots())
        contents = (
            self.as_json().encode(),
            as_csv(self.table),
            as_csv(self.ranking),
            rendered(figure, "png"),
            rendered(figure, "pdf"),
        )
        return write_files(Path(folder), dict(zip(FILE_NAMES, contents, strict=True)))

    def _parts(self) -> Iterator[RenderableType]:
        names = self.ranking["learner"].tolist()
        yield console.heading(
            f"{self.game}: mean payoff for a round, with 95% intervals from {self.runs:,} simulated runs"
        )
        cells = {(row["learner"], row["opponent"]): row for row in self.table.to_dict("records")}
        shown = names if len(names) <= _MOST_PRINTED else []
        rows = [
            [
                f"{place}  {row['learner']}",
                with_margin(row["payoff"], row["high"]),
                *(figures(cells[row["learner"], other]["payoff"], 4) for other in shown),
            ]
            for place, row in enumerate(self.ranking.to_dict("records"), start=1)
        ]
        yield console.plain_table(
            ["learner", "against all", *(f"against {place + 1}" for place in range(len(shown)))], rows
        )
