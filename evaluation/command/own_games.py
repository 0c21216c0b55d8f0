"""Games as they are typed on the command line: by name, as a user's own function, or as a payoff table."""

import pkgutil
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import limited_info_envs as lie
from limited_info_envs import Design, InputError
from limited_info_envs.core.checks import listed, parse_call

_FILE_AND_SETTINGS = re.compile(r"(.+\.(?:csv|tsv|txt))\s*(\(.*\))?", re.IGNORECASE | re.DOTALL)
_FUNCTION_AND_SETTINGS = re.compile(r"([^=]+):(\w+)\s*(\(.*\))?", re.DOTALL)


def parse_games(texts: Sequence[str]) -> Design | dict[str, Design] | None:
    """One game for all, or one for each TREATMENT=GAME."""
    treatments = [text.partition("(")[0].rpartition("=")[0] for text in texts]
    if treatments in ([], [""]):
        return parse_game(texts[0]) if texts else None
    if not all(treatments) or len({*treatments}) < len(texts):
        raise InputError(f"give --game once, or once for each treatment as TREATMENT=GAME; got {listed(texts)}")
    return parse_treatments(texts)


def parse_treatments(texts: Sequence[str]) -> dict[str, Design]:
    """A game for each, as NAME=GAME or else under the name that it was typed with."""
    names = [text.partition("(")[0].rpartition("=")[0] for text in texts]
    games = {
        name.strip() or text: parse_game(text.removeprefix(f"{name}=")) for name, text in zip(names, texts, strict=True)
    }
    if len(games) < len(texts):
        raise InputError(f"treatments need different names, as in a=chicken b=chicken; got {listed(texts)}")
    return games


def parse_game(text: str) -> Design:
    if table := _FILE_AND_SETTINGS.fullmatch(text.strip()):
        from evaluation.data.files.payoff_table import read_payoff_table  # It needs pandas, which is slow to load.

        pairs, labels = read_payoff_table(Path(table[1]).expanduser())
        return lie.matrix_game(pairs, **{"labels": labels, **_settings(table[2])}).design
    if function := _FUNCTION_AND_SETTINGS.fullmatch(text.strip()):
        return _own_game(function[1], function[2], _settings(function[3]))
    return lie.make(text).design


def _settings(brackets: str | None) -> dict[str, Any]:
    return parse_call(f"game{brackets or ''}")[1]


def _own_game(module: str, name: str, settings: dict[str, Any]) -> Design:
    """The module is a name that Python finds, also in the working folder, or the path of a file."""
    path = Path(module).expanduser()
    folder, module = (path.parent, path.stem) if path.suffix == ".py" else (Path(), module)
    # It stays on the path, since worker processes import the module too.
    sys.path.insert(0, str(folder.absolute()))
    try:
        found = pkgutil.resolve_name(f"{module}:{name}")
        return lie.design_of(found(**settings) if callable(found) or settings else found)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"the game {module}:{name} could not be made: {type(error).__name__}: {error}") from None
