"""What people did, and the games they did it in."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from limited_info_envs import Design, InputError, Seat
from limited_info_envs.core.checks import listed, one_of, whole_number
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.core.feedback import FeedbackLevel, provides
from limited_info_envs.games.game import Label

MAX_ROWS = 20_000_000
UNNAMED = "your table"

HISTORY = ["treatment", "session", "subject", "episode"]
"""The columns that identify one person's play of one game, from a fresh start."""
MOMENT = ["match", "round"]
"""The columns that put a history in order. Partners change between matches, but learners carry on."""
MEETING = ["treatment", "session", "episode", *MOMENT, "group"]
"""The columns that identify one group's round."""
COLUMNS = ["treatment", "unit", "session", "group", "subject", "episode", "role", *MOMENT, "action", "payoff", "scored"]
PARTNER_ACTION = "partner_action"
"""A further column, where a file gives the other player's choice on each row. It is -1 where that is not known."""
DRAW = "draw"
"""A further column in a game with chance, with what nature drew. It is NaN where that is not known."""

# Words, numbers, and signs that do not just join two of them: those of "A+" and "x=-1", but not of "full-forgone".
_TELLING = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|(?<![^\W_])[+-](?=\w)|(?<=\S)[+-](?![^\W_])|^[+-]|[+-]$|[<>]")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A study's choices or, where only those were published, their overall frequencies.

    You get one from `load_dataset`, `read_choices` or `simulate_choices`, and pass it to `fit`, `score` or `benchmark`.

    Parameters
    ----------
    name
        What reports call the data.
    designs
        The game and protocol of each treatment whose game is known.
    unit
        The word for an independent unit, such as "session" or "pair". No person belongs to two units.
    choices
        One row for each decision, with the columns ``treatment``, ``unit``, ``session``, ``group``, ``subject``,
        ``episode``, ``role``, ``match``, ``round``, ``action``, ``payoff`` and ``scored``. Roles and actions count
        from 0, and matches and rounds from 1. A missing payoff is NaN. In a game with chance, a
        column ``draw`` may hold what nature drew.
    frequencies
        For a study that published no single choices, the ``share`` of each ``action`` over all rounds, by
        ``treatment``, ``unit`` and ``role``. Otherwise it is None.
    citation
        The study that the data come from.
    notes
        Sentences on how the data were read, such as what was dropped or assumed.
    seats
        For each treatment whose game is not known, one seat for each role. That is enough for step scores.
    payoff_disagreements
        For your own file, each line whose ``recorded`` payoff differs from the one ``computed`` from the game.
    knew_payoff_range
        Whether the subjects knew their lowest and highest payoff even without full feedback, as simulated ones do.
    covariates
        The names of further columns of ``choices``, such as a person's age. Each holds numbers or categories.
    study
        The name in `DATASETS`, if these are public data. Pretrained learners then use weights that never saw them.
    recognised
        The public studies whose people were recognised in your own file. These are left out of the weights too.

    Examples
    --------
    >>> import evaluation
    >>> data = evaluation.load_dataset("el_farol")
    >>> data.treatments
    ['only score', 'score + grid']
    >>> data.unit, len(data.units), len(data.choices)
    ('pair', 23, 2300)
    """

    name: str
    designs: Mapping[str, Design]
    unit: str
    choices: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS))
    frequencies: pd.DataFrame | None = None
    citation: str = ""
    notes: tuple[str, ...] = ()
    seats: Mapping[str, tuple[Seat, ...]] = field(default_factory=dict)
    payoff_disagreements: pd.DataFrame | None = None
    knew_payoff_range: bool = False
    covariates: tuple[str, ...] = ()
    study: str = ""
    recognised: tuple[str, ...] = ()

    def __repr__(self) -> str:
        lines = [
            f"{self.name}: {self.describe()}",
            f"Treatments: {listed(self.treatments)}",
            self.citation,
            *self.notes,
        ]
        return "\n".join(filter(None, lines))

    @property
    def treatments(self) -> list[str]:
        """The names of the treatments."""
        return [*self.designs, *self.seats]

    @property
    def studies(self) -> tuple[str, ...]:
        """The public studies whose people these are."""
        return (self.study,) if self.study else self.recognised

    def seats_of(self, treatment: str) -> tuple[Seat, ...]:
        """What each role knew before play.

        Parameters
        ----------
        treatment
            One of `treatments`.

        Returns
        -------
        tuple of Seat
            One seat for each role.
        """
        if (design := self.designs.get(treatment)) is None:
            return self.seats[treatment]
        return design.role_seats()

    def labels_of(self, treatment: str) -> tuple[tuple[Label, ...], ...]:
        """What the actions are called.

        Parameters
        ----------
        treatment
            One of `treatments`.

        Returns
        -------
        tuple of tuple
            For each role, the name or value of each action, in the order that `choices` counts them.
        """
        if (design := self.designs.get(treatment)) is not None:
            return design.game.labels[: design.game.role_count]
        return tuple(seat.labels or tuple(range(seat.actions)) for seat in self.seats[treatment])

    @property
    def action_labels(self) -> dict[str, tuple[tuple[Label, ...], ...]]:
        """`labels_of` each treatment whose game is not known."""
        return {treatment: self.labels_of(treatment) for treatment in self.seats}

    def all_seats(self) -> list[Seat]:
        """The seat of every role in every treatment."""
        return [seat for treatment in self.treatments for seat in self.seats_of(treatment)]

    @property
    def rows(self) -> pd.DataFrame:
        """The table that holds the data: `frequencies` if there are any, and otherwise `choices`."""
        return self.choices if self.frequencies is None else self.frequencies

    @cached_property
    def units(self) -> list[str]:
        """The independent units that have something to score, in the order that all results use."""
        return in_natural_order(self._scored_units().unique())

    @cached_property
    def unit_sizes(self) -> Doubles:
        """How many rows each of the `units` has to score."""
        return np.bincount(self.unit_numbers(self._scored_units())).astype(np.float64)

    def _scored_units(self) -> "pd.Series[Any]":
        return self.choices["unit"][self.choices["scored"]] if self.frequencies is None else self.frequencies["unit"]

    def unit_numbers(self, names: "pd.Series[Any]") -> Indices:
        """The position in `units` of each of these ``names``, or -1 for a unit with nothing to score."""
        return pd.Index(self.units).get_indexer_for(pd.Index(names))

    def describe(self) -> str:
        """A line of text that counts the decisions, the people and the independent units."""
        units = f"{len(self.units):,} independent {self.unit}{'s' if len(self.units) != 1 else ''}"
        if self.frequencies is not None:
            return f"choice frequencies of {units}"
        people = len(self.choices.drop_duplicates(["session", "subject"]))
        return f"{len(self.choices):,} decisions by {people:,} people in {units}"

    def select(
        self, *treatments: str, units: Iterable[str] | None = None, role: int | None = None, after_round: int = 0
    ) -> "Dataset":
        """Keep only some of the treatments or units, or score only one role or only late play.

        Parameters
        ----------
        *treatments
            The names of the treatments to keep. Letter case and punctuation do not matter, but signs do. By default all
            are kept.
        units
            The names of the independent units to keep. By default all are kept.
        role
            Score only the people in this role, counted from 0. The others' rows stay, to show what they played.
        after_round
            Score only the matches that start once this many rounds of their episode have been played. In a
            treatment with a single match, score only its later rounds. Learners still see what came before.

        Returns
        -------
        Dataset
            A new data set, whose name says what was selected.
        """
        names = [treatment_named(given, self.treatments, self.name) for given in treatments]
        kept, said = self.rows["treatment"].isin(names or self.treatments), list(names)
        if units is not None:
            known = {*self.units}
            named = [str(each) for each in ([units] if isinstance(units, str) else units)]
            kept &= self.rows["unit"].isin(
                [each if each in known else one_of("a unit", each, self.units) for each in named]
            )
            said.append(f"{len({*named}):,} of {len(known):,} {self.unit}s")
        if not len(rows := self.rows[kept].reset_index(drop=True)) and units is not None:
            raise InputError(f"that selection leaves nothing of {self.name}")
        present = {*rows["treatment"].unique()} if units is not None else names or self.treatments
        if role is not None:
            said.append(f"role {role}")
        if whole_number("after_round", after_round, 0):
            said.append(f"after round {after_round}")
        selected = replace(
            self,
            name=f"{self.name} ({', '.join(said)})" if said else self.name,
            designs={name: design for name, design in self.designs.items() if name in present},
            seats={name: seats for name, seats in self.seats.items() if name in present},
        )
        selected = replace(selected, choices=rows) if self.frequencies is None else replace(selected, frequencies=rows)
        selected = selected if role is None else selected._in_role(role)
        return selected._late(after_round) if after_round else selected

    def scored_roles(self) -> set[tuple[str, int]]:
        """Each treatment and role that has something to score."""
        rows = self.choices[self.choices["scored"]] if self.frequencies is None else self.frequencies
        return {*rows[["treatment", "role"]].drop_duplicates().itertuples(index=False, name=None)}

    def _in_role(self, role: int) -> "Dataset":
        mine = self.rows["role"] == one_of("role", role, sorted({int(each) for _, each in self.scored_roles()}))
        if self.frequencies is None:
            return self.scoring_only(mine)
        return replace(self, frequencies=self.frequencies[mine].reset_index(drop=True))

    def _late(self, after_round: int) -> "Dataset":
        if self.frequencies is not None:
            raise InputError(f"{self.name} has only overall frequencies, so no rounds can be selected")
        episode = ["treatment", "session", "episode"]
        lengths = self.choices.groupby([*episode, "match"], observed=True)["round"].max()
        before_match = (lengths.groupby(episode, observed=True).cumsum() - lengths).rename("before")
        before = self.choices[[*episode, "match"]].join(before_match, [*episode, "match"])["before"]
        is_one_match = before.groupby(self.choices["treatment"], observed=True).transform("max") == 0
        before = before.mask(is_one_match, self.choices["round"] - 1)
        if before.max() < after_round:
            what = "round" if is_one_match.all() else "match"
            raise InputError(
                f"no {what} in {self.name} starts after round {after_round}; the last starts after round {before.max()}"
            )
        return self.scoring_only(before >= after_round)

    def scoring_only(self, rows: "pd.Series[bool]") -> "Dataset":
        """Score only some of the decisions. Learners still see the others, and learn from them.

        Parameters
        ----------
        rows
            True for each row of `choices` to score. A row that was not scored before stays unscored.

        Returns
        -------
        Dataset
            A new data set with the same rows.
        """
        return replace(self, choices=self.choices.assign(scored=self.choices["scored"] & rows))

    def with_covariates(self, **columns: Any) -> "Dataset":
        """Add covariates that you worked out yourself, such as a measure of experience.

        Parameters
        ----------
        **columns
            For each name, one value for each row of `choices`: numbers, words or a pandas ``Categorical``.

        Returns
        -------
        Dataset
            A new data set with the same rows.
        """
        for name, column in columns.items():
            if name in (*COLUMNS, PARTNER_ACTION) or (name == DRAW and has_chance(self.designs.values())):
                raise InputError(f"a covariate cannot be called {name!r}, which is the name of a standard column")
            is_aligned = not isinstance(column, pd.Series) or column.index.equals(self.choices.index)
            if np.shape(column) != (len(self.choices),) or not is_aligned:
                raise InputError(f"{name} needs one value for each of the {len(self.choices):,} rows, in their order")
        covariates = tuple(dict.fromkeys([*self.covariates, *columns]))
        return replace(self, choices=self.choices.assign(**columns), covariates=covariates)

    def with_feedback(self, level: FeedbackLevel) -> "Dataset":
        """Treat people as if they had had at least this feedback, in the treatments whose game is known.

        Parameters
        ----------
        level
            "own", "forgone" or "full".

        Returns
        -------
        Dataset
            The same choices, under designs that give at least this feedback.
        """
        richer = {
            design: design.with_protocol(feedback=level)
            for design in self.designs.values()
            if not provides(design.protocol.feedback, level)
        }
        designs = {name: richer.get(design, design) for name, design in self.designs.items()}
        return replace(self, designs=designs) if richer else self


def has_chance(designs: Iterable[Design]) -> bool:
    return any(design.game.chance is not None for design in designs)


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Shorter names first, so that 9 precedes 10."""
    return sorted(names, key=lambda name: (len(name), name))


