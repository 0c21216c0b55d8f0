"""What is added up while lanes play: their choices by round, and their payoffs."""

import math

import numpy as np
from numpy.typing import NDArray

from limited_info_envs import Design
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, Mask, Words, helper, kernel, lane_array
from limited_info_envs.core.packs import PACK, as_word, packs, where
from limited_info_envs.lanes.engine import Engine

Counts = NDArray[np.int64]
Window = tuple[int, int]
"""The first and the last round of each match, counted from 1."""

_FEW_ACTIONS, _BYTE = 24, 255


def empty_counts(design: Design, candidates: int, period: int = 1) -> Counts:
    """(candidate, match, row, role, action), where a row holds ``period`` rounds."""
    protocol, game = design.protocol, design.game
    rows = math.ceil(protocol.rounds / period)
    return np.zeros((candidates, protocol.matches, rows, game.role_count, max(game.actions)), np.int64)


def shares(counts: Counts) -> Doubles:
    """Counts as shares of their last axis; zeros where nobody played."""
    result: Doubles = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return result


class Tally:
    """Call `add` after each step. It counts the lanes that are ``running``, each in ``counts[candidate[lane]]``.

    Without candidates, it keeps each player's ``earned`` total (seat, group, lane) and each lane's ``rounds``, in the
    lanes that are ``measured``. With a ``window`` of rounds, call `look_at_clock` before each step.
    """

    def __init__(
        self, engine: Engine, counts: Counts, candidate: Indices | None, period: int, window: Window | None
    ) -> None:
        game, lanes = engine.design.game, engine.lanes
        _, matches, rows, roles, width = counts.shape
        players = game.players, engine.groups, lanes
        self.running: Mask = np.full(lanes, True)
        self.earned: Doubles = lane_array(players, np.float64)
        self.rounds: Ints = np.zeros(lanes, np.int32)
        self.measured: Mask = self.running if window is None else self.running.copy()
        # Neighbouring lanes of one candidate fill the same row, unless random stops set them apart.
        if engine.design.protocol.continuation is not None:
            bounds = np.arange(lanes + 1)
        else:
            bounds = np.array(
                [0, *(() if candidate is None else 1 + np.flatnonzero(candidate[1:] != candidate[:-1])), lanes]
            )
        first_rows = 0 * bounds[:-1] if candidate is None else candidate[bounds[:-1]].astype(np.int64) * matches * rows
        self._actions, self._payoffs = engine.actions.reshape(players), engine.payoffs.reshape(players)
        self._places = bounds, first_rows, first_rows.copy(), np.array(game.roles) * width
        self._counts, self._clock, self._sizes = (
            counts.reshape(-1, roles * width),
            engine.clock,
            (matches, rows, period),
        )
        self._width, self._keeps_payoffs, self._window = width, candidate is None, window

    def look_at_clock(self) -> None:
        if self._window is not None:
            _in_window(self._clock.round, *self._window, self.running, self.measured)

    def add(self) -> None:
        if self._keeps_payoffs:
            _add_payoffs(self._payoffs, self.measured, self.earned, self.rounds)
        time = self._clock.match, self._clock.round, *self._sizes
        _add_choices(self._actions, self.running, *self._places, self._width, self._counts, *time)


@kernel
def _add_payoffs(payoffs: Floats, running: Mask, earned: Doubles, rounds: Ints) -> None:
    for seat in range(len(payoffs)):
        for group in range(payoffs.shape[1]):
            for lane in packs(running.size):
                earned[seat, group, lane] += where(running[lane], payoffs[seat, group, lane], 0.0)
    for lane in packs(running.size):
        rounds[lane] += running[lane]


@kernel
def _in_window(round_: Ints, first: int, last: int, running: Mask, measured: Mask) -> None:
    for lane in packs(running.size):
        measured[lane] = running[lane] & (round_[lane] + 1 >= first) & (round_[lane] < last)


@kernel
def _add_choices(
    actions: Ints,
    running: Mask,
    bounds: Indices,
    first_rows: Indices,
    rows: Indices,
    offsets: Indices,
    width: int,
    counts: Counts,
    match: Ints,
    round_: Ints,
    matches: int,
    rows_a_match: int,
    period: int,
) -> None:
    """Count each stretch of lanes in its row, and move it to the row of the next round. Row -1 has finished."""
    words = np.empty(PACK, np.uint32)
    for stretch in range(rows.size):
        if rows[stretch] < 0:
            continue
        first, end = bounds[stretch], bounds[stretch + 1]
        for seat in range(len(actions)):
            row = counts[rows[stretch], offsets[seat] : offsets[seat] + width]
            for group in range(actions.shape[1]):
                _count(actions[seat, group, first:end], running[first:end], row, words)
        if match[first] >= matches:
            rows[stretch], running[first:end] = -1, False
        else:
            later = round_[first] if period == 1 else round_[first] // period
            rows[stretch] = first_rows[stretch] + match[first] * rows_a_match + later


@helper
def _count(chosen: Ints, running: Mask, counts: Counts, words: Words) -> None:
    packed = chosen.size // PACK * PACK if counts.size <= _FEW_ACTIONS and chosen.size >= 4 * PACK else 0
    for lane in range(packed, chosen.size):
        counts[np.uint32(chosen[np.uint64(lane)])] += running[np.uint64(lane)]
    if packed:
        _count_packs(chosen[:packed], running[:packed], counts, words)


@helper
def _count_packs(chosen: Ints, running: Mask, counts: Counts, words: Words) -> None:
    """Vector passes beat one memory update for each lane. A pass counts four actions, in the bytes of a word."""
    whole = next(packs(PACK))
    for first in range(0, chosen.size, _BYTE * PACK):
        some, counted = chosen[first : first + _BYTE * PACK], running[first : first + _BYTE * PACK]
        for lowest in range(0, counts.size, 4):
            total = as_word(0)
            for lane in packs(some.size):
                place = some[lane] - lowest
                total = total + (as_word(counted[lane] & ((place >> 2) == 0)) << as_word((place & 3) << 3))
            words[whole] = total
            for place in range(min(4, counts.size - lowest)):
                counts[lowest + place] += _sum_of_byte(words, place)


@helper
def _sum_of_byte(words: Words, place: int) -> int:
    total = np.uint32(0)
    for lane in range(PACK):
        total = np.uint32(total + ((words[lane] >> np.uint32(8 * place)) & np.uint32(_BYTE)))
    return int(total)
