"""A learner as plain data, and back. The library's classes go by their short names, which outlast its modules."""

import sys
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.names import COMBINATIONS, LEARNERS, PREFIXES
from baseline_learners.core.settings import assuming
from baseline_learners.populations.by_role import ByRole
from baseline_learners.populations.hierarchy import Hierarchy
from baseline_learners.populations.individual_differences import IndividualDifferences
from baseline_learners.populations.mixture import Mixture
from baseline_learners.populations.varying import Numbers, Varying
from baseline_learners.strategies.machines.machine import Machine
from baseline_learners.strategies.machines.named import MACHINES, is_named, name_of
from baseline_learners.strategies.types import MACHINE_TYPES
from limited_info_envs import InputError

Stored = dict[str, Any]


def as_stored(learner: Learner) -> Stored:
    """Data for JSON. If they would not give back the same learner, they hold only the reason."""
    try:
        stored = _stored(learner)
        if _same(learner, from_stored(stored)):
            return stored
    except (TypeError, ValueError):  # Its constructor takes more than its parameters, or a value is no plain data.
        pass
    return {
        "lost": f"{learner.name} cannot be made again from its class and parameters, so only its estimates were saved"
    }


def from_stored(stored: Stored) -> Learner:
    if "lost" in stored:
        raise InputError(stored["lost"])
    parameters = {name: _value(each) for name, each in stored["parameters"].items()}
    learner = _constructed(_class_named(stored["class"]), stored, parameters).replace(**parameters)
    learner.given = frozenset(stored["given"])
    vars(learner)["name"] = stored["name"]
    return assuming(learner, _value(stored["assumed_range"]))


def _stored(learner: Learner) -> Stored:
    return {
        "class": _name_of_class(type(learner)),
        "name": learner.name,
        "parameters": {name: _plain(value) for name, value in learner.parameters.items()},
        "given": sorted(learner.given),
        "assumed_range": _plain(learner.assumed_range),
        **_parts(learner),
    }


def _parts(learner: Learner) -> Stored:
    """What its constructor takes besides parameters."""
    match learner:
        case Mixture() | ByRole():
            return {"members": {label: _stored(each) for label, each in learner.members_as_given.items()}}
        case Varying():
            traits = {
                name: asdict(each) if isinstance(each, Numbers) else each for name, each in learner.trait_kinds.items()
            }
            return {
                "learner": _stored(learner.learner),
                "vary": learner.vary,
                "baseline": learner.baseline_levels,
                "traits": traits,
            }
        case IndividualDifferences():
            return {"learner": _stored(learner.learner), "shared": learner.shared_names}
        case Hierarchy():
            return {"learner": _stored(learner.learner)}
    return {"borrows_name": True} if getattr(learner, "borrows_name", False) else {}


def _constructed(kind: type[Learner], stored: Stored, parameters: Mapping[str, Any]) -> Learner:
    members = {label: from_stored(each) for label, each in stored.get("members", {}).items()}
    learner: Learner
    if issubclass(kind, Mixture):
        learner = kind(members)
    elif issubclass(kind, ByRole):
        learner = kind(list(members.values()))
    elif issubclass(kind, Varying):
        traits = {
            name: Numbers(**each) if isinstance(each, dict) else tuple(each) for name, each in stored["traits"].items()
        }
        learner = kind(from_stored(stored["learner"]), stored["vary"], stored.get("baseline")).knowing(traits)
    elif issubclass(kind, IndividualDifferences):
        learner = kind(from_stored(stored["learner"]), stored["shared"])
    elif issubclass(kind, Hierarchy):
        learner = kind(from_stored(stored["learner"]))
    else:
        learner = kind(**{name: parameters[name] for name in stored["given"]})
    if stored.get("borrows_name"):
        vars(learner)["borrows_name"] = True
    return learner


def _library_classes() -> dict[str, type[Learner]]:
    named = LEARNERS | COMBINATIONS | PREFIXES | MACHINE_TYPES
    return {name: each for name, each in named.items() if isinstance(each, type)}


def _name_of_class(kind: type) -> str:
    names = (name for name, each in _library_classes().items() if each is kind)
    return next(names, f"{kind.__module__}:{kind.__qualname__}")


def _class_named(name: str) -> type[Learner]:
    """A file never makes us import a module, since that would run code."""
    module, _, within = name.partition(":")
    found: object = _library_classes().get(name) or getattr(sys.modules.get(module), within, None)
    if isinstance(found, type) and issubclass(found, Learner):
        return found
    raise InputError(f"this fit is of the learner {name}; import or define that class before you ask for it")


def _plain(value: Any) -> Any:
    match value:
        case None | bool() | int() | float() | str():
            return value
        case tuple():
            return [_plain(each) for each in value]
        case np.ndarray():
            return {"array": value.ravel().tolist(), "shape": value.shape}
        case Machine() if is_named(value):
            return {"machine": name_of(value)}
        case Machine():
            return {"plays": value.plays, "moves": value.moves}
    raise TypeError(f"{value!r} is no plain data")


def _value(plain: Any) -> Any:
    match plain:
        case list():
            return tuple(map(_value, plain))
        case {"array": numbers, "shape": shape}:
            return np.array(numbers, np.float64).reshape(shape)
        case {"machine": name}:
            return MACHINES[name]
        case {"plays": plays, "moves": moves}:
            return Machine(plays, moves)
    return plain


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, Learner):
        # The declarations follow from the rest, and hold functions, which cannot be compared.
        names = (vars(one).keys() | vars(other).keys()) - {"declared"}
        return type(one) is type(other) and all(
            _same(getattr(one, name, None), getattr(other, name, None)) for name in names
        )
    if isinstance(one, dict):
        return isinstance(other, dict) and list(one) == list(other) and all(map(_same, one.values(), other.values()))
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return bool(one == other)
