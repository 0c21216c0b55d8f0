"""Opening whatever result the library saved, in this release or an earlier one."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from evaluation.results import fit_files, stored
from evaluation.results.cross_play import Tournament
from evaluation.results.power import Power
from evaluation.results.public import Fit, Leaderboard
from limited_info_envs.core.checks import InputError, listed


class _Kind(NamedTuple):
    file: str
    mark: str
    """A key that only this kind has, so that a file may be renamed."""
    latest_version: int
    opened: Callable[[dict[str, Any]], object]


def _power(found: dict[str, Any]) -> Power:
    tables = stored.table_of(found["table"]), stored.table_of(found["by_test"])
    return Power(found["question"], *tables, tuple(found["notes"]), found["repeats"], found["seed"])


def _tournament(found: dict[str, Any]) -> Tournament:
    tables = [stored.table_of(found[name]) for name in ("table", "by_role", "ranking")]
    return Tournament(found["game"], found["runs"], found["seed"], *tables)


_BOARD = _Kind("result.json", "units", stored.FORMAT_VERSION, lambda found: Leaderboard(**stored.board_fields(found)))
_KINDS = (
    _BOARD,
    _Kind("fit.json", "estimates", fit_files.FORMAT_VERSION, lambda found: Fit(**fit_files.fit_fields(found))),
    _Kind("power.json", "question", 1, _power),
    _Kind("tournament.json", "ranking", 1, _tournament),
)


def load_result(path: str | os.PathLike[str]) -> Any:
    """Load a leaderboard, a fit, a power study or a tournament that this or an earlier release saved.

    A fit gives back its learners. If one is of your own class, import or define that class before you ask for it.

    Parameters
    ----------
    path
        The result's JSON file, or the folder that holds it. Of a folder with several results, this opens the
        leaderboard; name the file of any other.

    Returns
    -------
    Leaderboard, Fit, Power or Tournament
        The stored result.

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
            return kind.opened(found)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{file} is not a result that can be loaded, or is damaged") from None
    raise InputError(
        f"{file} has format version {version!r}, but this release reads up to {kind.latest_version}; upgrade it"
    )


def _file_in(folder: Path) -> Path:
    names = [kind.file for kind in _KINDS if (folder / kind.file).exists()]
    if not names:
        raise InputError(f"cannot read a result in {folder}: it has none of {listed(kind.file for kind in _KINDS)}")
    if len(names) > 1 and _BOARD.file not in names:
        raise InputError(f"{folder} holds {listed(names)}; name the file to load")
    return folder / names[0]
