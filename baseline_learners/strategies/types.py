"""Machines as types of people in a mixture."""

from dataclasses import replace
from typing import Any

from baseline_learners.core.learner import Learner
from baseline_learners.strategies.fixed import FixedMachine
from baseline_learners.strategies.machines.cooperation import facing, names_are_reversed
from baseline_learners.strategies.machines.machine import Machine
from baseline_learners.strategies.machines.named import MACHINES, is_named, name_of, spelled
from limited_info_envs import Feedback, InputError, Seat
from limited_info_envs.core.compiled import Ints
from limited_info_envs.lanes.policy import Task

# Inputs are the own action and then the other's: CC, CD, DC and DD.
_ON_BOTH_ACTIONS = {
    "grim-trigger": Machine([0, 1], [[0, 1, 1, 1], [1, 1, 1, 1]]),
    "win-stay-lose-shift": Machine([0, 1], [[0, 1, 1, 0], [0, 1, 1, 0]]),
    "t2": Machine([0, 1, 1], [[0, 1, 1, 1], [2, 2, 2, 2], [0, 0, 0, 0]]),
}


class _MachineType(FixedMachine):
    """It is given the others' actions, since after a slip its payoff may not reveal them."""

    name = FixedMachine.name
    borrows_name = False
    """Whether it is shown as the well-known machine that has the same table."""

    def __init__(self, machine: Any) -> None:
        super().__init__(machine)
        vars(self)["needs"] = "own" if self._is_deaf else "full"

    def bound_to(self, task: Task) -> Learner:
        design = task.design
        if design is not None and self.borrows_name and names_are_reversed(design):
            raise InputError(
                f"cooperation is action 1 in {design.name}, so {self.machine!r} is not {name_of(self.machine)}; give "
                "the type by its name, or name it yourself in a dict"
            )
        return facing(self, task, self._is_named)


class _SelfWatching(_MachineType):
    """After a slip of its own, it moves on what it really played."""

    name = FixedMachine.name

    _is_named = True

    def objection(self, seat: Seat) -> str | None:
        if seat.actions != 2 or set(seat.others) - {2}:
            return "needs a game in which everybody has two actions"
        return super().objection(replace(seat, others=(4,)))

    def _seen(self, feedback: Feedback) -> Ints:
        return 2 * feedback.action + super()._seen(feedback)


MACHINE_TYPES: dict[str, type[Learner]] = {"machine-type": _MachineType, "self-watching-type": _SelfWatching}
"""By the names under which they are stored."""


def machine_type(given: object, has_label: bool = True) -> Learner | None:
    """The type for a machine or its name. Anything else gives ``None``."""
    if isinstance(given, Machine):
        written_out = _MachineType(machine=given)
        written_out.borrows_name = not (has_label or is_named(given)) and name_of(given) in MACHINES
        return written_out
    if not isinstance(given, str):
        return None
    if (name := spelled(given)) in _ON_BOTH_ACTIONS:
        return _SelfWatching(machine=_ON_BOTH_ACTIONS[name])
    return _MachineType(machine=name) if name in MACHINES else None
