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

    E is what a machine would earn against the beliefs. The rule follows Ioannou and Romero (2014), but has not been
    checked against the paper's full text. `StrategyLearner` describes the blocks and the beliefs.

    Parameters
    ----------
    epsilon : float, default 0.24
        The upper bound of the probability of exploring.
    mu : float, default 3
        The upper bound of the number of blocks that are recalled.
    omega : float, default 0.8
        The upper bound of the weight of the mean over all blocks.
    traits : str, default "individual"
        With ``"individual"`` each player draws its traits below the bounds, and with ``"shared"`` the bounds are
        everybody's traits.
    samples : int, default 8
        The number of tries from which a forecast estimates the probabilities of exploiting.
    block : float, default 100
        The expected length P of a block with each new partner, in rounds.
    shortest_block : float, default 1
        The floor below which P does not fall. It is not fitted.
    error : float, default 0
        The probability of a uniform draw from all actions in place of the machine's action.
    machines : str or list, default "two-state"
        The machines to choose among: ``"two-state"``, ``"three-state"``, ``"cut-off"``, or a list of machines or their
        names.
    opponents : str or list, optional
        The machines that the other player is thought to choose among. By default they are the same.
    timing : str, default "asynchronous"
        With ``"asynchronous"`` a block ends at random. With ``"synchronous"`` every block lasts ``block`` rounds.
    fitness : str, default "block"
        Whether beliefs rest on the rounds of this ``"block"`` or on the whole ``"history"`` of the match.
    matched_from : str, default "start"
        Whether the rounds that a machine fits must begin in its first state, ``"start"``, or may begin in ``"any"``.
    valued_from : str, default "start"
        Whether E takes the other's machine from its first state, ``"start"``, or from the state that is ``"inferred"``.
    entry : str, default "start"
        The state in which a block begins. ``"start"`` is the machine's first state, ``"kept"`` lets a machine that is
        picked again carry on, and ``"history"`` is the state that the match so far implies.

    Examples
    --------
    A player who expects Tit-for-Tat learns to cooperate, which is action 0.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.strategies import FixedMachine, StrategyISAW
    >>> learner = StrategyISAW(machines=["cooperator", "defector"], opponents=["tit-for-tat"], block=20)
    >>> env = lie.prisoners_dilemma(rounds=200, feedback="full")
    >>> result = evaluation.simulate(env, [learner, FixedMachine("tit-for-tat")], runs=200, workers=1)
    >>> print(result.frequencies[-1, 0].argmax())
    0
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
