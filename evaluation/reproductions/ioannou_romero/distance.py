"""The distance between two distributions of pairs' payoffs."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from limited_info_envs.core.checks import InputError, real_array, real_number

STEP = 0.5
"""For the paper's payoffs, which run from 0 to 4."""


def payoff_shares(payoffs: ArrayLike, step: float, symmetric: bool = True) -> "pd.Series[float]":
    """The share of pairs at each point, with mean ``payoffs`` (seat, pair) rounded to multiples of ``step``.

    In a ``symmetric`` game seats mean nothing, so each pair counts half in either order.
    """
    means = real_array("payoffs", payoffs)
    if means.ndim != 2 or len(means) != 2 or not means.size:
        raise InputError(f"payoffs must have a row for each of two seats and a column a pair; got shape {means.shape}")
    # Halves round up, also where they were summed to just below.
    rounded = np.floor(means / real_number("step", step, 1e-12) + (0.5 + 1e-6)) * step
    points = np.hstack([rounded, rounded[::-1]]) if symmetric else rounded
    return pd.DataFrame(points.T, columns=["first", "second"]).value_counts(normalize=True).rename("share")


def payoff_distance(model: ArrayLike, people: ArrayLike, step: float = STEP, symmetric: bool = True) -> float:
    """The Euclidean distance between two sets' `payoff_shares`: 0 if they are alike, and at most the root of 2."""
    first, second = (payoff_shares(each, step, symmetric) for each in (model, people))
    return float(np.linalg.norm(first.sub(second, fill_value=0)))
