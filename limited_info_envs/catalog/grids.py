"""Amounts on offer."""

import numpy as np

from limited_info_envs.core.checks import MAX_ACTIONS, InputError, real_number


def amounts(name: str, highest: float, step: float) -> list[float]:
    """From 0 to ``highest``, which is called ``name``. They are whole numbers if ``step`` is."""
    if not real_number("step", step, 0) or (steps := real_number(name, highest, step) / step) >= MAX_ACTIONS:
        raise InputError(f"step must be above 0, and leave at most {MAX_ACTIONS:,} actions; got {step!r}")
    if abs(steps - round(steps)) > 1e-9:
        raise InputError(f"{name} must be a multiple of step; got {highest!r} and {step!r}")
    found = (np.arange(round(steps) + 1) * float(step)).round(12)
    listed: list[float] = (found.astype(int) if step == int(step) else found).tolist()
    return listed
