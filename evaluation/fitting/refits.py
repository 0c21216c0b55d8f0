"""Uncertainty from fitting all over again to other samples of the independent units: a jackknife, or a bootstrap."""

from collections.abc import Sequence
from functools import partial

from evaluation.fitting.estimates import Estimated, is_number
from evaluation.fitting.estimators import estimate, estimator_for
from evaluation.fitting.jackknife import samples_of, widened
from evaluation.fitting.objective import Objective, Values
from evaluation.jobs.workers import run_batches
from limited_info_envs import InputError
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Indices


def checked_resamples(given: int) -> int:
    if 0 < whole_number("bootstrap", given, 0, 100_000) < 20:
        raise InputError(f"bootstrap must be 0, or at least 20 resamples; got {given}")
    return given


def with_refits(
    fits: Sequence[tuple[Objective, Estimated]],
    intervals: bool,
    resamples: int,
    seed: int,
    workers: int | None,
    title: str,
) -> list[Estimated]:
    """Estimates whose loss is not smooth get a jackknife, and all get the bootstrap that was asked for."""
    batches = []
    for objective, found in fits:
        units = len(objective.score.units) if any(map(is_number, found["values"].values())) else 0
        for samples in samples_of(units, intervals and not found["smooth"], resamples, seed):
            batches.append([partial(_refit, objective, found, sample, seed) for sample in samples])
    refitted = run_batches(batches, workers, title)
    return [widened(*each, *refitted[2 * place : 2 * place + 2]) for place, each in enumerate(fits)]


def _refit(objective: Objective, whole: Estimated, sample: Indices, seed: int) -> Values:
    score, scale = objective.score, objective.score.scale
    # The narrowest steps lie far closer together than the estimates of different samples do.
    (found,) = estimate(objective.on(score.of_units(score.units[sample])).without("steps"), seed, scale=scale)
    return estimator_for(objective.learner).aligned(objective, found, whole)["values"]
