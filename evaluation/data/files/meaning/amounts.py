"""Actions that are amounts, such as bids, rounded to a grid."""

import numpy as np
import pandas as pd

from evaluation.data.amounts import DIGITS, on_grid, rounding_note
from evaluation.data.dataset import PARTNER_ACTION
from evaluation.data.files import cells
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.meaning.missing import MISSED_ADVICE
from evaluation.data.files.notation import numbers
from limited_info_envs import InputError
from limited_info_envs.core.checks import MAX_ACTIONS
from limited_info_envs.core.compiled import Doubles

MOVED = "moved"
"""A column that marks the rows whose amounts were changed."""
ROUNDING_ADVICE = "If these are amounts, round them to a grid with --step or step="


def with_rounded_amounts(table: pd.DataFrame, step: float, log: Log) -> pd.DataFrame:
    table = table.assign(**{MOVED: False})
    for name in table.columns.intersection(["action", PARTNER_ACTION]):
        amounts = numbers(table[name])
        may_lack = cells.is_missing(table[name]) & (name == PARTNER_ACTION)
        cells.refuse(table[name], ~(np.abs(amounts) < 1e15) & ~may_lack, "a number, to be rounded", MISSED_ADVICE)
        table[name] = on_grid(amounts, step)
        table[MOVED] |= np.abs(table[name] - amounts) > 10.0**-DIGITS
        log.note(rounding_note(amounts, step) if name == "action" else "")
    return table


def grid_of(rounded: Doubles, step: float) -> list[float]:
    """Every multiple from the lowest amount to the highest."""
    first, last = round(rounded.min() / step), round(rounded.max() / step)
    if last - first >= MAX_ACTIONS:
        raise InputError(
            f"steps of {step:g} from {rounded.min():g} to {rounded.max():g} make more than {MAX_ACTIONS:,} actions; "
            "give a larger step"
        )
    return [
        int(each) if each.is_integer() else each for each in on_grid(np.arange(first, last + 1.0) * step, step).tolist()
    ]
