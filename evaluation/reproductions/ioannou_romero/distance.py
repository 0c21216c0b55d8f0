"""The distance between two distributions of pairs' payoffs."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from limited_info_envs.core.checks import InputError, real_array, real_number

STEP = 0.5
"""For the paper's payoffs, which run from 0 to 4."""


def payoff_shares(payoffs: ArrayLike, step: float, symmetric: bool = True) -> "pd.Series[float]":
    """Round each pair's mean payoffs, and give the share of pairs at each point.

    Parameters
    ----------
    payoffs
        An array (seat, pair) of mean payoffs, with two rows.
    step
        Payoffs are rounded to the nearest multiple of this. Halves round up.
    symmetric
        Whether the two seats are alike. If so, each pair counts half in either order.

    Returns
    -------
    pandas.Series
        The shares, largest first, indexed by the ``first`` and the ``second`` player's rounded payoff.

    Examples
    --------
    One pair earns about (3, 3) and the other earns (1, 4).

    >>> from evaluation.reproductions.ioannou_romero import payoff_shares
    >>> payoff_shares([[2.9, 1], [3.1, 4]], step=0.5).sort_index().to_dict()
    {(1.0, 4.0): 0.25, (3.0, 3.0): 0.5, (4.0, 1.0): 0.25}
    """
    means = real_array("payoffs", payoffs)
    if means.ndim != 2 or len(means) != 2 or not means.size:
        raise InputError(f"payoffs must have a row for each of two seats and a column a pair; got shape {means.shape}")
    # Halves round up, also where they were summed to just below.
    rounded = np.floor(means / real_number("step", step, 1e-12) + (0.5 + 1e-6)) * step
    points = np.hstack([rounded, rounded[::-1]]) if symmetric else rounded
    return pd.DataFrame(points.T, columns=["first", "second"]).value_counts(normalize=True).rename("share")


def payoff_distance(model: ArrayLike, people: ArrayLike, step: float = STEP, symmetric: bool = True) -> float:
    """Measure how differently two sets of pairs are spread over payoffs.

    This is the Euclidean distance between the two sets' `payoff_shares`. It has not been checked against the paper.

    Parameters
    ----------
    model
        An array (seat, pair) of the simulated pairs' mean payoffs.
    people
        The same for people. The number of pairs may differ.
    step
        Payoffs are rounded to the nearest multiple of this. The default suits payoffs from 0 to 4.
    symmetric
        Whether the two seats are alike. If so, each pair counts half in either order.

    Returns
    -------
    float
        The distance, which is 0 if the shares are the same and at most the square root of 2.

    Examples
    --------
    All simulated pairs earn (3, 3). Half of the people do too, and the other half earn (2, 2).

    >>> from evaluation.reproductions.ioannou_romero import payoff_distance
    >>> round(payoff_distance([[3], [3]], [[3, 2], [3, 2]]), 3)
    0.707
    """
    first, second = (payoff_shares(each, step, symmetric) for each in (model, people))
    return float(np.linalg.norm(first.sub(second, fill_value=0)))
