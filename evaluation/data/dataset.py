"""What people did, and the games they did it in."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from limited_info_envs import Design, InputError, Seat
from limited_info_envs.core.checks import one_of
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.core.feedback import FeedbackLevel, provides

MAX_ROWS = 20_000_000
UNNAMED = "your table"

HISTORY = ["treatment", "session", "subject", "episode"]
"""The columns that identify one person's play of one game, from a fresh start."""
MOMENT = ["match", "round"]
"""The columns that put a history in order. Partners change between matches, but learners carry on."""
MEETING = ["treatment", "session", "episode", *MOMENT, "group"]
"""The columns that identify one group's round."""
COLUMNS = ["treatment", "unit", "session", "group", "subject", "episode", "role", *MOMENT, "action", "payoff", "scored"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A study's choices or, where only those were published, their overall frequencies."""

    name: str
    designs: Mapping[str, Design]
    """The game and protocol of each treatment, where the game is known."""
    unit: str
    """What an independent unit is, such as a session. No person belongs to two."""
    choices: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS), repr=False)
    """A row a decision, with `COLUMNS`. Roles and actions count from 0, rounds from 1; a missing payoff is NaN."""
    frequencies: pd.DataFrame | None = field(default=None, repr=False)
    """treatment, unit, role, action and its share over all rounds."""
    citation: str = ""
    notes: tuple[str, ...] = ()
    seats: Mapping[str, tuple[Seat, ...]] = field(default_factory=dict, repr=False)
    """For each treatment whose game is not known, a seat a role. That is enough for step scores."""
    payoff_disagreements: pd.DataFrame | None = field(default=None, repr=False)
    """For your own file: each line whose recorded payoff is not the one computed from the game, with both."""

    @property
    def treatments(self) -> list[str]:
        return [*self.designs, *self.seats]

    def seats_of(self, treatment: str) -> tuple[Seat, ...]:
        """What each role knew before play."""
        if (design := self.designs.get(treatment)) is None:
            return self.seats[treatment]
        return design.role_seats()

    def all_seats(self) -> list[Seat]:
        return [seat for treatment in self.treatments for seat in self.seats_of(treatment)]

    @property
    def rows(self) -> pd.DataFrame:
        return self.choices if self.frequencies is None else self.frequencies

    @cached_property
    def units(self) -> list[str]:
        """The independent units that have something to score, in the order that all results use."""
        return in_natural_order(self._scored_units().unique())

    @cached_property
    def unit_sizes(self) -> Doubles:
        """How many rows each unit has to score."""
        return np.bincount(self.unit_numbers(self._scored_units())).astype(np.float64)

    def _scored_units(self) -> "pd.Series[Any]":
        return self.choices["unit"][self.choices["scored"]] if self.frequencies is None else self.frequencies["unit"]

    def unit_numbers(self, names: "pd.Series[Any]") -> Indices:
        """Positions in `units`; -1 for a unit with nothing to score."""
        return pd.Index(self.units).get_indexer_for(pd.Index(names))

    def describe(self) -> str:
        units = f"{len(self.units):,} independent {self.unit}{'s' * (len(self.units) != 1)}"
        if self.frequencies is not None:
            return f"choice frequencies of {units}"
        people = len(self.choices.drop_duplicates(["session", "subject"]))
        return f"{len(self.choices):,} decisions by {people:,} people in {units}"

    def select(self, *treatments: str) -> "Dataset":
        """These treatments alone."""
        names = [treatment_named(given, self.treatments, self.name) for given in treatments]
        rows = self.rows[self.rows["treatment"].isin(names)].reset_index(drop=True)
        selected = replace(
            self,
            name=f"{self.name} ({', '.join(names)})",
            designs={name: design for name, design in self.designs.items() if name in names},
            seats={name: seats for name, seats in self.seats.items() if name in names},
        )
        return replace(selected, choices=rows) if self.frequencies is None else replace(selected, frequencies=rows)

    def scoring_only(self, rows: "pd.Series[bool]") -> "Dataset":
        """Learners still see the other rows of `choices`, but are not scored on them."""
        return replace(self, choices=self.choices.assign(scored=self.choices["scored"] & rows))

    def with_feedback(self, level: FeedbackLevel) -> "Dataset":
        """As if people had had at least this feedback, in the games that are known."""
        richer = {
            design: design.with_protocol(feedback=level)
            for design in self.designs.values()
            if not provides(design.protocol.feedback, level)
        }
        designs = {name: richer.get(design, design) for name, design in self.designs.items()}
        return replace(self, designs=designs) if richer else self


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Shorter names first, so that 9 precedes 10."""
    return sorted(names, key=lambda name: (len(name), name))


def treatment_named(given: object, treatments: Collection[str], source: str) -> str:
    """The treatment's own spelling. Letter case and punctuation do not matter."""
    spellings, typed = {_plain(name): name for name in treatments}, str(given)
    name = typed if typed in treatments else spellings.get(_plain(typed), typed)
    return one_of(f"the treatment of {source}", name, treatments)


def checked_dataset(data: object) -> Dataset:
    if not isinstance(data, Dataset):
        raise InputError(f"data must come from load_dataset() or read_choices(); got a {type(data).__name__}")
    if not data.units:
        raise InputError(f"{data.name} has no decisions to score")
    return data


def in_standard_form(choices: pd.DataFrame) -> pd.DataFrame:
    """`COLUMNS` in order, and rows in an order that does not depend on the source's."""
    defaults = {name: value for name, value in (("episode", 1), ("match", 1), ("scored", True)) if name not in choices}
    kinds = {**dict.fromkeys(("role", *MOMENT, "action"), "int32"), "payoff": "float64", "scored": "bool"}
    return choices.assign(**defaults)[COLUMNS].astype(kinds).sort_values([*HISTORY, *MOMENT], ignore_index=True)


def _plain(name: str) -> str:
    return "".join(letter for letter in name.casefold() if letter.isalnum())
