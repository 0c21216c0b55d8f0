"""A game in words: neutral instructions and a history, which hold only what the protocol allows."""

import itertools
import math
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.faces.payoff_tables import PayoffTable, payoff_table
from limited_info_envs.faces.protocol_words import longest_match, protocol_sentences
from limited_info_envs.faces.replies import words_of
from limited_info_envs.games.chance import Chance
from limited_info_envs.games.design import Design
from limited_info_envs.games.game import Label
from limited_info_envs.games.protocol import Protocol
from limited_info_envs.games.seat import Seat

Labels = tuple[str, ...]

MAX_HISTORY = 10_000
MAX_TABLE_CELLS = 25_000


class Grid(NamedTuple):
    """A payoff table in words."""

    caption: str
    columns: list[str]
    rows: dict[str, list[str]]


class Shown(NamedTuple):
    """A table that a player who knows the game is shown."""

    of_type: int
    earner: int
    """0 for the player's own seat, and k for the k-th of the others."""
    table: PayoffTable


@dataclass(frozen=True)
class Wording:
    """For one seat. Unless the player knows the game, it holds nothing of it but the `Seat` and the protocol."""

    seat: Seat
    labels: Labels
    others: tuple[Labels, ...] = ()
    """What each other member of the group calls its actions, if the player knows the game or sees those actions."""
    protocol: Protocol | None = None
    tables: tuple[Shown, ...] = ()
    is_alone: bool = False
    listing: tuple[int, ...] = ()
    """The order in which the actions are listed, if it is not their own."""
    rule: str = ""
    """What a player who knows the game is told beside the tables."""
    has_chance: bool = False
    draw_name: str = ""

    @classmethod
    def of(
        cls, design: Design, position: int, labels: Sequence[str] | None = None, most_cells: int = MAX_TABLE_CELLS
    ) -> "Wording":
        game, seat = design.game, design.seat(position)
        rest = [other for other in range(game.players) if other != position and (seat.others or seat.knows_game)]
        named = {
            names: labels_for(names, game.ordered, labels) for names in {game.labels[n] for n in [position, *rest]}
        }
        own, *others = (named[game.labels[each]] for each in [position, *rest])
        draw_name = game.draw_name if seat.feedback == "full" else ""
        wording = cls(seat, own, tuple(others), design.protocol, is_alone=game.players == 1, draw_name=draw_name)
        if not seat.knows_game:
            return wording
        are_alike = len({design.seat(role).knowledge for role in range(game.role_count)}) == 1
        tables = tuple(
            Shown(of_type, place, table)
            for of_type, typed in enumerate(design.games)
            for place, earner in enumerate([position] if are_alike else [position, *rest])
            if (table := payoff_table(typed, position, earner, own, most_cells)) is not None
        )
        # A rule speaks of one type's payoffs, and of numbers as the game has them.
        rule = game.rule if len(design.games) == 1 and (labels is None or not game.ordered) else ""
        if tables and not rule and isinstance(game.chance, Chance):
            drawn = f"the {game.draw_name}, which" if game.draw_name else "a number that"
            rule = f"Points also depend on {drawn} is drawn at random in each round. It is {game.chance.in_words()}."
        if (tables or rule) and are_alike and rest:
            rule = (
                f"{rule} {'For each type, e' if len(design.games) > 1 else 'E'}verybody's points are worked out alike."
            )
        return replace(wording, tables=tables, rule=rule.strip(), has_chance=game.chance is not None)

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
        return [paragraph for paragraph in (first, self._what_is_told(), about_protocol, self.rule) if paragraph]

    def grids(self, own_type: int = 0) -> list[Grid]:
        """The tables that a player of this type is shown, its own first."""
        return [self._grid(each, own_type) for each in self._own_first(own_type)]

    def table(self, own_type: int = 0) -> list[str]:
        """The `grids` as paragraphs of a prompt."""
        return ["\n".join(self._lines(each, own_type)) for each in self._own_first(own_type)]

    def line(
        self,
        moment: tuple[int, int],
        action: int,
        payoff: float,
        forgone: Iterable[float],
        others: Iterable[int],
        draw: float | None = None,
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
        if draw is not None:
            line += f" The {self.draw_name} was {points(draw, 10)}."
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

    def _own_first(self, own_type: int) -> list[Shown]:
        return sorted(self.tables, key=lambda each: (each.of_type, each.earner) != (own_type, 0))

    def _heading(self, shown: Shown, own_type: int) -> str:
        """Whose points a table holds."""
        has_types = any(each.of_type for each in self.tables)
        if shown.earner:
            whose = "The other's points" if len(self.others) == 1 else f"The points of other number {shown.earner}"
            whose += f", if it is of type {shown.of_type + 1}," if has_types else ""
        else:
            whose = (
                "Your points" if shown.of_type == own_type else f"Your points, were you of type {shown.of_type + 1},"
            )
        has_noise = self.protocol is not None and self.protocol.payoff_noise
        return (
            f"{whose} in one round{', on average' if self.has_chance else ''}"
            f"{', before the random part' if has_noise else ''}"
        )

    def _grid(self, shown: Shown, own_type: int) -> Grid:
        table = shown.table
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
            f"{self._heading(shown, own_type)}. Rows are your options"
            + ("." if self.is_alone else f", and columns are {meaning}."),
            [self._column(table, place) for place in places],
            {self.labels[own]: [_cell(table.rows[own][place]) for place in places] for own in self._listed},
        )

    def _lines(self, shown: Shown, own_type: int) -> list[str]:
        grid, heading = self._grid(shown, own_type), self._heading(shown, own_type)
        if len(self.others) != 1:
            rows = {"": grid.columns, **grid.rows}
            return [grid.caption, *(" | ".join([label, *cells]) for label, cells in rows.items())]
        choose, earns = "play" if self._slips else "choose", "the other earns" if shown.earner else "you earn"
        lines = [] if heading == "Your points in one round" and self.seat.pace == 1 else [f"{heading}:"]
        for label, cells in grid.rows.items():
            cases = (f"{cell} if the other {choose}s {other}" for cell, other in zip(cells, grid.columns, strict=True))
            lines.append(f"If you {choose} {label}, {earns} {', '.join(cases)}.")
        return lines

    def _what_is_told(self) -> str:
        level, hidden, sentences = self.seat.feedback, [], []
        seen = ["the option that you played" if self._slips else "your own choice", "your own points"]
        if level != "own":
            seen.append("what each option would have earned you")
        if not (self.tables or self.rule):
            hidden.append("how points are worked out")
        if self.others:
            sentences.append(f"There are {len(self.others) + 1:,} participants in your group, including you.")
        if self.seat.others:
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
