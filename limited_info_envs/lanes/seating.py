"""Who meets whom."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from limited_info_envs.core.compiled import Floats, Ints, Mask, kernel
from limited_info_envs.core.streams import Streams


class Seating:
    """``occupant[place, lane]`` is the player at a place. Both are numbered ``seat * groups + group``."""

    def __init__(self, players: int, roles: int, groups: int, streams: Streams) -> None:
        self._streams, self._groups = streams, groups
        self._per_role = players * groups // roles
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
        _gather(self.occupant, by_player.reshape(self.occupant.shape), by_place.reshape(self.occupant.shape))

    def to_players(self, by_place: NDArray[Any], by_player: NDArray[Any]) -> None:
        """The reverse, also for arrays with a middle axis, such as (seat, action, group x lane)."""
        shape = (len(by_place), -1, self._groups, self._streams.lanes)
        _scatter(self.occupant, by_place.reshape(shape), by_player.reshape(shape))


@kernel
def _shuffle(occupant: Ints, first: int, per_role: int, lanes: Mask, draws: Floats) -> None:
    """Fisher and Yates's shuffle within each role."""
    for start in range(first, occupant.shape[0], per_role):
        for offset in range(1, per_role):
            here = start + offset
            for lane in range(lanes.size):
                if lanes[lane]:
                    there = np.uint32(start + np.int32(draws[here, lane] * np.float32(offset + 1)))
                    occupant[here, lane], occupant[there, lane] = occupant[there, lane], occupant[here, lane]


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
