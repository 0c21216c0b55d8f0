"""Checks on arguments. Every message says what was given and what is allowed."""

import ast
import math
import re
import sys
import time
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from limited_info_envs.core.memory import available_memory

Option = TypeVar("Option")

PACKAGES = ("limited_info_envs", "baseline_learners", "evaluation")
IMPORTED_AT = time.time()
"""A user's file that was edited since may differ from the code that is running."""
MAX_PAYOFF = 1e12
MAX_ACTIONS = 10_000
MAX_PLAYERS = 10_000
MAX_ROUNDS = 10_000_000
_NEGLIGIBLE_BYTES = 2**24
_HYPHENATED = re.compile(r"""('[^']*'|"[^"]*")|(?<![\w.])[A-Za-z_]\w*(?:-\w+)+""")  # The first part skips quotes.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_CALL = re.compile(r"\s*([^(),]+?)\s*(\(.*\))?\s*", re.DOTALL)


class InputError(ValueError):
    """An argument, action or file that cannot be used.

    The message says what was given and what is allowed. The ``limited-info`` command prints it without a traceback.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> try:
    ...     lie.chicken(rounds=0)
    ... except lie.InputError as error:
    ...     print(error)
    rounds must be a whole number from 1 to 10,000,000; got 0
    """


class ConformanceError(InputError, AssertionError):
    """A learner or an environment breaks a promise that the library relies on.

    The message names the fault. The error is both an `InputError` and an ``AssertionError``.

    Examples
    --------
    This payoff function averages over all cases, where it should average over the players of each case.

    >>> import limited_info_envs as lie
    >>> from limited_info_envs.testing import ConformanceError
    >>> try:
    ...     lie.Game(lambda given: given.mean() - given, [range(3)] * 2)
    ... except ConformanceError as error:
    ...     print(error)
    a profile's payoffs depend on the other cases; reduce over axis 0 only, as in mean(axis=0)
    """


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ConformanceError(fault)


def is_ours(defined: object) -> bool:
    """Whether a class or a function comes from this library."""
    return str(getattr(defined, "__module__", "")).partition(".")[0] in PACKAGES


def parse_call(text: str) -> tuple[str, dict[str, Any]]:
    """``name`` or ``name(keyword=value, ...)``. Values are Python literals or bare words; nothing is run."""
    try:
        if (match := _CALL.fullmatch(text)) is not None:
            settings = _HYPHENATED.sub(lambda found: found[1] or repr(found[0]), match[2] or "()")
            call = ast.parse(f"call{settings}", mode="eval").body
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
                return match[1], {str(each.arg): _value(each.value) for each in call.keywords}
    except (SyntaxError, ValueError, TypeError):
        pass
    raise InputError(f"expected a name, or a name with settings such as 'serial_cost(rounds=50)'; got {text!r}")


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.List):
        return [_value(each) for each in node.elts]
    if isinstance(node, ast.Dict) and None not in node.keys:
        return {_value(key): _value(each) for key, each in zip(node.keys, node.values, strict=True) if key}
    return node.id if isinstance(node, ast.Name) else ast.literal_eval(node)


def whole_number(name: str, given: object, low: int, high: float = math.inf) -> int:
    if type(given) is int and low <= given <= high:  # The usual case, without the slow test for Integral.
        return given
    if isinstance(given, bool) or not isinstance(given, Integral) or not low <= int(given) <= high:
        raise InputError(f"{name} must be a whole number{span(low, high)}; got {given!r}")
    return int(given)


def real_number(name: str, given: object, low: float = -math.inf, high: float = math.inf) -> float:
    if (
        isinstance(given, bool)
        or not isinstance(given, Real)
        or not (math.isfinite(given) and low <= float(given) <= high)
    ):
        raise InputError(f"{name} must be a finite number{span(low, high)}; got {given!r}")
    return float(given)


def real_array(
    name: str, given: Any, low: float = -MAX_PAYOFF, high: float = MAX_PAYOFF, copy: bool | None = True
) -> NDArray[np.float64]:
    try:
        array = np.array(given, dtype=np.float64, copy=copy)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be numbers, in rows of equal length; got {given!r}") from None
    if array.size and not max(low, -sys.float_info.max) <= array.min() <= array.max() <= min(high, sys.float_info.max):
        wrong = ~(np.isfinite(array) & (array >= low) & (array <= high))
        raise InputError(f"{name} must be finite numbers{span(low, high)}; got {array[wrong][0]}")
    return array


def checked_window(window: object, rounds: int, pace: Iterable[int]) -> tuple[int, int]:
    """A first and a last of so many ``rounds``, counted from 1."""
    if not isinstance(window, tuple | list) or len(window) != 2:
        raise InputError(f"window must be a first and a last round, such as (51, 100); got {window!r}")
    first = whole_number("the window's first round", window[0], 1, rounds)
    last = whole_number("the window's last round", window[1], first, rounds)
    for held in pace:
        if (first - 1) % held or (last % held and last < rounds):
            raise InputError(f"a player is paid for {held} rounds at once, and the window {window} cuts through those")
    return first, last


def one_of(name: str, given: Option, allowed: Iterable[Option]) -> Option:
    options = list(allowed)
    if given not in options:
        raise InputError(f"{name} must be one of {listed(options)}; got {given!r}")
    return given


def known_names(owner: str, given: Iterable[str], allowed: Iterable[str]) -> None:
    names = list(allowed)
    if unknown := [name for name in given if name not in names]:
        raise InputError(f"{owner} does not take {listed(unknown)}; it takes {listed(names) or 'nothing'}")


def fits_in_memory(what: str, size: int) -> None:
    """Refuse a request of ``size`` bytes now, rather than be killed halfway through it."""
    if size > _NEGLIGIBLE_BYTES and size > (available := available_memory()):
        raise InputError(
            f"{what} would need {size / 2**30:,.1f} GiB of memory; {available / 2**30:,.1f} GiB are available"
        )


def listed(options: Iterable[object], most: int = 20) -> str:
    shown = [repr(option) for option in options]
    return ", ".join(shown if len(shown) <= most else [*shown[: most - 1], "...", shown[-1]])


def printable(text: str) -> str:
    """With the codes that would command a terminal spelt out."""
    return text if text.isprintable() else _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def span(low: float, high: float) -> str:
    if high == math.inf:
        return "" if low == -math.inf else f" of at least {low:,.10g}"
    return f" from {low:,.10g} to {high:,.10g}"
