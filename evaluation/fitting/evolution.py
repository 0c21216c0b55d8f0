"""The global search: Sobol points over the whole of the ranges, then differential evolution from the best of them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import Bounds, differential_evolution
from scipy.stats import qmc

from evaluation.fitting.objective import Objective, Values, search_seeds
from evaluation.scores.score import Effort
from limited_info_envs.core.compiled import Doubles

# The search runs a little past each range and is clipped back, so that it can land exactly on a bound.
_MARGIN = 0.03
_FINALISTS = 6


def search(objective: Objective, seed: int) -> Values:
    """The best values found."""
    if not (size := len(objective.ranges)):
        return {}
    search_seed, play_off_seed = search_seeds(seed)
    finalists = _evolve(partial(objective.loss, search_seed, "search"), size, objective.score.effort(size), seed)[
        :_FINALISTS
    ]
    best = finalists[np.argmin(objective.loss(play_off_seed, "play-off", finalists.T))]
    return objective.named(objective.at(np.clip(best, 0, 1)))


def _evolve(loss: Callable[[Doubles], Doubles], dimensions: int, effort: Effort, seed: int) -> Doubles:
    """The last population (candidate, parameter), best first."""
    points = qmc.Sobol(dimensions, rng=seed).random(effort.spread_out) * (1 + 2 * _MARGIN) - _MARGIN
    result = differential_evolution(
        loss,  # type: ignore[arg-type]  # The stubs lack the vectorized form.
        Bounds(np.full(dimensions, -_MARGIN), np.full(dimensions, 1 + _MARGIN)),
        init=points[np.argsort(loss(points.T), kind="stable")[: effort.population]],
        maxiter=effort.generations,
        recombination=0.9,
        tol=0,
        atol=effort.tolerance,
        rng=seed,
        polish=False,
        updating="deferred",
        vectorized=True,
    )
    population: Doubles = result.population[np.argsort(result.population_energies, kind="stable")]
    return population
