"""Array types and the two decorators behind every compiled loop."""

import ctypes
import functools
import math
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import DTypeLike, NDArray

from limited_info_envs.core.checks import is_ours
from limited_info_envs.core.frozen import frozen_parts
from limited_info_envs.core.machine_code import MachineCode

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ints = NDArray[np.int32]
Indices = NDArray[np.integer[Any]]
Words = NDArray[np.uint32]
Mask = NDArray[np.bool_]

TINY = 1e-30
"""Keeps a long-discounted number out of the subnormal range, in which some processors are very slow."""

_CACHE_LINE = 64
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}


class Call(NamedTuple):
    kernel: Any
    arguments: tuple[Any, ...]
    result: Any


recorded_calls: ContextVar[list[Call] | None] = ContextVar("recorded_calls", default=None)
"""Where kernels note their calls while a `Loop` records a round."""


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small function into the kernels that call it."""
    return _compile_helper(function) if is_ours(function) else _KeptCurrent(_compile_helper, function)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a loop over lanes at its first call, and keep the machine code on disk."""
    return _compile_kernel(function) if is_ours(function) else _KeptCurrent(_compile_kernel, function)


class _KeptCurrent:
    """A user's kernel or helper. It is compiled again if what it names has changed, and can be sent to workers."""

    def __init__(self, compile_: Callable[..., Any], function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._compile, self.py_func = compile_, function
        self._parts: list[object] = []

    def __call__(self, *arguments: Any) -> Any:
        return self._current()(*arguments)

    def __reduce__(self) -> Any:
        return type(self), (self._compile, self.py_func)

    @property
    def stats(self) -> Any:
        return self._current().stats

    @property
    def _numba_type_(self) -> Any:
        return self._current()._numba_type_

    def _current(self) -> Any:
        if (parts := frozen_parts(self.py_func)) != self._parts:
            self._compiled, self._parts = self._compile(self.py_func), parts
        return self._compiled


def _compile_helper(function: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = numba.njit(forceinline=True, **_OPTIONS)(function)
    return compiled


def _compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    if numba.config.DISABLE_JIT:  # Compiled code overflows and divides by zero without a word, and kernels rely on it.
        return np.errstate(all="ignore")(function)
    compiled = numba.njit(**_OPTIONS)(function)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        result = compiled(*arguments)
        if (calls := recorded_calls.get()) is not None:
            calls.append(Call(compiled, arguments, result))
        return result

    vars(call).update(py_func=function, stats=compiled.stats, _numba_type_=compiled._numba_type_)
    with suppress(RuntimeError):  # No folder is writable.
        compiled._cache = MachineCode(function)
    return call


def lane_array(shape: int | tuple[int, ...], dtype: DTypeLike = np.float32, fill: Any = 0) -> NDArray[Any]:
    """Like ``np.full``, but starting on a cache line: vector loads that straddle two cost a quarter more."""
    kind = np.dtype(dtype)
    memory = np.empty((shape if isinstance(shape, int) else math.prod(shape)) * kind.itemsize + _CACHE_LINE, np.uint8)
    array: NDArray[Any] = np.ndarray(shape, kind, memory, -address_of(memory) % _CACHE_LINE)
    array[...] = fill
    return array


def address_of(array: Any) -> int:
    """Of its first number. The first way is several times as fast, and the second suits any array."""
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))
    except (TypeError, ValueError):
        return int(array.ctypes.data)
