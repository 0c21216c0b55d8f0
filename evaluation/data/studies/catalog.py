"""The public studies, by name."""

from collections.abc import Callable
from dataclasses import dataclass

from evaluation.data.dataset import Dataset
from evaluation.data.studies import (
    battle_of_the_exes,
    chicken,
    download,
    el_farol,
    indefinite_dilemma,
    inspection,
    long_dilemma,
    minimum_effort,
    ordered_bandit,
    selten_chmura,
)
from limited_info_envs import Design
from limited_info_envs.core.checks import one_of


@dataclass(frozen=True)
class Study:
    """What can be said of a study before its files are downloaded."""

    load: Callable[[], Dataset]
    design: str
    feedback: str
    authors: str


DATASETS = {
    "selten_chmura": Study(selten_chmura.load, "2x2 games, shares only", "own", "Selten, Chmura (2008)"),
    "chicken": Study(chicken.load, "Chicken, fixed pairs", "own to full", "Friedman et al. (2022)"),
    "el_farol": Study(el_farol.load, "entry, fixed pairs", "own, full", "Andrade-Lotero, Goldstone (2024)"),
    "ordered_bandit": Study(ordered_bandit.load, "eight arms in a row", "own", "Schulz et al. (2020)"),
    "long_dilemma": Study(long_dilemma.load, "dilemma, 100 rounds", "full", "Montero-Porras et al. (2022)"),
    "indefinite_dilemma": Study(indefinite_dilemma.load, "dilemma, random end", "full", "Dal Bó, Fréchette (2011)"),
    "battle_of_the_exes": Study(battle_of_the_exes.load, "Battle of the Sexes", "full", "Hawkins, Goldstone (2016)"),
    "inspection": Study(inspection.load, "mixed equilibrium", "full", "Ferraz et al."),
    "minimum_effort": Study(minimum_effort.load, "groups of four", "full", "O'Neill"),
}


def dataset_name(given: str) -> str:
    """The catalogue's spelling of a name, if it has one."""
    spelled = str(given).lower().replace("-", "_")
    return spelled if spelled in DATASETS else given


def load_dataset(name: str, treatment: str | None = None) -> Dataset:
    """A public study, with all its treatments or one. Files are downloaded once, into ``LIMITED_INFO_DATA`` if set."""
    data = DATASETS[one_of("the data set", dataset_name(name), DATASETS)].load()
    return data if treatment is None else data.select(treatment)


def study_rows() -> list[dict[str, str]]:
    return [
        {"name": name, "design": each.design, "feedback": each.feedback, "authors": each.authors, "files": _files(name)}
        for name, each in DATASETS.items()
    ]


def treatment_rows(data: Dataset) -> list[dict[str, str]]:
    return [
        {
            "treatment": name,
            "game": _game(data.designs.get(name)),
            "feedback": data.seats_of(name)[0].feedback,
            "data": data.select(name).describe(),
        }
        for name in data.treatments
    ]


def _files(name: str) -> str:
    if not download.manifest(name):
        return "built in"
    size = sum(int(entry["bytes"]) for entry in download.missing(name))
    return f"{size / 1e6:.2g} MB to get" if size else "on disk"


def _game(design: Design | None) -> str:
    if design is None:
        return "not recorded"
    protocol = design.protocol
    length = f"{protocol.rounds} rounds" if protocol.continuation is None else f"continuation {protocol.continuation}"
    return f"{design.name}, {length}, {protocol.matching} matching"
