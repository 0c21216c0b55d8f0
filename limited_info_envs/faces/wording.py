"""A game in words: neutral instructions and a history, which hold only what the feedback level allows."""

import itertools
import math
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.feedback import Seat
from limited_info_envs.faces.payoff_tables import PayoffTable, payoff_table
from limited_info_envs.faces.protocol_words import longest_match, protocol_sentences
from limited_info_envs.faces.replies import words_of
from limited_info_envs.games.design import Design
from limited_info_envs.games.game import Label
from limited_info_envs.games.protocol import Protocol

Labels = tuple[str, ...]

MAX_HISTORY = 10_000
MAX_TABLE_CELLS = 25_000


class Grid(NamedTuple):
    """A payoff table in words."""

    caption: str
    columns: list[str]
    rows: dict[str, list[str]]


@dataclass(frozen=True)
class Wording:
    """For one seat. Unless feedback is full, it knows nothing of the game but the `Seat` and the protocol."""

    seat: Seat
    labels: Labels
    others: tuple[Labels, ...] = ()
    """What each other member of the group calls its actions. It is empty unless feedback is full."""
    protocol: Protocol | None = None
    tables: tuple[PayoffTable | None, ...] = ()
    """Under full feedback, its payoffs for each payoff type."""
    is_alone: bool = False
    listing: tuple[int, ...] = ()
    """The order in which the actions are listed, if it is not their own."""

    @classmethod
    def of(
        cls, design: Design, position: int, labels: Sequence[str] | None = None, most_cells: int = MAX_TABLE_CELLS
    ) -> "Wording":
        game, seat = design.game, design.seat(position)
        shown = [position, *(other for other in range(game.players) if other != position and seat.others)]
        named = {names: labels_for(names, game.ordered, labels) for names in {game.labels[each] for each in shown}}
        own, *others = (named[game.labels[each]] for each in shown)
        tables = (payoff_table(each, position, own, most_cells) for each in design.games if seat.feedback == "full")
        return cls(seat, own, tuple(others), design.protocol, tuple(tables), game.players == 1)

    def shuffled(self, order: Sequence[int]) -> "Wording":
        """Action j gets the label of action ``order[j]``, also for the others who have the same labels."""
        labels = tuple(self.labels[each] for each in order)
        others = tuple(labels if each == self.labels else each for each in self.others)
        return replace(self, labels=labels, others=others, listing=tuple(np.argsort(order).tolist()))

    def rules(self) -> list[str]:
        """Paragraphs that suit people as well as programs."""
        protocol = self.protocol
        if protocol is not None and protocol.matches == longest_match(protocol) == 1:
            first = "You will make one decision, in which you choose an option and earn points."
        else:
            first = "You will make a series of decisions. Each time, you choose one option and earn points."
        if not self.is_alone:
            first += " Your points may depend on your own choice and on the choices of other participants."
        about_protocol = " ".join(protocol_sentences(protocol, self.seat, self.is_alone)) if protocol else ""
        return [paragraph for paragraph in (first, self._what_is_told(), about_protocol) if paragraph]

    def grid(self, own_type: int = 0) -> Grid | None:
        """The payoffs of this type, if they are shown."""
        if not self.tables or (table := self.tables[own_type]) is None:
            return None
        meaning = {
            "choices": "the other's option" if len(self.others) == 1 else "the others' options, in a fixed order",
            "count": f"the number of others whose option is {self.labels[-1]}",
            "sum": "the sum of the others' options",
            "lowest": "the lowest option in your group, including yours",
            "median": "the median of your group's options, including yours. That is the middle one when they are "
            "sorted, or the mean of the middle two",
        }[table.kind]
        places = sorted(range(len(table.columns)), key=lambda place: self._rank(table, place))
        return Grid(
            f"Your points in one round{self._before_noise}. Rows are your options"
            + ("." if self.is_alone else f", and columns are {meaning}."),
            [self._column(table, place) for place in places],
            {self.labels[own]: [_cell(table.rows[own][place]) for place in places] for own in self._listed},
        )

    def table(self, own_type: int = 0) -> list[str]:
        """The `grid` as a paragraph of a prompt."""
        if (grid := self.grid(own_type)) is None:
            return []
        if len(self.others) != 1:
            rows = {"": grid.columns, **grid.rows}
            return ["\n".join([grid.caption, *(" | ".join([label, *cells]) for label, cells in rows.items())])]
        choose = "play" if self._slips else "choose"
        lines = [f"Your points in one round{self._before_noise}:"] if self._before_noise or self.seat.pace > 1 else []
        for label, cells in grid.rows.items():
            cases = (f"{cell} if the other {choose}s {other}" for cell, other in zip(cells, grid.columns, strict=True))
            lines.append(f"If you {choose} {label}, you earn {', '.join(cases)}.")
        return ["\n".join(lines)]

    def line(
        self,
        moment: tuple[int, int],
        action: int,
        payoff: float,
        forgone: Iterable[float],
        others: Iterable[int],
    ) -> str:
        """One decision, made in this (match, round), both counted from 0. A payoff may be NaN, if it is not known."""
        line = f"{self._moment(*moment)}: you {self._chose} {self.labels[action]}"
        if math.isnan(payoff):
            return line + "."
        line += f" and earned {points(payoff)}."
        if paid := list(forgone):
            cases = (f"{self.labels[each]} {points(paid[each])}" for each in self._listed)
            line += f" The options would have earned: {', '.join(cases)}."
        if chosen := [own[each] for own, each in zip(self.others, others, strict=False)]:
            line += f" The other{'s' if len(chosen) > 1 else ''} {self._chose} {', '.join(chosen)}."
        return line

    def prompt(self, opening: Sequence[str], lines: Iterable[str], closing: str) -> str:
        history = "\n".join(filter(None, lines))
        paragraphs = [*self.rules(), *opening]
        if history:
            paragraphs.append(f"Your latest decisions:\n{history}")
        return "\n\n".join([*paragraphs, closing])

    def question(self, moment: tuple[int, int]) -> str:
        offer = f"{self._moment(*moment)}. The options are {', '.join(self.labels[each] for each in self._listed)}."
        return f"{offer} Which do you choose? Reply with the option alone."

    @property
    def _listed(self) -> Sequence[int]:
        return self.listing or range(len(self.labels))

    def _moment(self, match: int, round_: int) -> str:
        several = match or (self.protocol is not None and self.protocol.matches > 1)
        return f"Match {match + 1}, round {round_ + 1}" if several else f"Round {round_ + 1}"

    @property
    def _slips(self) -> bool:
        return self.protocol is not None and self.protocol.action_error > 0

    @property
    def _chose(self) -> str:
        return "played" if self._slips else "chose"

    @property
    def _before_noise(self) -> str:
        return ", before the random part" if self.protocol is not None and self.protocol.payoff_noise else ""

    def _what_is_told(self) -> str:
        level, hidden, sentences = self.seat.feedback, [], []
        seen = ["the option that you played" if self._slips else "your own choice", "your own points"]
        if level != "own":
            seen.append("what each option would have earned you")
        if not any(self.tables):
            hidden.append("how points are worked out")
        if self.others:
            sentences.append(f"There are {len(self.others) + 1:,} participants in your group, including you.")
            seen.append(f"what the others {self._chose}")
        elif not self.is_alone:
            hidden.append("what anybody else chose or earned")
        if hidden:
            sentences.append(f"You are not told {', or '.join(hidden)}.")
        listed = " and ".join(seen) if len(seen) == 2 else f"{', '.join(seen[:-1])}, and {seen[-1]}"
        return " ".join([*sentences, f"After each decision you see {listed}."])

    def _column(self, table: PayoffTable, place: int) -> str:
        if table.kind != "choices":
            return points(round(table.columns[place][0], 12), 12)
        return ", ".join(own[int(each)] for own, each in zip(self.others, table.columns[place], strict=True))

    def _rank(self, table: PayoffTable, place: int) -> list[float]:
        """Columns follow the order in which options are listed, so that they betray no other."""
        if table.kind != "choices" or not self.listing:
            return [place]
        pairs = zip(self.others, table.columns[place], strict=True)
        return [self.listing.index(int(each)) if own == self.labels else each for own, each in pairs]


