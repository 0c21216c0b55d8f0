"""What the learners over machines share: blocks, beliefs, and play with the machine known or hidden."""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Parameter, Range, Value, error_parameter, option, parameter
from baseline_learners.core.sampling import sample
from baseline_learners.strategies import hidden
from baseline_learners.strategies.beliefs import extend_stretches, review, suspects_of, values_of
from baseline_learners.strategies.blocks import EARNED, EXPECTED, LENGTH, advance
from baseline_learners.strategies.machines.cooperation import facing, mirrored
from baseline_learners.strategies.machines.named import is_named, make_machine, name_of
from baseline_learners.strategies.machines.sets import SETS, Machines, listed_machines, machines_for
from baseline_learners.strategies.machines.tables import action_probabilities, move, play, slip, tables_of
from limited_info_envs.core.checks import MAX_ROUNDS, InputError
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask, Words, kernel, lane_array
from limited_info_envs.core.feedback import Feedback, FeedbackLevel
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import only_in

MAX_STATE_CELLS = 2**28


class Block(NamedTuple):
    """Blocks that have just ended. The last axis runs over their ``lanes``."""

    lanes: Indices
    played: Ints
    """The machine that was used."""
    earned: Floats
    """R, the mean payoff a round."""
    beliefs: Floats
    """(other's machine, lane): B."""
    forgone: Floats
    """(own machine, lane): E, the long-run payoff of each machine against B."""


class _SetParameter(Parameter):
    """The name of a set, or a list of machines."""

    def check(self, name: str, given: Any) -> Any:
        is_set = given is self.default or (isinstance(given, str) and given in SETS)
        return given if is_set else tuple(name_of(each) if is_named(each) else each for each in listed_machines(given))


