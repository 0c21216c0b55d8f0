"""One machine in a seat."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Parameter, Value, error_parameter, option
from baseline_learners.strategies.machines.cooperation import cooperation_among, facing, mirrored
from baseline_learners.strategies.machines.machine import Machine
from baseline_learners.strategies.machines.named import MACHINES, MachineLike, is_named, make_machine, name_of
from baseline_learners.strategies.machines.sets import machines_for
from baseline_learners.strategies.machines.tables import action_probabilities, play, slip, tables_of
from limited_info_envs import Design, Feedback, InputError, Seat
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask, kernel, lane_array
from limited_info_envs.core.feedback import FeedbackLevel
from limited_info_envs.lanes.policy import Task

_WATCHES: dict[str, Any] = {
    "highest": np.max,
    "lowest": np.min,
    "median": partial(np.quantile, q=0.5, method="lower"),
}


class _MachineParameter(Parameter):
    """A name, or a `Machine`."""

    def check(self, name: str, given: Any) -> MachineLike:
        machine = make_machine(given)
        return name_of(machine) if is_named(machine) else machine


class FixedMachine(Learner):
    """Play one machine and never learn.

    The machine starts from its first state with each new partner. With probability ``error`` any action is played in
    place of the machine's. With several others it moves on the highest, lowest or median of their actions, as
    ``watches`` says. Where the others' actions are not shown, it works them out from its own payoff, if the game allows
    that.

    A machine that is given by name cooperates with whichever action the game's labels or payoffs show to be
    cooperation, and is refused where they do not. A `Machine` of your own plays the positions that it lists.

    The machines are of the kind that Ioannou and Romero (2014) use.

    Parameters
    ----------
    machine : Machine or str, default "tit-for-tat"
        The machine, or its name in `MACHINES`.
    error : float, default 0
        The probability of a uniform draw from all actions in place of the machine's action.
    watches : str, default "highest"
        Which of several others' actions moves the machine: the ``"highest"``, the ``"lowest"`` or the ``"median"``.

    Examples
    --------
    These are the shares of cooperation by Tit-for-Tat in four rounds against the alternator.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.strategies import FixedMachine
    >>> pair = [FixedMachine("tit-for-tat"), FixedMachine("alternator")]
    >>> print(evaluation.simulate(lie.prisoners_dilemma(rounds=4), pair, runs=1, workers=1).frequencies[:, 0, 0])
    [1. 1. 0. 1.]
    """

    needs: ClassVar[FeedbackLevel] = "full"
    hints = Hints(in_kernels=True, skips_forgone=True)

    machine: Any = _MachineParameter("tit-for-tat", options=tuple(MACHINES))
    error: Value = error_parameter()
    watches: str = option(*_WATCHES)

    cooperation: int = 0
    """The action that named machines call cooperation."""

    def __init__(self, machine: MachineLike = "tit-for-tat", **given: Any) -> None:
        super().__init__(machine=machine, **given)

    def bound_to(self, task: Task) -> Learner:
        turned = facing(self, task, self._is_named)
        if task.design is None or task.design.protocol.feedback == "full":
            return turned
        reader = _PayoffReader()
        vars(reader).update(vars(turned))
        reader.study(task.design)
        return reader

    def objection(self, seat: Seat) -> str | None:
        try:
            if seat.labels and self._is_named:
                cooperation_among(seat.labels)
            inputs = self._machine.inputs if self._is_deaf or seat.feedback != "full" else max(seat.others, default=0)
            machines_for(self._machine, seat.actions, inputs)
        except InputError as error:
            return f"cannot take this seat: {error}"
        return None

    def reset(self) -> None:
        if self.seat.labels and self._is_named:
            self.cooperation = cooperation_among(self.seat.labels)
        self.states: Ints = lane_array(self.lanes, np.int32)
        self._tables, self._slips = tables_of((self._machine,)), bool(self.error.any())
        self._unwatched = np.zeros(self.lanes, np.int32) if self._is_deaf else None
        if len(self.seat.others) > 1:
            self.hints = replace(self.hints, in_kernels=False)

    def probabilities(self) -> Floats:
        play(self._tables.plays, self.states, intended := np.empty_like(self.states))
        return action_probabilities(intended, self.error, self.seat.actions)

    def choose(self, actions: Ints) -> None:
        play(self._tables.plays, self.states, actions)
        if self._slips:
            slip(self.error, self.seat.actions, self.streams.state, actions)

    def update(self, feedback: Feedback) -> None:
        seen = self._seen(feedback) if self._unwatched is None else self._unwatched
        _move_or_restart(self._tables.moves, self.states, seen, feedback.match_over)

    @property
    def _is_named(self) -> bool:
        return isinstance(self.machine, str)

    @property
    def _machine(self) -> Machine:
        machine = make_machine(self.machine)
        return mirrored(machine) if self.cooperation else machine

    @property
    def _is_deaf(self) -> bool:
        return all(len(set(row)) == 1 for row in self._machine.moves)

    def _seen(self, feedback: Feedback) -> Ints:
        seen: Ints = feedback.others[0] if len(feedback.others) == 1 else self._watched(feedback.others)
        return seen

    def _watched(self, others: Indices) -> Any:
        """For a named machine, defection is the higher action."""
        return self.cooperation ^ _WATCHES[self.watches](self.cooperation ^ others, axis=0)


class _Clues(NamedTuple):
    """What payoffs say, with a row for each own action."""

    borders: Floats
    """The midpoints between the payoffs that can occur, filled up with infinity."""
    inputs: Ints
    """The machine's input, between each two borders."""
    certain: Mask


