"""Actions in a row: how alike two are, and in which direction a move went."""

from typing import Any

from limited_info_envs.core.compiled import helper
from limited_info_envs.core.packs import as_float, larger, where


@helper
def similarity(action: int, played: Any, window: Any) -> Any:
    """f_j = max(0, 1 - |j - k| / h), after playing k with a window h."""
    return larger(1 - abs(action - as_float(played)) * (1 / window), 0)


@helper
def sign(change: Any) -> Any:
    """The direction of a change: -1, 0 or 1."""
    return where(change > 0, 1, where(change < 0, -1, 0))
