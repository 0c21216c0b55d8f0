"""People's play in fixed pairs."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from evaluation.data.dataset import Dataset, checked_dataset, treatment_named
from evaluation.data.files.sources import values_of
from evaluation.reproductions.files import read_as_it_is
from evaluation.reproductions.ioannou_romero.paper import GAMES
from limited_info_envs import Design, InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Doubles, Indices


class Pairs(NamedTuple):
    """One entry for each match of two people."""

    design: Design
    unit: Indices
    """(pair,): its position among the data's independent units."""
    payoffs: Doubles
    """(seat, pair): means a round."""
    actions: list[Indices]
    """For each pair, (round, seat), over the rounds in which both chose."""


def pairs_of(data: Dataset) -> Pairs:
    """The pairs of a data set of one treatment. Payoffs are the game's, for the actions recorded."""
    designs = list(checked_dataset(data).designs.values())
    if len(designs) != 1 or data.frequencies is not None:
        raise InputError(f"the distance needs the choices of one treatment; {data.name} has {listed(data.treatments)}")
    if designs[0].game.players != 2 or designs[0].protocol.matching != "fixed":
        raise InputError(f"the distance needs fixed pairs, which {data.name} does not have")
    units, actions = [], []
    for (*_, group), rows in data.choices.groupby(["session", "episode", "match", "group"], observed=True):
        played = rows.pivot_table("action", "round", ["role", "subject"], "first", observed=True)
        if played.shape[1] != 2 or played.dropna().empty:
            raise InputError(f"group {group} of {data.name} must be two people who play each other throughout")
        units.append(rows["unit"].iloc[0])
        actions.append(played.dropna().to_numpy(np.int32))
    payoffs = np.array([designs[0].game.payoffs(each.T).mean(axis=1) for each in actions]).T
    return Pairs(designs[0], np.array([data.units.index(unit) for unit in units]), payoffs, actions)


def read_paper_data(path: Path) -> dict[str, Pairs]:
    """By game, from a file as `read_choices` takes it, whose ``treatment`` column names each row's game."""
    if not (treatments := values_of(path, "treatment")):
        raise InputError(f"{path.name} needs rows with a treatment column that names the game: {listed(GAMES)}")
    spellings: dict[str, str] = {}
    for treatment in treatments:
        name = treatment_named(treatment, GAMES, path.name)
        if spellings.setdefault(name, treatment).casefold() != treatment.casefold():
            raise InputError(f"{path.name} calls one game both {spellings[name]!r} and {treatment!r}; use one name")
    return {name: pairs_of(read_as_it_is(path, GAMES[name], treatment=spellings[name])) for name in sorted(spellings)}
