"""Means per round over runs, with standard errors, from sums that do not depend on the order of adding.

Each number is split into two parts that lie on fixed grids, coarse enough that adding them never rounds.
"""

import math
from typing import NamedTuple

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles, Ints, helper, kernel

_MANTISSA = 52
_ROUNDING = 1e-13


class Means(NamedTuple):
    value: Doubles
    standard_error: Doubles
    """NaN for a single run."""


def exact_sums(totals: Doubles, rounds: Ints, largest: float, most_rounds: int, runs: int) -> Doubles:
    """Of some lanes' ``totals`` (row, lane), to be added to those of the others among all ``runs``.

    No round adds more than ``largest`` to a total.
    """
    sums, largest, spare = np.zeros((len(totals) + 1, 3, 2)), largest or 1.0, runs.bit_length() + 1
    for rows, values, size in ((sums[:-1], totals, largest), (sums[-1:], rounds[None].astype(np.float64), 1.0)):
        bounds = size * most_rounds, (size * most_rounds) ** 2, size * most_rounds**2
        coarse = [math.ldexp(1.5, math.frexp(each)[1] + spare) for each in bounds]
        _add(values, rounds, np.array(coarse), math.ldexp(1, spare - _MANTISSA), rows)
    return sums


def means(sums: Doubles, runs: int) -> Means:
    """All runs' totals over all their rounds, so that a long run counts for more than one that stopped early."""
    (total, squares, products), (rounds, round_squares, _) = sums[:-1].sum(axis=-1).T, sums[-1].sum(axis=-1)
    if not rounds:
        raise InputError("no run lasted until the window of rounds in which play was to be measured")
    value = total / rounds
    spread = squares - 2 * value * products + value**2 * round_squares
    spread = np.where(spread > _ROUNDING * squares, spread, 0)
    return Means(value, np.sqrt(spread * runs / (runs - 1 or np.nan)) / rounds)


@helper
def _parts(number: float, coarse: float, fine: float) -> tuple[float, float]:
    high = (number + coarse) - coarse
    return high, ((number - high) + fine) - fine


@kernel
def _add(totals: Doubles, rounds: Ints, coarse: Doubles, finer: float, sums: Doubles) -> None:
    """Adding a large number and taking it away again rounds to that number's last bit."""
    for row in range(len(totals)):
        for kind in range(3):
            high, low = 0.0, 0.0
            for lane in range(rounds.size):
                total = totals[row, lane]
                parts = _parts(total * (1.0, total, float(rounds[lane]))[kind], coarse[kind], coarse[kind] * finer)
                high, low = high + parts[0], low + parts[1]
            sums[row, kind, 0], sums[row, kind, 1] = high, low
