"""A learner's settings: the parameters that it declares, and the values that it was given."""

import copy
import dataclasses
import inspect
import re
from typing import Any, ClassVar, Self, TypeVar

from baseline_learners.core.parameters import FIT, ByAction, Parameter, Range, Scale
from limited_info_envs.core.checks import known_names, require
from limited_info_envs.games.seat import Seat


class Settings:
    """The part of a `Learner` that play never changes. Fitting holds the parameters that were ``given``."""

    name: ClassVar[str]
    """The short name on leaderboards and the command line. By default, the class's name in kebab case."""
    declared: ClassVar[dict[str, Parameter]] = {}
    """The declaration of every parameter by name, including the inherited ones."""
    given: frozenset[str] = frozenset()
    """The names of the parameters that were passed to the constructor or to `replace`."""
    assumed_range: tuple[float, float] | None = None
    """The lowest and highest payoff in the calibration units, if the learner was fitted to people who knew no more."""

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Parameter)}
        taken = {name for base in cls.__mro__[1:] for name in (*vars(base), *inspect.get_annotations(base))}
        for name, value in vars(cls).items():
            where = f"{cls.__name__}.{name}"
            if name in cls.declared:
                require(
                    name in own, f"{where} hides a parameter; declare it again, or pass {name}={value!r} when you call"
                )
            elif name in own:
                require(name not in taken, f"{where} is a part of every such learner; give the parameter another name")
        cls.declared = {**cls.declared, **own}
        if "name" not in vars(cls):
            cls.name = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", cls.__name__).lower()
        keyword = inspect.Parameter.KEYWORD_ONLY
        arguments = [inspect.Parameter(name, keyword, default=each.default) for name, each in cls.declared.items()]
        cls.__signature__ = inspect.Signature(arguments)  # type: ignore[attr-defined]

    def __init__(self, **given: Any) -> None:
        vars(self).update({name: each.default for name, each in self.declared.items()})
        self._set(given)

    def __copy__(self) -> Self:
        """Learners are copied for every chunk of lanes, and the general way takes five times as long."""
        copied = object.__new__(type(self))
        vars(copied).update(vars(self))
        return copied

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.parameters.items())})"

    @property
    def parameters(self) -> dict[str, Any]:
        """The value of every parameter, by name."""
        return {name: getattr(self, name) for name in self.declared}

    @property
    def label(self) -> str:
        """The short name, with the parameters that were given."""
        given = [f"{name}={value}" for name, value in self.parameters.items() if name in self.given]
        return f"{self.name}({', '.join(given)})" if given else self.name

    def replace(self, **changes: Any) -> Self:
        """Make a copy with some parameters changed.

        Parameters
        ----------
        **changes
            The new values by parameter name. They count as given, so fitting holds them.

        Returns
        -------
        Learner
            The copy.
        """
        changed = copy.copy(self)
        changed._set(changes)
        return changed

    def _set(self, values: dict[str, Any]) -> None:
        for name in {key.partition("[")[0] for key in values if "[" in key and key not in self.declared}:
            entries = [
                values.pop(f"{name}[{action}]") for action in range(1, len(values) + 1) if f"{name}[{action}]" in values
            ]
            values[name] = (0.0, *entries)
        known_names(type(self).__name__, values, self.declared)
        vars(self).update({name: self.declared[name].check(name, value) for name, value in values.items()})
        self.given = self.given.union(values)


SomeSettings = TypeVar("SomeSettings", bound=Settings)


def search_ranges(learner: Settings, scale: Scale) -> dict[str, Range]:
    """Where fitting looks for each parameter that was not given."""
    ranges = dict[str, Range]()
    for name, each in learner.declared.items():
        is_open = getattr(learner, name) == FIT if isinstance(each, ByAction) else name not in learner.given
        if not is_open or (span := each.search_range(scale)) is None:
            continue
        if isinstance(each, ByAction):
            ranges |= {f"{name}[{action}]": span for action in range(1, scale.actions)}
        else:
            ranges[name] = span
    return ranges


def assuming(learner: SomeSettings, payoff_range: tuple[float, float] | None) -> SomeSettings:
    """A copy that takes this to be the lowest and highest payoff, whatever its seat says."""
    changed = copy.copy(learner)
    changed.assumed_range = payoff_range
    return changed


def as_assumed(learner: Settings, seat: Seat) -> Seat:
    """The seat as the learner knows it, with the payoff range that it assumes."""
    return seat if learner.assumed_range is None else dataclasses.replace(seat, payoff_range=learner.assumed_range)
