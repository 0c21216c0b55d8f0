"""How a learner declares a parameter: its default, its limits, and where fitting looks for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from limited_info_envs.core.checks import MAX_PAYOFF, InputError, one_of, real_array, real_number, whole_number
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.games.seat import Seat

Value = Any
"""A number, or an array with one number a lane. In a started learner it is always an array."""


FIT = "fit"
"""In place of a list with one number an action, this asks for the list to be estimated."""


@dataclass(frozen=True)
class Scale:
    """What search ranges may depend on."""

    low: float
    high: float
    actions: int
    ordered: bool

    @classmethod
    def of(cls, seats: Sequence[Seat]) -> "Scale":
        low, high = min(seat.payoff_range[0] for seat in seats), max(seat.payoff_range[1] for seat in seats)
        return cls(low, high, max(seat.actions for seat in seats), any(seat.ordered for seat in seats))

    @property
    def spread(self) -> float:
        return self.high - self.low or abs(self.high) or 1.0

    @property
    def level(self) -> float:
        """The size of a payoff, which is what matters to a rule that adds payoffs up. It is at least the spread."""
        return max(self.spread, -self.low, self.high)


class Range(NamedTuple):
    """The interval in which fitting looks for a parameter.

    Parameters
    ----------
    low
        The lower end.
    high
        The upper end.
    log
        Whether to search in equal ratios instead of equal steps. Both ends must then be above 0.
    fine
        Where the steps shrink, at the ``"ends"`` or in the ``"middle"``. `parameter` picks the ends for a share or a
        rate, whose best value is often close to 0 or to 1.

    Examples
    --------
    The middle of a logarithmic range is the geometric mean of its ends.

    >>> from baseline_learners import Range
    >>> print(Range(0.01, 100, log=True).at(0.5))
    1.0
    """

    low: float
    high: float
    log: bool = False
    fine: Literal["nowhere", "ends", "middle"] = "nowhere"

    @property
    def even(self) -> "Range":
        """The same range without finer steps at its ends."""
        return self._replace(fine="nowhere") if self.fine == "ends" else self

    def at(self, position: Any) -> Doubles:
        """The values that lie these shares of the way through the range."""
        if self.fine != "nowhere":
            bend, _, reach = _BENDS[self.fine]
            position = (1 + bend(reach * (2 * position - 1)) / bend(reach)) / 2
        values = (
            self.low * (self.high / self.low) ** position if self.log else self.low + (self.high - self.low) * position
        )
        within: Doubles = np.minimum(np.maximum(values, self.low), self.high)
        return within

    def position_of(self, value: Any) -> Any:
        """The shares of the way through the range at which these values lie."""
        low, high, at = map(np.log, (self.low, self.high, value)) if self.log else (self.low, self.high, value)
        position = np.clip((at - low) / (high - low or 1), 0, 1)
        if self.fine == "nowhere":
            return position
        bend, unbend, reach = _BENDS[self.fine]
        return np.clip((1 + unbend(bend(reach) * (2 * position - 1)) / reach) / 2, 0, 1)


_BENDS: dict[str, Any] = {"ends": (np.tanh, np.arctanh, 3.0), "middle": (np.sinh, np.arcsinh, 6.0)}
Search = Callable[[Scale], Range | None]


@dataclass(frozen=True)
class Parameter:
    default: Any
    low: float = -math.inf
    high: float = math.inf
    search: Search | Range | None = None
    options: tuple[Any, ...] = ()
    is_noise: bool = False

    def __get__(self, learner: object, owner: type) -> Any:
        """A learner that was given no value has the default."""
        return self if learner is None else self.default

    @property
    def by_lane(self) -> bool:
        """Whether each lane can have a value of its own."""
        return not self.options

    @property
    def searched_by_lane(self) -> bool:
        """Whether fitting can try a value of its own in each lane."""
        return self.by_lane and self.search is not None

    def check(self, name: str, given: Any) -> Any:
        if self.options:
            return one_of(name, given, self.options)
        if not isinstance(given, np.ndarray | list | tuple):
            return real_number(name, given, self.low, self.high)
        values = real_array(name, given, self.low, self.high)
        if values.ndim > 1:
            raise InputError(f"{name} must be a number, or a list with one number a run; got shape {values.shape}")
        return values if values.ndim else float(values)

    def search_range(self, scale: Scale) -> Range | None:
        return self.search(scale) if callable(self.search) else self.search

    def in_lanes(self, value: Any, positions: Indices) -> Any:
        return value.take(positions) if self.by_lane and isinstance(value, np.ndarray) else value

    def require_lanes(self, name: str, value: Any, lanes: int) -> None:
        if self.by_lane and isinstance(value, np.ndarray) and len(value) != lanes:
            raise InputError(f"{name} must be one number, or one for each of {lanes:,} runs; got {len(value):,}")


class _Count(Parameter):
    by_lane = False

    def check(self, name: str, given: Any) -> int:
        return whole_number(name, given, int(self.low), self.high)


class ByAction(Parameter):
    """Fitting names its entries ``name[1]``, ``name[2]`` and so on. Each may then hold one number a lane."""

    by_lane = False

    def check(self, name: str, given: Any) -> Any:
        if isinstance(given, str) and given == FIT and self.search is not None:
            return given
        if isinstance(given, tuple) and any(isinstance(each, np.ndarray) for each in given):
            return given
        values = real_array(name, given, self.low, self.high)
        if values.ndim != 1:
            raise InputError(f"{name} must be a list with one number an action; got {given!r}")
        return tuple(values.tolist())

    def in_lanes(self, value: Any, positions: Indices) -> Any:
        if not isinstance(value, tuple):
            return value
        return tuple(entry[positions] if np.ndim(entry) else entry for entry in value)


class _Array(Parameter):
    by_lane = False

    def check(self, name: str, given: Any) -> Doubles:
        return real_array(name, given)


def parameter(
    default: float, low: float, high: float, *, search: Search | Range | bool = True, noise: bool = False
) -> Any:
    """Declare a number that has a lowest and a highest value.

    Parameters
    ----------
    default
        The value that is used unless another is given or fitted.
    low, high
        The lowest and the highest value that are allowed.
    search
        Where fitting looks. ``True`` searches from ``low`` to ``high``, a `Range` searches that part of it, and
        ``False`` leaves the parameter unfitted. A function may work the range out from the scale of the game.
    noise
        Whether it sets how noisy choices are. By default, a fit then lets it differ between people, by a log-normal
        factor. Its range must be searched in equal ratios.

    Returns
    -------
    Parameter
        A declaration to assign in the body of a learner's class.

    Examples
    --------
    >>> from baseline_learners import Random, parameter
    >>> class Mine(Random):
    ...     rate = parameter(0.5, 0, 1)
    >>> Mine(), Mine(rate=0.2)
    (Mine(rate=0.5), Mine(rate=0.2))
    """
    if not low <= default <= high:
        raise InputError(f"parameter() takes a default, then the lowest and highest value; got {default, low, high}")
    if search is False or callable(search):
        return Parameter(default, low, high, search or None, is_noise=noise)
    span = Range(low, high) if search is True else Range(*search)
    if not (low <= span.low <= span.high <= high and math.isfinite(span.high - span.low)) or (
        span.log and span.low <= 0
    ):
        raise InputError(f"search= needs a finite Range from {low} to {high}, above 0 if it is log; got {span[:3]}")
    if noise and not span.log:
        raise InputError(f"noise=True needs search=Range(low, high, log=True); got {span[:3]}")
    is_share = not span.log and span.low >= 0 and span.high <= 1
    return Parameter(default, low, high, span._replace(fine="ends") if is_share else span, is_noise=noise)


def option(default: Any, *others: Any) -> Any:
    """Declare a choice between variants of a rule. It is never fitted, and all lanes share it.

    Parameters
    ----------
    default
        The variant that is used unless another is given.
    *others
        The other variants.

    Returns
    -------
    Parameter
        A declaration to assign in the body of a learner's class.

    Examples
    --------
    >>> from baseline_learners import Random, option
    >>> class Mine(Random):
    ...     memory = option("short", "long")
    >>> Mine().memory, Mine(memory="long").memory
    ('short', 'long')
    """
    return Parameter(default, options=(default, *others))


def count_parameter(default: int, low: int, high: int) -> Any:
    """A whole number that all lanes share, such as the size of a table. It is never fitted."""
    return _Count(default, low, high)


def action_parameter(low: float = -MAX_PAYOFF, high: float = MAX_PAYOFF) -> Any:
    """One number an action, which all lanes share. By default it is empty: all actions alike. It is never fitted."""
    return ByAction((), low, high)


def prior_parameter() -> Any:
    """An attraction for each action, or ``"fit"``. Only differences matter, so a fit holds the first at 0."""
    return ByAction((), -MAX_PAYOFF, MAX_PAYOFF, _prior_range)


def array_parameter(default: Any = ()) -> Any:
    """Declare an array of any shape that all lanes share, such as a table of counts.

    The search leaves it alone, so only your own `Learner.fit_to` can estimate it.

    Parameters
    ----------
    default
        The array that is used unless another is given or estimated. By default it is empty.

    Returns
    -------
    Parameter
        A declaration to assign in the body of a learner's class.

    Examples
    --------
    >>> from baseline_learners import Random, array_parameter
    >>> class Mine(Random):
    ...     table = array_parameter([[0.5, 0.5], [0.5, 0.5]])
    >>> Mine(table=[[0.9, 0.2], [0.1, 0.8]]).table[:, 0]
    array([0.9, 0.1])
    """
    return _Array(real_array("default", default))


def error_parameter(default: float = 0.0) -> Any:
    """Declare the probability of a uniform draw from all actions in place of the rule's choice.

    Fitting searches from 0.001 to 1 in equal ratios, so that a fitted rule never rules an action out.
    `BestReplyLearner` applies the error for you, and other rules must apply it themselves.

    Parameters
    ----------
    default
        The value that is used unless another is given or fitted.

    Returns
    -------
    Parameter
        A declaration to assign in the body of a learner's class.

    Examples
    --------
    >>> from baseline_learners import Random, error_parameter
    >>> class Mine(Random):
    ...     error = error_parameter()
    >>> Mine(), Mine(error=0.05)
    (Mine(error=0.0), Mine(error=0.05))
    """
    return parameter(default, 0, 1, search=Range(0.001, 1, log=True), noise=True)


def precision_parameter(default: float) -> Any:
    """Declare a logit precision, in the inverse of payoff units.

    Fitting searches from 0.003 / m to 300 / s in equal ratios. Here s is the highest payoff less the lowest, and m is
    the largest size of a payoff, or s if that is larger.

    Parameters
    ----------
    default
        The value that is used unless another is given or fitted.

    Returns
    -------
    Parameter
        A declaration to assign in the body of a learner's class.

    Examples
    --------
    >>> from baseline_learners import Random, precision_parameter
    >>> class Mine(Random):
    ...     precision = precision_parameter(1)
    >>> Mine(), Mine(precision=0.25)
    (Mine(precision=1), Mine(precision=0.25))
    """
    return parameter(default, 0, MAX_PAYOFF, search=_precision_range, noise=True)


def noise_parameter(default: float) -> Any:
    """Declare the size of a shock, in payoff units.

    Fitting searches from s / 1000 to 30 m in equal ratios. Here s is the highest payoff less the lowest, and m is the
    largest size of a payoff, or s if that is larger.

    Parameters
    ----------
    default
        The value that is used unless another is given or fitted.

    Returns
    -------
    Parameter
        A declaration to assign in the body of a learner's class.

    Examples
    --------
    >>> from baseline_learners import Random, noise_parameter
    >>> class Mine(Random):
    ...     noise = noise_parameter(3)
    >>> Mine(), Mine(noise=0.5)
    (Mine(noise=3), Mine(noise=0.5))
    """
    return parameter(default, 0, MAX_PAYOFF, search=_noise_range, noise=True)


def payoff_parameter(default: float) -> Any:
    """Declare a level of payoff, such as a first guess at what an action pays.

    Fitting searches from s below the lowest payoff to s above the highest. Here s is the spread of the game's payoffs,
    which is the highest less the lowest.

    Parameters
    ----------
    default
        The value that is used unless another is given or fitted.

    Returns
    -------
    Parameter
        A declaration to assign in the body of a learner's class.

    Examples
    --------
    >>> from baseline_learners import Random, payoff_parameter
    >>> class Mine(Random):
    ...     goal = payoff_parameter(0)
    >>> Mine(), Mine(goal=-20)
    (Mine(goal=0), Mine(goal=-20.0))
    """
    return parameter(default, -MAX_PAYOFF, MAX_PAYOFF, search=_payoff_range)


def window_parameter() -> Any:
    """The width of a similarity window. It is fitted only where actions are ordered."""
    return parameter(1, 1, 1e6, search=_window_range)


def _precision_range(scale: Scale) -> Range:
    return Range(0.003 / scale.level, 300 / scale.spread, log=True)


def _noise_range(scale: Scale) -> Range:
    return Range(scale.spread / 1000, scale.level * 30, log=True)


def _payoff_range(scale: Scale) -> Range:
    return Range(scale.low - scale.spread, scale.high + scale.spread)


def _prior_range(scale: Scale) -> Range:
    return Range(-100 * scale.level, 100 * scale.level, fine="middle")


def _window_range(scale: Scale) -> Range | None:
    return Range(1, scale.actions, log=True) if scale.ordered and scale.actions > 2 else None
