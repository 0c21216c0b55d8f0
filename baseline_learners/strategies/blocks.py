"""How long a machine is kept."""

import numpy as np

from limited_info_envs.core.compiled import Floats, Indices, Mask, Words, kernel
from limited_info_envs.core.packs import larger, packs, where
from limited_info_envs.core.streams import next_uniform

ROUNDS, EARNED, EXPECTED, LENGTH = range(4)
"""The rows of a player's block: its rounds so far, their mean payoff R, the E of its machine, and its length P."""


@kernel
def advance(
    blocks: Floats,
    payoff: Floats,
    shortest: Floats,
    sensitivity: float,
    on_schedule: bool,
    match_over: Mask,
    lanes: Mask,
    stream: Words,
) -> Indices:
    """Add a round to the ``blocks`` of these lanes, and list the lanes whose block ends.

        P <- P - sensitivity |R - E| / P,  down to ``shortest``

    A block ends with probability 1 / P or, ``on_schedule``, after P rounds. It also ends with the match.
    """
    ends = np.empty(payoff.size, np.bool_)
    for lane in packs(payoff.size):
        playing, earned, length = lanes[lane], blocks[EARNED, lane], blocks[LENGTH, lane]
        rounds = blocks[ROUNDS, lane] + where(playing, 1.0, 0.0)
        earned += where(playing, (payoff[lane] - earned) / rounds, 0.0)
        shorter = larger(length - sensitivity * abs(earned - blocks[EXPECTED, lane]) / length, shortest[lane])
        length = where(playing & (shorter < length), shorter, length)
        blocks[ROUNDS, lane], blocks[EARNED, lane], blocks[LENGTH, lane] = rounds, earned, length
        before = stream[0, lane], stream[1, lane], stream[2, lane], stream[3, lane]
        draw = next_uniform(stream, lane)
        for word in range(4):
            stream[word, lane] = where(playing, stream[word, lane], before[word])
        due = rounds + 0.5 >= length if on_schedule else draw * length < 1
        ends[lane] = playing & (due | match_over[lane])
    return np.flatnonzero(ends)
