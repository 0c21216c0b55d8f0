"""Standard errors and intervals, by fitting again to resamples of the independent units."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import stats

from evaluation.fitting.estimator import searches
from evaluation.fitting.objective import Objective, Values, search_seeds
from evaluation.results.statistics import SIGNIFICANCE
from limited_info_envs import InputError
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Doubles

FEW_UNITS = 10
"""Below this many units the bootstrap's intervals are too narrow to trust."""

_BLOCK = 100
_PATIENCE = 5
_SETTLED = 0.01


def checked_resamples(given: int) -> int:
    if 0 < whole_number("bootstrap", given, 0, 100_000) < 20:
        raise InputError(f"bootstrap must be 0, or at least 20 resamples; got {given}")
    return given


def resample_counts(units: int, resamples: int, seed: int, block: int = 0) -> Doubles:
    """(resample, unit): how often each unit was drawn."""
    counts = np.random.default_rng([seed, block]).multinomial(units, np.full(units, 1 / units), resamples)
    return counts.astype(np.float64)


def bootstrap_jobs(objective: Objective, found: Values, resamples: int, seed: int) -> list[Callable[[], Doubles]]:
    """Each job gives some resamples' estimates (slot, resample). There are none if there is nothing to resample."""
    if not objective.ranges or len(objective.score.units) < 2 or not searches(objective.learner):
        return []
    best = np.array([span.position_of(found[slot]) for slot, span in objective.ranges.items()])
    sizes = [len(block) for block in np.array_split(np.arange(resamples), -(-resamples // _BLOCK) or 1) if len(block)]
    return [partial(_refit, objective, best, size, seed, block) for block, size in enumerate(sizes)]


def uncertainty(resampled: Doubles, units: int) -> Doubles:
    """(slot, 3): the standard error and a 95% percentile interval.

    Plain percentiles are too close in small samples, so they are moved out as far as Student's interval would be.
    """
    widening = np.sqrt(units / (units - 1))
    tail = stats.norm.cdf(widening * stats.t.ppf(SIGNIFICANCE / 2, units - 1))
    return np.column_stack(
        [widening * resampled.std(axis=1, ddof=1), *np.quantile(resampled, [tail, 1 - tail], axis=1, method="weibull")]
    )


def _refit(objective: Objective, best: Doubles, resamples: int, seed: int, block: int) -> Doubles:
    """Resamples differ only in their units' weights, so one score of a candidate serves them all.

    Each keeps the best candidate so far and proposes a step from it. Steps are differences between other resamples'
    estimates, which lie along the ridges of the score.
    """
    weights = resample_counts(len(objective.score.units), resamples, seed, block) * objective.score.weights
    weights /= weights.sum(axis=1, keepdims=True)
    random, size = np.random.default_rng([seed, block, 1]), len(best)

    def offer(positions: Doubles) -> tuple[Doubles, Doubles]:
        positions = np.clip(positions, 0, 1)
        losses = weights @ objective.by_unit(objective.at(positions), search_seeds(seed)[0], "search").T
        return positions[:, losses.argmin(axis=1)], losses.min(axis=1)

    def steps(smallest: float, largest: float, count: int) -> Doubles:
        return np.exp(random.uniform(np.log(smallest), np.log(largest), count))

    start = offer(best[:, None])[1].mean()
    found, losses = offer(best[:, None] + np.append(0, steps(0.003, 1, 255)) * random.normal(size=(size, 256)))
    gains = [start - losses.mean()]
    for _ in range(objective.score.effort(size).refits):
        along = found[:, random.permutation(resamples)] - found[:, random.permutation(resamples)]
        aside = (
            steps(3e-4, 0.3, resamples) * random.normal(size=found.shape) * (random.random(found.shape) < 0.5 / size)
        )
        offered, offered_losses = offer(found + steps(0.1, 1, resamples) * along + aside)
        found, losses = np.where(offered_losses < losses, offered, found), np.minimum(offered_losses, losses)
        gains.append(start - losses.mean())
        if len(gains) > _PATIENCE and gains[-1] - gains[-1 - _PATIENCE] <= _SETTLED * gains[-1]:
            break
    return objective.at(found)
