"""The two reproductions: from the published figures, and from choices."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from evaluation.reproductions.chen_khoroshilov import floors, procedure, report
from evaluation.reproductions.chen_khoroshilov.convergence import convergence
from evaluation.reproductions.chen_khoroshilov.figures import Drawing, observed_drawings, simulated_drawings
from evaluation.reproductions.chen_khoroshilov.results import results
from evaluation.reproductions.chen_khoroshilov.settings import AS_PUBLISHED, Settings
from evaluation.reproductions.chen_khoroshilov.study import MAIN_MODELS, published
from evaluation.reproductions.chen_khoroshilov.subjects import read_subjects, simulated_choices
from evaluation.results.files import as_csv
from evaluation.results.folder import write_files
from evaluation.results.plot import rendered
from limited_info_envs.core.checks import one_of

_NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]
_TABLES = ["results", "floors", "readings", "cross", "paths", "parameters", "scores", "units", "simulated-choices"]
FILE_NAMES = [
    "report.txt",
    *(f"{name}.csv" for name in [*_TABLES, *(f"table-{numeral}" for numeral in _NUMERALS)]),
    *(f"figure-{number}.png" for number in [*range(1, 7), "5b"]),
]
"""All that a reproduction may write."""

# Runs for Cross learning last 2,000 rounds, and their means need far fewer groups than a floor does.
_GROUPS_PER_LONG_RUN = 100


@dataclass(frozen=True)
class Reproduction:
    text: str
    tables: dict[str, pd.DataFrame]
    drawings: list[Drawing]

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        paths = {"paths": pd.concat(each.table() for each in self.drawings)} if self.drawings else {}
        files = {
            "report.txt": f"{self.text}\n".encode(),
            **{f"{name}.csv": as_csv(table.round(6)) for name, table in (self.tables | paths).items()},
            **{f"figure-{each.number}.png": rendered(each.figure(), "png") for each in self.drawings},
        }
        return write_files(Path(folder), files)


def from_published(settings: Settings = AS_PUBLISHED) -> Reproduction:
    """Simulate the published parameters, test the published scores again, and set them against their floors."""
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
    """Run the paper's whole procedure on a CSV file or a table of choices, for Tables I-X and Figures 1-2."""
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
    """`from_choices` on subjects who follow ``model`` at its published parameters, which it should recover."""
    choices = simulated_choices(one_of("the simulated model", model, MAIN_MODELS), settings.treatments, settings.seed)
    found = from_choices(choices, settings)
    return replace(found, tables={**found.tables, "simulated-choices": choices})
