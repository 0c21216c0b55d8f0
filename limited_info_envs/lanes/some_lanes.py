"""A policy in some of its lanes only.

Its state is whatever arrays it keeps with the lane last. A policy that keeps more, or knows a faster way, has a method
of the same name as one of the last three functions here, which is then called instead.
"""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from limited_info_envs.core.compiled import Indices, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.lanes.policy import Policy

SomePolicy = TypeVar("SomePolicy", bound=Policy)


def in_lanes(policy: SomePolicy, positions: Indices) -> SomePolicy:
    """A copy whose parameters that differ by lane are those at these positions."""
    taken = copy.copy(policy)
    for name, each in policy.declared.items():
        setattr(taken, name, each.in_lanes(getattr(policy, name), positions))
    return taken


def require_lanes(policy: Policy, lanes: int) -> None:
    """Refuse parameters that differ by lane, unless they have this many values."""
    for name, each in policy.declared.items():
        each.require_lanes(name, getattr(policy, name), lanes)


def state_of(started: Any) -> dict[str, Any]:
    arrays = {name: value for name, value in vars(started).items() if isinstance(value, np.ndarray)}
    return {name: v for name, v in arrays.items() if v.shape[-1:] == (started.lanes,) and name not in started.declared}


@contextmanager
def only_in(started: Any, lanes: Mask) -> Iterator[None]:
    """Whatever the block does to the state and the random streams is undone in all other lanes."""
    before, draws = copy.deepcopy(state_of(started)), started.streams.state.copy()
    yield
    after = {name: getattr(started, name) for name in before}
    merged = dict[tuple[int, int], Any]()  # Two names for one array stay so.
    for name, old in before.items():
        new = after[name]
        setattr(started, name, merged.setdefault((id(old), id(new)), np.where(lanes, new, old)))
    np.copyto(started.streams.state, draws, where=~lanes)


def update_lanes(started: Policy, feedback: Feedback, lanes: Mask) -> None:
    if hasattr(started, "update_lanes"):
        started.update_lanes(feedback, lanes)
    else:
        with only_in(started, lanes):
            started.update(feedback)


def update_where_seen(started: Policy, feedback: Feedback, seen: Mask) -> None:
    """Follow a recorded decision whose payoff is missing in the other lanes. By default those skip it."""
    if hasattr(started, "update_where_seen"):
        started.update_where_seen(feedback, seen)
    else:
        update_lanes(started, feedback, seen)


def reset_lanes(started: Policy, lanes: Mask) -> None:
    if hasattr(started, "reset_lanes"):
        started.reset_lanes(lanes)
    else:
        with only_in(started, lanes):
            started.reset()
