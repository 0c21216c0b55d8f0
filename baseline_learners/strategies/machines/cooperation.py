"""Which of two actions is the one that the well-known machines call cooperation."""

import copy
from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np

from baseline_learners.strategies.machines.machine import Machine
from limited_info_envs import Design, Game, InputError
from limited_info_envs.games.game import Label
from limited_info_envs.lanes.policy import Task

_COOPERATION = ("coop", "co-op", "stag", "dove", "concede")
_DEFECTION = ("defect", "hare", "hawk", "insist")
_BY_POSITION = "or give a Machine, whose actions are positions from 0"


class _HasMachines(Protocol):
    cooperation: int


Facing = TypeVar("Facing", bound=_HasMachines)


def cooperation_in(design: Design) -> int:
    """The names of the actions settle it, or else the payoffs. Raises `InputError` where neither does."""
    if {*design.game.actions} != {2}:
        raise InputError(
            "the named machines need a game in which everybody has two actions; cutoff_machine() carries them over to "
            f"more, {_BY_POSITION}"
        )
    named = {cooperation_by_name(labels) for labels in design.game.labels} - {None}
    found = named or {_by_payoffs(game) for game in design.games}
    if len(found) > 1 or (action := found.pop()) is None:
        raise InputError(
            f"neither the names of the actions nor the payoffs of {design.name} show one action to be cooperation for "
            f"all players; call the actions 'cooperate' and 'defect' in the game's labels, {_BY_POSITION}"
        )
    return action


def names_are_reversed(design: Design) -> bool:
    """Whether cooperation is known to be action 1."""
    try:
        return cooperation_in(design) == 1
    except InputError:
        return False


def cooperation_among(labels: Sequence[Label]) -> int:
    """For a file whose game is not known."""
    if (action := cooperation_by_name(labels)) is None:
        raise InputError(
            f"the file does not show which of {', '.join(map(repr, labels[:6]))} is cooperation; give the game, with "
            f"--actions or actions= in the order of its actions, {_BY_POSITION}"
        )
    return action


def cooperation_by_name(labels: Sequence[Label]) -> int | None:
    words = [str(label).strip().casefold() for label in labels]
    if sorted(words) == ["c", "d"]:
        return words.index("c")
    if len(words) != 2:
        return None
    found = {place for place, word in enumerate(words) if word.startswith(_COOPERATION)}
    found |= {1 - place for place, word in enumerate(words) if word.startswith(_DEFECTION)}
    return found.pop() if len(found) == 1 else None


def mirrored(machine: Machine) -> Machine:
    """With the two actions exchanged, for both players."""
    return Machine([1 - action for action in machine.plays], [row[::-1] for row in machine.moves])


def _by_payoffs(game: Game) -> int | None:
    """The action that never harms the others, or else the one that is better for all if all take it."""
    if game.players == 1:
        return None
    seats = np.arange(game.players)
    # A seat changes its action, while the first so many seats play 1.
    crowd = seats[:, None] < np.unique(np.linspace(0, game.players, 12).astype(int))
    effects = []
    for seat in seats[:12]:
        first, second = (game.payoffs(np.where(seats[:, None] == seat, action, crowd)) for action in (0, 1))
        effects.append(np.delete(second - first, seat, axis=0))
    for gains in (np.array(effects), np.diff(game.payoffs([[0, 1]] * game.players))):
        gains = np.where(np.abs(gains) > 1e-9 * np.abs(gains).max(), gains, 0)
        if gains.any() and not gains.min() < 0 < gains.max():
            return int(gains.max() > 0)
    return None


def facing(learner: Facing, task: Task, has_names: bool) -> Facing:
    """``learner``, or a copy, with the action for cooperation in the task's game. Only named machines need it."""
    if not task.settles_game:
        return learner
    cooperation = cooperation_in(task.design) if task.design is not None and has_names else 0
    if cooperation == learner.cooperation:
        return learner
    turned = copy.copy(learner)
    turned.cooperation = cooperation
    return turned
