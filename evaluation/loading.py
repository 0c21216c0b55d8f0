"""Opening whatever result the library saved, in this release or an earlier one."""

import json
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from evaluation.reproductions import calvano, ioannou_romero
from evaluation.reproductions.calvano import report as calvano_report
from evaluation.reproductions.chen_khoroshilov import run as chen_khoroshilov
from evaluation.reproductions.ioannou_romero import report as ioannou_romero_report
from evaluation.results import fit_files, prediction, stored
from evaluation.results.cross_play import Tournament
from evaluation.results.power import Power
from evaluation.results.public import Fit, Leaderboard
from evaluation.simulation import saved
from limited_info_envs.core.checks import InputError, listed


class _Kind(NamedTuple):
    file: str
    mark: str
    """A key that only this kind has, so that a file may be renamed."""
    latest_version: int
    opened: Callable[[dict[str, Any], Path], object]


def _board(found: dict[str, Any], file: Path) -> Leaderboard:
    return Leaderboard(**stored.board_fields(found))


def _fit(found: dict[str, Any], file: Path) -> Fit:
    return Fit(**fit_files.fit_fields(found))


def _power(found: dict[str, Any], file: Path) -> Power:
    tables = stored.table_of(found["table"]), stored.table_of(found["by_test"])
    return Power(found["question"], *tables, tuple(found["notes"]), found["repeats"], found["seed"])


def _tournament(found: dict[str, Any], file: Path) -> Tournament:
    tables = [stored.table_of(found[name]) for name in ("table", "by_role", "ranking")]
    return Tournament(found["game"], found["runs"], found["seed"], *tables)


def _calvano(found: dict[str, Any], file: Path) -> calvano.Reproduction:
    return calvano.Reproduction(**calvano_report.stored_fields(found, file))


def _chen_khoroshilov(found: dict[str, Any], file: Path) -> chen_khoroshilov.Reproduction:
    return chen_khoroshilov.opened(found)


def _ioannou_romero(found: dict[str, Any], file: Path) -> ioannou_romero.Reproduction:
    return ioannou_romero.Reproduction(**ioannou_romero_report.stored_fields(found))


_BOARD = _Kind("result.json", "units", stored.FORMAT_VERSION, _board)
_KINDS = (
    _BOARD,
    _Kind("fit.json", "estimates", fit_files.FORMAT_VERSION, _fit),
    _Kind("power.json", "question", 1, _power),
    _Kind("prediction.json", "unlike", prediction.FORMAT_VERSION, prediction.opened),
    _Kind("tournament.json", "ranking", 1, _tournament),
    _Kind("simulation.json", "measures", saved.FORMAT_VERSION, saved.opened),
    _Kind("result.json", "published_gain", calvano_report.FORMAT_VERSION, _calvano),
    _Kind("reproduction.json", "drawings", chen_khoroshilov.FORMAT_VERSION, _chen_khoroshilov),
    _Kind("result.json", "distributions", ioannou_romero_report.FORMAT_VERSION, _ioannou_romero),
)
_FILES = tuple(dict.fromkeys(kind.file for kind in _KINDS))


def load_result(path: str | os.PathLike[str]) -> Any:
    """Load any result that this or an earlier release saved.

    A fit gives back its learners. If one is of your own class, import or define that class before you ask for it.

    Parameters
    ----------
    path
        The result's JSON file, or the folder that holds it. Of a folder with several results, this opens the
        leaderboard; name the file of any other.

    Returns
    -------
    object
        A `Leaderboard`, `Fit`, `Prediction`, `Power`, `Tournament` or `SavedSimulation`, or a study's ``Reproduction``.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=50), "inertia(stay=0.8)", sessions=30)
    >>> files = evaluation.fit(data, "inertia", workers=1).save("fitted")
    >>> round(evaluation.load_result("fitted").learner.stay, 1)
    0.8
    """
    file = _file_in(Path(path)) if Path(path).is_dir() else Path(path)
    try:
        found = json.loads(file.read_bytes())
        kind = next((each for each in _KINDS if each.mark in found), _BOARD)
        if (version := found["format_version"]) in range(1, kind.latest_version + 1):
            return kind.opened(found, file)
    except OSError as error:
        raise InputError(f"cannot read {error.filename or file}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, BadZipFile, zlib.error):
        raise InputError(f"{file} is not a result that can be loaded, or is damaged") from None
    raise InputError(
        f"{file} has format version {version!r}, but this release reads up to {kind.latest_version}; upgrade it"
    )


def _file_in(folder: Path) -> Path:
    names = [name for name in _FILES if (folder / name).exists()]
    if not names:
        raise InputError(f"cannot read a result in {folder}: it has none of {listed(_FILES)}")
    if len(names) > 1 and _BOARD.file not in names:
        raise InputError(f"{folder} holds {listed(names)}; name the file to load")
    return folder / names[0]