class _PayoffReader(FixedMachine):
    hints = Hints(in_kernels=True)
    name = FixedMachine.name
    needs: ClassVar[FeedbackLevel] = "own"

    def study(self, design: Design) -> None:
        """Work out a clue for each kind of seat and own action."""
        game, self._trembles = design.game, bool(design.protocol.action_error)
        cases: dict[Seat, list[Any]] = {}
        exact = not design.protocol.payoff_noise and game.players > 1 and len(design.games) == 1 and not game.chance
        # Inputs that move the machine alike need not be told apart.
        _, first, kind = np.unique(self._machine.moves, axis=1, return_index=True, return_inverse=True)
        for position in range(game.role_count if exact and not self._is_deaf else 0):
            table = game.own_table(position)
            if design.pace[position] == 1 and max(table.shape[1:]) == self._machine.inputs:
                inputs = first[kind.ravel()[self._watched(np.indices(table.shape[1:])).ravel()]]
                pairs = np.broadcast_arrays(table.reshape(len(table), -1).astype(np.float32), inputs)
                cases.setdefault(design.seat(position), []).append(np.stack(pairs, axis=-1))
        self._clues = {seat: _clues(np.hstack(found)) for seat, found in cases.items()}

    def objection(self, seat: Seat) -> str | None:
        if (objection := super().objection(seat)) is not None or self._is_deaf:
            return objection
        playable = range(seat.actions) if self._trembles or np.any(self.error) else self._machine.plays
        if seat in self._clues and all(self._clues[seat].certain[action] for action in playable):
            return None
        return (
            f"cannot tell from its payoff in this game which of {self._machine.inputs} actions it was answered with; "
            'make the environment with feedback="full", and see cutoff_machine() for more actions'
        )

    def _seen(self, feedback: Feedback) -> Ints:
        clues, seen = self._clues[self.seat], np.empty(self.lanes, np.int32)
        _read(clues.borders, clues.inputs, feedback.action, feedback.payoff, seen)
        return seen


def _clues(cases: Any) -> _Clues:
    """``cases`` is (own action, case, 2): a payoff, and the input that goes with it."""
    distinct = [np.unique(each, axis=0).T for each in cases]
    shape = len(cases), max(each.shape[1] for each in distinct)
    clues = _Clues(np.full(shape, np.inf, np.float32), np.zeros(shape, np.int32), np.zeros(len(cases), np.bool_))
    for action, (payoffs, inputs) in enumerate(distinct):
        clues.borders[action, : len(payoffs) - 1] = payoffs[:-1] + np.diff(payoffs) / 2
        clues.inputs[action, : len(inputs)], clues.certain[action] = inputs, np.diff(payoffs).all()
    return clues


@kernel
def _read(borders: Floats, inputs: Ints, played: Ints, payoff: Floats, seen: Ints) -> None:
    for lane in range(played.size):
        own, place = np.uint32(played[lane]), 0
        for border in range(borders.shape[1] - 1):
            place += borders[own, border] < payoff[lane]
        seen[lane] = inputs[own, np.uint32(place)]


@kernel
def _move_or_restart(moves: Ints, states: Ints, other: Ints, match_over: Mask) -> None:
    for lane in range(states.size):
        states[lane] = 0 if match_over[lane] else moves[np.uint32(states[lane]), np.uint32(other[lane])]
