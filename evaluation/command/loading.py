"""The data that a command's options name."""

import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from evaluation.command.arguments import parse_names, parse_pairs, split_settings
from evaluation.command.own_games import parse_games
from evaluation.command.source import Source
from evaluation.data.dataset import Dataset
from evaluation.data.files.choices import read_choices
from evaluation.data.overview import opening_lines, overview
from evaluation.data.studies.catalog import DATASETS, dataset_name, load_dataset
from limited_info_envs.core.checks import MAX_ACTIONS, InputError, listed, whole_number

_RANGE = re.compile(r"(-?\d{1,15})\.\.(-?\d{1,15})(?::([1-9]\d{0,15}))?")


def load_data(source: Source) -> Dataset:
    """A public study by name, or files."""
    data = _whole(source)
    is_whole = source.role is None and not source.after_round
    return data if is_whole else data.select(role=source.role, after_round=source.after_round)


def _whole(source: Source) -> Dataset:
    files, treatment = source.data or ["selten_chmura"], source.reading.get("treatment")
    given = [name for name in source.reading if name != "treatment"]
    first = files[0]
    if len(files) == 1 and dataset_name(first) in DATASETS and not (given and Path(first).is_file()):
        if given:
            raise InputError(f"--{given[0].replace('_', '-')} is for your own files; {first} brings its own settings")
        return load_dataset(first, treatment)
    if absent := [file for file in files if not Path(file).exists()]:
        raise InputError(f"{absent[0]!r} is neither a file nor one of the data sets {listed(DATASETS)}")
    parsers: dict[str, Callable[[Any], Any]] = {
        "game": parse_games,
        "columns": partial(parse_pairs, "--columns", "action=Effort,payoff=Profit"),
        "actions": _parse_actions,
        "roles": parse_names,
        "covariates": _parse_lists,
        "categories": _parse_lists,
        "missing": _parse_codes,
    }
    options = {name: parsers[name](typed) if name in parsers else typed for name, typed in source.reading.items()}
    return read_choices(files, **options)


def show_what_was_read(data: Dataset, json: bool) -> None:
    """Before a long job on a user's own files, so that a misreading can be stopped at once."""
    if not data.citation:
        print(*opening_lines(overview(data)), "", sep="\n", file=sys.stderr if json else sys.stdout, flush=True)


def _parse_actions(text: str) -> Any:
    if span := _RANGE.fullmatch(text.strip()):
        actions = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
        whole_number(f"the number of actions in {text}", len(actions), 1, MAX_ACTIONS)
        return actions
    return parse_names(text) if "," in text else text


def _parse_lists(texts: Sequence[str]) -> list[str]:
    return parse_names(",".join(texts))


def _parse_codes(texts: Sequence[str]) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {}
    for column, _, written in (setting.rpartition("=") for setting in split_settings(texts)):
        codes.setdefault(column.strip() or "action", []).extend(parse_names(written))
    return codes
