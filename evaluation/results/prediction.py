"""The result of a prediction, and its files."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from baseline_learners import Generalist
from evaluation.folder import write_files
from evaluation.results import console, prediction_text
from evaluation.results.files import as_csv
from evaluation.results.stored import records, table_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 1
DIFFERENCE_COLUMNS = ["outcome", "treatment", "baseline", "difference", "low", "high"]
_TABLES = ("outcomes", "differences", "paths")
_FACTS = ("designs", "unlike", "pilot", "window", "studies", "seed", "versions")
FILE_NAMES = (
    "prediction.html",
    "prediction.json",
    "prediction.png",
    "prediction.pdf",
    *(f"predicted_{name}.csv" for name in _TABLES),
)


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """The result of `predict`. Printing it shows the answer. Every ``low`` and ``high`` bound an 80% interval.

    Parameters
    ----------
    outcomes
        The ``value`` of each ``outcome`` in each ``treatment``. They are those of `compare_treatments`.
    differences
        The ``difference`` of each later ``treatment`` from the first, which is the ``baseline``.
    paths
        The ``value`` of a ``measure`` of play, for each ``treatment`` and ``role`` at each ``time``. Its ``time_unit``
        is the round or, with four matches or more, the match.
    designs
        Each treatment in words.
    unlike
        The treatments that are unlike all the studies behind the model, each with a sentence that says how.
    people
        The learner that the simulated people follow. `power` takes it, or the whole prediction, as its truth.
    pilot
        The pilot in words, if there was one.
    window, seed
        As they were given or drawn.
    studies
        The number of studies whose errors set the intervals.
    versions
        Those of this library and of the main ones that it uses.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> evaluation.predict(lie.chicken(rounds=10)).outcomes["outcome"].tolist()
    ['mean_action', 'mean_payoff', 'efficiency', 'equilibrium_share']
    """

    outcomes: pd.DataFrame
    differences: pd.DataFrame
    paths: pd.DataFrame
    designs: dict[str, str]
    unlike: dict[str, str]
    people: Generalist
    pilot: str
    window: tuple[int, int] | None
    studies: int
    seed: int
    versions: dict[str, str]

    def __repr__(self) -> str:
        return console.as_text(prediction_text.parts(self._wording))

    def plot(self) -> "Figure":
        """Draw the paths and the outcomes, with their intervals, in a new figure."""
        from evaluation.results.prediction_plot import drawn  # Matplotlib is slow to load.

        return drawn(self.paths, self.outcomes)

    def as_json(self) -> str:
        """All fields."""
        people = {"left_out": self.people.left_out, "reasoner": self.people.reasoner.tolist()}
        facts = {name: getattr(self, name) for name in _FACTS}
        tables = {name: records(getattr(self, name)) for name in _TABLES}
        return json.dumps({"format_version": FORMAT_VERSION, **facts, "people": people, **tables})

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write a report, its picture and the tables. Files from elsewhere are never overwritten."""
        from evaluation.results.figures import rendered
        from evaluation.results.page import prediction_page

        picture = rendered(figure := self.plot(), "png")
        page = prediction_page(self._wording, picture, self.seed, self.versions)
        contents = page.encode(), self.as_json().encode(), picture, rendered(figure, "pdf")
        tables = (as_csv(getattr(self, name)) for name in _TABLES)
        return write_files(Path(folder), dict(zip(FILE_NAMES, (*contents, *tables), strict=True)))

    @property
    def _wording(self) -> prediction_text.Wording:
        return prediction_text.Wording(
            prediction_text.answer(self.outcomes, self.differences),
            prediction_text.warnings(self.unlike),
            prediction_text.tables(self.outcomes, self.differences, self.window),
            [f"{name}: {words}" for name, words in self.designs.items()],
            prediction_text.method(self.studies, self.pilot, self.people.left_out),
        )


def opened(stored: dict[str, Any], file: Path) -> Prediction:
    fields = {name: stored[name] for name in _FACTS}
    fields["window"] = stored["window"] and tuple(stored["window"])
    return Prediction(
        table_of(stored["outcomes"]),
        table_of(stored["differences"], DIFFERENCE_COLUMNS),
        table_of(stored["paths"]),
        people=Generalist(adapt=False, **{name: each for name, each in stored["people"].items() if each}),
        **fields,
    )
