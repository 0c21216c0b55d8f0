"""The generalist's network: one score for each action, by the same weights for all, and its gradient.

    first_j  = relu(A x_j + S s + b_j)                 x_j describes action j, and s the situation
    second_j = relu(F first_j + P mean(first) + c)
    score_j  = o . second_j + d . x_j

b_j is 0 until the network is adapted to a game.
"""

from typing import NamedTuple

import numpy as np

from baseline_learners.networks.generalist.features import OF_ACTION, OF_SITUATION, REMEMBERED, Features
from baseline_learners.networks.generalist.reasoned_features import LOG_UNIT, REASONED, ROUNDED, TOLD
from baseline_learners.networks.layers import BLOCK, block_sums, in_blocks
from limited_info_envs.core.compiled import Floats, kernel
from limited_info_envs.core.packs import PACK, larger, packs

FIRST, SECOND = 32, 16
"""The numbers of units in the two layers."""


class Weights(NamedTuple):
    """Matrices are (output, input)."""

    action: Floats
    situation: Floats
    first: Floats
    pooled: Floats
    """With c as its last column."""
    output: Floats
    direct: Floats


SHAPES = [(FIRST, OF_ACTION), (FIRST, OF_SITUATION), (SECOND, FIRST), (SECOND, FIRST + 1), (SECOND,), (OF_ACTION,)]
SIZE = sum(int(np.prod(shape)) for shape in SHAPES)
FIRST_FORMAT_SHAPES = [(32, 41), (32, 48), (16, 32), (16, 33), (16,), (41,)]
FIRST_FORMAT_SIZE = sum(int(np.prod(shape)) for shape in FIRST_FORMAT_SHAPES)


class Pass(NamedTuple):
    """Scores (action, lane), and the outputs of both layers (action, unit, lane) if they were asked for."""

    scores: Floats
    first: Floats
    second: Floats


def parts(flat: Floats, shapes: list[tuple[int, ...]]) -> list[Floats]:
    """Views of these shapes, end to end."""
    ends = np.cumsum([int(np.prod(shape)) for shape in shapes])
    return [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]


def random_weights(random: np.random.Generator) -> Floats:
    """They start half way to the reasoner's forecast."""
    flat = np.concatenate(
        [random.uniform(-1, 1, each).ravel() / np.sqrt(each[-1]) for each in SHAPES], dtype=np.float32
    )
    Weights(*parts(flat, SHAPES)).direct[REMEMBERED] = LOG_UNIT / 2
    return flat


def from_first_format(row: Floats) -> Floats:
    """A network that had no reasoner, with any terms that follow it. It gives the newer features no weight."""
    *old, terms = parts(row, [*FIRST_FORMAT_SHAPES, (len(row) - FIRST_FORMAT_SIZE,)])
    weights, places = Weights(*old), [REMEMBERED] * REASONED + [OF_ACTION - REASONED - ROUNDED] * ROUNDED
    widened = weights._replace(
        action=np.insert(weights.action, places, 0, axis=1),
        situation=np.pad(weights.situation, [(0, 0), (0, TOLD)]),
        direct=np.insert(weights.direct, places, 0),
    )
    return np.concatenate([each.ravel() for each in (*widened, terms)])


def for_kernel(weights: Weights) -> Weights:
    return Weights(*(in_blocks(each) if each.ndim == 2 else each for each in weights))


def forward(blocks: Weights, features: Features, biases: Floats, kept: Floats | None = None) -> Pass:
    """``biases`` is (action, unit). In training, ``kept`` (unit, lane) multiplies the first layer, to drop units."""
    (actions, _, lanes), traced = features.of_action.shape, kept is not None
    found = Pass(
        np.empty((actions, lanes), np.float32),
        *(np.empty((actions * traced, units, lanes), np.float32) for units in (FIRST, SECOND)),
    )
    _forward(*blocks, *features, biases, np.empty((0, 0), np.float32) if kept is None else kept, *found)
    return found


def backward(weights: Weights, features: Features, done: Pass, kept: Floats, slopes: Floats) -> tuple[Weights, Floats]:
    """The gradient in the weights and in the biases, for a loss that has these ``slopes`` in the scores."""
    of_action, of_situation = features
    unused = OF_ACTION - of_action.shape[1]
    second = (done.second > 0) * (weights.output[:, None] * slopes[:, None])
    pooled = second.sum(axis=0)
    first = weights.first.T @ second
    first += weights.pooled[:, :-1].T @ (pooled / len(slopes))
    first *= (done.first > 0) * kept
    by_weight = Weights(
        np.hstack([(first @ of_action.mT).sum(axis=0), np.zeros((FIRST, unused), np.float32)]),
        first.sum(axis=0) @ of_situation.T,
        (second @ done.first.mT).sum(axis=0),
        np.column_stack([pooled @ done.first.mean(axis=0).T, pooled.sum(axis=1)]),
        (done.second @ slopes[..., None]).sum(axis=0)[:, 0],
        np.append((of_action @ slopes[..., None]).sum(axis=0), np.zeros(unused, np.float32)),
    )
    return by_weight, first.sum(axis=2)


@kernel
def _forward(
    action_weights: Floats,
    situation_weights: Floats,
    first_weights: Floats,
    pooled_weights: Floats,
    output: Floats,
    direct: Floats,
    of_action: Floats,
    of_situation: Floats,
    biases: Floats,
    kept: Floats,
    scores: Floats,
    firsts: Floats,
    seconds: Floats,
) -> None:
    actions, whole, training = len(of_action), next(packs(PACK)), kept.size > 0
    situation, inputs = (
        np.empty((len(of_situation), PACK), np.float32),
        np.empty((of_action.shape[1], PACK), np.float32),
    )
    common, mean = np.empty((FIRST, PACK), np.float32), np.ones((FIRST + 1, PACK), np.float32)
    first = np.empty((actions, FIRST, PACK), np.float32)
    for lane in packs(of_situation.shape[1]):
        for row in range(len(situation)):
            situation[row, whole] = of_situation[row, lane]
        for block in range(FIRST // BLOCK):
            sums = block_sums(situation_weights, block, situation)
            for place in range(BLOCK):
                common[BLOCK * block + place, whole], mean[BLOCK * block + place, whole] = sums[place], 0.0
        for action in range(actions):
            score = 0.0
            for row in range(len(inputs)):
                feature = inputs[row, whole] = of_action[action, row, lane]
                score += feature * direct[row]
            scores[action, lane] = score
            for block in range(FIRST // BLOCK):
                sums = block_sums(action_weights, block, inputs)
                for place in range(BLOCK):
                    unit = BLOCK * block + place
                    value = larger(sums[place] + common[unit, whole] + biases[action, unit], 0.0)
                    if training:
                        value = firsts[action, unit, lane] = value * kept[unit, lane]
                    first[action, unit, whole] = value
                    mean[unit, whole] += value * (1 / actions)
        for block in range(SECOND // BLOCK):
            sums = block_sums(pooled_weights, block, mean)
            for place in range(BLOCK):
                common[BLOCK * block + place, whole] = sums[place]
        for action in range(actions):
            score, own = scores[action, lane], first[action]
            for block in range(SECOND // BLOCK):
                sums = block_sums(first_weights, block, own)
                for place in range(BLOCK):
                    unit = BLOCK * block + place
                    value = larger(sums[place] + common[unit, whole], 0.0)
                    if training:
                        seconds[action, unit, lane] = value
                    score += value * output[unit]
            scores[action, lane] = score
