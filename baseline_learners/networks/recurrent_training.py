"""Training `RecurrentNetwork`. This is the only part of it that needs torch."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from baseline_learners.core.calibration import Batch
from limited_info_envs.core.compiled import Doubles, Floats

_RATE, _DECAY, _AVERAGING = 0.02, 0.05, 0.1
_STEPS_A_CHECK, _MOST_CHECKS, _PATIENCE = 10, 60, 6
_DECISIONS_A_STEP, _DECISIONS_A_CHECK, _FIFTHS = 3000, 20_000, 5


class _Sequences(NamedTuple):
    """(decision, history, ...)"""

    inputs: Tensor
    chosen: Tensor
    scored: Tensor
    actions: int

    def take(self, histories: np.ndarray) -> "_Sequences":
        return _Sequences(self.inputs[:, histories], self.chosen[:, histories], self.scored[:, histories], self.actions)


class _Network(nn.Module):
    def __init__(self, inputs: int, units: int, actions: int) -> None:
        super().__init__()
        self.lstm, self.output = nn.LSTM(inputs, units), nn.Linear(inputs + units, actions)
        with torch.no_grad():  # Units start with memories of every length, from about one decision to fifty.
            keeping = torch.linspace(-1, 4, units)
            self.lstm.all_weights[0][2][: 2 * units] = torch.cat([-keeping, keeping])
            self.output.weight.zero_()

    def loss(self, several: Sequence[_Sequences]) -> Tensor:
        total = torch.zeros(())
        for inputs, chosen, scored, actions in several:
            scores = self.output(torch.cat([inputs, self.lstm(inputs)[0]], dim=-1))[..., :actions]
            total = total + nn.functional.cross_entropy(scores[scored], chosen[scored], reduction="sum")
        return total / max(sum(int(each.scored.sum()) for each in several), 1)

    def layers(self) -> tuple[Floats, Floats]:
        of_input, own, *biases = self.lstm.all_weights[0]
        gates = torch.column_stack([of_input, own, biases[0] + biases[1]])
        return gates.detach().numpy(), torch.column_stack([self.output.weight, self.output.bias]).detach().numpy()


def trained(
    batches: Sequence[Batch], inputs: Sequence[Floats], actions: int, units: int, networks: int, seed: int
) -> tuple[Doubles, Doubles]:
    """The gates and the outputs of each network, as (network, output, input) with the bias as the last input."""
    random, threads, found = np.random.default_rng(seed), torch.get_num_threads(), []
    data = [
        _Sequences(
            torch.tensor(seen), torch.tensor(batch.action).long(), torch.tensor(batch.scored), batch.seat.actions
        )
        for batch, seen in zip(batches, inputs, strict=True)
    ]
    counts = [len(batch.unit) for batch in batches]
    fifths = np.split(random.permutation(sum(counts)) % _FIFTHS, np.cumsum(counts)[:-1])
    torch.set_num_threads(1)  # So that the weights do not depend on the cores.
    try:
        for number in range(networks):
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(int(random.integers(2**31)))
                network = _Network(inputs[0].shape[-1], units, actions)
            fitting, stopping = (
                [
                    each.take(some)
                    for each, fifth in zip(data, fifths, strict=True)
                    if len(some := np.flatnonzero((fifth == number % _FIFTHS) == stops))
                ]
                for stops in (False, True)
            )
            found.append(_stopped_early(network, fitting or stopping, stopping or fitting, random).layers())
    finally:
        torch.set_num_threads(threads)
    gates, outputs = zip(*found, strict=True)
    return np.array(gates, np.float64), np.array(outputs, np.float64)


def _stopped_early(
    network: _Network, fitting: list[_Sequences], stopping: list[_Sequences], random: np.random.Generator
) -> _Network:
    """The running average of the weights, at the check where it did best on ``stopping``."""
    optimiser, stopping = (
        torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY),
        _sample(stopping, _DECISIONS_A_CHECK, random),
    )
    average, best, losses = copy.deepcopy(network), network, list[float]()
    while len(losses) < _MOST_CHECKS and (not losses or len(losses) - np.argmin(losses) <= _PATIENCE):
        for _ in range(_STEPS_A_CHECK):
            optimiser.zero_grad()
            network.loss(_sample(fitting, _DECISIONS_A_STEP, random)).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            with torch.no_grad():
                for mean, latest in zip(average.parameters(), network.parameters(), strict=True):
                    mean.lerp_(latest, _AVERAGING)
        with torch.no_grad():
            losses.append(float(average.loss(stopping)))
        if losses[-1] == min(losses):
            best = copy.deepcopy(average)
    return best


def _sample(several: list[_Sequences], decisions: int, random: np.random.Generator) -> list[_Sequences]:
    """Whole histories, with about this many decisions."""
    share = decisions / sum(each.chosen.numel() for each in several)
    if share >= 1:
        return several
    sizes = [each.chosen.shape[1] for each in several]
    return [
        each.take(random.permutation(size)[: int(np.ceil(share * size))])
        for each, size in zip(several, sizes, strict=True)
    ]