class StrategyLearner(Learner):
    """A base class for learners that keep a machine for a block of rounds, learn from the block and pick again.

    A block ends with probability 1 / P each round. P starts at ``block`` with each new partner, and falls as far as
    ``shortest_block`` while the block's mean payoff R differs from what its machine was expected to earn, E:

        P <- P - |R - E| / (P x the range of payoffs)

    At the end of a block, the belief B in each of the other's machines is in proportion to its `fitness`, and E_j is
    the long-run payoff of own machine j against those beliefs. The scheme follows Ioannou and Romero (2014), but has
    not been checked against the paper's full text. The options from ``timing`` on are different readings of it.

    Until the learner has chosen for itself, the history that it is fed is a person's, whose machine is hidden.
    `probabilities` then averages over machines and states. Subclasses write `prepare`, `learn`, `chances` and `pick`.

    Parameters
    ----------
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
    A person who has just cooperated must be using the cooperator, if these are the only two machines.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player
    >>> from baseline_learners.strategies import StrategyGammaBeliefs
    >>> learner = StrategyGammaBeliefs(machines=["defector", "cooperator"])
    >>> player = Player(learner, lie.prisoners_dilemma(feedback="full"), "player_0", seed=0)
    >>> player.observe(3, {"action": 0, "forgone": [3, 4], "others": [0]})
    >>> print(player.learner.in_use)
    [1]
    """

    hints = Hints(source="Ioannou and Romero (2014)")
    needs: ClassVar[FeedbackLevel] = "full"

    block: Value = parameter(100, 1, MAX_ROUNDS, search=Range(10, 300, log=True))
    shortest_block: Value = parameter(1, 1, MAX_ROUNDS, search=False)
    error: Value = error_parameter()
    machines: Any = _SetParameter("two-state", options=tuple(SETS))
    opponents: Any = _SetParameter(None, options=(None, *SETS))
    timing: str = option("asynchronous", "synchronous")
    fitness: str = option("block", "history")
    matched_from: str = option("start", "any")
    valued_from: str = option("start", "inferred")
    entry: str = option("start", "kept", "history")

    cooperation: int = 0
    """The action that named machines call cooperation."""

    @abstractmethod
    def prepare(self, options: int, suspects: int) -> None:
        """Create the rule's state, for this many own and other's machines."""

    @abstractmethod
    def learn(self, block: Block) -> None:
        """Learn from blocks that have ended."""

    @abstractmethod
    def chances(self, lanes: Indices) -> Floats:
        """The probability of picking each machine, (machine, lane), in these lanes."""

    @abstractmethod
    def pick(self, lanes: Indices, stream: Words) -> Ints:
        """Draw a machine for each of these lanes, whose random numbers are ``stream``."""

    @property
    def in_use(self) -> Ints:
        """(lane,): the position in ``own_machines`` of the machine in use or, while it is hidden, of the likeliest."""
        likeliest = np.add.reduceat(self.posterior, self._own.starts).argmax(axis=0) if self._hidden else None
        return self._own.owners[self.states] if likeliest is None else likeliest.astype(np.int32)

    def bound_to(self, task: Task) -> Learner:
        lists = [each for each in (self.machines, self.opponents) if isinstance(each, tuple)]
        has_names = any(isinstance(machine, str) for each in lists for machine in each)
        return facing(self, task, has_names)

    def objection(self, seat: Seat) -> str | None:
        if seat.payoff_table is None:
            return "needs two players, each of one payoff type; FixedMachine can take any seat"
        try:
            self._sets(seat)
        except InputError as error:
            return f"cannot take this seat: {error}"
        return None

    def reset(self) -> None:
        self.own_machines, others = self._sets(self.seat)
        self._own, self._suspects = tables_of(self.own_machines), suspects_of(others, self.matched_from)
        if (cells := (len(self._own.plays) + len(self._suspects.blank)) * self.lanes) > MAX_STATE_CELLS:
            raise InputError(
                f"these machines need {cells:,} numbers in {self.lanes:,} runs at once, above the limit of "
                f"{MAX_STATE_CELLS:,}; use fewer runs or a smaller chunk"
            )
        low, high = self.seat.payoff_range
        table = np.array(self.seat.payoff_table)
        # A slow player's payoffs are sums over the rounds for which it holds an action.
        table *= round(max(-low, high) / (np.abs(table).max() or 1)) or 1
        values = values_of(self.own_machines, others, tuple(map(tuple, table.tolist())))
        self._values = _Values(values, values[self._suspects.bounds[:-1]].mean(axis=0))
        self._sensitivity = 1 / (high - low) if high > low and self.timing == "asynchronous" else 0.0

        self.stretches: Ints = self._by_lane(self._suspects.blank, np.int32)
        self.entries: Ints = self._by_lane(self._own.starts, np.int32)
        self.states: Ints = lane_array(self.lanes, np.int32)
        self.blocks: Floats = lane_array((4, self.lanes))
        self.blocks[LENGTH], self.blocks[EXPECTED] = self.block, self._values.unseen.mean()
        self._every_lane = np.ones(self.lanes, np.bool_)
        self.prepare(len(self.own_machines), len(others))

        self._hidden = True
        self._chances = self._by_lane(np.full(len(self.own_machines), 1 / len(self.own_machines)), np.float32)
        self.posterior: Floats = lane_array((len(self._own.plays), self.lanes))
        self.posterior[self._own.starts] = self._chances

    def reset_lanes(self, lanes: Mask) -> None:
        was_hidden = self._hidden
        with only_in(self, lanes):
            self.reset()
        if not was_hidden:
            self._reveal(np.flatnonzero(lanes))

    def probabilities(self) -> Floats:
        plays, count = self._own.plays, self.seat.actions
        probabilities: Floats = (
            hidden.forecast_actions(self.posterior, plays, self.error, count)
            if self._hidden
            else action_probabilities(plays[self.states], self.error, count)
        )
        return probabilities

    def choose(self, actions: Ints) -> None:
        if self._hidden:
            self._reveal(np.arange(self.lanes))
        play(self._own.plays, self.states, actions)
        slip(self.error, self.seat.actions, self.streams.state, actions)

    def update(self, feedback: Feedback) -> None:
        self.update_lanes(feedback, self._every_lane)

    def update_lanes(self, feedback: Feedback, lanes: Mask) -> None:
        own, other, over = self._own, feedback.others[0], feedback.match_over
        extend_stretches(self._suspects, self.stretches, feedback.action, other, lanes)
        if self._hidden:
            hidden.observe(self.posterior, own, feedback.action, other, self.error, self.seat.actions, lanes)
        else:
            move(own.moves, self.states, other, lanes)
        if self.entry == "history":
            for states in self.entries:
                move(own.moves, states, other, lanes)
        # A person's blocks cannot be seen either: learning takes place as if each had its expected length.
        on_schedule = self._hidden or self.timing == "synchronous"
        rule = self.shortest_block, self._sensitivity, on_schedule
        ended = advance(self.blocks, feedback.payoff, *rule, over, lanes, self.streams.state)
        if ended.size:
            self._end_blocks(ended, over[ended])
        if self._hidden:
            hazard = lanes / self.blocks[LENGTH] if self.timing == "asynchronous" else self.per_lane()
            hazard[ended] = np.where(over[ended] | (self.timing == "synchronous"), 1, hazard[ended])
            keeps = ~over & (self.entry == "kept")
            hidden.switch(self.posterior, own.bounds, hazard, self._chances, self.entries, keeps)

    def _end_blocks(self, ended: Indices, over: Mask) -> None:
        values, forget = self._values, over | (self.fitness == "block")
        inferred = self.valued_from == "inferred"
        beliefs, forgone = review(self._suspects, self.stretches, values.by_state, ended, inferred, forget)
        played = self._own.owners[self._draw_states(ended) if self._hidden else self.states[ended]]
        self.learn(Block(ended, played, self.blocks[EARNED][ended], beliefs, forgone))
        if over.any():
            parted = ended[over]
            forgone[:, over] = values.unseen[:, None]
            self.blocks[LENGTH, parted], self.entries[:, parted] = self.block[parted], self._own.starts[:, None]
        if self._hidden:
            chances = self._chances[:, ended] = self.chances(ended)
            self.blocks[:EXPECTED, ended], self.blocks[EXPECTED, ended] = 0, (chances * forgone).sum(axis=0)
            return
        stream = self.streams.state.take(ended, axis=1)
        picked = self.pick(ended, stream)
        keeps = (picked == played) & ~over if self.entry == "kept" else np.zeros(len(over), np.bool_)
        _begin_blocks(self.blocks, self.states, self.streams.state, ended, picked, keeps, self.entries, forgone, stream)

    def _reveal(self, lanes: Indices) -> None:
        """Take over with a machine and state drawn from the posterior."""
        self._hidden = False
        self.states[lanes] = self._draw_states(lanes)
        self.blocks[EXPECTED, lanes] = self._values.unseen[self._own.owners[self.states[lanes]]]

    def _draw_states(self, lanes: Indices) -> Ints:
        stream, states = self.streams.state.take(lanes, axis=1), np.empty(len(lanes), np.int32)
        sample(self.posterior.take(lanes, axis=1), stream, states)
        self.streams.state[:, lanes] = stream
        return states

    def _sets(self, seat: Seat) -> tuple[Machines, Machines]:
        opponents = self.machines if self.opponents is None else self.opponents
        own, other = seat.actions, seat.others[0]
        return machines_for(self._meant(self.machines), own, other), machines_for(self._meant(opponents), other, own)

    def _meant(self, machines: Any) -> Any:
        if isinstance(machines, str) or not self.cooperation:
            return machines
        return [mirrored(make_machine(each)) if isinstance(each, str) else each for each in machines]

    def _by_lane(self, column: Any, dtype: Any) -> Any:
        return lane_array((len(column), self.lanes), dtype, column[:, None])


class _Values(NamedTuple):
    by_state: Floats
    """(other's state, own machine): long-run payoffs."""
    unseen: Floats
    """(own machine,): E against a new partner, whose machines are all believed alike."""


@kernel
def _begin_blocks(
    blocks: Floats,
    states: Ints,
    streams: Words,
    lanes: Indices,
    picked: Ints,
    keeps: Mask,
    entries: Ints,
    forgone: Floats,
    moved_on: Words,
) -> None:
    for column, lane in enumerate(lanes):
        for row in range(EXPECTED):
            blocks[row, lane] = 0
        blocks[EXPECTED, lane] = forgone[picked[column], column]
        if not keeps[column]:
            states[lane] = entries[picked[column], lane]
        for word in range(len(streams)):
            streams[word, lane] = moved_on[word, column]
