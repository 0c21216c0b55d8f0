"""Feeding recorded histories to a learner, and adding up how well it forecast each decision."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from baseline_learners import Batch, Learner
from baseline_learners.core.state import forecast_of
from evaluation.scores.histories import people_in
from limited_info_envs import Feedback
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, Mask, helper, kernel, lane_array
from limited_info_envs.core.loop import Loop
from limited_info_envs.core.packs import PACK, larger, packs, where
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import update_where_seen

LOWEST_PROBABILITY = 1e-6
"""Log loss counts a lower forecast as this, so that one choice which a learner rules out costs 13.8, not infinity."""

# Probabilities are multiplied for this many decisions before a logarithm is taken. 1e-6 ** 48 still fits a float64.
_FACTORS = 48


class Replayed(NamedTuple):
    losses: Doubles
    """(copy, history): the sum over scored decisions. It is NaN where a forecast was no distribution."""
    curvature: Floats
    """(pair, history), for each pair i >= j of later copies: the product of their differences from the first."""


def replay(
    learner: Learner, batch: Batch, histories: Indices, copies: int, seed: int, logarithmic: bool, curved: bool
) -> Replayed:
    """Lanes are ``copies`` of these ``histories`` of the batch, end to end. All copies meet the same random numbers."""
    steps, lanes = len(batch.action), copies * len(histories)
    started = _started(learner, batch, np.tile(histories, copies), seed)
    recorded = batch.action, batch.payoff, batch.match_over, batch.forgone, batch.others, batch.scored
    current = tuple(lane_array((*each.shape[1:-1], lanes), each.dtype) for each in recorded)
    feedback, complete = Feedback(*current[:-1]), np.logical_or(batch.seen.all(axis=1), started.hints.blind)
    losses, running = np.zeros(lanes), lane_array(lanes, np.float64, logarithmic)
    pairs = copies * (copies - 1) // 2 if curved else 0
    curvature = lane_array((pairs, len(histories)))
    step = np.zeros(1, np.int64)

    def score() -> None:
        _follow(forecast_of(started), step, histories, recorded, current, logarithmic, running, curvature)

    def score_and_learn() -> None:
        score()
        started.update(feedback)

    # Python steps in at the last decision, at each with a gap, and when products must become logarithms.
    stops = {steps - 1, *np.flatnonzero(~complete).tolist()}
    if logarithmic:
        stops.update(range(_FACTORS - 1, steps, _FACTORS))
    loop = Loop(score_and_learn, started.hints.in_kernels)
    for stop in sorted(stops):
        loop.run(stop - step.item())
        score()
        if logarithmic:
            losses -= np.log(running)
            running.fill(1)
        if stop < steps - 1 and complete[stop]:
            started.update(feedback)
        elif stop < steps - 1:
            update_where_seen(started, feedback, np.tile(batch.seen[stop, histories], copies))
            loop = Loop(score_and_learn, started.hints.in_kernels)  # The state has moved to new arrays.
    return Replayed((losses if logarithmic else running).reshape(copies, -1), curvature)


def watched(learner: Learner, batch: Batch, seed: int) -> Iterator[Learner]:
    """The learner before each decision of the batch, with a lane for each history."""
    started = _started(learner, batch, np.arange(len(batch.unit)), seed)
    yield started
    for step, seen in enumerate(batch.seen[:-1] | started.hints.blind):
        if seen.all():
            started.update(batch.feedback(step))
        else:
            update_where_seen(started, batch.feedback(step), seen)
        yield started


def _started(learner: Learner, batch: Batch, histories: Indices, seed: int) -> Learner:
    learner = learner.bound_to(Task(people=people_in(batch, histories)))
    return learner.start(batch.seat, Streams(seed, histories))


@kernel
def _follow(
    forecast: Floats,
    clock: Indices,
    histories: Indices,
    recorded: tuple[Any, ...],
    current: tuple[Any, ...],
    logarithmic: bool,
    running: Doubles,
    curvature: Floats,
) -> None:
    """Bring ``current`` to the step on the ``clock``, and score the forecast that was made for it."""
    step = clock[0]
    clock[0] += 1
    _spread(recorded[0][step], histories, current[0])
    _spread(recorded[1][step], histories, current[1])
    _spread(recorded[2][step], histories, current[2])
    for row in range(len(current[3])):
        _spread(recorded[3][step, row], histories, current[3][row])
    for row in range(len(current[4])):
        _spread(recorded[4][step, row], histories, current[4][row])
    _spread(recorded[5][step], histories, current[5])
    _add_losses(forecast, current[0], current[5], logarithmic, running)
    if curvature.size:
        _add_curvature(forecast.reshape(len(forecast), -1, histories.size), current[5], logarithmic, curvature)


@helper
def _spread(by_history: Any, histories: Indices, by_lane: Any) -> None:
    for lane in range(histories.size):
        by_lane[lane] = by_history[np.uint64(histories[lane])]
    filled = histories.size
    while filled < by_lane.size:
        rest = by_lane[filled:]
        for pack in packs(min(filled, rest.size)):
            rest[pack] = by_lane[pack]
        filled *= 2


@helper
def _add_losses(forecast: Floats, chosen: Ints, scored: Mask, logarithmic: bool, running: Doubles) -> None:
    for lane in packs(chosen.size):
        squares, of_choice, total = 1.0, 0.0, 0.0
        for action in range(len(forecast)):
            probability = forecast[action, lane]
            squares += probability * probability
            of_choice, total = where(chosen[lane] == action, probability, of_choice), total + abs(probability)
        # A forecast that is no distribution must not pass for a good one.
        valid = abs(total - 1) < 1e-3
        if logarithmic:
            running[lane] *= where(scored[lane], where(valid, larger(of_choice, LOWEST_PROBABILITY), np.nan), 1.0)
        else:
            running[lane] += where(scored[lane], where(valid, squares - 2 * of_choice, np.nan), 0.0)


@helper
def _add_curvature(forecast: Floats, scored: Mask, logarithmic: bool, curvature: Floats) -> None:
    """For log loss this is Fisher's information, the sum over actions of dp dp / p. For the MSD it is 2 dp dp."""
    actions, copies, histories = forecast.shape
    changes, whole = np.empty((copies, actions, PACK), np.float32), next(packs(PACK))
    for lane in packs(histories):
        for action in range(actions):
            first = forecast[action, 0, lane]
            weight = 1 / (first + LOWEST_PROBABILITY) if logarithmic else 2.0
            changes[0, action, whole] = where(scored[lane], weight, 0.0)
            for copy in range(1, copies):
                change = forecast[action, copy, lane] - first
                changes[copy, action, whole] = where(abs(change) > 1e-12, change, 0.0)  # Subnormal products are slow.
        pair = 0
        for one in range(1, copies):
            for other in range(1, one + 1):
                total = curvature[pair, lane]
                for action in range(actions):
                    total += changes[0, action, whole] * changes[one, action, whole] * changes[other, action, whole]
                curvature[pair, lane] = total
                pair += 1
