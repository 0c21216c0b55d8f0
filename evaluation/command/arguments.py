"""Games, learners and data as they are typed on the command line."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import limited_info_envs as lie
from baseline_learners import Learner, make_learner
from evaluation.data.dataset import Dataset
from evaluation.data.files.choices import read_choices
from evaluation.data.studies.catalog import DATASETS, dataset_name, load_dataset
from limited_info_envs.core.checks import InputError, listed

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]*\))")
_COMMA_BEFORE_SETTING = re.compile(r",(?=\s*\w+\s*=)")


def parse_learners(text: str) -> list[tuple[str, Learner]]:
    """Each learner of a comma-separated list, with its name as typed."""
    typed = [part.strip() for part in _COMMA_OUTSIDE_BRACKETS.split(text) if part.strip()]
    return [(part, make_learner(part)) for part in typed]


class FileOptions(NamedTuple):
    """How to read a user's own file, as typed."""

    game: str | None = None
    columns: Sequence[str] | None = None
    actions: Any = "auto"
    roles: str | None = None
    payoffs: Any = "auto"
    table: str | None = None
    unscored_rounds: int = 0


def load_data(sources: Sequence[str], treatment: str | None, options: FileOptions) -> Dataset:
    """A public study by name, or files."""
    given = [name for name, default in options._field_defaults.items() if getattr(options, name) not in (default, [])]
    first = sources[0]
    if len(sources) == 1 and dataset_name(first) in DATASETS and not (given and Path(first).is_file()):
        if given:
            raise InputError(f"--{given[0].replace('_', '-')} is for your own files; {first} brings its own settings")
        return load_dataset(first, treatment)
    if absent := [source for source in sources if not Path(source).exists()]:
        raise InputError(f"{absent[0]!r} is neither a file nor one of the data sets {listed(DATASETS)}")
    return read_choices(
        sources,
        None if options.game is None else lie.make(options.game),
        columns=_parse_columns(options.columns or ()),
        actions=_parse_names(options.actions) if "," in options.actions else options.actions,
        roles=None if options.roles is None else _parse_names(options.roles),
        payoffs=options.payoffs,
        table=options.table,
        treatment=treatment,
        unscored_rounds=options.unscored_rounds,
    )


def _parse_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _parse_columns(texts: Sequence[str]) -> dict[str, str]:
    pairs = [pair.partition("=") for text in texts for pair in _COMMA_BEFORE_SETTING.split(text)]
    if not all(equals for _, equals, _ in pairs):
        raise InputError(f"--columns takes pairs such as 'action=Effort,payoff=Profit'; got {listed(texts)}")
    return {ours.strip(): theirs.strip() for ours, _, theirs in pairs}
