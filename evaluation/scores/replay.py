"""Feeding recorded histories to a learner, and adding up how well it forecast each decision."""

import numpy as np

from baseline_learners import Batch, Learner
from limited_info_envs import Feedback
from limited_info_envs.core.compiled import Doubles, Floats, Ints, Mask, kernel, lane_array
from limited_info_envs.core.packs import larger, packs, where
from limited_info_envs.core.streams import Streams

LOWEST_PROBABILITY = 1e-6
"""Log loss counts a lower forecast as this, so that one choice which a learner rules out costs 13.8, not infinity."""

# Probabilities are multiplied for this many decisions before a logarithm is taken. 1e-6 ** 32 still fits a float64.
_FACTORS = 32


def replay(learner: Learner, batch: Batch, copies: int, seed: int) -> Doubles:
    """Summed squared deviations and log losses, (2, copy, history). Lanes are ``copies`` of the batch, end to end."""
    steps, people = batch.action.shape
    lanes = copies * people
    started = learner.start(batch.seat, Streams(seed, np.tile(np.arange(people), copies)))
    recorded = batch.action, batch.payoff, batch.match_over, batch.forgone, batch.others
    current = [lane_array((*each.shape[1:-1], lanes), each.dtype) for each in recorded]
    feeds = [
        (now.reshape(*now.shape[:-1], copies, people), each[..., None, :])
        for now, each in zip(current, recorded, strict=True)
        if now.size
    ]
    feedback, complete = Feedback(*current), [learner.blind or seen.all() for seen in batch.seen]
    totals, likelihood = np.zeros((2, copies, people)), np.ones((copies, people))
    for step in range(steps):
        for now, each in feeds:
            now[...] = each[step]
        _add_scores(started.forecast(), feedback.action, batch.scored[step], totals[0], likelihood)
        if step % _FACTORS == _FACTORS - 1 or step == steps - 1:
            totals[1] -= np.log(likelihood)
            likelihood.fill(1)
        if complete[step]:
            started.update(feedback)
        else:
            started.update_lanes(feedback, np.tile(batch.seen[step], copies))
    return totals


@kernel
def _add_scores(probabilities: Floats, chosen: Ints, scored: Mask, deviations: Doubles, likelihood: Doubles) -> None:
    squares, forecasts = np.empty(chosen.size, np.float32), np.empty(chosen.size, np.float32)
    for lane in packs(chosen.size):
        square, forecast, total = 0.0, 0.0, 0.0
        for action in range(len(probabilities)):
            probability, hit = probabilities[action, lane], chosen[lane] == action
            square += (probability - hit) * (probability - hit)
            forecast, total = where(hit, probability, forecast), total + abs(probability)
        # A forecast that is no distribution must not pass for a good one.
        valid = abs(total - 1) < 1e-3
        squares[lane] = where(valid, square, np.nan)
        forecasts[lane] = where(valid, larger(forecast, LOWEST_PROBABILITY), np.nan)
    copies, people = deviations.shape
    for copy in range(copies):
        for person in range(people):
            square_now, forecast_now = squares[copy * people + person], forecasts[copy * people + person]
            deviations[copy, person] += square_now if scored[person] else 0.0
            likelihood[copy, person] *= forecast_now if scored[person] else 1.0
