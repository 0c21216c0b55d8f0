"""A game in words: neutral instructions and a history, which hold only what the feedback level allows."""

import itertools
import math
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.feedback import Seat
from limited_info_envs.faces.replies import words_of
from limited_info_envs.games.design import Design
from limited_info_envs.games.game import Label
from limited_info_envs.games.protocol import Protocol

Labels = tuple[str, ...]

MAX_HISTORY = 10_000


@dataclass(frozen=True)
class Wording:
    """For one seat. It knows nothing of the game but the `Seat`, what actions are called, and the protocol."""

    seat: Seat
    labels: Labels
    others: tuple[Labels, ...] = ()
    """What each other member of the group calls its actions. It is empty unless feedback is full."""
    protocol: Protocol | None = None
    listing: tuple[int, ...] = ()
    """The order in which the actions are listed, if it is not their own."""

    @classmethod
    def of(cls, design: Design, position: int, labels: Sequence[str] | None = None) -> "Wording":
        game, seat = design.game, design.seat(position)
        shown = [position, *(other for other in range(game.players) if other != position and seat.others)]
        own, *others = (labels_for(game.labels[each], game.ordered, labels) for each in shown)
        return cls(seat, own, tuple(others), design.protocol)

    def rules(self) -> list[str]:
        """Paragraphs that suit people as well as programs."""
        told = {
            "own": "You are not told how points are worked out, or what anybody else chose or earned. After each "
            "decision you see your own choice and your own points.",
            "forgone": "You are not told what anybody else chose or earned. After each decision you see your own "
            "choice, your own points, and what each option would have earned you.",
            "full": f"There are {len(self.others) + 1} participants in your group. After each decision you see your "
            "own choice, your own points, what each option would have earned you, and what the others chose.",
        }
        first = (
            "You will make a series of decisions. Each time, you choose one option and earn points. Your points may "
            "depend on your own choice and on the choices of other participants."
        )
        return list(filter(None, [first, told[self.seat.feedback], " ".join(self._protocol_sentences())]))

    def shuffled(self, order: Sequence[int]) -> "Wording":
        """Action j gets the label of action ``order[j]``, also for the others who have the same labels."""
        labels = tuple(self.labels[each] for each in order)
        others = tuple(labels if each == self.labels else each for each in self.others)
        return replace(self, labels=labels, others=others, listing=tuple(np.argsort(order).tolist()))

    def table(self, payoffs: Sequence[Sequence[float]] | None) -> list[str]:
        if payoffs is None:
            return []
        other_labels, lines = self.others[0], []
        columns = self._listed if other_labels == self.labels else range(len(other_labels))
        for action in self._listed:
            cases = [f"{points(payoffs[action][each])} if the other chooses {other_labels[each]}" for each in columns]
            lines.append(f"If you choose {self.labels[action]}, you earn {', '.join(cases)}.")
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
        line = f"{self._moment(*moment)}: you chose {self.labels[action]}"
        if math.isnan(payoff):
            return line + "."
        line += f" and earned {points(payoff)}."
        if paid := list(forgone):
            cases = (f"{self.labels[each]} {points(paid[each])}" for each in self._listed)
            line += f" The options would have earned: {', '.join(cases)}."
        if chosen := [own[each] for own, each in zip(self.others, others, strict=False)]:
            line += f" The other{'s' * (len(chosen) > 1)} chose {', '.join(chosen)}."
        return line

    def prompt(self, opening: Sequence[str], lines: Iterable[str], closing: str) -> str:
        history = "\n".join(filter(None, lines))
        return "\n\n".join([*self.rules(), *opening, *[f"Your latest decisions:\n{history}"] * bool(history), closing])

    def question(self, moment: tuple[int, int]) -> str:
        offer = f"{self._moment(*moment)}. The options are {', '.join(self.labels[each] for each in self._listed)}."
        return f"{offer} Which do you choose? Reply with the option alone."

    @property
    def _listed(self) -> Sequence[int]:
        return self.listing or range(len(self.labels))

    def _moment(self, match: int, round_: int) -> str:
        several = match or (self.protocol is not None and self.protocol.matches > 1)
        return f"Match {match + 1}, round {round_ + 1}" if several else f"Round {round_ + 1}"

    def _protocol_sentences(self) -> Iterable[str]:
        if (protocol := self.protocol) is None:
            return
        whole = "a match" if protocol.matches > 1 else "the task"
        if protocol.matches > 1:
            yield f"There are {protocol.matches:,} matches."
        if protocol.continuation is None:
            yield f"{whole.capitalize()} lasts {protocol.rounds:,} round{'s' * (protocol.rounds > 1)}."
        else:
            yield f"After each round, {whole} goes on with a chance of {100 * protocol.continuation:g}%."
        if protocol.groups > 1 and (protocol.matching == "random" or protocol.matches > 1):
            yield f"Groups are drawn anew for each {'round' if protocol.matching == 'random' else 'match'}."
        else:
            yield "You stay in the same group throughout."
        if self.seat.pace > 1:
            yield f"Your choice stands for {self.seat.pace} rounds, and you see their points as one sum."
        if protocol.action_error:
            yield f"With a chance of {100 * protocol.action_error:g}%, a random option takes the place of your choice."
        if protocol.payoff_noise:
            yield "Your points also have a random part."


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
