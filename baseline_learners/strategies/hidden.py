"""Following a person whose machine is not known: the forward pass of a hidden Markov model.

``posterior`` (state, lane) is the probability of each state of each machine, given the person's choices so far.
"""

import numpy as np

from baseline_learners.core.choice.best_reply import with_error
from baseline_learners.strategies.machines.tables import Tables
from limited_info_envs.core.compiled import Floats, Ints, Mask, kernel
from limited_info_envs.core.packs import PACK, packs, where

# A choice that no machine explains leaves the posterior defined, and no probability becomes subnormal.
_LEAST = 1e-15


@kernel
def forecast_actions(posterior: Floats, plays: Ints, error: Floats, actions: int) -> Floats:
    probabilities = np.zeros((actions, error.size), np.float32)
    for lane in packs(error.size):
        for state in range(plays.size):
            probabilities[plays[state], lane] += posterior[state, lane]
        for action in range(actions):
            probabilities[action, lane] = with_error(probabilities[action, lane], error[lane], actions)
    return probabilities


@kernel
def observe(posterior: Floats, own: Tables, action: Ints, other: Ints, error: Floats, count: int, lanes: Mask) -> None:
    """Weigh each state by the chance that it played ``action``, and move it on the ``other``'s."""
    plays, moves = own.plays, own.moves
    moved, whole = np.empty((plays.size, PACK), np.float32), next(packs(PACK))
    for lane in packs(action.size):
        played, seen, total = action[lane], other[lane], 0.0
        hit, miss = with_error(1.0, error[lane], count), with_error(0.0, error[lane], count) + _LEAST
        for state in range(plays.size):
            moved[state, whole] = 0.0
        for state in range(plays.size):
            weight = (posterior[state, lane] + _LEAST) * where(played == plays[state], hit, miss)
            total += weight
            for reply in range(moves.shape[1]):
                moved[moves[state, reply], whole] += where(seen == reply, weight, 0.0)
        share, idle = where(lanes[lane], 1 / total, 0.0), where(lanes[lane], 0.0, 1.0)
        for state in range(plays.size):
            posterior[state, lane] = share * moved[state, whole] + idle * posterior[state, lane]


@kernel
def switch(posterior: Floats, bounds: Ints, hazard: Floats, chances: Floats, entries: Ints, keeps: Mask) -> None:
    """With probability ``hazard`` a machine is drawn by ``chances`` (machine, lane), in its state of ``entries``.

    In lanes that ``keeps`` marks, a machine that is drawn again stays in its state.
    """
    for lane in packs(hazard.size):
        ends, kept = hazard[lane], where(keeps[lane], 1.0, 0.0)
        for machine in range(bounds.size - 1):
            drawn, held, entry = ends * chances[machine, lane], 0.0, entries[machine, lane]
            for state in range(bounds[machine], bounds[machine + 1]):
                held += posterior[state, lane]
            stays, enters = 1 - ends + drawn * kept, drawn * abs(1 - kept * held)
            for state in range(bounds[machine], bounds[machine + 1]):
                posterior[state, lane] = stays * posterior[state, lane] + where(entry == state, enters, 0.0)
