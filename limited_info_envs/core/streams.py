"""One random stream a lane: xoshiro128+ (Blackman and Vigna), started by SplitMix64 as its authors advise.

A stream depends only on the seed, its purpose and the lane's number, so results never depend on how lanes are cut
into chunks or spread over workers. Lanes with equal numbers share their draws: common random numbers.
"""

import copy
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Floats, Indices, Words, helper, kernel, lane_array
from limited_info_envs.core.packs import as_word, float_with_bits, packs

Seeds = int | list[int] | None

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_BITS_OF_ONE = 0x3F800000


def resolve_seed(seed: int | None) -> int:
    """The seed itself, or fresh entropy from the operating system for ``None``."""
    return int(np.random.default_rng().integers(2**63)) if seed is None else whole_number("seed", seed, low=0)


class Streams:
    """The streams of the lanes numbered ``lane_ids``. Different ``purpose`` numbers give unrelated streams.

    A list gives each lane a seed of its own.
    """

    def __init__(self, seed: Seeds, lane_ids: Indices, purpose: int = 0) -> None:
        seeds = seed if isinstance(seed, list) else [resolve_seed(seed)]
        self.lanes, self._origin = (
            len(lane_ids),
            (np.array([_key(each, purpose) for each in seeds]), lane_ids.astype(np.uint64)),
        )

    @cached_property
    def state(self) -> Words:
        """Made at its first use, since most learners draw nothing while they follow people."""
        _seed(*self._origin, state := lane_array((4, self.lanes), np.uint32))
        return state

    def take(self, lanes: Indices) -> "Streams":
        """A copy of some lanes' streams, which then go their own way."""
        taken = copy.copy(self)
        taken.lanes, taken.state = len(lanes), self.state.take(lanes, axis=1)
        return taken

    def uniform(self, *shape: int) -> Floats:
        """Draws strictly between 0 and 1, of shape ``(*shape, lane)``."""
        draws = np.empty((*shape, self.lanes), np.float32)
        _fill_uniform(self.state, draws.reshape(-1, self.lanes))
        return draws

    def normal(self, *shape: int) -> Floats:
        """Standard normal draws, of shape ``(*shape, lane)``."""
        draws = np.empty((*shape, self.lanes), np.float32)
        _fill_normal(self.state, draws.reshape(-1, self.lanes))
        return draws


@lru_cache(4096)
def _key(seed: int, purpose: int) -> np.uint64:
    key: np.uint64 = np.random.SeedSequence(seed, spawn_key=(purpose,)).generate_state(1, np.uint64)[0]
    return key


@helper
def splitmix64(seed: np.uint64, position: np.uint64) -> np.uint64:
    """The output of SplitMix64 at this position, counted from 1."""
    mixed = seed + position * _GOLDEN_GAMMA
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@kernel
def _seed(keys: Indices, lane_ids: Indices, state: Words) -> None:
    for lane in range(lane_ids.size):
        key = keys[min(lane, keys.size - 1)]
        for half in range(2):
            bits = splitmix64(key, np.uint64(2) * lane_ids[lane] + np.uint64(half + 1))
            state[2 * half, lane], state[2 * half + 1, lane] = np.uint32(bits), np.uint32(bits >> np.uint64(32))


@helper
def next_word(state: Words, lane: Any) -> Any:
    """A pack of 32 random bits a lane."""
    first, second, third, fourth = state[0, lane], state[1, lane], state[2, lane], state[3, lane]
    word, third, fourth = first + fourth, third ^ first, fourth ^ second
    state[0, lane], state[1, lane] = first ^ fourth, second ^ third
    state[2, lane], state[3, lane] = third ^ (second << 9), (fourth << 11) | (fourth >> 21)
    return word


@helper
def scramble(word: Any, index: int) -> Any:
    """Further words from one, in any order: a Weyl sequence through two rounds of multiply and shift."""
    mixed = word + as_word(index) * 0x9E3779B9
    mixed = (mixed ^ (mixed >> 16)) * 0x7FEB352D
    return (mixed ^ (mixed >> 15)) * 0x846CA68B


@helper
def to_uniform(word: Any) -> Any:
    """The top 23 bits, centred in their cell, so that neither 0 nor 1 comes up."""
    return float_with_bits((word >> 9) | _BITS_OF_ONE) - (1 - 2.0**-24)


@helper
def next_uniform(state: Words, lane: Any) -> Any:
    return to_uniform(next_word(state, lane))


@kernel
def _fill_uniform(state: Words, draws: Floats) -> None:
    for lane in packs(state.shape[1]):
        for row in range(len(draws)):
            draws[row, lane] = next_uniform(state, lane)


@kernel
def _fill_normal(state: Words, draws: Floats) -> None:
    """By the Box-Muller transform."""
    angle = np.empty(state.shape[1], np.float32)
    for number in range(len(draws)):
        row = draws[number]
        for pack in packs(row.size):
            row[pack], angle[pack] = next_uniform(state, pack), 2 * np.pi * next_uniform(state, pack)
        for lane in range(row.size):
            row[lane] = np.sqrt(np.float32(-2) * np.log(row[lane])) * np.cos(angle[lane])
