"""Machines as types of people in a mixture."""

from dataclasses import replace
from typing import Any

from baseline_learners.core.learner import Learner
from baseline_learners.strategies.fixed import FixedMachine
from baseline_learners.strategies.machines.machine import Machine
from baseline_learners.strategies.machines.named import MACHINES, spelled
from limited_info_envs import Design, Feedback, Seat
from limited_info_envs.core.compiled import Ints

# Inputs are the own action and then the other's: CC, CD, DC and DD.
_ON_BOTH_ACTIONS = {
    "grim-trigger": Machine([0, 1], [[0, 1, 1, 1], [1, 1, 1, 1]]),
    "win-stay-lose-shift": Machine([0, 1], [[0, 1, 1, 0], [0, 1, 1, 0]]),
    "t2": Machine([0, 1, 1], [[0, 1, 1, 1], [2, 2, 2, 2], [0, 0, 0, 0]]),
}


class _MachineType(FixedMachine):
    """It is given the others' actions, since after a slip its payoff may not reveal them."""

    name = FixedMachine.name

    def __init__(self, machine: Any) -> None:
        super().__init__(machine)
        vars(self)["needs"] = "own" if self._is_deaf else "full"

    def prepared_for(self, design: Design | None, progress: bool = False) -> Learner:
        return self


class _SelfWatching(_MachineType):
    """After a slip of its own, it moves on what it really played."""

    name = FixedMachine.name

    def objection(self, seat: Seat) -> str | None:
        if seat.actions != 2 or set(seat.others) - {2}:
            return "needs a game in which everybody has two actions"
        return super().objection(replace(seat, others=(4,)))

    def _seen(self, feedback: Feedback) -> Ints:
        return 2 * feedback.action + super()._seen(feedback)


def machine_type(given: object) -> Learner | None:
    """The type for a machine or its name. Anything else gives ``None``."""
    if isinstance(given, Machine):
        return _MachineType(machine=given)
    if not isinstance(given, str):
        return None
    if (name := spelled(given)) in _ON_BOTH_ACTIONS:
        return _SelfWatching(machine=_ON_BOTH_ACTIONS[name])
    return _MachineType(machine=name) if name in MACHINES else None
