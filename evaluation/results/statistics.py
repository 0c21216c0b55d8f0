"""Intervals and tests over independent units."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from limited_info_envs import InputError
from limited_info_envs.core.checks import real_array
from limited_info_envs.core.compiled import Doubles

SIGNIFICANCE = 0.05
NORMAL = float(special.ndtri(1 - SIGNIFICANCE / 2))
FEWEST_TESTED = 3
"""With fewer independent units, their spread says too little for any test."""
_RESAMPLES = 2**16
_ROUNDING = 1e-7


def permutation_test(lower: ArrayLike, higher: ArrayLike, *, paired: bool = False, seed: int = 0) -> float:
    """A one-tailed permutation test of the claim that the first sample has the lower mean.

    Choose the direction before you look at the data. The test is exact up to 65,536 arrangements, which is 16 pairs or
    two samples of nine, and it samples that many beyond.

    Parameters
    ----------
    lower, higher
        The two samples, with one score for each independent unit.
    paired
        Whether the two lists hold the same units in the same order.
    seed
        The seed for sampling arrangements.

    Returns
    -------
    float
        The p-value.

    Examples
    --------
    >>> import evaluation
    >>> round(evaluation.permutation_test([1, 2, 3], [4, 5, 6]), 3)
    0.05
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

    from scipy import stats  # It takes half a second to load.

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


def holm(p_values: ArrayLike) -> Doubles:
    """Holm's step-down adjustment for making several tests at once.

    Parameters
    ----------
    p_values
        The p-value of each test.

    Returns
    -------
    numpy.ndarray
        The adjusted p-values. Rejecting where they are at most 5% makes any false rejection at most 5% likely.

    Examples
    --------
    >>> import evaluation
    >>> evaluation.holm([0.01, 0.04]).tolist()
    [0.02, 0.04]
    """
    raw = np.asarray(p_values, np.float64)
    order, adjusted = np.argsort(raw, kind="stable"), np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1)


def student(units: int) -> float:
    """The standard errors that a 95% interval reaches to either side, given this many independent units."""
    return float(special.stdtrit(units - 1, 1 - SIGNIFICANCE / 2))


def mean_interval(by_unit: Doubles, other_error: float = 0) -> tuple[float, float]:
    """Student's 95% interval for the mean, with any ``other_error`` that units do not show. NaN for a single unit."""
    if len(by_unit) < 2:
        return np.nan, np.nan
    margin = student(len(by_unit)) * _standard_error(by_unit, other_error)
    return float(by_unit.mean() - margin), float(by_unit.mean() + margin)


class HeldOut(NamedTuple):
    """One learner's scores, and what the spread between units cannot show about them."""

    by_unit: Doubles
    simulation_error: float = 0
    optimism: float = 0
    """By how much the held-out score exceeds the one in sample, if the folds were fitted to each other's units."""
    parameters: int = 0


def paired_test(lower: HeldOut, higher: HeldOut) -> tuple[float, float, float]:
    """The 95% interval for the mean of ``higher`` less ``lower``, and the two-sided p-value that goes with it.

    The test is Student's. Estimating k more parameters adds noise of the optimism over the root of 2k, as for a
    chi-square. The units usually show that noise, but by luck they may not, so the difference must also exceed it.
    """
    gaps = higher.by_unit - lower.by_unit
    if len(gaps) < FEWEST_TESTED:
        return np.nan, np.nan, np.nan
    mean, more = float(gaps.mean()), max(abs(higher.parameters - lower.parameters), 1)
    error = _standard_error(gaps, math.hypot(lower.simulation_error, higher.simulation_error))
    of_fitting = abs(higher.optimism - lower.optimism) / math.sqrt(2 * more)
    margin = max(student(len(gaps)) * error, NORMAL * of_fitting)
    if abs(mean) <= _ROUNDING:
        p = 1.0
    elif error <= _ROUNDING:  # All units agree to the last digit, so only their signs can be tested.
        p = 2.0 ** (1 - len(gaps))
    else:
        p = 2 * float(special.stdtr(len(gaps) - 1, -abs(mean) / error))
    if of_fitting > _ROUNDING:
        p = max(p, 2 * float(special.ndtr(-abs(mean) / of_fitting)))
    return mean - margin, mean + margin, p


def pair_tests(learners: Sequence[HeldOut]) -> list[tuple[Any, ...]]:
    """For each pair: the better one, the worse one, their difference, its interval, its p-value and Holm's."""
    means, found = np.array([each.by_unit.mean() for each in learners]), []
    for better, worse in itertools.combinations(means.argsort(kind="stable").tolist(), 2):
        found.append((better, worse, means[worse] - means[better], *paired_test(learners[better], learners[worse])))
    return [(*row, adjusted) for row, adjusted in zip(found, holm([row[-1] for row in found]), strict=True)]


def difference_test(first: Doubles, second: Doubles) -> tuple[float, float, float]:
    """The 95% interval for the mean of ``first`` less that of ``second``, and the two-sided p-value.

    Both list the same units, with NaN where a unit is absent. The test is Welch's if no unit is in both, and the paired
    t test if all are. In between it is that of Derrick, Russ, Toher and White (2017) for partly overlapping samples.
    """
    both = ~np.isnan(first + second)
    one, two, paired = first[~np.isnan(first)], second[~np.isnan(second)], int(both.sum())
    if min(len(one), len(two)) < 2 or len(one) + len(two) - paired < FEWEST_TESTED:
        return np.nan, np.nan, np.nan
    difference, sizes = float(one.mean() - two.mean()), np.array([len(one), len(two)])
    rounding = _ROUNDING * max(np.abs(one).max(), np.abs(two).max())
    parts = np.array([one.var(ddof=1), two.var(ddof=1)]) / sizes
    is_related = paired >= FEWEST_TESTED and min(first[both].std(), second[both].std()) > rounding
    correlation = np.corrcoef(first[both], second[both])[0, 1] if is_related else 0
    error = math.sqrt(max(parts.sum() - 2 * correlation * paired * math.sqrt(parts.prod() / sizes.prod()), 0))
    if error <= rounding:  # All units agree to the last digit, so only their arrangement can be tested.
        arrangements = 2**paired * math.comb(int(sizes.sum()) - 2 * paired, len(one) - paired)
        return np.nan, np.nan, 1.0 if abs(difference) <= rounding else min(2 / arrangements, 1.0)
    welch, alone = parts.sum() ** 2 / (parts**2 / (sizes - 1)).sum(), sizes.sum() - 2 * paired
    freedom = paired - 1 + (welch - paired + 1) * alone / sizes.sum()
    margin = float(special.stdtrit(freedom, 1 - SIGNIFICANCE / 2)) * error
    return difference - margin, difference + margin, 2 * float(special.stdtr(freedom, -abs(difference) / error))


def share_interval(hits: Any, trials: int) -> tuple[Doubles, Doubles]:
    """Clopper and Pearson's 95% interval."""
    low = special.betaincinv(np.maximum(hits, 1), trials - hits + 1, SIGNIFICANCE / 2)
    high = special.betaincinv(hits + 1, np.maximum(trials - hits, 1), 1 - SIGNIFICANCE / 2)
    return np.where(hits > 0, low, 0.0), np.where(hits < trials, high, 1.0)


def _standard_error(by_unit: Doubles, other_error: float) -> float:
    return float(np.hypot(by_unit.std(ddof=1) / np.sqrt(len(by_unit)), other_error))
