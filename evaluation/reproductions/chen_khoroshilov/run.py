"""The two reproductions: from the published figures, and from choices."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from evaluation.folder import write_files
from evaluation.reproductions.chen_khoroshilov import floors, procedure, report
from evaluation.reproductions.chen_khoroshilov.convergence import convergence
from evaluation.reproductions.chen_khoroshilov.figures import Drawing, observed_drawings, simulated_drawings
from evaluation.reproductions.chen_khoroshilov.results import results
from evaluation.reproductions.chen_khoroshilov.settings import AS_PUBLISHED, Settings
from evaluation.reproductions.chen_khoroshilov.study import MAIN_MODELS, published
from evaluation.reproductions.chen_khoroshilov.subjects import read_subjects, simulated_choices
from evaluation.results.figures import rendered
from evaluation.results.files import as_csv
from evaluation.results.stored import records, table_of
from limited_info_envs.core.checks import one_of

FORMAT_VERSION = 1
_NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]
_TABLES = ["results", "floors", "readings", "cross", "paths", "parameters", "scores", "units", "simulated-choices"]
FILE_NAMES = [
    "report.txt",
    "reproduction.json",
    *(f"{name}.csv" for name in [*_TABLES, *(f"table-{numeral}" for numeral in _NUMERALS)]),
    *(f"figure-{number}.png" for number in [*range(1, 7), "5b"]),
]
"""The name of every file that `Reproduction.save` may write."""

# Runs for Cross learning last 2,000 rounds, and their means need far fewer groups than a floor does.
_GROUPS_PER_LONG_RUN = 100


@dataclass(frozen=True, repr=False)
class Reproduction:
    """The report, the tables and the figures of a reproduction.

    Parameters
    ----------
    text
        The report, as the command prints it.
    tables
        The tables, by the names of the CSV files that `save` writes them to.
    drawings
        The figures. Each has the paper's ``number``, a method ``figure()`` that draws it, and a method ``table()`` that
        gives its points.

    Examples
    --------
    >>> from evaluation.reproductions.chen_khoroshilov import Settings, from_published
    >>> found = from_published(Settings(games=["serial"], groups=12, workers=1))
    >>> list(found.tables), [drawing.number for drawing in found.drawings]
    (['results', 'floors', 'readings'], ['3'])
    """

    text: str
    tables: dict[str, pd.DataFrame]
    drawings: list[Drawing]

    def __repr__(self) -> str:
        return self.text

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the report as text, the tables as CSV, the figures as PNG, and all as JSON that `load_result` opens.

        Parameters
        ----------
        folder
            Where to write them. It is made if it does not exist.

        Returns
        -------
        list of pathlib.Path
            The files that were written.
        """
        paths = {"paths": pd.concat(each.table() for each in self.drawings)} if self.drawings else {}
        files = {
            "report.txt": f"{self.text}\n".encode(),
            "reproduction.json": _as_json(self).encode(),
            **{f"{name}.csv": as_csv(table.round(6)) for name, table in (self.tables | paths).items()},
            **{f"figure-{each.number}.png": rendered(each.figure(), "png") for each in self.drawings},
        }
        return write_files(Path(folder), files)


def _as_json(found: Reproduction) -> str:
    tables = {name: {"columns": list(table), "rows": records(table)} for name, table in found.tables.items()}
    drawings = [each.as_stored() for each in found.drawings]
    return json.dumps({"format_version": FORMAT_VERSION, "text": found.text, "tables": tables, "drawings": drawings})


def opened(stored: dict[str, Any]) -> Reproduction:
    tables = {name: table_of(each["rows"], each["columns"]) for name, each in stored["tables"].items()}
    return Reproduction(stored["text"], tables, [Drawing.from_stored(each) for each in stored["drawings"]])


