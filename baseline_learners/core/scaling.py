"""Payoffs as shares of the game's range, for rules that are defined on [0, 1]."""

import numpy as np

from limited_info_envs.core.compiled import Floats, kernel
from limited_info_envs.core.feedback import Seat
from limited_info_envs.core.packs import larger, packs, smaller


def scaled(payoff: Floats, seat: Seat, clip: bool = True) -> Floats:
    """0 for the seat's lowest payoff and 1 for its highest. Noise can take a payoff past those, hence ``clip``."""
    low, high = seat.payoff_range
    reach = 0.0 if clip else np.inf
    shares: Floats = _scale(
        np.ascontiguousarray(payoff, np.float32), float(low), 1 / (high - low or 1), -reach, 1 + reach
    )
    return shares


@kernel
def _scale(payoff: Floats, low: float, per_unit: float, least: float, most: float) -> Floats:
    shares = np.empty(payoff.size, np.float32)
    for lane in packs(payoff.size):
        shares[lane] = smaller(larger((payoff[lane] - low) * per_unit, least), most)
    return shares
