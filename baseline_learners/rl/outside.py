"""What models from outside the library return, as arrays: probabilities, and a recurrent policy's nested state."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from baseline_learners.core.sampling import SUM_TOLERANCE
from limited_info_envs.core.checks import ConformanceError, InputError, require
from limited_info_envs.core.compiled import Doubles


class Nest:
    """The form of what ``make`` returns for a number of lanes."""

    def __init__(self, make: Callable[[int], Any], owner: str) -> None:
        self._form, self._owner = make(2), owner
        self._parts: dict[str, tuple[Any, int]] = {}
        """Each array for two lanes, and its axis of lanes."""
        of_three = dict(_leaves(make(3)))
        for path, two in _leaves(self._form):
            require(hasattr(two, "shape"), f"state(lanes){path} must be an array or a tensor; got {two!r:.60}")
            axes = np.flatnonzero(np.subtract(of_three[path].shape, two.shape))
            require(len(axes) == 1 and two.shape[axes[0]] == 2, f"state(lanes){path} needs one axis of lanes")
            self._parts[path] = two, int(axes[0])

    def packed(self, state: Any, lanes: int) -> Doubles:
        given = dict(_leaves(state))
        shapes = {path: (*two.shape[:axis], lanes, *two.shape[axis + 1 :]) for path, (two, axis) in self._parts.items()}
        if {path: tuple(np.shape(each)) for path, each in given.items()} != shapes:
            wanted = ", ".join(f"{shape} for state{path}" for path, shape in shapes.items())
            raise ConformanceError(f"the state of {self._owner} must keep the shapes {wanted}")
        moved = [np.moveaxis(as_array(given[path]), axis, -1) for path, (_, axis) in self._parts.items()]
        return np.vstack([np.empty((0, lanes)), *(each.reshape(-1, lanes) for each in moved)])

    def unpacked(self, memory: Doubles) -> Any:
        arrays, first = [], 0
        for two, axis in self._parts.values():
            shape = *two.shape[:axis], *two.shape[axis + 1 :]
            size = int(np.prod(shape))
            part = np.moveaxis(memory[first : first + size].reshape(*shape, -1), -1, axis).copy()
            arrays.append(two.new_tensor(part) if hasattr(two, "new_tensor") else part.astype(two.dtype))
            first += size
        return _filled(self._form, iter(arrays))


def _leaves(nest: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(nest, Mapping | tuple | list):
        for key, each in nest.items() if isinstance(nest, Mapping) else enumerate(nest):
            yield from _leaves(each, f"{path}[{key!r}]")
    elif nest is not None:
        yield path, nest


def _filled(form: Any, arrays: Iterator[Any]) -> Any:
    if isinstance(form, Mapping):
        return {key: _filled(each, arrays) for key, each in form.items()}
    if isinstance(form, tuple | list):
        parts = [_filled(each, arrays) for each in form]
        return type(form)(*parts) if hasattr(form, "_fields") else type(form)(parts)
    return None if form is None else next(arrays)


def as_array(given: Any) -> Any:
    return np.asarray(given.detach().cpu().double() if hasattr(given, "detach") else given, np.float64)


def checked_rows(given: Any, shape: tuple[int, int], owner: str, axes: str, logits: bool = False) -> Doubles:
    """A model's output as probabilities, one distribution in each row."""
    try:
        rows = as_array(given)
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"{owner} must return an array {axes} = {shape}; got {given!r:.80}") from None
    if rows.shape != shape:
        raise InputError(f"{owner} must return an array {axes} = {shape}; got {rows.shape}")
    if logits and np.isfinite(top := rows.max(axis=1, keepdims=True)).all():
        rows = np.exp(rows - top)
        rows /= rows.sum(axis=1, keepdims=True)
    totals = rows.sum(axis=1, keepdims=True)
    if (wrong := ~((rows >= 0).all(axis=1) & (np.abs(totals[:, 0] - 1) < SUM_TOLERANCE))).any():
        raise InputError(
            f"{owner} must return probabilities that are at least 0 and sum to 1 in every row, or logits with "
            f"logits=True; got {np.array2string(rows[wrong][0], precision=4, threshold=8)}"
        )
    probabilities: Doubles = rows / totals
    return probabilities
