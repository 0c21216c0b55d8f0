"""Asking a user's policy, and making sure that its answers depend on nothing but what it is given."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np

from baseline_learners.rl.outside import Nest, checked_rows
from limited_info_envs import InputError, Seat
from limited_info_envs.core.checks import require
from limited_info_envs.core.compiled import Doubles, Floats, Indices
from limited_info_envs.games.seat import choices_made

_COPIES, _PROBED_LANES, _FIRST_PROBES = 12, 4, 16
_TOLERANCE, _COSTLY_TOLERANCE = 1e-3, 0.02
"""A large model's arithmetic may depend on the size of its batch."""
_probed: "WeakSet[Model]" = WeakSet()


class Answer(NamedTuple):
    """Arrays (..., lane): what the policy was given, and what it returned."""

    view: Floats
    memory: Doubles
    forecast: Floats
    next_memory: Doubles

    def of_lanes(self, lanes: Indices) -> "Answer":
        return Answer._make(each[:, lanes] for each in self)

    def beside(self, other: "Answer") -> "Answer":
        return Answer._make(np.hstack([self[part], other[part]]) for part in range(len(self)))


@dataclass(frozen=True, eq=False)
class Model:
    policy: Callable[..., Any]
    is_module: bool
    state: Callable[[int], Any] | None
    logits: bool
    name: str

    def blank_memory(self, lanes: int) -> Doubles:
        return np.empty((0, lanes)) if self.state is None else self._nest.packed(self.state(lanes), lanes)

    def ask(self, view: Floats, memory: Doubles, actions: int) -> Answer:
        lanes, arguments, next_memory = view.shape[1], [self._native(view.T.copy())], memory
        if self.state is not None:
            arguments.append(self._nest.unpacked(memory))
        try:
            with sys.modules["torch"].no_grad() if self.is_module else nullcontext():
                output = self.policy(*arguments)
        except Exception as error:
            raise InputError(
                f"{self.name} fails on this game's observations, which have {len(view)} features; if it was made for "
                f"another environment, pass that as env= ({type(error).__name__}: {error})"
            ) from error
        if self.state is not None:
            require(isinstance(output, tuple) and len(output) == 2, f"{self.name} must return (probabilities, state)")
            output, next_memory = output[0], self._nest.packed(output[1], lanes)
        elif isinstance(output, tuple):
            raise InputError(f"{self.name} returned a tuple; if it is recurrent, pass its first state as state=")
        forecast = checked_rows(output, (lanes, actions), self.name, "(lane, action)", self.logits)
        return Answer(view, memory, forecast.T.astype(np.float32), next_memory)

    def confirm(self, earlier: Answer, tolerance: float) -> None:
        """Ask again, in another batch. A policy that remembers by itself, draws or mixes lanes will differ."""
        again = self.ask(earlier.view, earlier.memory, len(earlier.forecast))
        require(
            np.allclose(again.forecast, earlier.forecast, rtol=0, atol=tolerance)
            and np.allclose(again.next_memory, earlier.next_memory, tolerance, tolerance, equal_nan=True),
            f"{self.name} must depend only on each lane's own observation and state, and on no random draw; return "
            "the probabilities of the actions, and pass any memory through state=",
        )

    @cached_property
    def _nest(self) -> Nest:
        assert self.state is not None
        return Nest(self.state, self.name)

    def _native(self, observations: Floats) -> Any:
        if not self.is_module:
            return observations
        tensor = sys.modules["torch"].from_numpy(observations)
        return tensor.to(next(self.policy.parameters(), tensor))  # type: ignore[attr-defined]


class Guard:
    """Is called with each answer in play, and has some of them confirmed: ever more rarely, and at the end."""

    def __init__(self, model: Model, seat: Seat, is_costly: bool) -> None:
        self._model, self._is_costly, self._count = model, is_costly, 0
        self._last = choices_made(seat)

    def __call__(self, answer: Answer) -> None:
        self._count += 1
        model, lanes = self._model, answer.view.shape[1]
        if self._is_costly:
            if self._count == min(2, self._last) and model not in _probed:
                model.confirm(answer.of_lanes(np.zeros(_COPIES, int)), _COSTLY_TOLERANCE)
                _probed.add(model)
            return
        if self._count == 1:
            self._first = answer.of_lanes(np.zeros(1, int))
            # One draw may serve a whole batch.
            for _ in range(0 if model in _probed else _FIRST_PROBES):
                model.confirm(self._first, _TOLERANCE)
            _probed.add(model)
        if self._count.bit_count() == 1 or self._count == self._last:
            some = answer.of_lanes(np.tile(np.linspace(lanes - 1, 0, _PROBED_LANES, dtype=int), _COPIES))
            model.confirm(some.beside(self._first), _TOLERANCE)
