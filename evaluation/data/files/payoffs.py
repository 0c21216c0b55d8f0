"""Recorded payoffs, and how they compare with the game's."""

from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.meetings import computed_payoffs
from limited_info_envs import Design, InputError
from limited_info_envs.core.checks import MAX_PAYOFF
from limited_info_envs.core.compiled import Doubles

# As a share of the game's payoff range: labs round payoffs before they log them.
_TOLERANCE = 0.002
_SHOWN = 3


def recorded_payoffs(written: "pd.Series[Any]") -> "pd.Series[float]":
    payoffs = cells.numbers(written)
    wrong = ~cells.is_missing(written) & ~(payoffs.abs() <= MAX_PAYOFF)
    cells.refuse(written, wrong, f"a number no larger than {MAX_PAYOFF:g}, or empty")
    return payoffs


def recomputed_payoffs(choices: pd.DataFrame, design: Design) -> Doubles:
    """NaN where a group's rows are incomplete, as after a drop-out."""
    if not _is_exact(design):
        raise InputError("payoffs with private types or noise cannot be computed from actions; name the payoff column")
    computed = computed_payoffs(choices, design.game)
    if np.isnan(computed).all():
        raise InputError(f"payoffs cannot be computed: no group has one row for each of {design.game.players} players")
    if max(design.pace) > 1:
        cells.refuse(choices["group"], np.isnan(computed), "complete in every round to compute a slow player's payoffs")
    return computed


def payoff_disagreements(choices: pd.DataFrame, design: Design) -> tuple[int, pd.DataFrame]:
    """How many recorded payoffs could be checked against the game, and the rows among them that differ."""
    both = pd.DataFrame({"recorded": choices["payoff"], "computed": computed_payoffs(choices, design.game)})
    gap = (both["recorded"] - both["computed"]).abs()
    checked = gap.notna() & (np.array(design.pace)[choices["role"]] == 1) & _is_exact(design)
    return int(checked.sum()), both[checked & (gap > _TOLERANCE * np.ptp(design.game.payoff_ranges))].sort_index()


def disagreement_note(checked: int, differing: pd.DataFrame, design: Design, recomputed: bool) -> str:
    if differing.empty:
        return ""
    places = [
        f"{cells.place(differing.index, row)} ({recorded:g}, not {computed:g})"
        for row, (recorded, computed) in enumerate(differing.to_numpy()[:_SHOWN])
    ]
    used = "The game's are used." if recomputed else "Step scores use yours; path scores use the game's."
    return (
        f"{len(differing):,} of {checked:,} recorded payoffs differ from those of {design.name}, first at "
        f"{', '.join(places)}. {used}"
    )


def _is_exact(design: Design) -> bool:
    return len(design.games) == 1 and not design.protocol.payoff_noise
