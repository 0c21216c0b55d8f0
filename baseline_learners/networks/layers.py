"""Layers of neural networks over lanes.

They are compiled here, not left to torch or BLAS, whose sums depend on the batch in their last digits: a lane must play
alike in any chunk. It also spares every worker process the import of torch.
"""

from typing import Any

import numpy as np

from baseline_learners.core.choice.exponential import exp_of_negative
from limited_info_envs.core.compiled import Floats, helper, kernel
from limited_info_envs.core.packs import PACK, larger, packs, where

ACTIVATIONS = ("Identity", "Tanh", "ReLU")
LINEAR, _TANH, _RELU = range(len(ACTIVATIONS))
BLOCK = 4
"""Outputs that are summed side by side, in registers. It is also the number of an LSTM's gates."""


def in_blocks(layer: Floats) -> Floats:
    """A matrix (output, input) as (block, input, output within the block)."""
    padded = np.pad(layer, ((0, -len(layer) % BLOCK), (0, 0))) if len(layer) % BLOCK else layer
    return padded.reshape(-1, BLOCK, layer.shape[1]).swapaxes(1, 2).copy()


def in_gates(layer: Floats) -> Floats:
    """An LSTM's matrix, with rows in torch's order of gates, as (unit, input, gate)."""
    return layer.reshape(BLOCK, -1, layer.shape[1]).transpose(1, 2, 0).copy()


@helper
def _tanh(x: Any) -> Any:
    decay = exp_of_negative(abs(x), -2.0)
    return where(x < 0, decay - 1, 1 - decay) / (1 + decay)


@helper
def _sigmoid(x: Any) -> Any:
    decay = exp_of_negative(abs(x), -1.0)
    return where(x < 0, decay, 1.0) / (1 + decay)


@helper
def _activate(x: Any, activation: int) -> Any:
    if activation == _TANH:
        return _tanh(x)
    return larger(x, 0.0) if activation == _RELU else x


@helper
def block_sums(weights: Floats, block: int, inputs: Floats) -> tuple[Any, Any, Any, Any]:
    """Four outputs for one pack of ``inputs`` (input, `PACK`). A bias needs a row of ones."""
    whole = next(packs(PACK))
    x = inputs[0, whole]
    a, b, c, d = x * weights[block, 0, 0], x * weights[block, 0, 1], x * weights[block, 0, 2], x * weights[block, 0, 3]
    for row in range(1, len(inputs)):
        x = inputs[row, whole]
        a += x * weights[block, row, 0]
        b += x * weights[block, row, 1]
        c += x * weights[block, row, 2]
        d += x * weights[block, row, 3]
    return a, b, c, d


@kernel
def dense_layer(weights: Floats, signal: Floats, activation: int) -> Floats:
    outputs = np.empty((len(weights) * BLOCK, signal.shape[1]), np.float32)
    inputs, whole = np.ones((weights.shape[1], PACK), np.float32), next(packs(PACK))
    for lane in packs(signal.shape[1]):
        for row in range(len(signal)):
            inputs[row, whole] = signal[row, lane]
        for block in range(len(weights)):
            a, b, c, d = block_sums(weights, block, inputs)
            outputs[BLOCK * block, lane] = _activate(a, activation)
            outputs[BLOCK * block + 1, lane] = _activate(b, activation)
            outputs[BLOCK * block + 2, lane] = _activate(c, activation)
            outputs[BLOCK * block + 3, lane] = _activate(d, activation)
    return outputs


@kernel
def lstm_layer(weights: Floats, signal: Floats, hidden: Floats, cell: Floats) -> None:
    inputs, whole = np.ones((weights.shape[1], PACK), np.float32), next(packs(PACK))
    for lane in packs(signal.shape[1]):
        for row in range(len(signal)):
            inputs[row, whole] = signal[row, lane]
        for unit in range(len(hidden)):
            inputs[len(signal) + unit, whole] = hidden[unit, lane]
        for unit in range(len(hidden)):
            admit, keep, candidate, show = block_sums(weights, unit, inputs)
            state = cell[unit, lane] = _sigmoid(keep) * cell[unit, lane] + _sigmoid(admit) * _tanh(candidate)
            hidden[unit, lane] = _sigmoid(show) * _tanh(state)
