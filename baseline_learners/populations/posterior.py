"""Which type a person is, judged from their choices so far."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baseline_learners.core.choice.mixed import of_action
from baseline_learners.core.learner import Learner
from baseline_learners.core.state import forecast_of, retune, shown_state
from limited_info_envs.core.compiled import Floats, Ints, Mask, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import larger, packs, where
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.some_lanes import reset_lanes, update_lanes

# The least likelihood and weight. No type is ruled out for good, and a choice that all rule out changes no weight.
_FLOOR = 1e-12


class Posterior:
    """Every type follows every lane's history, and is weighted by the probability that it gave the choices in it.

    Each of the ``blocks`` is a started learner that holds some types side by side, with ``lanes`` lanes for each.
    Types are equally common, unless there is a ``prior`` (block, lane).
    """

    def __init__(self, blocks: Sequence[Learner], lanes: int, prior: Floats | None = None) -> None:
        self._prior = np.float32(1) if prior is None else np.maximum(prior[:, None], np.float32(_FLOOR))
        self._blocks, self._copies = blocks, blocks[0].lanes // lanes
        self._weights: Floats = lane_array((len(blocks), self._copies, lanes), fill=self._prior)
        self._forecasts: dict[int, Floats] = {}
        self._sums: Floats = lane_array((blocks[0].seat.actions + 1, lanes))
        self._mix()

    def update(self, feedback: Feedback, lanes: Mask | None = None) -> None:
        """Follow one decision, in these lanes or in all."""
        learns = np.ones(len(feedback.action), np.bool_) if lanes is None else lanes
        before, repeated = self._sums.copy(), map_arrays(feedback, self._repeat)
        self._sums.fill(0)
        for place, (block, weights) in enumerate(zip(self._blocks, self._weights, strict=True)):
            reweigh(weights, self._forecasts[place], feedback.action, before, learns)
            if lanes is None:
                block.update(repeated)
            else:
                update_lanes(block, repeated, self._repeat(lanes))
            self._add(place)

    def reset_lanes(self, lanes: Mask, streams: Sequence[Streams]) -> None:
        np.copyto(self._weights, self._prior, where=lanes)
        for block, fresh in zip(self._blocks, streams, strict=True):
            np.copyto(block.streams.state, fresh.state, where=self._repeat(lanes))
            reset_lanes(block, self._repeat(lanes))
        self._mix()

    def forecast(self) -> Floats:
        """The types' probabilities (action, lane), averaged by weight."""
        forecast: Floats = self._sums[:-1] / self._sums[-1]
        return forecast

    def retune(self, others: Sequence[Learner]) -> None:
        """The next choice is still judged by the forecasts that were made for it."""
        for block, other in zip(self._blocks, others, strict=True):
            retune(block, other)

    def mean_state(self) -> dict[str, Any]:
        shares, sums = self._weights / self._weights.sum(axis=(0, 1)), dict[str, Any]()
        for block, share in zip(self._blocks, shares, strict=True):
            for name, each in shown_state(block).items():
                if each.dtype.kind in "biuf":
                    sums[name] = sums.get(name, 0) + (each.reshape(*each.shape[:-1], *share.shape) * share).sum(axis=-2)
        return sums

    def _mix(self) -> None:
        self._sums.fill(0)
        for place in range(len(self._blocks)):
            self._add(place)

    def _add(self, place: int) -> None:
        self._forecasts[place] = forecast_of(self._blocks[place]).reshape(-1, *self._weights.shape[1:])
        add_weighted(self._sums, self._forecasts[place], self._weights[place])

    def _repeat(self, by_lane: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate([by_lane] * self._copies, axis=-1)


def map_arrays(feedback: Feedback, function: Callable[[NDArray[Any]], NDArray[Any]]) -> Feedback:
    return Feedback(*(function(getattr(feedback, field.name)) for field in fields(feedback)))


@kernel
def reweigh(weights: Floats, forecasts: Floats, played: Ints, sums: Floats, learns: Mask) -> None:
    """Bayes' rule on ``weights`` (type, lane). ``sums`` is what `add_weighted` made of all types before the choice."""
    for lane in packs(played.size):
        # About what the weights will add up to. Dividing by it keeps them from underflowing.
        evidence = of_action(sums, played[lane], lane) + _FLOOR * sums[len(sums) - 1, lane]
        for copy in range(len(weights)):
            likelihood, weight = 0.0, weights[copy, lane]
            for action in range(len(forecasts)):
                likelihood = where(played[lane] == action, forecasts[action, copy, lane], likelihood)
            weights[copy, lane] = where(learns[lane], larger(weight * (likelihood + _FLOOR) / evidence, _FLOOR), weight)


@kernel
def add_weighted(sums: Floats, forecasts: Floats, weights: Floats) -> None:
    """Add ``forecasts`` (action, type, lane) by weight to the first rows of ``sums``, and the weights to its last."""
    actions, copies, lanes = forecasts.shape
    for copy in range(copies):
        for lane in packs(lanes):
            weight = weights[copy, lane]
            for action in range(actions):
                sums[action, lane] += weight * forecasts[action, copy, lane]
            sums[actions, lane] += weight
