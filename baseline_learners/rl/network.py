"""A trained network as plain arrays, and its forward pass over lanes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baseline_learners.networks.layers import ACTIVATIONS, BLOCK, LINEAR, dense_layer, in_blocks, in_gates, lstm_layer
from limited_info_envs.core.compiled import Floats
from limited_info_envs.lanes.observer import Layout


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
        return np.zeros((len(self.lstm), 2, len(self.lstm[0]) // BLOCK if self.lstm else 0, lanes), np.float32)

    def forward(self, observations: Floats, memory: Floats) -> Floats:
        """Logits or action values (action, lane) for ``observations`` (feature, lane). Moves ``memory`` on."""
        signal = observations
        for gates, (hidden, cell) in zip(self._gates, memory, strict=True):
            lstm_layer(gates, signal, hidden, cell)
            signal = hidden
        for blocks, outputs, activation in self._layers:
            signal = dense_layer(blocks, signal, activation)[:outputs]
        return signal

    @cached_property
    def _gates(self) -> list[Floats]:
        return [in_gates(layer) for layer in self.lstm]

    @cached_property
    def _layers(self) -> list[tuple[Floats, int, int]]:
        """Weights in blocks, the number of outputs and the activation."""
        activations = [ACTIVATIONS.index(self.activation)] * (len(self.dense) - 1) + [LINEAR]
        return [(in_blocks(layer), len(layer), each) for layer, each in zip(self.dense, activations, strict=True)]
