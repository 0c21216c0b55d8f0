"""Intervals and tests over independent units."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from limited_info_envs import InputError
from limited_info_envs.core.checks import real_array
from limited_info_envs.core.compiled import Doubles

SIGNIFICANCE = 0.05
_RESAMPLES = 2**16


def permutation_test(lower: ArrayLike, higher: ArrayLike, *, paired: bool = False, seed: int = 0) -> float:
    """The one-tailed p-value for the claim that ``lower`` has the lower mean.

    It is exact up to 65,536 arrangements (16 pairs, or two samples of nine), and sampled beyond that.
    """
    first, second = real_array("lower", lower), real_array("higher", higher)
    if (
        first.ndim != 1
        or second.ndim != 1
        or min(first.size, second.size) < 2
        or (paired and first.size != second.size)
    ):
        wanted = "two lists of equal length" if paired else "two lists"
        raise InputError(
            f"the test needs {wanted}, each of two or more scores; got shapes {first.shape}, {second.shape}"
        )

    if paired:
        return _sign_flip_test(first - second, seed)

    def mean_difference(one: Doubles, other: Doubles, axis: int) -> Any:
        return one.mean(axis) - other.mean(axis)

    result = stats.permutation_test(
        (first, second),
        mean_difference,
        alternative="less",
        n_resamples=_RESAMPLES,
        batch=max(2**22 // (first.size + second.size), 1),
        vectorized=True,
        rng=seed,
    )
    return float(result.pvalue)


def _sign_flip_test(differences: Doubles, seed: int) -> float:
    """SciPy's version builds each arrangement in Python, which takes seconds for a leaderboard's many pairs."""
    units, random = len(differences), np.random.default_rng(seed)
    exact = 2**units <= _RESAMPLES
    # Flipping some signs lowers the mean, or leaves it, just when those differences sum to 0 or more.
    flipped_sums = np.zeros(2**units if exact else _RESAMPLES)
    for unit, difference in enumerate(differences):
        flips = np.arange(2**units) >> unit & 1 if exact else random.integers(2, size=_RESAMPLES, dtype=np.bool_)
        flipped_sums += flips * difference
    flipped_sums[0] = 0  # The observed arrangement always counts.
    return float(np.mean(flipped_sums >= -1e-12 * np.abs(differences).max()))


def smallest_paired_p(units: int) -> float:
    return max(0.5**units, 1 / _RESAMPLES)


def holm(p_values: ArrayLike) -> Doubles:
    """Holm's step-down adjustment for testing all of these at once."""
    raw = np.asarray(p_values, np.float64)
    order, adjusted = np.argsort(raw, kind="stable"), np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1)


def mean_interval(by_unit: Doubles) -> tuple[float, float]:
    """Student's 95% interval for the mean; NaN for a single unit."""
    if len(by_unit) < 2:
        return np.nan, np.nan
    margin = stats.t.ppf(1 - SIGNIFICANCE / 2, len(by_unit) - 1) * by_unit.std(ddof=1) / np.sqrt(len(by_unit))
    return float(by_unit.mean() - margin), float(by_unit.mean() + margin)
