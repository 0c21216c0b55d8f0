"""Amounts, such as bids, on a grid."""

import numpy as np

from limited_info_envs.core.compiled import Doubles

DIGITS = 9


def on_grid(amounts: Doubles, step: float) -> Doubles:
    """A tie goes to the even multiple, so that rounding does not raise the mean."""
    rounded: Doubles = (np.rint((amounts / step).round(DIGITS)) * step).round(DIGITS) + 0.0
    return rounded


def rounding_note(amounts: Doubles, step: float) -> str:
    rounded = on_grid(amounts, step)
    moves = np.abs(rounded - amounts).round(DIGITS)
    if not moves.any():
        return f"All actions were already multiples of {step:g}."
    return (
        f"Actions were rounded to multiples of {step:g}. Of {len(moves):,}, {np.count_nonzero(moves):,} moved, by "
        f"{moves[moves > 0].mean():.3g} on average and by {moves.max():.3g} at most. Their mean went from "
        f"{amounts.mean():.4g} to {rounded.mean():.4g}."
    )
