"""Payoffs and seats in the forms that forecasters take them in."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from baseline_learners.core.calibration import Batch
from limited_info_envs.core.compiled import Doubles, Floats
from limited_info_envs.games.seat import Seat

MOST_LEVELS = 8
_LARGEST_CENTRED = 1e6


def payoff_cuts(batches: Sequence[Batch], levels: int) -> Doubles:
    """Where one level of payoff ends. Few payoffs get a level each, and many get ``levels`` equally common ones."""
    payoffs = np.concatenate([batch.payoff[batch.scored & batch.seen] for batch in batches]).astype(float)
    tops: Doubles = np.unique(payoffs)
    if len(tops) <= MOST_LEVELS:
        return (tops[:-1] + tops[1:]) / 2
    tops = np.unique(np.quantile(payoffs, np.linspace(0, 1, levels + 1)[1:], method="lower"))
    return tops[:-1]


def centred(payoffs: Any, seat: Seat) -> Floats:
    """From -1 for the seat's lowest payoff to 1 for its highest."""
    low, high = seat.payoff_range
    moved = (np.asarray(payoffs, np.float64) - (low + high) / 2) * (2 / (high - low or abs(high) or 1))
    found: Floats = np.minimum(np.maximum(moved, -_LARGEST_CENTRED), _LARGEST_CENTRED).astype(np.float32, order="C")
    return found


def kind_of(seat: Seat) -> int:
    """A number that is the same for seats with the same actions and, where it is shown, the same payoff table."""
    return zlib.crc32(np.append([seat.actions, seat.ordered], seat.payoff_table or ()).astype("<f8").tobytes())
