"""Gradient descent on recorded choices, for pretraining and for adapting. It needs only NumPy."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from baseline_learners.core.calibration import Batch
from baseline_learners.core.choice.logit import logit_probabilities
from baseline_learners.networks.generalist.features import OF_ACTION, OF_SITUATION, Features
from baseline_learners.networks.generalist.mind import Mind
from baseline_learners.networks.generalist.network import FIRST, SIZE, backward, random_weights
from baseline_learners.networks.generalist.terms import SeatedNetwork, Terms, inputs_of, term_count, term_shapes
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, Mask
from limited_info_envs.games.seat import Seat

MOST_EXAMPLES = 40_000_000 // OF_ACTION
"""Decisions times actions. Adapting draws fewer than this, so a sample of larger data loses next to nothing."""

_DROPPED = 0.1
_PRETRAINING_STEPS, _PRETRAINING_DRAWS, _PRETRAINING_RATE, _DECAY = 1200, 1024, 8e-3, 0.1
_FEWEST_STEPS, _MOST_STEPS, _DECISIONS_A_STEP = 60, 250, 40
_DRAWS, _FEWEST_DRAWS, _DRAWN_ACTIONS = 512, 32, 6000
_WEIGHT_RATE, _TERM_RATES = 2e-3, (7e-3, 7e-3, 2e-2)
_WARM_UP, _MEAN_DECAY, _SQUARE_DECAY = 0.05, 0.9, 0.999


class Examples(NamedTuple):
    """Decisions among the same actions, with the decision first."""

    of_action: Floats
    of_situation: Floats
    context: Ints
    chosen: Ints

    @classmethod
    def of(cls, batch: Batch, seat: Seat, position: Doubles, cuts: Doubles | None, wanted: Mask) -> "Examples":
        """The ``wanted`` decisions, as a replay in ``seat`` would meet them with the reasoner at this ``position``."""
        mind, found = Mind(seat, position, len(batch.unit)), []
        state = mind.blank()
        for step, some in enumerate(wanted):
            (of_action, of_situation), contexts = inputs_of(mind, state, cuts)
            found.append(
                cls(of_action.transpose(2, 0, 1)[some], of_situation.T[some], contexts[some], batch.action[step, some])
            )
            skipped, arrays = np.flatnonzero(~batch.seen[step]), state.arrays().values()
            before = [each[..., skipped] for each in arrays]
            mind.take_in(state, batch.feedback(step))
            for array, old in zip(arrays, before, strict=True):
                array[..., skipped] = old
        return cls.joined(found)

    @classmethod
    def joined(cls, several: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*several, strict=True)))

    @property
    def actions(self) -> int:
        return int(self.of_action.shape[1])

    def features(self, rows: Indices) -> Features:
        return Features(self.of_action[rows].transpose(1, 2, 0).copy(), self.of_situation[rows].T.copy())


def pretrained(weighted: Sequence[tuple[Examples, float]], random: np.random.Generator) -> Floats:
    """A new network. Each set of examples is drawn from in proportion to its weight."""
    by_shape: dict[object, list[tuple[Examples, float]]] = {}
    for each in weighted:
        by_shape.setdefault(each[0].of_action.shape[1:], []).append(each)
    total, lessons = sum(weight for _, weight in weighted), []
    for alike in by_shape.values():
        chances = np.concatenate([np.full(len(each.chosen), weight / len(each.chosen)) for each, weight in alike])
        draws = _PRETRAINING_STEPS, max(round(_PRETRAINING_DRAWS * chances.sum() / total), 1)
        rows = random.choice(len(chances), draws, p=chances / chances.sum())
        lessons.append((Examples.joined([each for each, _ in alike]), rows))

    def gradient(weights: Floats, step: int) -> Floats:
        return sum(
            (_gradient(weights, None, each, rows[step], random) for each, rows in lessons),
            np.zeros(SIZE, np.float32),
        )

    return _descend(random_weights(random), gradient, _PRETRAINING_STEPS, np.full(SIZE, _PRETRAINING_RATE), _DECAY)


def adapted(weights: Floats, by_seat: Sequence[Examples], random: np.random.Generator) -> Floats:
    """The weights, moved a little, followed by the terms of each kind of seat."""
    decisions = sum(len(each.chosen) for each in by_seat)
    steps = int(np.clip(decisions / _DECISIONS_A_STEP, _FEWEST_STEPS, _MOST_STEPS))
    draws = np.clip(_DRAWN_ACTIONS // max(each.actions for each in by_seat), _FEWEST_DRAWS, _DRAWS)
    ends = np.cumsum([SIZE, *(term_count(each.actions) for each in by_seat)])
    rates = [np.full(SIZE, _WEIGHT_RATE)]
    for each in by_seat:
        rates += [
            np.full(shape, rate).ravel() for shape, rate in zip(term_shapes(each.actions), _TERM_RATES, strict=True)
        ]

    def gradient(flat: Floats, step: int) -> Floats:
        total = np.zeros_like(flat)
        for each, start, end in zip(by_seat, ends, ends[1:], strict=False):
            rows = random.integers(len(each.chosen), size=-(-draws * len(each.chosen) // decisions))
            found = _gradient(flat[:SIZE], flat[start:end], each, rows, random)
            total[:SIZE] += found[:SIZE]
            total[start:end] = found[SIZE:]
        return total

    return _descend(np.pad(weights, (0, ends[-1] - SIZE)), gradient, steps, np.concatenate(rates), 0)


def _gradient(
    weights: Floats, terms: Floats | None, examples: Examples, rows: Indices, random: np.random.Generator
) -> Floats:
    """Of the summed log loss, in the weights and then in the terms."""
    network, features, contexts = (
        SeatedNetwork(weights, terms, examples.actions),
        examples.features(rows),
        examples.context[rows],
    )
    kept = (random.random((FIRST, len(rows)), np.float32) >= _DROPPED).astype(np.float32) / np.float32(1 - _DROPPED)
    done = network(features, contexts, kept)
    slopes = logit_probabilities(done.scores, np.ones(len(rows), np.float32))
    slopes[examples.chosen[rows], np.arange(len(rows))] -= 1
    by_weight, by_bias = backward(network.weights, features, done, kept, slopes)
    found = [*by_weight._replace(situation=by_weight.situation[:, :OF_SITUATION])]
    if terms is not None:
        table = np.zeros(term_shapes(examples.actions)[-1], np.float32)
        np.add.at(table.T, contexts, slopes.T)
        found += Terms(by_weight.situation[:, OF_SITUATION:], by_bias, table)
    return np.concatenate([each.ravel() for each in found])


def _descend(
    start: Floats, gradient: Callable[[Floats, int], Floats], steps: int, rates: Doubles, decay: float
) -> Floats:
    """AdamW (Loshchilov and Hutter 2019), with rates that rise briefly and then fall to 0."""
    flat, mean, square = start.astype(np.float32), np.zeros(len(start)), np.zeros(len(start))
    with threadpool_limits(1):  # BLAS's sums may depend on its threads, and these products are too small to share.
        for step, done in enumerate((np.arange(steps) + 0.5) / steps):
            slope = gradient(flat, step)
            mean += (1 - _MEAN_DECAY) * (slope - mean)
            square += (1 - _SQUARE_DECAY) * (slope * slope - square)
            move = mean / (1 - _MEAN_DECAY ** (step + 1)) / (np.sqrt(square / (1 - _SQUARE_DECAY ** (step + 1))) + 1e-5)
            flat -= min(done / _WARM_UP, 1 - done) * rates * (move + decay * flat)
    return flat