def treatment_named(given: object, treatments: Collection[str], source: str) -> str:
    """The treatment's own spelling. Letter case and punctuation do not matter, unless they tell two apart."""
    typed = str(given)
    for plain in (str, str.casefold, _plain):
        alike = [name for name in treatments if plain(name) == plain(typed)]
        if len(alike) > 1:
            raise InputError(f"the treatment {typed!r} of {source} could be any of {listed(alike)}; spell it as one")
        if alike:
            return alike[0]
    return one_of(f"the treatment of {source}", typed, treatments)


def checked_dataset(data: object) -> Dataset:
    if not isinstance(data, Dataset):
        raise InputError(f"data must come from load_dataset() or read_choices(); got a {type(data).__name__}")
    if not data.units:
        raise InputError(f"{data.name} has no decisions to score")
    return data


def in_standard_form(choices: pd.DataFrame, covariates: Sequence[str] = ()) -> pd.DataFrame:
    """`COLUMNS` in order, and rows in an order that does not depend on the source's."""
    defaults = {name: value for name, value in (("episode", 1), ("match", 1), ("scored", True)) if name not in choices}
    kinds = {**dict.fromkeys(("role", *MOMENT, "action"), "int32"), "payoff": "float64", "scored": "bool"}
    kept = [*COLUMNS, *choices.columns.intersection([PARTNER_ACTION, DRAW]).difference([*covariates]), *covariates]
    return choices.assign(**defaults)[kept].astype(kinds).sort_values([*HISTORY, *MOMENT], ignore_index=True)


def _plain(name: str) -> str:
    return "".join(_TELLING.findall(name.casefold().replace("\N{MINUS SIGN}", "-")))
