"""Where each lane stands in its series of matches."""

import numpy as np

from limited_info_envs.core.compiled import Ints, Mask, Words, kernel
from limited_info_envs.core.packs import any_lane, packs, where
from limited_info_envs.core.streams import Streams, next_uniform
from limited_info_envs.games.protocol import Protocol


class Clock:
    """``round`` and ``match`` count from 0 and name what is played next. The masks describe the round just played."""

    def __init__(self, protocol: Protocol, streams: Streams) -> None:
        self._rounds, self._matches = int(protocol.rounds), protocol.matches
        self._continuation = protocol.continuation
        self._streams = streams
        self.round: Ints = np.zeros(streams.lanes, np.int32)
        self.match: Ints = np.zeros(streams.lanes, np.int32)
        self.match_over: Mask = np.zeros(streams.lanes, np.bool_)
        self.players_match_over: Mask = np.zeros(protocol.groups * streams.lanes, np.bool_)
        """The same for each (group x lane)."""
        self.between_matches: Mask = np.zeros(streams.lanes, np.bool_)
        self.any_over: Mask = np.zeros(1, np.bool_)
        self.lengths: Ints | None = None
        """(match, lane): if they are set, matches end after so many rounds, in place of at random."""
        self._stopped: Mask = np.zeros(streams.lanes, np.bool_)

    def reset(self, lanes: Mask) -> None:
        self.round[lanes] = self.match[lanes] = self.between_matches[lanes] = 0

    def tick(self) -> None:
        """Move on by one round."""
        if self.lengths is not None:
            match = self.match.clip(max=self._matches - 1)
            self._stopped[:] = self.round + 1 >= self.lengths[match, np.arange(len(match))]
        elif self._continuation is not None:
            _draw_stops(self._streams.state, float(self._continuation), self._stopped)
        ends = self.match_over, self.between_matches, self.players_match_over, self.any_over
        _tick(self.round, self.match, self._stopped, *ends, self._rounds)

    @property
    def finished(self) -> Mask:
        return self.match >= self._matches

    @property
    def truncated(self) -> Mask:
        """Lanes cut off by the cap. A known last round or a random stop is a true ending."""
        return self.finished & ~self._stopped & (self._continuation is not None)


@kernel
def _draw_stops(state: Words, continuation: float, stopped: Mask) -> None:
    for lane in packs(stopped.size):
        stopped[lane] = next_uniform(state, lane) > continuation


@kernel
def _tick(
    round_: Ints, match: Ints, stopped: Mask, over: Mask, between: Mask, by_player: Mask, any_over: Mask, rounds: int
) -> None:
    ended = False
    for lane in packs(round_.size):
        played = round_[lane] + 1
        ends = over[lane] = between[lane] = stopped[lane] | (played >= rounds)
        round_[lane] = where(ends, 0, played)
        match[lane] += ends
        ended |= over[lane]
    for first in range(0, by_player.size, over.size):
        group = by_player[first : first + over.size]
        for lane in packs(over.size):
            group[lane] = over[lane]
    any_over[0] = any_lane(ended)