def _cell(payoff: float | None) -> str:
    return "-" if payoff is None else points(round(payoff, 12))


def labels_for(names: Sequence[Label], ordered: bool, given: Sequence[str] | None = None) -> Labels:
    """Numbers for actions in a row, and otherwise letters. A name such as "cooperate" would suggest what to do."""
    if given is not None:
        labels = () if isinstance(given, str) else tuple(map(str, given))
        if len({*map(words_of, labels)} - {()}) != len(labels) or len(labels) < len(names):
            raise InputError(f"labels must be a list of {len(names)} different names; got {given!r}")
        said, meant = ([words_of(str(each)) for each in own] for own in (labels[: len(names)], names))
        if isinstance(names[0], str) and said != meant and {*said} == {*meant}:
            raise InputError(f"labels must follow the order of the actions, which is {list(names)}; got {given!r}")
        return labels[: len(names)]
    if not ordered:
        words = (itertools.product(string.ascii_uppercase, repeat=size) for size in itertools.count(1))
        return tuple(map("".join, itertools.islice(itertools.chain.from_iterable(words), len(names))))
    numbers = range(1, len(names) + 1) if isinstance(names[0], str) else names
    by_digits = (tuple(points(float(each), digits) for each in numbers) for digits in range(4, 18))
    return next(each for each in by_digits if len({*each}) == len(names))


def points(number: float, digits: int = 6) -> str:
    whole = len(str(int(abs(number))))
    return np.format_float_positional(number + 0.0, max(digits, whole), unique=False, fractional=False, trim="-")
