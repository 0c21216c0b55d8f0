"""Where each lane stands in its series of matches."""

import numpy as np

from limited_info_envs.core.compiled import Ints, Mask, kernel
from limited_info_envs.core.packs import any_lane, packs, where
from limited_info_envs.core.streams import Streams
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
        self._stopped: Mask = np.zeros(streams.lanes, np.bool_)

    def reset(self, lanes: Mask) -> None:
        self.round[lanes] = self.match[lanes] = 0

    def tick(self) -> bool:
        """Move on by one round, and say whether a match ended in any lane."""
        if self._continuation is not None:
            np.greater(self._streams.uniform(), self._continuation, out=self._stopped)
        any_over: bool = _tick(self.round, self._stopped, self.match_over, self._rounds)
        if any_over:
            self.match += self.match_over
        return any_over

    @property
    def finished(self) -> Mask:
        return self.match >= self._matches

    @property
    def truncated(self) -> Mask:
        """Lanes cut off by the cap. A known last round or a random stop is a true ending."""
        return self.finished & ~self._stopped & (self._continuation is not None)


@kernel
def _tick(round_: Ints, stopped: Mask, match_over: Mask, rounds: int) -> bool:
    ended = False
    for lane in packs(round_.size):
        played = round_[lane] + 1
        over = stopped[lane] | (played >= rounds)
        match_over[lane], round_[lane] = over, where(over, 0, played)
        ended |= match_over[lane]
    return any_lane(ended)
