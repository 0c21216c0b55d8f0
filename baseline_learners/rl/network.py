"""A trained network as plain arrays, and its forward pass over lanes.

The pass is compiled here, not left to torch or BLAS, whose sums depend on the batch in their last digits: a lane must
play alike in any chunk. It also spares every worker process the import of torch.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from baseline_learners.core.choice.exponential import exp_of_negative
from limited_info_envs.core.compiled import Floats, helper, kernel
from limited_info_envs.core.packs import PACK, larger, packs, where
from limited_info_envs.lanes.observer import Layout

ACTIVATIONS = ("Identity", "Tanh", "ReLU")
_LINEAR, _TANH, _RELU = range(len(ACTIVATIONS))
# Outputs summed side by side, in registers. It is also the number of an LSTM's gates.
_BLOCK = 4


@dataclass(frozen=True, eq=False)
class Network:
    """LSTM layers, if any, and then dense ones. A layer is a matrix (output, input) with the bias as a last column."""

    layout: Layout
    pace: int
    """The rounds for which the seat that it was trained in holds an action."""
    lstm: tuple[Floats, ...]
    """Rows in torch's order of gates (input, forget, cell, output). Columns take the input, then the hidden state."""
    dense: tuple[Floats, ...]
    activation: str
    """What follows each dense layer but the last: one of `ACTIVATIONS`."""
    exploration: float | None = None
    """For a network of action values, its probability of a uniform draw. ``None`` for a policy."""

    @property
    def actions(self) -> int:
        return len(self.dense[-1])

    def blank_memory(self, lanes: int) -> Floats:
        """(LSTM layer, hidden or cell state, unit, lane)."""
        return np.zeros((len(self.lstm), 2, len(self.lstm[0]) // _BLOCK if self.lstm else 0, lanes), np.float32)

    def forward(self, observations: Floats, memory: Floats) -> Floats:
        """Logits or action values (action, lane) for ``observations`` (feature, lane). Moves ``memory`` on."""
        signal = observations
        for gates, (hidden, cell) in zip(self._gates, memory, strict=True):
            _lstm_layer(gates, signal, hidden, cell)
            signal = hidden
        for blocks, outputs, activation in self._layers:
            signal = _dense_layer(blocks, signal, activation)[:outputs]
        return signal

    @cached_property
    def _gates(self) -> list[Floats]:
        """Each (unit, input, gate)."""
        return [layer.reshape(_BLOCK, -1, layer.shape[1]).transpose(1, 2, 0).copy() for layer in self.lstm]

    @cached_property
    def _layers(self) -> list[tuple[Floats, int, int]]:
        """Weights (block, input, output within the block), the number of outputs and the activation."""
        layers = []
        for number, layer in enumerate(self.dense, start=1):
            blocks = np.pad(layer, ((0, -len(layer) % _BLOCK), (0, 0))).reshape(-1, _BLOCK, layer.shape[1])
            activation = ACTIVATIONS.index(self.activation) if number < len(self.dense) else _LINEAR
            layers.append((blocks.swapaxes(1, 2).copy(), len(layer), activation))
        return layers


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
def _block_sums(weights: Floats, block: int, inputs: Floats) -> tuple[Any, Any, Any, Any]:
    """Four outputs for one pack of ``inputs`` (input, `PACK`), whose last row is 1 for the bias."""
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
def _dense_layer(weights: Floats, signal: Floats, activation: int) -> Floats:
    outputs = np.empty((len(weights) * _BLOCK, signal.shape[1]), np.float32)
    inputs, whole = np.ones((weights.shape[1], PACK), np.float32), next(packs(PACK))
    for lane in packs(signal.shape[1]):
        for row in range(len(signal)):
            inputs[row, whole] = signal[row, lane]
        for block in range(len(weights)):
            a, b, c, d = _block_sums(weights, block, inputs)
            outputs[_BLOCK * block, lane] = _activate(a, activation)
            outputs[_BLOCK * block + 1, lane] = _activate(b, activation)
            outputs[_BLOCK * block + 2, lane] = _activate(c, activation)
            outputs[_BLOCK * block + 3, lane] = _activate(d, activation)
    return outputs


@kernel
def _lstm_layer(weights: Floats, signal: Floats, hidden: Floats, cell: Floats) -> None:
    inputs, whole = np.ones((weights.shape[1], PACK), np.float32), next(packs(PACK))
    for lane in packs(signal.shape[1]):
        for row in range(len(signal)):
            inputs[row, whole] = signal[row, lane]
        for unit in range(len(hidden)):
            inputs[len(signal) + unit, whole] = hidden[unit, lane]
        for unit in range(len(hidden)):
            admit, keep, candidate, show = _block_sums(weights, unit, inputs)
            state = cell[unit, lane] = _sigmoid(keep) * cell[unit, lane] + _sigmoid(admit) * _tanh(candidate)
            hidden[unit, lane] = _sigmoid(show) * _tanh(state)
