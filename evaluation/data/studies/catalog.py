"""The public studies, by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from evaluation.data.studies import download
from limited_info_envs import Design
from limited_info_envs.core.checks import one_of

if TYPE_CHECKING:  # The list of studies is shown without loading pandas.
    from evaluation.data.dataset import Dataset


@dataclass(frozen=True)
class Study:
    """What can be said of a study before its files are downloaded.

    Parameters
    ----------
    load
        A function that returns the study's data, after downloading them if need be.
    design
        A few words on the game.
    feedback
        The levels of feedback that people had.
    authors
        Who ran the study, and its year where that is known.
    """

    load: Callable[[], "Dataset"]
    design: str
    feedback: str
    authors: str


_STUDIES = {
    "selten_chmura": ("selten_chmura:load", "2x2 games, shares only", "full", "Selten, Chmura (2008)"),
    "chicken": ("correlated_equilibrium:load_chicken", "Chicken, fixed pairs", "own to full", "Friedman et al. (2022)"),
    "el_farol": ("el_farol:load", "entry, fixed pairs", "own, full", "Andrade-Lotero, Goldstone (2024)"),
    "ordered_bandit": ("ordered_bandit:load", "eight arms in a row", "own", "Schulz et al. (2020)"),
    "long_dilemma": ("long_dilemma:load", "dilemma, 100 rounds", "full", "Montero-Porras et al. (2022)"),
    "indefinite_dilemma": ("indefinite_dilemma:load", "dilemma, random end", "full", "Dal Bó, Fréchette (2011)"),
    "battle_of_the_exes": ("battle_of_the_exes:load", "Battle of the Sexes", "full", "Hawkins, Goldstone (2016)"),
    "inspection": ("inspection:load", "mixed equilibrium", "full", "Ferraz et al."),
    "minimum_effort": ("minimum_effort:load", "groups of four", "full", "O'Neill"),
    "moulin_vial": ("correlated_equilibrium:load_moulin_vial", "3x3", "own to full", "Friedman et al. (2022)"),
    "stag_hunt": ("stag_hunt:load", "Stag Hunt and Battle", "full", "Brocas, Carrillo (2025)"),
    "public_goods": ("public_goods:load", "groups of four", "forgone", "Fischbacher, Gächter (2010)"),
    "patent_race": ("patent_race:load", "against recorded play", "full", "Hunter et al. (2021)"),
    "restless_bandit": ("restless_bandit:load", "four drifting arms", "own", "Bahrami, Navajas (2020)"),
    "interior_public_goods": ("interior_public_goods:load", "101 actions", "forgone", "Gallier, Sturm (2021)"),
    "long_public_goods": ("long_public_goods:load", "fours, 27 rounds", "forgone", "Gächter et al. (2017)"),
    "contest": ("contest:load", "lottery and all-pay", "full", "Dechenaux, Mago"),
    "newsvendor": ("newsvendor:load", "101 orders, one player", "forgone", "Villa et al."),
    "volunteer": ("volunteer:load", "groups of 2 to 12", "own", "Goeree et al. (2017)"),
    "range_bandit": ("range_bandit:load", "two arms", "own, forgone", "Bavard et al. (2021)"),
    "volatile_bandit": ("volatile_bandit:load", "four drifting arms", "own", "Speekenbrink, Konstantinidis (2015)"),
}


def _marked(name: str, loader: str) -> "Dataset":
    data: Dataset = resolve_name(f"{__package__}.{loader}")()
    return replace(data, study=name)


DATASETS = {name: Study(partial(_marked, name, loader), *facts) for name, (loader, *facts) in _STUDIES.items()}
"""The public studies, by the names that `load_dataset` takes. Looking at this dictionary downloads nothing.

Each entry has the study's ``authors``, a few words on its ``design``, and the ``feedback`` that people had.
"""


def dataset_name(given: str) -> str:
    """The catalogue's spelling of a name, if it has one."""
    spelled = str(given).lower().replace("-", "_")
    return spelled if spelled in DATASETS else given


def load_dataset(name: str, treatment: str | None = None) -> "Dataset":
    """Load the choices of a public study.

    The study's files are downloaded from its authors the first time, and are checked against their hashes. They are
    kept in the folder named by the environment variable ``LIMITED_INFO_DATA``, or else in your user cache folder.

    Parameters
    ----------
    name
        One of the names in `DATASETS`, such as "chicken".
    treatment
        The one treatment to keep. By default all are kept.

    Returns
    -------
    Dataset
        The choices, with the design of each treatment whose game is known.

    Raises
    ------
    InputError
        If the name or the treatment is unknown, or if the files cannot be downloaded. In the last case the message
        lists each file, its address and where to put it.

    Examples
    --------
    >>> import evaluation
    >>> evaluation.load_dataset("el_farol").describe()
    '2,300 decisions by 46 people in 23 independent pairs'
    """
    data = DATASETS[one_of("the data set", dataset_name(name), DATASETS)].load()
    return data if treatment is None else data.select(treatment)


def study_files(name: str) -> list[Path]:
    """The files of a public study as its authors published them. They are downloaded if need be.

    Parameters
    ----------
    name
        One of the names in `DATASETS`.

    Returns
    -------
    list of Path
        Where the files are. The list is empty for a study that is built in.

    Examples
    --------
    >>> import evaluation
    >>> evaluation.study_files("selten_chmura")
    []
    """
    study = one_of("the data set", dataset_name(name), DATASETS)
    return download.fetch(study) if download.manifest(study) else []


def study_rows() -> list[dict[str, str]]:
    return [
        {"name": name, "design": each.design, "feedback": each.feedback, "authors": each.authors, "files": _files(name)}
        for name, each in DATASETS.items()
    ]


def treatment_rows(data: "Dataset") -> list[dict[str, str]]:
    return [
        {
            "treatment": name,
            "game": _game(data.designs.get(name)),
            "feedback": data.seats_of(name)[0].feedback,
            "knew the game": "yes" if data.seats_of(name)[0].knows_game else "no",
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
