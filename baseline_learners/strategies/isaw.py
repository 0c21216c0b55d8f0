"""I-SAW over machines. It exploits with the memory of the learner over actions."""

import copy
from typing import Self

import numpy as np

from baseline_learners.core.parameters import Range, Value, count_parameter, option, parameter
from baseline_learners.rules.forgone.memory import CAPACITY, Memory
from baseline_learners.strategies.learner import Block, StrategyLearner
from baseline_learners.strategies.machines.tables import slip
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask, Words, lane_array


class StrategyISAW(StrategyLearner):
    """I-SAW over machines.

    Keeping a machine for its block is the inertia. At a block's end:

        explore   with probability epsilon, and for the first block: any machine
        exploit   otherwise: draw mu past blocks, and take the machine with the largest
                  (1 - omega) x its mean E in those + omega x its mean E in all

    Each player draws its three traits uniformly from 0 up to the parameters, and mu is rounded up. With
    ``traits="shared"`` all have the parameters themselves. For a person, exploiting is averaged over ``samples`` tries.
    """

    name = "strategy-i-saw"

    epsilon: Value = parameter(0.24, 0, 1, search=Range(0.002, 1))
    mu: Value = parameter(3, 1, 1000, search=Range(1, 8))
    omega: Value = parameter(0.8, 0, 1)
    traits: str = option("individual", "shared")
    samples: int = count_parameter(8, 1, 100_000)

    def prepare(self, options: int, suspects: int) -> None:
        self.memory = _BlockMemory(options, self.lanes)
        # As the memory takes them, with a rho of 0: the latest block has no more weight than any other.
        self._bounds = np.array([self.epsilon, self.mu, self.per_lane(), self.omega])
        self.own_traits = self._bounds * (self.streams.uniform(4) if self.traits == "individual" else 1)
        self._gains: Floats = lane_array((options, self.lanes))

    def reset_lanes(self, lanes: Mask) -> None:
        memory = self.memory
        super().reset_lanes(lanes)
        self.memory = memory
        memory.forget(lanes)

    def learn(self, block: Block) -> None:
        ended = np.zeros(self.lanes, np.bool_)
        ended[block.lanes], self._gains[:, block.lanes] = True, block.forgone
        self.memory.make_room()
        self.memory.add(self._gains, self.streams.state, ended)

    def chances(self, lanes: Indices) -> Floats:
        spread, bounds = self.traits == "individual", self._bounds.take(lanes, axis=1)
        shares = self.memory.of_lanes(lanes).shares(
            bounds[1:], self.streams.state.take(lanes, axis=1), self.samples, spread
        )
        explore = bounds[0] / (1 + spread)
        chances: Floats = explore / len(shares) + (1 - explore) * shares
        return chances

    def pick(self, lanes: Indices, stream: Words) -> Ints:
        picked = np.zeros(self.lanes, np.int32)
        explored = np.full(len(lanes), -1, np.int32)
        slip(self.own_traits[0][lanes], len(self._gains), stream, explored)
        picked[lanes] = explored
        self.memory.exploit(self.own_traits[1:], self.streams.state, picked)
        return picked[lanes]


class _BlockMemory(Memory):
    """There are many machines and few blocks, so rows are added as they are needed."""

    def __init__(self, options: int, lanes: int) -> None:
        super().__init__(options, 0)
        self._summaries = len(self._rows) - CAPACITY
        self.count = lane_array(lanes, np.int32)
        self._rows = np.zeros((self._summaries + 2, lanes, options), np.float32)

    def make_room(self) -> None:
        """For one more block in any lane."""
        room = len(self._rows) - self._summaries
        if room < CAPACITY and self.count.max() >= room:
            self._rows = np.pad(self._rows, [(0, min(room, CAPACITY - room)), (0, 0), (0, 0)])

    def of_lanes(self, lanes: Indices) -> Self:
        some = copy.copy(self)
        some.count = self.count[lanes]
        some._rows = self._rows[: self._summaries + some.count.max()].take(lanes, axis=1)
        return some
