"""What adapting adds to a network for one kind of seat: terms that know actions and payoffs by name."""

from typing import NamedTuple

import numpy as np

from baseline_learners.networks.generalist.features import OF_SITUATION, Features, features_of
from baseline_learners.networks.generalist.memory import ACTION, DECISIONS, PAYOFF
from baseline_learners.networks.generalist.mind import Mind, State
from baseline_learners.networks.generalist.network import FIRST, SHAPES, Pass, Weights, for_kernel, forward, parts
from baseline_learners.networks.inputs import MOST_LEVELS, centred
from limited_info_envs.core.compiled import Doubles, Floats, Ints, kernel
from limited_info_envs.core.packs import as_float, as_int, packs, where

_MOST_ACTIONS_IN_TABLE = 32


class Terms(NamedTuple):
    cues: Floats
    """(unit, cue): more weights of the situation, for the last action and for the levels of the last two payoffs."""
    biases: Floats
    """(action, unit)"""
    table: Floats
    """(action, context): added to the scores. A context is the last action with the level of its payoff."""


def term_shapes(actions: int) -> list[tuple[int, ...]]:
    return [(FIRST, _cue_count(actions)), (actions, FIRST), (actions, _context_count(actions))]


def term_count(actions: int) -> int:
    return sum(rows * columns for rows, columns in term_shapes(actions))


def inputs_of(mind: Mind, state: State, cuts: Doubles | None) -> tuple[Features, Ints]:
    """The features and each lane's context. Given the ``cuts`` between levels of payoff, they include the cues."""
    seat, memory = mind.seat, state.memory
    features = features_of(mind, state, 0 if cuts is None else _cue_count(seat.actions))
    contexts = np.zeros(memory.overall.shape[1], np.int32)
    if cuts is not None:
        _cue(memory.overall, memory.past, centred(cuts, seat), features.of_situation[OF_SITUATION:], contexts)
        contexts *= _context_count(seat.actions) > 1
    return features, contexts


class SeatedNetwork:
    """A network with the terms of one kind of seat, if it has any."""

    def __init__(self, weights: Floats, terms: Floats | None, actions: int) -> None:
        self.weights, self._table = Weights(*parts(weights, SHAPES)), None
        self._biases = np.zeros((actions, FIRST), np.float32)
        if terms is not None:
            cues, self._biases, self._table = parts(terms, term_shapes(actions))
            self.weights = self.weights._replace(situation=np.hstack([self.weights.situation, cues]))
        self._blocks = for_kernel(self.weights)

    def __call__(self, features: Features, contexts: Ints, kept: Floats | None = None) -> Pass:
        done = forward(self._blocks, features, self._biases, kept)
        if self._table is not None:
            done.scores[:] += self._table.take(contexts, axis=1)
        return done


def _cue_count(actions: int) -> int:
    return actions + 2 * MOST_LEVELS


def _context_count(actions: int) -> int:
    """The first is that of the first decision."""
    return 1 + (actions * MOST_LEVELS if actions <= _MOST_ACTIONS_IN_TABLE else 0)


@kernel
def _cue(overall: Floats, past: Floats, cuts: Floats, cues: Floats, contexts: Ints) -> None:
    actions = len(cues) - 2 * MOST_LEVELS
    for lane in packs(contexts.size):
        count, action = overall[DECISIONS, lane], past[ACTION, 0, lane]
        for each in range(actions):
            cues[each, lane] = as_float((action == each) & (count > 0))
        for back in (1, 0):
            level = 0.0
            for cut in cuts:
                level += as_float(past[PAYOFF, back, lane] > cut)
            for each in range(MOST_LEVELS):
                cues[actions + back * MOST_LEVELS + each, lane] = as_float((level == each) & (count > back))
            contexts[lane] = as_int(where(count > 0, 1 + action * MOST_LEVELS + level, 0.0))
