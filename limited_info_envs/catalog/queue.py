"""Congestion at a router."""

from dataclasses import dataclass

import numpy as np

from limited_info_envs.core.checks import MAX_PAYOFF, real_number
from limited_info_envs.core.compiled import Doubles


@dataclass(frozen=True)
class QueueCost:
    """The mean length of an M/M/1 queue, C(Q) = Q / (capacity - Q), as a ``cost`` for cost sharing.

    Average cost is then FIFO, and serial cost Fair Queueing. A true queue is endless at overload. This one follows
    its tangent once it holds ``knee`` packets, so that the cost stays finite, rising and convex.
    """

    capacity: float
    knee: float = 100

    def __post_init__(self) -> None:
        real_number("capacity", self.capacity, 1 / MAX_PAYOFF)
        real_number("knee", self.knee, 0, 1e6)

    def __call__(self, demand: Doubles) -> Doubles:
        served = np.minimum(demand, self.capacity * self.knee / (self.knee + 1))
        cost: Doubles = served / (self.capacity - served) + (demand - served) * (self.knee + 1) ** 2 / self.capacity
        return cost
