"""Estimates as rows of a table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluation.fitting.bootstrap import uncertainty
from evaluation.fitting.objective import Objective, Values
from evaluation.scores.score import Evaluation
from limited_info_envs.core.compiled import Doubles


class Estimate(NamedTuple):
    group: str
    parameter: str
    value: float
    standard_error: float
    low: float
    high: float
    at_bound: bool


class Criteria(NamedTuple):
    parameters: int
    log_likelihood: float
    aic: float
    bic: float


def estimates_of(objective: Objective, values: Values, resampled: Sequence[Doubles] = ()) -> list[Estimate]:
    """Those that are single numbers. Without blocks of ``resampled`` (slot, resample), they have no intervals."""
    numbers = {slot: value for slot, value in values.items() if isinstance(value, int | float)}
    units, spreads = len(objective.score.units), np.full((len(numbers), 3), np.nan)
    if sum(block.size for block in resampled) and units > 1:
        spreads = uncertainty(np.hstack(resampled), units)
    rows = zip(numbers.items(), spreads.tolist(), strict=True)
    return [Estimate(*slot, x, error, low, high, objective.at_bound(slot, x)) for (slot, x), (error, low, high) in rows]


def criteria_of(fits: Sequence[tuple[Values, Evaluation]]) -> Criteria:
    """Over separate fits, each with its score on the units that it was fitted to."""
    parameters = sum(np.size(value) for values, _ in fits for value in values.values())
    likelihood, decisions = np.sum([(each["log_likelihood"], each["decisions"].sum()) for _, each in fits], axis=0)
    return Criteria(
        parameters, likelihood, 2 * (parameters - likelihood), parameters * np.log(decisions) - 2 * likelihood
    )
