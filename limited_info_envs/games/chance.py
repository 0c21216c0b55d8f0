"""Nature's draws. The engine holds each as one whole number, which the game turns into payoffs."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limited_info_envs.core.checks import InputError, real_array
from limited_info_envs.core.compiled import Doubles, Indices, Ints, Mask, Words, kernel
from limited_info_envs.core.packs import as_int, as_word, packs
from limited_info_envs.core.streams import next_word

MAX_VALUES = 2**16
_WORDS = 2**32
_FEW = 32
"""Among so few values, comparing with each border in vectors beats looking one up lane by lane."""


@dataclass(frozen=True)
class Chance:
    """One of a list of values. A draw is a position in that list."""

    values: tuple[int | float, ...]
    probabilities: tuple[float, ...]

    @classmethod
    def of(cls, given: object) -> "Chance":
        """From values that are equally likely, or from each value's probability. Impossible values are left out."""
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise InputError(
                f"chance must be a list of numbers, or a dict from numbers to probabilities; got {given!r}"
            )
        values = list(itertools.islice(given, MAX_VALUES + 1))
        if not 1 <= len(values) <= MAX_VALUES:
            raise InputError(f"chance must have from 1 to {MAX_VALUES:,} values; got {given!r:.80}")
        if real_array("the values of chance", values).ndim != 1 or any(isinstance(each, str) for each in values):
            raise InputError(f"each value of chance must be one number; got {values[0]!r}")
        weights = np.full(len(values), 1 / len(values))
        if isinstance(given, Mapping):
            weights = real_array("the probabilities of chance", list(given.values()), 0, 1)
            if weights.ndim != 1 or abs(weights.sum() - 1) > 1e-6:
                raise InputError(f"the probabilities of chance must sum to 1; got {weights.sum():.10g}")
        distinct, places = np.unique(np.array(values) + 0, return_inverse=True)
        weights = np.bincount(places, weights) / weights.sum()
        return cls(tuple(distinct[weights > 0].tolist()), tuple(weights[weights > 0].tolist()))

    def numbers_of(self, draws: Indices) -> NDArray[Any]:
        numbers: NDArray[Any] = self._numbers[draws]
        return numbers

    def draws_of(self, numbers: Doubles) -> tuple[Ints, Mask]:
        """The reverse of `numbers_of`, and whether each number can be drawn at all."""
        draws = np.searchsorted((self._numbers[1:] + self._numbers[:-1]) / 2, numbers).astype(np.int32)
        return draws, np.isclose(self._numbers[draws], numbers, 1e-9, 1e-9)

    def in_words(self) -> str:
        """What follows the words "It is"."""
        if len(self.values) == 1:
            return f"always {self.values[0]:.10g}"
        if np.ptp(self.probabilities) > 1e-12:
            cases = zip(self.values, self.probabilities, strict=True)
            return ", ".join(f"{value:.10g} with a chance of {100 * chance:.6g}%" for value, chance in cases)
        if {*np.diff(self.values).tolist()} == {1} and self.values[0] == int(self.values[0]):
            return f"a whole number from {self.values[0]:.10g} to {self.values[-1]:.10g}, each being equally likely"
        return f"one of {', '.join(f'{value:.10g}' for value in self.values)}, each being equally likely"

    @cached_property
    def _numbers(self) -> NDArray[Any]:
        return np.array(self.values)

    def draw(self, state: Words, draws: Ints) -> None:
        """Fill ``draws`` (group x lane) from the lanes' streams."""
        _fill_with_bits(state, draws)
        if len(self.values) <= _FEW:
            _count_borders(self._borders, draws)
        else:
            _pick(*self._aliases, draws)

    @cached_property
    def _borders(self) -> Words:
        return np.array(np.minimum(np.cumsum(self.probabilities)[:-1] * _WORDS, _WORDS - 1), np.uint32)

    @cached_property
    def _aliases(self) -> tuple[Words, Ints]:
        """Walker's alias method: each cell is shared between its own value and one other."""
        share: Doubles = np.array(self.probabilities) * len(self.values)
        other = np.arange(len(share), dtype=np.int32)
        short, long = np.flatnonzero(share < 1).tolist(), np.flatnonzero(share >= 1).tolist()
        while short and long:
            cell = short.pop()
            other[cell] = long[-1]
            share[long[-1]] -= 1 - share[cell]
            if share[long[-1]] < 1:
                short.append(long.pop())
        return np.minimum(share * _WORDS, _WORDS - 1).astype(np.uint32), other


@dataclass(frozen=True)
class RandomBits:
    """A draw is 32 random bits, for games whose chances are too many to list. Its number is the draw itself."""

    def numbers_of(self, draws: Indices) -> NDArray[Any]:
        return draws

    def draws_of(self, numbers: Doubles) -> tuple[Ints, Mask]:
        draws = np.clip(np.nan_to_num(numbers), -_WORDS // 2, _WORDS // 2 - 1).astype(np.int32)
        return draws, draws == numbers

    def draw(self, state: Words, draws: Ints) -> None:
        _fill_with_bits(state, draws)


@kernel
def _fill_with_bits(state: Words, draws: Ints) -> None:
    lanes = state.shape[1]
    for first in range(0, draws.size, lanes):
        group = draws[first : first + lanes]
        for lane in packs(lanes):
            group[lane] = as_int(next_word(state, lane))


@kernel
def _count_borders(borders: Words, draws: Ints) -> None:
    for lane in packs(draws.size):
        word, passed = as_word(draws[lane]), 0
        for border in borders:
            passed += word >= border
        draws[lane] = passed


@kernel
def _pick(shares: Words, other: Ints, draws: Ints) -> None:
    """The top half of the product picks a cell, and the bottom half one of its two values."""
    for column in range(draws.size):
        product = np.uint64(np.uint32(draws[column])) * np.uint64(shares.size)
        cell = product >> np.uint64(32)
        is_own = np.int32(product & np.uint64(_WORDS - 1) < shares[cell])
        draws[column] = other[cell] + is_own * (np.int32(cell) - other[cell])  # A branch would be mispredicted.
