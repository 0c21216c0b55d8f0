"""What every learning rule has in common."""

import copy
import inspect
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self, dataclass_transform

from baseline_learners.core.calibration import Calibration
from baseline_learners.core.conformance import check_once
from baseline_learners.core.hints import Hints, refuse_loose_hints, without_claims
from baseline_learners.core.parameters import FIT, ByAction
from baseline_learners.core.sampling import sample
from baseline_learners.core.settings import Settings, as_assumed
from baseline_learners.core.state import forecast_of, no_distribution
from limited_info_envs.core.checks import InputError, one_of, require
from limited_info_envs.core.compiled import Floats, Ints, lane_array
from limited_info_envs.core.feedback import FEEDBACK_LEVELS, Feedback, FeedbackLevel, provides
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import require_lanes

MAX_TABLE_CELLS = 2**18
_NO_HINTS = Hints()
_RETIRED = {"prepared_for": "design", "unaware_of": "studies"}


def too_many_cells(cells: int) -> str | None:
    """The `Learner.objection` of a rule whose table for one player would be too large."""
    if cells <= MAX_TABLE_CELLS:
        return None
    return f"would keep {cells:,} numbers a player in this game, above the limit of {MAX_TABLE_CELLS:,}"


@dataclass_transform(kw_only_default=True, eq_default=False)
class Learner(Settings, ABC):
    """A learning rule and its parameters. Subclasses write `reset`, `probabilities` and `update`.

    A learner that you construct holds no state. `start` returns a copy that plays in many lanes at once, where a lane
    is one simulated run or one person being replayed. The three methods run on that copy, in which each numeric
    parameter is an array (lane,). Keep state in attributes that are arrays with the lane last, so that single lanes can
    be skipped or restarted for you.

    The constructor takes the declared parameters by name. Fitting holds those that you pass and estimates the rest.

    Examples
    --------
    This rule repeats an action that paid at least ``goal``, and otherwise plays at random. In the Prisoner's Dilemma
    only mutual cooperation satisfies both players.

    >>> import numpy as np
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners import Learner, payoff_parameter
    >>> class Satisficing(Learner):
    ...     goal = payoff_parameter(3)
    ...
    ...     def reset(self):
    ...         self.mix = self.per_action(1 / self.seat.actions)
    ...
    ...     def probabilities(self):
    ...         return self.mix
    ...
    ...     def update(self, feedback):
    ...         played = np.arange(self.seat.actions)[:, None] == feedback.action
    ...         self.mix = np.where(feedback.payoff >= self.goal, played, 1 / self.seat.actions)
    >>> result = evaluation.simulate(lie.prisoners_dilemma(), Satisficing(), runs=100, workers=1)
    >>> print(result.frequencies[-1, 0])
    [1. 0.]
    """

    needs: ClassVar[FeedbackLevel] = "own"
    """The feedback that `update` reads: ``"own"``, ``"forgone"`` or ``"full"``."""
    reads: ClassVar[FeedbackLevel] = "own"
    """Richer feedback than it `needs`, which `update` uses where people had it and does without elsewhere."""

    # Set by `start`.
    seat: Seat
    """What a started learner knows about its place in the game."""
    streams: Streams
    """A started learner's random numbers, with one stream for each lane."""
    lanes: int
    """The number of lanes in which a started learner plays."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        one_of(f"{cls.__name__}.needs", cls.needs, FEEDBACK_LEVELS)
        one_of(f"{cls.__name__}.reads", cls.reads, FEEDBACK_LEVELS)
        refuse_loose_hints(cls, list(cls.declared))
        for name, field in _RETIRED.items():  # Ignoring one of these could let a learner see held-out people.
            require(
                not callable(getattr(cls, name, None)),
                f"{cls.__name__}.{name}() is no longer called; write bound_to(self, task), which reads task.{field}",
            )
        hints = inspect.getattr_static(cls, "hints")
        require(isinstance(hints, Hints | property), f"{cls.__name__}.hints must be a Hints; got {hints!r:.80}")
        if isinstance(hints, Hints) and "hints" not in vars(cls):
            cls.hints = without_claims(hints)  # type: ignore[method-assign, assignment]
        if "choose" not in next(vars(base) for base in cls.__mro__ if {"choose", "probabilities"} & {*vars(base)}):
            cls.choose = Learner.choose  # type: ignore[method-assign]

    @abstractmethod
    def reset(self) -> None:
        """Create the state that precedes the first decision."""

    @abstractmethod
    def probabilities(self) -> Floats:
        """The probability of each action in the next decision. This must not change the state.

        Returns
        -------
        ndarray
            An array (action, lane) in which each column sums to 1.
        """

    @abstractmethod
    def update(self, feedback: Feedback) -> None:
        """Learn from one decision in every lane.

        Parameters
        ----------
        feedback
            The action and what followed it. The action may be a person's and not the learner's own draw. The arrays are
            reused, so copy any that you keep.
        """

    def choose(self, actions: Ints) -> None:
        """Draw an action in each lane from `probabilities`. Override this only to go faster.

        A subclass that overrides `probabilities` does not inherit a faster version of this method.

        Parameters
        ----------
        actions
            The array (lane,) that is filled with the draws.
        """
        if not sample(forecast_of(self), self.streams.state, actions):
            raise no_distribution(self)

    def fit_to(self, calibration: Calibration) -> dict[str, Any]:
        """Estimate the parameters that were not given.

        By default this searches for the values with the best score. Override it to count, to run the EM algorithm or to
        follow a gradient. It must not change the learner.

        Parameters
        ----------
        calibration
            The choices to estimate from, and the score to estimate for.

        Returns
        -------
        dict
            The estimates by parameter name. An estimate of a parameter that was given is ignored.
        """
        return calibration.search(self)

    @property
    def hints(self) -> Hints:
        """What the harness should know about this learner. A subclass may simply assign its own `Hints`."""
        return _NO_HINTS

    def bound_to(self, task: Task) -> "Learner":
        """The learner that will do ``task``. Ordinary rules need not override this.

        It is called whenever more is known: the studies and traits of the data, then the game, and then the people. A
        learner that was pretrained on one of ``task.studies`` returns a copy that never saw it, or raises `InputError`.
        Trained agents train on ``task.design``, and a fixed machine studies its payoffs.

        Parameters
        ----------
        task
            What has just become known.

        Returns
        -------
        Learner
            A changed copy, or this learner itself if nothing in ``task`` concerns it.
        """
        return self

    def objection(self, seat: Seat) -> str | None:
        """Say why this learner cannot take a seat.

        Parameters
        ----------
        seat
            The seat that it is offered.

        Returns
        -------
        str or None
            The reason, in words that follow the learner's name, or ``None`` if it can take the seat.
        """
        return None

    def start(self, seat: Seat, streams: Streams) -> Self:
        """Make a copy that is ready for its first decision.

        A learner from outside the library is checked first, once for each kind of seat.

        Parameters
        ----------
        seat
            What the copy is told about its place in the game.
        streams
            Its random numbers. It gets one lane for each stream.

        Returns
        -------
        Learner
            The started copy. The original is unchanged.
        """
        if not provides(seat.feedback, self.needs):
            raise InputError(
                f"{self.name} needs {self.needs} feedback but the game gives {seat.feedback}; "
                f'make the environment with feedback="{self.needs}"'
            )
        if objection := self.objection(seat):
            raise InputError(f"{self.name} {objection}")
        require_lanes(self, streams.lanes)
        check_once(self, seat)
        started = copy.copy(self)
        seat = as_assumed(self, seat)
        started.seat, started.streams, started.lanes = seat, streams, streams.lanes
        for name, each in self.declared.items():
            value = getattr(self, name)
            if each.by_lane:
                setattr(started, name, started.per_lane(value))
            elif isinstance(each, ByAction) and value == FIT:
                setattr(started, name, ())
            elif isinstance(each, ByAction) and len(value) not in (0, seat.actions):
                raise InputError(f"{name} must hold one number for each of {seat.actions} actions; got {len(value)}")
        started.reset()
        return started

    def per_action(self, value: Any = 0.0) -> Floats:
        """A new array of floats (action, lane) filled with ``value``: a number, or an array that broadcasts to it."""
        return lane_array((self.seat.actions, self.lanes), self.seat.float_type, value)

    def per_lane(self, value: Any = 0.0) -> Floats:
        """A new array of floats (lane,) filled with ``value``: a number, or one number for each lane."""
        return lane_array(self.lanes, self.seat.float_type, value)


def has_own_fit(learner: Learner) -> bool:
    return type(learner).fit_to is not Learner.fit_to
