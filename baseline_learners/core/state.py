"""A started learner's state: the arrays with the lane last that it keeps beside its settings."""

from typing import Any

import numpy as np

from baseline_learners.core.sampling import SUM_TOLERANCE, in_single_precision
from limited_info_envs.core.checks import ConformanceError, InputError, listed
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.feedback import FeedbackLevel, level_used
from limited_info_envs.lanes.some_lanes import state_of


def for_kernels(started: Any, name: str, *rows: int) -> Floats:
    """An attribute as floats of shape ``(*rows, lane)``. Compiled loops trust both."""
    array = np.ascontiguousarray(getattr(started, name, ()))
    array = array if array.dtype.char in "fd" else array.astype(np.float64)
    if array.shape != (*rows, started.lanes):
        fix = "self.per_action() in reset()" if rows else "a parameter of that name, or self.per_lane() in reset()"
        raise ConformanceError(
            f"{type(started).__name__}.{name} must have shape {(*rows, started.lanes)}, not {array.shape}; use {fix}"
        )
    return array


def level_at(learner: Any, given: FeedbackLevel) -> FeedbackLevel:
    """The feedback that it gets from a study whose people were ``given`` this."""
    return level_used(given, learner.needs, learner.reads)


def forecast_of(started: Any) -> Floats:
    """Its probabilities, checked for shape and laid out for compiled loops."""
    probabilities = in_single_precision(started.probabilities())
    if probabilities.shape != (expected := (started.seat.actions, started.lanes)):
        raise InputError(
            f"{type(started).__name__}.probabilities() must return (action, lane) = {expected}; "
            f"got {probabilities.shape}"
        )
    return probabilities


def checked_forecast(started: Any) -> Floats:
    forecast: Floats = forecast_of(started)
    if not (forecast.min() > -SUM_TOLERANCE and np.abs(forecast.sum(axis=0) - 1).max() < SUM_TOLERANCE):
        raise no_distribution(started)
    return forecast


def no_distribution(learner: Any) -> ConformanceError:
    """The error for a learner whose choice is not defined. One that is started shows where its state went wrong."""
    owner, state = type(learner).__name__, state_of(learner) if hasattr(learner, "lanes") else {}
    numbers = {name: each for name, each in state.items() if each.dtype.kind == "f"}
    for flaw, has in (("NaN, as from 0 / 0", np.isnan), ("infinite", np.isinf)):
        if names := [name for name, each in numbers.items() if has(each).any()]:
            return ConformanceError(f"{owner} has no probabilities, since some of its {listed(names)} are {flaw}")
    return ConformanceError(f"{owner}.probabilities() must be at least 0 and sum to 1 in every lane, and never be NaN")


def by_action(started: Any, entries: tuple[Any, ...]) -> Floats:
    """A new array (action, lane) from a parameter with one entry an action, or with none for all zeros."""
    array: Floats = started.per_action()
    for row, entry in zip(array, entries, strict=False):
        row[:] = entry
    return array


def shown_state(started: Any) -> dict[str, Any]:
    """Its public arrays with one number for the player, or one for each action."""
    if hasattr(started, "shown_state"):
        own: dict[str, Any] = started.shown_state()
        return own
    shapes = (started.lanes,), (started.seat.actions, started.lanes)
    return {name: each for name, each in state_of(started).items() if name[0] != "_" and each.shape in shapes}


def retune(started: Any, other: Any) -> None:
    """Give it the parameters of ``other``, which is not started, and leave its state as it is."""
    if hasattr(started, "retune"):
        started.retune(other)
    else:
        copy_parameters(started, other)


def copy_parameters(started: Any, other: Any) -> None:
    for name, each in started.declared.items():
        if each.by_lane:
            getattr(started, name)[:] = getattr(other, name)
