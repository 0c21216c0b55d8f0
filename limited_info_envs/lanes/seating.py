"""Who meets whom."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from limited_info_envs.core.compiled import Floats, Ints, Mask, kernel
from limited_info_envs.core.packs import as_int, packs, where
from limited_info_envs.core.streams import Streams

_FEW = 12
"""Among so few players of a role, comparing with each of them in vectors beats looking one up lane by lane."""


class Seating:
    """``occupant[place, lane]`` is the player at a place. Both are numbered ``seat * groups + group``."""

    def __init__(self, players: int, roles: int, groups: int, streams: Streams) -> None:
        self._streams, self._groups = streams, groups
        self._per_role = players * groups // roles
        self._is_small = self._per_role <= _FEW
        # Shuffling all roles but one already makes every matching equally likely.
        self._first_shuffled = 0 if roles == 1 else groups
        self._home = np.arange(players * groups, dtype=np.int32)[:, None]
        self.occupant: Ints = np.repeat(self._home, streams.lanes, axis=1)

    def reset(self, lanes: Mask) -> None:
        np.copyto(self.occupant, self._home, where=lanes)

    def shuffle(self, lanes: Mask) -> None:
        _shuffle(self.occupant, self._first_shuffled, self._per_role, lanes, self._streams.uniform(len(self.occupant)))

    def to_places(self, by_player: NDArray[Any], by_place: NDArray[Any]) -> None:
        """Reorder an array (seat, group x lane) from players to the places they sit at."""
        source, target = by_player.reshape(self.occupant.shape), by_place.reshape(self.occupant.shape)
        if self._is_small and source.dtype.char in "if":
            _select(self.occupant, self._first_shuffled, self._per_role, source, target, True)
        else:
            _gather(self.occupant, source, target)

    def to_players(self, by_place: NDArray[Any], by_player: NDArray[Any]) -> None:
        """The reverse, also for arrays with a middle axis, such as (seat, action, group x lane)."""
        if self._is_small and by_place.size == self.occupant.size and by_place.dtype.char in "if":
            source, target = by_place.reshape(self.occupant.shape), by_player.reshape(self.occupant.shape)
            _select(self.occupant, self._first_shuffled, self._per_role, source, target, False)
            return
        shape = (len(by_place), -1, self._groups, self._streams.lanes)
        _scatter(self.occupant, by_place.reshape(shape), by_player.reshape(shape))


@kernel
def _shuffle(occupant: Ints, first: int, per_role: int, lanes: Mask, draws: Floats) -> None:
    """Fisher and Yates's shuffle within each role."""
    for start in range(first, occupant.shape[0], per_role):
        for offset in range(1, per_role):
            here = start + offset
            for pack in packs(lanes.size * (per_role <= _FEW)):
                chosen, moved = (
                    where(lanes[pack], as_int(draws[here, pack] * (offset + 1)), offset),
                    occupant[here, pack],
                )
                taken = moved
                for other in range(offset):
                    sitting = occupant[start + other, pack]
                    taken = where(chosen == other, sitting, taken)
                    # Written with where(), this would become a masked store, which is slow on AMD processors.
                    occupant[start + other, pack] = sitting ^ (-as_int(chosen == other) & (moved ^ sitting))
                occupant[here, pack] = taken
            for lane in range(lanes.size if per_role > _FEW else 0):
                if lanes[lane]:
                    there = np.uint32(start + np.int32(draws[here, lane] * np.float32(offset + 1)))
                    occupant[here, lane], occupant[there, lane] = occupant[there, lane], occupant[here, lane]


@kernel
def _select(
    occupant: Ints, fixed: int, per_role: int, source: NDArray[Any], target: NDArray[Any], to_places: bool
) -> None:
    for row in range(len(occupant)):
        first, count = (row, 1) if row < fixed else (row // per_role * per_role, per_role)
        for lane in packs(occupant.shape[1]):
            value = source[first, lane]
            for other in range(first + 1, first + count):
                meets = occupant[row, lane] == other if to_places else occupant[other, lane] == row
                value = where(meets, source[other, lane], value)
            target[row, lane] = value


@kernel
def _gather(occupant: Ints, by_player: Ints, by_place: Ints) -> None:
    for place in range(occupant.shape[0]):
        for lane in range(occupant.shape[1]):
            by_place[place, lane] = by_player[np.uint32(occupant[place, lane]), lane]


@kernel
def _scatter(occupant: Ints, by_place: NDArray[Any], by_player: NDArray[Any]) -> None:
    seats, rows, groups, lanes = by_place.shape
    # Where each player's first row starts, to keep division out of the loop over lanes.
    starts = np.empty(seats * groups, np.uint64)
    for player in range(seats * groups):
        starts[player] = (player // groups * rows * groups + player % groups) * lanes
    flat = by_player.reshape(-1)
    for place in range(seats * groups):
        for row in range(rows):
            source, target = by_place[place // groups, row, place % groups], flat[row * groups * lanes :]
            for lane in range(lanes):
                target[starts[np.uint32(occupant[place, lane])] + np.uint64(lane)] = source[lane]
