"""Each action's mean payoff, with its standard error."""

import numpy as np

from limited_info_envs.core.compiled import Floats, Ints, kernel


@kernel
def add_payoff(means: Floats, counts: Floats, errors: Floats, played: Ints, payoff: Floats) -> None:
    """Update the played action's mean, its count n and its error, 1 / sqrt(n). All three are (action, lane)."""
    for lane in range(played.size):
        k = np.uint32(played[lane])
        counts[k, lane] += np.float32(1)
        share = np.float32(1) / counts[k, lane]
        means[k, lane] += share * (payoff[lane] - means[k, lane])
        errors[k, lane] = np.sqrt(share)
