"""Payoffs as shares of the game's range, for rules that are defined on [0, 1]."""

import numpy as np

from limited_info_envs.core.compiled import Floats, kernel
from limited_info_envs.core.packs import larger, packs, smaller
from limited_info_envs.games.seat import Seat


def scaled(payoff: Floats, seat: Seat, clip: bool = True) -> Floats:
    """Put payoffs on a scale from 0, for the seat's lowest payoff, to 1, for its highest.

    Parameters
    ----------
    payoff
        One payoff for each lane, such as ``feedback.payoff``. The array must have one axis.
    seat
        The seat whose range of payoffs sets the scale. Inside a learner it is ``self.seat``.
    clip
        Whether to keep the result between 0 and 1. Noise can take a payoff outside the range.

    Returns
    -------
    ndarray
        The scaled payoffs, as (lane,).

    Examples
    --------
    >>> import numpy as np
    >>> from baseline_learners import scaled
    >>> from limited_info_envs import Seat
    >>> seat = Seat(actions=2, payoff_range=(0, 4), rounds=10)
    >>> print(scaled(np.array([0, 1, 4, 5]), seat))
    [0.   0.25 1.   1.  ]
    """
    low, high = seat.payoff_range
    least, most = (0.0, 1.0) if clip else (-np.inf, np.inf)
    payoffs = np.asarray(payoff, np.float32)
    shares = np.empty(payoffs.shape, np.float32)
    _scale(payoffs.ravel(), float(low), 1 / (high - low or 1), least, most, shares.ravel())
    return shares


@kernel
def _scale(payoff: Floats, low: float, per_unit: float, least: float, most: float, shares: Floats) -> None:
    for lane in packs(payoff.size):
        shares[lane] = smaller(larger((payoff[lane] - low) * per_unit, least), most)
