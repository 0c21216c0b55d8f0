"""What plays a seat, and what it is bound to before it does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, Self, runtime_checkable

from limited_info_envs.core.compiled import Ints
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.design import Design
from limited_info_envs.games.seat import Seat


@dataclass(frozen=True, kw_only=True)
class Task:
    """What has just become known about a learner's job, as `Learner.bound_to` gets it. All else is left empty.

    Parameters
    ----------
    studies
        The public data sets on which it will be scored, such as ``("chicken",)``.
    traits
        For the treatment, the role and each covariate of the data, which values it takes.
    design
        The game and its protocol. Ordinary rules must not look at it, since people may not have known the game.
    game_is_unknown
        Whether the learner will follow recorded choices for which there is no design.
    people
        The ``"treatment"``, the ``"role"`` and the covariates of those whom it will stand for. Each is one value, an
        array (lane,), or an array (decision, lane) if it changes in the course of a recorded history.
    progress
        Whether to show a progress bar during any training.

    Examples
    --------
    >>> from baseline_learners import Generalist, Task
    >>> Generalist().bound_to(Task(studies=("chicken",))).left_out
    'chicken'
    """

    studies: tuple[str, ...] = ()
    traits: Mapping[str, Any] = field(default_factory=dict)
    design: Design | None = None
    game_is_unknown: bool = False
    people: Mapping[str, Any] = field(default_factory=dict)
    progress: bool = False

    @property
    def settles_game(self) -> bool:
        """Whether it gives the design, or says that there is none."""
        return self.design is not None or self.game_is_unknown


@runtime_checkable
class Policy(Protocol):
    """What plays a seat in many lanes. ``baseline_learners.Learner`` is one, and documents these members."""

    declared: ClassVar[dict[str, Any]]

    def bound_to(self, task: Task) -> "Policy": ...
    def start(self, seat: Seat, streams: Streams) -> Self: ...
    def choose(self, actions: Ints) -> None: ...
    def update(self, feedback: Feedback) -> None: ...
    def reset(self) -> None: ...
