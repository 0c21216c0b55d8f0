"""A population as a fixed set of equally common types of people."""

import copy
from functools import cache

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Range
from baseline_learners.populations.mixture import Mixture
from limited_info_envs.core.compiled import Floats, Indices
from limited_info_envs.core.feedback import Seat
from limited_info_envs.core.streams import Streams

# Types run side by side in blocks of about this many lanes: enough to hide Python's cost, few enough for the cache.
_BLOCK_LANES = 8192


class Population:
    """Types around ``centre``, whose numeric parameters are arrays (lane,).

    Each parameter in ``ranges`` is normal on the scale of its range, with ``heterogeneity`` times the range's width as
    its standard deviation. A value beyond the parameter's limits counts as the limit.
    """

    def __init__(self, centre: Learner, ranges: dict[str, Range], heterogeneity: Floats, types: int) -> None:
        self.centre, self.ranges, self.heterogeneity, self.types = centre, ranges, heterogeneity, types

    def members(self, types: Indices) -> Learner:
        """A learner with a lane for each of ``types``, which is (copy, lane) or broadcasts to it."""
        member, shape = copy.copy(self.centre), (len(types), len(self.heterogeneity))
        numeric = [name for name, each in member.declared.items() if each.by_lane]
        for name, deviates in zip(numeric, normal_points(len(numeric), self.types), strict=True):
            values, limits = getattr(member, name), member.declared[name]
            if (span := self.ranges.get(name)) is not None:
                values = _moved(values, span, self.heterogeneity * deviates[types]).clip(limits.low, limits.high)
            setattr(member, name, np.broadcast_to(values, shape).ravel())
        return member

    def mixture(self, seat: Seat, keys: Indices) -> Mixture:
        """All types in each lane."""
        return Mixture([self.members(types).start(seat, streams) for types, streams in self.blocks(keys)], len(keys))

    def blocks(self, keys: Indices) -> list[tuple[Indices, Streams]]:
        """Types that run side by side. The lanes' ``keys`` seed the streams of rules that draw as they learn."""
        copies = min(2 ** (max(_BLOCK_LANES // len(keys), 1).bit_length() - 1), self.types)
        blocks = np.arange(self.types).reshape(-1, copies, 1)
        return [(types, Streams(0, (keys * self.types + types).ravel())) for types in blocks]


def _moved(values: Floats, span: Range, widths: Floats) -> Floats:
    moved: Floats = (
        values * np.exp(widths * np.float32(np.log(span.high / span.low)))
        if span.log
        else values + widths * np.float32(span.high - span.low)
    )
    return moved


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
