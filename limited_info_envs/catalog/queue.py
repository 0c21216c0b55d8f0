"""Congestion at a router."""

from dataclasses import dataclass

import numpy as np

from limited_info_envs.core.checks import MAX_PAYOFF, real_number
from limited_info_envs.core.compiled import Doubles


@dataclass(frozen=True)
class QueueCost:
    """The mean length of an M/M/1 queue, C(Q) = Q / (capacity - Q), as a ``cost`` for cost sharing.

    Average cost sharing then models a router that serves packets first in, first out, and serial cost sharing models
    Fair Queueing. A true queue is endless at overload. This cost follows its tangent once the queue holds ``knee``
    packets, so that it stays finite, rising and convex.

    Parameters
    ----------
    capacity
        The total demand at which a true queue would become endless. It must be positive.
    knee
        The length of the queue beyond which the cost rises in a straight line, from 0 to a million.

    Examples
    --------
    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> lie.QueueCost(capacity=20)(np.array([0, 10, 15])).tolist()
    [0.0, 1.0, 3.0]
    """

    capacity: float
    knee: float = 100

    def __post_init__(self) -> None:
        real_number("capacity", self.capacity, 1 / MAX_PAYOFF)
        real_number("knee", self.knee, 0, 1e6)

    def __call__(self, demand: Doubles) -> Doubles:
        """The cost of each total demand in an array."""
        served = np.minimum(demand, self.capacity * self.knee / (self.knee + 1))
        cost: Doubles = served / (self.capacity - served) + (demand - served) * (self.knee + 1) ** 2 / self.capacity
        return cost
