"""A population as a fixed set of equally common types of people."""

import copy
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Parameter, Range
from baseline_learners.populations.posterior import Posterior
from limited_info_envs.core.compiled import Floats, Indices
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.seat import Seat

# Types run side by side in blocks of about this many lanes: enough to hide Python's cost, few enough for the cache.
_BLOCK_LANES = 8192
_LARGEST_LOG = 40


class Spread(NamedTuple):
    deviation: Floats
    log: bool


class Population:
    """Types around ``centre``, whose numeric parameters are arrays (lane,).

    Each parameter in ``spreads`` is normal, or log-normal if its spread is of the logarithm. A value beyond the
    parameter's limits counts as the limit.
    """

    def __init__(self, centre: Learner, spreads: dict[str, Spread], types: int, lanes: int) -> None:
        self.centre, self.spreads, self.types, self._lanes = centre, spreads, types, lanes

    def members(self, types: Indices) -> Learner:
        """A learner with a lane for each of ``types``, which is (copy, lane) or broadcasts to it."""
        member, shape = copy.copy(self.centre), (len(types), self._lanes)
        numeric = [name for name, each in member.declared.items() if each.by_lane]
        for name, deviates in zip(numeric, normal_points(len(numeric), self.types), strict=True):
            values, limits = getattr(member, name), member.declared[name]
            if (spread := self.spreads.get(name)) is not None:
                values = moved(values, spread.deviation * deviates[types], spread.log, limits)
            setattr(member, name, np.broadcast_to(values, shape).ravel())
        return member

    def posterior(self, seat: Seat, keys: Indices) -> Posterior:
        """All types in each lane."""
        return Posterior([self.members(types).start(seat, streams) for types, streams in self.blocks(keys)], len(keys))

    def blocks(self, keys: Indices) -> list[tuple[Indices, Streams]]:
        """Types that run side by side. The lanes' ``keys`` seed the streams of rules that draw as they learn."""
        copies = min(2 ** (max(_BLOCK_LANES // len(keys), 1).bit_length() - 1), self.types)
        blocks = np.arange(self.types).reshape(-1, copies, 1)
        return [(types, Streams(0, (keys * self.types + types).ravel())) for types in blocks]


def moved(values: Any, by: Any, log: bool, limits: Parameter) -> Any:
    """Values whose logarithm, or which themselves, are moved ``by`` so much, within the parameter's limits."""
    return np.clip(values * np.exp(np.minimum(by, _LARGEST_LOG)) if log else values + by, limits.low, limits.high)


def width(span: Range) -> float:
    """In the logarithm, if the range is logarithmic."""
    return float(np.log(span.high / span.low) if span.log else span.high - span.low)


@cache
def normal_points(dimensions: int, count: int) -> Floats:
    """(dimension, point). Each row holds ``count`` evenly spaced normal quantiles, in a Sobol sequence's order."""
    from scipy.special import ndtri
    from scipy.stats import qmc

    cells = (qmc.Sobol(dimensions, scramble=False).random(count).T * count).astype(int)
    # Flipping bits keeps the points evenly spread, and moves the first from the corner where everything is lowest.
    flips = (np.arange(dimensions) * (np.sqrt(5) - 1) / 2 % 1 * count).astype(int)
    points: Floats = ndtri(((cells ^ flips[:, None]) + 0.5) / count).astype(np.float32)
    return points
