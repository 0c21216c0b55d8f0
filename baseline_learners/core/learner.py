"""What every learning rule has in common."""

import copy
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np

from baseline_learners.core.calibration import Calibration
from baseline_learners.core.conformance import check_once
from baseline_learners.core.parameters import ByAction
from baseline_learners.core.sampling import sample
from baseline_learners.core.settings import Settings
from baseline_learners.core.state import only_in
from limited_info_envs.core.checks import InputError, one_of
from limited_info_envs.core.compiled import Floats, Ints, Mask, lane_array
from limited_info_envs.core.feedback import FEEDBACK_LEVELS, Feedback, FeedbackLevel, Seat, provides
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.design import Design

MAX_TABLE_CELLS = 2**18


def too_many_cells(cells: int) -> str | None:
    """The `Learner.objection` of a rule whose table for one player would be too large."""
    if cells <= MAX_TABLE_CELLS:
        return None
    return f"would keep {cells:,} numbers a player in this game, above the limit of {MAX_TABLE_CELLS:,}"


@dataclass_transform(kw_only_default=True, eq_default=False)
class Learner(Settings, ABC):
    """A learning rule and its parameters. Subclasses write `reset`, `probabilities` and `update`.

    A learner that you construct holds no state. `start` returns a copy that plays in many lanes at once; the three
    methods run on that copy, where each numeric parameter is an array (lane,). Keep state in attributes that are
    arrays with the lane last, so that single lanes can be skipped or restarted for you.

    Fitting holds the parameters that you pass to the constructor and searches for the rest.
    """

    source: ClassVar[str] = ""
    needs: ClassVar[FeedbackLevel] = "own"
    blind: ClassVar[bool] = False
    """Whether the rule ignores payoffs and treats all actions alike. Its simulated shares are then known: uniform.

    A subclass does not inherit this.
    """
    adapts: ClassVar[bool] = True
    """False for a fixed strategy, which neither seeks higher payoffs nor treats its actions alike."""
    trains: ClassVar[bool] = False
    """Whether `prepared_for` trains a network, which takes seconds to minutes."""
    expensive: ClassVar[bool] = False
    """Whether a forecast takes so long that the learner should be checked only on request, by ``check_learner``."""
    notes: tuple[str, ...] = ()
    """What a leaderboard should say about this learner, such as how it was trained."""

    # Set by `start`.
    seat: Seat
    streams: Streams
    lanes: int

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        one_of(f"{cls.__name__}.needs", cls.needs, FEEDBACK_LEVELS)
        # Both are shortcuts that hold for one rule, and a subclass may have changed the rule.
        cls.blind = vars(cls).get("blind", False)
        if "choose" not in next(vars(base) for base in cls.__mro__ if {"choose", "probabilities"} & {*vars(base)}):
            cls.choose = Learner.choose  # type: ignore[method-assign]

    @abstractmethod
    def reset(self) -> None:
        """Create the state that precedes the first decision."""

    @abstractmethod
    def probabilities(self) -> Floats:
        """The probability of each action in the next decision, as (action, lane). Must not change the state."""

    @abstractmethod
    def update(self, feedback: Feedback) -> None:
        """Learn from one decision. The action in ``feedback`` may be a person's, not the learner's own draw."""

    def choose(self, actions: Ints) -> None:
        """Fill ``actions`` (lane,) with draws from `probabilities`. Override this only to go faster."""
        if not sample(self.forecast(), self.streams.state, actions):
            raise InputError(f"{type(self).__name__}.probabilities() must be at least 0 and sum to 1 in every lane")

    def fit_to(self, calibration: Calibration) -> dict[str, Any]:
        """Estimates of the parameters that were not given, by name. Override this to count, or to follow a gradient."""
        return calibration.search(self)

    def prepared_for(self, design: Design | None, progress: bool = False) -> "Learner":
        """The learner that will play ``design``. Only trained agents use this; ordinary rules never see the game."""
        return self

    def objection(self, seat: Seat) -> str | None:
        """Why this learner cannot take the seat, in words that follow its name; ``None`` if it can."""
        return None

    def start(self, seat: Seat, streams: Streams) -> Self:
        """A copy that is ready for its first decision, with one lane for each of the ``streams``."""
        if not provides(seat.feedback, self.needs):
            raise InputError(
                f"{self.name} needs {self.needs} feedback but the game gives {seat.feedback}; "
                f'make the environment with feedback="{self.needs}"'
            )
        if (objection := self.objection(seat)) is not None:
            raise InputError(f"{self.name} {objection}")
        self.check_lanes(streams.lanes)
        check_once(self, seat)
        started = copy.copy(self)
        started.seat, started.streams, started.lanes = seat, streams, streams.lanes
        for name, each in self.declared.items():
            value = getattr(self, name)
            if each.by_lane:
                setattr(started, name, started.per_lane(value))
            elif isinstance(each, ByAction) and len(value) not in (0, seat.actions):
                raise InputError(f"{name} must hold one number for each of {seat.actions} actions; got {len(value)}")
        started.reset()
        return started

    def per_action(self, value: Any = 0.0) -> Floats:
        """A new array (action, lane) filled with ``value``."""
        return lane_array((self.seat.actions, self.lanes), fill=value)

    def per_lane(self, value: Any = 0.0) -> Floats:
        """A new array (lane,) filled with ``value``."""
        return lane_array(self.lanes, fill=value)

    def forecast(self) -> Floats:
        """`probabilities`, checked for shape and laid out for compiled loops."""
        probabilities = np.ascontiguousarray(self.probabilities(), np.float32)
        if probabilities.shape != (expected := (self.seat.actions, self.lanes)):
            raise InputError(
                f"{type(self).__name__}.probabilities() must return (action, lane) = {expected}; "
                f"got {probabilities.shape}"
            )
        return probabilities

    def update_lanes(self, feedback: Feedback, lanes: Mask) -> None:
        """`update` only these lanes."""
        with only_in(self, lanes):
            self.update(feedback)

    def reset_lanes(self, lanes: Mask) -> None:
        """`reset` only these lanes."""
        with only_in(self, lanes):
            self.reset()