def from_published(settings: Settings = AS_PUBLISHED) -> Reproduction:
    """Reproduce all that needs only the paper's published parameters and scores.

    This simulates each treatment at the published parameters, tests the paper's Results 1-4 again on the published
    scores, and compares each score with its floor, which is the lowest score that any choices could get.

    Parameters
    ----------
    settings
        The games to cover, and how much to simulate.

    Returns
    -------
    Reproduction
        Figures 3-6 and the tables ``results``, ``floors`` and ``readings``. The table ``cross``, on the speed of Cross
        learning, comes with the median game.

    Examples
    --------
    The tests use the published scores alone, so they do not depend on the number of simulated groups.

    >>> from evaluation.reproductions.chen_khoroshilov import Settings, from_published
    >>> results = from_published(Settings(games=["serial"], groups=12, workers=1)).tables["results"]
    >>> results.loc[results["agrees"] == "NO", ["data", "test", "p"]].values.tolist()
    [['serial ASYN_r', 'PA < EWA', 0.5]]
    """
    played = floors.play_all(settings)
    against, scores = floors.scores_against_floors(played), published("scores")
    scores = scores[scores["game"].isin(settings.games)]
    tables = {"results": results(scores), "floors": against, "readings": floors.by_reading(against)}
    sections = [
        report.introduction(settings.groups, settings.seed),
        report.tests(tables["results"], scores, "the published scores"),
        *report.floor_sections(against),
    ]
    if "median" in settings.games:
        few = max(settings.groups // _GROUPS_PER_LONG_RUN, 1)
        tables["cross"] = convergence(few, settings.seed, settings.workers)
        sections.append(report.cross(tables["cross"], few))
    return Reproduction("\n\n".join(sections), tables, list(simulated_drawings(played)))


def from_choices(choices: str | os.PathLike[str] | pd.DataFrame, settings: Settings = AS_PUBLISHED) -> Reproduction:
    """Run the paper's whole procedure on choices that you supply.

    Each model is calibrated on the paper's grid, to the first nine fixed pairs or the first two cohorts of a
    treatment. It is then validated on the others, and on the rematched sessions.

    Parameters
    ----------
    choices
        A CSV file or a table with the columns that `evaluation.read_choices` takes. Actions are demands from 1 to 12,
        or choices from 0 to 1. The column ``treatment`` holds names such as "serial SYN_f" or "median omega=2.44", and
        an optional column ``source`` says whose choices these are.
    settings
        The games to cover, and how much to simulate.

    Returns
    -------
    Reproduction
        Figures 1-2 and the paper's tables (``table-I`` to ``table-X``), as far as the choices cover them, with the
        tables ``parameters``, ``scores``, ``units`` and ``results``.

    Examples
    --------
    One simulated group for each point of the grid keeps this example quick. It is far too few for real estimates.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from evaluation.reproductions.chen_khoroshilov import Settings, from_choices
    >>> choices = evaluation.simulate_choices(lie.serial_cost(), "reinforcement", sessions=12).choices
    >>> choices = choices.assign(treatment="serial SYN_f", action=choices["action"] + 1)
    >>> scores = from_choices(choices, Settings(groups=1, workers=1)).tables["scores"]
    >>> scores.groupby("split")["unit"].nunique().to_dict()
    {'calibration': 9, 'validation': 3}
    """
    source = choices if isinstance(choices, pd.DataFrame) else Path(choices).expanduser()
    subjects = read_subjects(source, settings.games)
    found = procedure.estimate(subjects, settings)
    units = [(*each, *unit) for each, data in subjects.data.items() for unit in enumerate(data.units, start=1)]
    tables = {
        **found._asdict(),
        **{f"table-{number}": table for number, table in procedure.paper_tables(found)},
        "units": pd.DataFrame(units, columns=["game", "treatment", "unit", "name"]),
        "results": results(found.scores),
    }
    sections = [
        *report.estimates(subjects, found, settings.groups, settings.seed),
        report.tests(tables["results"], found.scores, subjects.source),
    ]
    labelled = {name: table.assign(source=subjects.source) for name, table in tables.items()}
    return Reproduction("\n\n".join(sections), labelled, list(observed_drawings(subjects)))


def from_simulated_subjects(model: str, settings: Settings = AS_PUBLISHED) -> Reproduction:
    """Run the paper's whole procedure on simulated subjects, to see whether it recovers their model.

    There are as many subjects as the paper had people, and they follow the model at its published parameters. In the
    median game their window is 6.

    Parameters
    ----------
    model
        "PA" for payoff assessment, "EWA" for modified EWA or "RL" for reinforcement.
    settings
        The games to cover, and how much to simulate.

    Returns
    -------
    Reproduction
        What `from_choices` returns, labelled as simulated, with the subjects' choices in the table
        ``simulated-choices``.

    Examples
    --------
    One simulated group for each point of the grid keeps this example quick. It is far too few for real estimates.

    >>> from evaluation.reproductions.chen_khoroshilov import Settings, from_simulated_subjects
    >>> found = from_simulated_subjects("PA", Settings(games=["serial"], groups=1, workers=1))
    >>> scores = found.tables["scores"]
    >>> scores["source"].iloc[0]
    'simulated PA subjects'
    >>> scores[scores["model"].isin(["PA", "EWA", "RL"])].groupby("model")["msd"].mean().idxmin()
    'PA'
    """
    choices = simulated_choices(one_of("the simulated model", model, MAIN_MODELS), settings.treatments, settings.seed)
    found = from_choices(choices, settings)
    return replace(found, tables={**found.tables, "simulated-choices": choices})
