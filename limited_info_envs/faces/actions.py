"""Checks on the actions that callers pass to ``step``."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from limited_info_envs.core.checks import InputError

NOT_RUNNING = "no episode is running; call reset() first"


def wrong_action(agent: str, count: int, given: str) -> InputError:
    return InputError(f"the action of {agent} must be a whole number from 0 to {count - 1}; got {given}")


def action_array(actions: Any, shape: tuple[int, ...]) -> NDArray[np.integer[Any]]:
    """Whole numbers of this shape that survive narrowing to 32 bits. The engine checks each seat's own range."""
    array = np.asarray(actions)
    if array.shape != shape or array.dtype.kind not in "iu":
        raise InputError(f"actions must be whole numbers of shape {shape}; got {array.dtype} of shape {array.shape}")
    if not np.can_cast(array.dtype, np.int32) and np.bitwise_or.reduce(array, axis=None) >> 31:
        array = array.clip(-(2**31) if array.dtype.kind == "i" else 0, 2**31 - 1)
    return array
