"""Opponents that follow a script. Those that learn are in ``baseline_learners``."""

import copy
import pkgutil
from collections.abc import Sequence
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Ints, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.design import Design
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.lineup import Place, by_place
from limited_info_envs.lanes.policy import Policy, Task

Opponent = Policy | str | type | int | None
"""A learner, its name or its class, `Recorded` people, a fixed action, or ``None`` for uniform random play."""


class Recorded:
    """An opponent that plays back a recorded history of actions, whatever its partner does.

    One history is drawn for each episode. When it runs out, its last action is repeated. The methods are those through
    which the engine drives any learner, so you need not call them yourself.

    Parameters
    ----------
    histories
        One or more lists of actions, with an action for each decision. Without them the opponent plays uniformly at
        random.

    Examples
    --------
    This opponent cooperates once and then defects.

    >>> import limited_info_envs as lie
    >>> env = lie.SingleAgentEnv(lie.prisoners_dilemma(), lie.Recorded([[0, 1]]))
    >>> observation, info = env.reset(seed=0)
    >>> [env.step(0)[1] for _ in range(3)]
    [3.0, 1.0, 1.0]
    """

    declared: ClassVar[dict[str, Any]] = {}

    # Set by `start`.
    _streams: Streams
    _count: int
    _position: Any
    _last: Any

    def __init__(self, histories: Sequence[Sequence[int]] | None = None) -> None:
        arrays = [] if histories is None else [np.asarray(history) for history in histories]
        if histories is not None and not (
            arrays and all(a.ndim == 1 and a.size and a.dtype.kind in "iu" for a in arrays)
        ):
            raise InputError("histories must be one or more lists of actions, each action a whole number from 0")
        self._actions = np.concatenate(arrays) if arrays else np.empty(0, np.int32)
        self._bounds = np.cumsum([0, *map(len, arrays)])

    def bound_to(self, task: Task) -> Self:
        """This opponent itself, since a recording needs no preparation."""
        return self

    def start(self, seat: Seat, streams: Streams) -> Self:
        """A copy that is ready to play in ``seat``, with one lane for each of the ``streams``."""
        if (wrong := self._actions[(self._actions < 0) | (self._actions >= seat.actions)]).size:
            raise InputError(f"an opponent's actions must be from 0 to {seat.actions - 1}; got {wrong[0]}")
        started = copy.copy(self)
        started._streams, started._count = streams, seat.actions
        started._position, started._last = np.zeros((2, streams.lanes), np.int64)
        started.reset()
        return started

    def choose(self, actions: Ints) -> None:
        """Fill ``actions`` (lane,) with each lane's next action."""
        actions[:] = self._actions[self._position] if self._actions.size else self._streams.uniform() * self._count

    def update(self, feedback: Feedback) -> None:
        """Move on to the next recorded action. The feedback is ignored."""
        self._position += self._position < self._last

    def update_lanes(self, feedback: Feedback, lanes: Mask) -> None:
        """Move on to the next recorded action in these lanes only."""
        self._position += lanes & (self._position < self._last)

    def reset(self) -> None:
        """Draw a new history in every lane."""
        self.reset_lanes(np.ones(self._streams.lanes, np.bool_))

    def reset_lanes(self, lanes: Mask) -> None:
        """Draw a new history in these lanes only."""
        if self._actions.size:
            drawn = (self._streams.uniform()[lanes] * (len(self._bounds) - 1)).astype(np.int64)
            self._position[lanes], self._last[lanes] = self._bounds[drawn], self._bounds[drawn + 1] - 1


def seat_opponents(design: Design, opponents: Opponent | Sequence[Opponent], agent: str) -> dict[Place, Policy]:
    """One opponent for all the other agents, or a list with one a seat or one an agent, whose own entry is unused."""
    listed = opponents if isinstance(opponents, list | tuple) else [opponents]
    seat, group = design.place_of(agent)
    own = [(seat, group), seat] if design.protocol.groups == 1 else [(seat, group)]
    return {
        place: _policy(each).bound_to(Task(design=design))
        for place, each in by_place(design, listed).items()
        if place not in own
    }


def _policy(opponent: object) -> Policy:
    if opponent is None or isinstance(opponent, Integral):
        return Recorded(None if opponent is None else [[int(opponent)]])
    if isinstance(opponent, Policy) and not isinstance(opponent, type):
        return opponent
    if isinstance(opponent, str | type):
        # The learners are built on this package, so they are looked up only now.
        made: Policy = pkgutil.resolve_name("baseline_learners:make_learner")(opponent)
        return made
    raise InputError(
        "an opponent is a learner or its name, such as 'reinforcement', Recorded(...), a fixed action, or None for "
        f"random play; got {opponent!r}"
    )
