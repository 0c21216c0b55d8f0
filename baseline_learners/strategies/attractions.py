"""Self-tuning EWA and gamma-weighted beliefs over machines. The rules are those of the learners over actions."""

from typing import Any

import numpy as np

from baseline_learners.core.choice.logit import logit_choice, logit_probabilities
from baseline_learners.core.parameters import Value, parameter, precision_parameter
from baseline_learners.rules.forgone.ewa import attract
from baseline_learners.rules.forgone.self_tuning_ewa import attract_no_worse, stability
from baseline_learners.strategies.learner import Block, StrategyLearner
from limited_info_envs.core.checks import MAX_PAYOFF
from limited_info_envs.core.compiled import Floats, Indices, Ints, Words, kernel, lane_array

# E and R are sums in float32, so those that are equal on paper differ by this share of the largest payoff.
_ROUNDING = 2e-6


class _LogitStrategyLearner(StrategyLearner):
    """Keeps ``attractions`` (machine, lane), and picks in proportion to exp(precision A_j)."""

    precision: Value = precision_parameter(5)

    def prepare(self, options: int, suspects: int) -> None:
        self.attractions: Floats = lane_array((options, self.lanes))
        self.experience = self.per_lane()

    def chances(self, lanes: Indices) -> Floats:
        chances: Floats = logit_probabilities(_gather(self.attractions, lanes), self.precision[lanes])
        return chances

    def pick(self, lanes: Indices, stream: Words) -> Ints:
        picked = np.empty(len(lanes), np.int32)
        logit_choice(_gather(self.attractions, lanes), self.precision[lanes], stream, picked)
        return picked


class StrategySelfTuningEWA(_LogitStrategyLearner):
    """Self-tuning EWA over machines.

    After a block in which machine k earned R a round, with E_j what machine j would earn against the beliefs B:

        S    = the squared distance between the beliefs B and their mean over all blocks
        phi  = 1 - S / 2
        x_j  = R for j = k;  E_j for another with E_j >= R;  else 0, or the lowest payoff if that is a loss
        N'   = phi N + 1                          from 1
        A_j <- (phi N A_j + x_j) / N'             from ``initial``
        p_j in proportion to exp(precision A_j)

    Logit choice ignores a level common to all machines, so ``initial`` changes no probability and is not fitted.

    The rule follows Ioannou and Romero (2014), but has not been checked against the paper's full text.
    `StrategyLearner` describes the blocks and the beliefs.

    Parameters
    ----------
    precision : float, default 5
        How sharply choice favours the machines with larger attractions. The default suits payoffs from 0 to 4.
    initial : float, default 1.5
        The first value of every A_j.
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
    >>> from baseline_learners.strategies import FixedMachine, StrategySelfTuningEWA
    >>> learner = StrategySelfTuningEWA(machines=["cooperator", "defector"], opponents=["tit-for-tat"], block=20)
    >>> env = lie.prisoners_dilemma(rounds=200, feedback="full")
    >>> result = evaluation.simulate(env, [learner, FixedMachine("tit-for-tat")], runs=200, workers=1)
    >>> print(result.frequencies[-1, 0].argmax())
    0
    """

    name = "strategy-self-tuning-ewa"

    initial: Value = parameter(1.5, -MAX_PAYOFF, MAX_PAYOFF, search=False)

    def prepare(self, options: int, suspects: int) -> None:
        super().prepare(options, suspects)
        self.attractions[:], self.experience[:] = self.initial, 1
        self.mean_beliefs, self.blocks_seen = lane_array((suspects, self.lanes)), self.per_lane()

    def learn(self, block: Block) -> None:
        low, high = self.seat.payoff_range
        state = self.attractions, self.experience, self.mean_beliefs, self.blocks_seen
        _tune(state, tuple(block), min(float(low), 0.0), _ROUNDING * max(-low, high))


class StrategyGammaBeliefs(_LogitStrategyLearner):
    """Gamma-weighted beliefs over machines.

    After each block, with E_j what machine j would earn against the beliefs:

        N'   = gamma N + 1                        from 0
        A_j <- (gamma N A_j + E_j) / N'
        p_j in proportion to exp(precision A_j)

    The rule follows Ioannou and Romero (2014), but has not been checked against the paper's full text.
    `StrategyLearner` describes the blocks and the beliefs.

    Parameters
    ----------
    precision : float, default 5
        How sharply choice favours the machines with larger attractions. The default suits payoffs from 0 to 4.
    gamma : float, default 0.9
        The weight of a block, relative to the block after it.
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
    >>> from baseline_learners.strategies import FixedMachine, StrategyGammaBeliefs
    >>> learner = StrategyGammaBeliefs(machines=["cooperator", "defector"], opponents=["tit-for-tat"], block=20)
    >>> env = lie.prisoners_dilemma(rounds=200, feedback="full")
    >>> result = evaluation.simulate(env, [learner, FixedMachine("tit-for-tat")], runs=200, workers=1)
    >>> print(result.frequencies[-1, 0].argmax())
    0
    """

    name = "strategy-gamma-beliefs"

    gamma: Value = parameter(0.9, 0, 1)

    def learn(self, block: Block) -> None:
        _weigh(self.attractions, self.experience, block.lanes, block.played, block.forgone, self.gamma)


@kernel
def _gather(by_lane: Floats, lanes: Indices) -> Floats:
    some = np.empty((len(by_lane), lanes.size), np.float32)
    for row in range(len(by_lane)):
        for column in range(lanes.size):
            some[row, column] = by_lane[row, np.uint64(lanes[column])]
    return some


@kernel
def _scatter(by_lane: Floats, lanes: Indices, some: Floats) -> None:
    for row in range(len(by_lane)):
        for column in range(lanes.size):
            by_lane[row, np.uint64(lanes[column])] = some[row, column]


@kernel
def _tune(state: tuple[Floats, ...], block: tuple[Any, ...], floor: float, rounding: float) -> None:
    (attractions, experience, mean_beliefs, blocks_seen), (lanes, played, earned, beliefs, forgone) = state, block
    gains = forgone.copy()
    for machine in range(len(gains)):
        for column in range(lanes.size):
            if machine == played[column] or abs(gains[machine, column] - earned[column]) <= rounding:
                gains[machine, column] = earned[column]
    some, weight = _gather(attractions, lanes), experience[lanes]
    means, count = _gather(mean_beliefs, lanes), blocks_seen[lanes]
    attract_no_worse(some, weight, played, gains, stability(means, count, beliefs, 1), floor)
    _scatter(attractions, lanes, some)
    _scatter(mean_beliefs, lanes, means)
    for column, lane in enumerate(lanes):
        experience[lane], blocks_seen[lane] = weight[column], count[column]


@kernel
def _weigh(
    attractions: Floats, experience: Floats, lanes: Indices, played: Ints, forgone: Floats, gamma: Floats
) -> None:
    some, weight, decay = _gather(attractions, lanes), experience[lanes], gamma[lanes]
    attract(some, weight, played, forgone, decay, np.ones(lanes.size, np.float32), decay)
    _scatter(attractions, lanes, some)
    for column, lane in enumerate(lanes):
        experience[lane] = weight[column]
