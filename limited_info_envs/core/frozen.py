"""What Numba freezes into a kernel: its code, and the functions and constants that it names.

Numba notices only edits to the kernel's own file, and only when a new process starts.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from limited_info_envs.core import packs
from limited_info_envs.core.checks import is_ours

UNKNOWN = object()
"""Stands for something that could change without a trace."""
_FIXED_PACKAGES = {*sys.stdlib_module_names, "numpy", "numba", "llvmlite"}
_PLAIN = (bool, int, float, complex, str, bytes, type(None), np.generic, np.dtype, Enum)


def digest_of(function: Callable[..., Any]) -> str | None:
    """``None`` if it is not sure to change whenever the machine code would."""
    parts = frozen_parts(function)
    if any(part is UNKNOWN for part in parts):
        return None
    return hashlib.sha256(_packs_source() + repr(parts).encode()).hexdigest()


def frozen_parts(function: Callable[..., Any]) -> list[object]:
    return list(_of_function(function, set()))


@cache
def code_text(code: CodeType) -> str:
    """What the code does, without where it stands in its file."""
    constants = [_constant_text(each) for each in code.co_consts]
    arguments = code.co_argcount, code.co_kwonlyargcount, code.co_varnames
    return repr((code.co_code, code.co_exceptiontable, constants, code.co_names, arguments))


@cache
def names_in(code: CodeType) -> tuple[str, ...]:
    """Of the globals and attributes that it uses, also in inner functions."""
    inner = [name for each in code.co_consts if isinstance(each, CodeType) for name in names_in(each)]
    return tuple(dict.fromkeys([*code.co_names, *inner]))


def _constant_text(constant: object) -> str:
    if isinstance(constant, CodeType):
        return code_text(constant)
    return repr(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)


def _of_function(function: Any, seen: set[object]) -> Iterator[object]:
    seen.add(function)
    names = names_in(function.__code__)
    yield code_text(function.__code__)
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    for value in [*used, *enclosed, *(function.__defaults__ or ())]:
        yield from _of_value(value, function, seen)


def _of_value(value: Any, user: FunctionType, seen: set[object]) -> Iterator[object]:
    if isinstance(value, _PLAIN):
        yield repr(value)
    elif isinstance(value, np.ndarray):
        yield str(value.dtype), value.shape, value.tobytes()
    elif isinstance(value, tuple):
        yield getattr(value, "_fields", len(value))
        for each in value:
            yield from _of_value(each, user, seen)
    elif isinstance(function := getattr(value, "py_func", value), FunctionType) and not _is_fixed(function):
        if is_ours(function) and not is_ours(user):
            yield _library_digest(function)
        elif function not in seen:
            if is_jitted(value) and not is_ours(function):  # Numba may have compiled it with other constants.
                yield UNKNOWN
            yield from _of_function(function, seen)
    elif _is_fixed(value) or is_ours(value):
        yield getattr(value, "__name__", type(value).__name__)
    elif isinstance(value, ModuleType | type):
        if (value, user) not in seen:
            seen.add((value, user))
            yield getattr(value, "_fields", ())
            for name in names_in(user.__code__):
                if name in vars(value):
                    yield from _of_value(vars(value)[name], user, seen)
    else:
        yield UNKNOWN


def _is_fixed(value: Any) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return isinstance(value, np.ufunc) or str(module).partition(".")[0] in _FIXED_PACKAGES


@cache
def _library_digest(function: FunctionType) -> object:
    return digest_of(function) or UNKNOWN


@cache
def _packs_source() -> bytes:
    return Path(packs.__file__).read_bytes()
