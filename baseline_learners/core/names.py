"""A learner from its name."""

import importlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from baseline_learners.core.learner import Learner
from limited_info_envs.core.checks import InputError, listed, one_of, parse_call

LearnerLike = Learner | type[Learner] | str
Entry = TypeVar("Entry")

LEARNERS: dict[str, Callable[..., Learner]] = {}
"""The library's learners by their short names. Each value is called with parameters, and returns a learner."""
COMBINATIONS: dict[str, Callable[..., Learner]] = {}
"""Models that are built from other learners, which their settings name."""
PREFIXES: dict[str, Callable[..., Learner]] = {}
"""Models around one learner, which may be written before its short name."""


def make_learner(learner: LearnerLike, **parameters: Any) -> Learner:
    """Make a learner from its name, its class or another learner.

    Parameters
    ----------
    learner
        A short name from `LEARNERS`, ``"module:Class"``, a subclass of `Learner` or a learner. A name may carry
        settings, as in ``"reinforcement(discount=0.9)"``.
    **parameters
        Values of the learner's parameters. They take precedence over the settings in a name.

    Returns
    -------
    Learner
        A new learner. One that was passed in is not changed.

    Examples
    --------
    >>> from baseline_learners import make_learner
    >>> make_learner("reinforcement(discount=0.9)", precision=2).label
    'reinforcement(discount=0.9, precision=2.0)'
    """
    if isinstance(learner, str):
        name, settings = parse_call(learner)
        learner, parameters = import_learner(name) if ":" in name else name, settings | parameters
    if isinstance(learner, str):
        spelled = learner.lower().replace("_", "-")
        known, (prefix, _, rest) = LEARNERS | COMBINATIONS, spelled.partition("-")
        if spelled not in known and prefix in PREFIXES and rest in LEARNERS:
            return PREFIXES[prefix](rest, **parameters)
        return known[one_of("the learner", spelled if spelled in known else learner, known)](**parameters)
    if isinstance(learner, type) and issubclass(learner, Learner):
        if missing := sorted(learner.__abstractmethods__):
            raise InputError(f"{learner.__name__} must define {listed(missing)}")
        return learner(**parameters)
    if isinstance(learner, Learner):
        return learner.replace(**parameters)
    raise InputError(f"expected a learner, such as Reinforcement() or 'reinforcement'; got {learner!r}")


def name_as_given(given: object, learner: Learner) -> str:
    """What the user typed for this learner, or else its own name."""
    return given.strip() if isinstance(given, str) else learner.name


def as_list(learners: LearnerLike | Sequence[Entry]) -> Sequence[LearnerLike | Entry]:
    return [learners] if isinstance(learners, str) or not isinstance(learners, Sequence) else learners


def import_learner(path: str) -> type[Learner]:
    """The module may be installed or lie in the working folder."""
    module_name, _, class_name = path.strip().partition(":")
    module_name = module_name.removesuffix(".py")
    if not all(part.isidentifier() for part in [*module_name.split("."), class_name]):
        raise InputError(f"your own learner is named as module:Class, such as my_rules:Habit; got {path!r}")
    # Last, so that no stray file hides a library. Worker processes inherit the path.
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise InputError(f"cannot import {module_name} from {folder}: {type(error).__name__}: {error}") from error
    learners = {
        name: each for name, each in vars(module).items() if isinstance(each, type) and issubclass(each, Learner)
    }
    if class_name not in learners:
        own = listed(name for name, each in learners.items() if each.__module__ == module.__name__)
        raise InputError(f"{module_name} has no subclass of Learner named {class_name!r}; it has {own or 'none'}")
    return learners[class_name]
