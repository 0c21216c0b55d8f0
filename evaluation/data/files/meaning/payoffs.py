"""Recorded payoffs, and how they compare with the game's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from evaluation.data.dataset import DRAW
from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.meaning.draws import DRAW_ADVICE
from evaluation.data.files.meaning.labels import is_among
from evaluation.data.files.meaning.missing import without_codes
from evaluation.data.files.notation import numbers
from evaluation.data.meetings import computed_payoffs, likeliest_payoffs
from limited_info_envs import Design, InputError
from limited_info_envs.core.checks import MAX_PAYOFF
from limited_info_envs.core.compiled import Doubles, Mask
from limited_info_envs.games.game import Label

# As a share of the game's payoff range: labs round payoffs before they log them.
_TOLERANCE = 0.002
_SHOWN = 3


class PayoffFit(NamedTuple):
    """How well recorded payoffs go with one reading of the actions."""

    checked: int
    agreeing: float
    """The share of those checked."""
    correlation: float


def recorded_payoffs(written: Column) -> Doubles:
    payoffs = numbers(written)
    wrong = ~cells.is_missing(written) & ~(np.abs(payoffs) <= MAX_PAYOFF)
    cells.refuse(written, wrong, f"a number no larger than {MAX_PAYOFF:g}, or empty")
    return payoffs


def net_payoffs(table: pd.DataFrame, codes: Sequence[Label] | None) -> Doubles:
    """Losses may be written with a minus sign or without. Beside a number, an empty cell is 0."""
    if absent := [name for name in ("gain", "loss") if name not in table]:
        raise InputError(f"gains and losses come in two columns; name the other with --columns {absent[0]}=...")
    gain, loss = (recorded_payoffs(without_codes(table[name], codes, "payoff")) for name in ("gain", "loss"))
    if (loss > 0).any():
        cells.refuse(table["loss"], loss < 0, "of one sign throughout")
    coded = is_among(table["gain"], codes or ()) | is_among(table["loss"], codes or ())
    unknown = coded | (np.isnan(gain) & np.isnan(loss))
    return np.where(unknown, np.nan, np.nan_to_num(gain) - np.abs(np.nan_to_num(loss)))


def recomputed_payoffs(choices: pd.DataFrame, design: Design) -> Doubles:
    """NaN where a group's rows are incomplete, as after a drop-out."""
    if not _is_exact(design):
        raise InputError("payoffs with private types or noise cannot be computed from actions; name the payoff column")
    if design.game.chance is not None and (DRAW not in choices or choices[DRAW].isna().all()):
        raise InputError(f"the payoffs of {design.name} depend on chance; name the payoff column, or {DRAW_ADVICE}")
    computed = computed_payoffs(choices, design.game)
    if np.isnan(computed).all():
        raise InputError(f"payoffs cannot be computed: no group has one row for each of {design.game.players} players")
    if max(design.pace) > 1:
        cells.refuse(choices["group"], np.isnan(computed), "complete in every round to compute a slow player's payoffs")
    return computed


def payoff_fit(choices: pd.DataFrame, design: Design) -> PayoffFit:
    """A payoff agrees if it is within the noise of what any type earns. One for an impossible action does not."""
    possible = choices.assign(action=choices["action"].clip(lower=0))
    recorded, by_type = choices["payoff"].to_numpy(), [likeliest_payoffs(possible, game) for game in design.games]
    gap = np.abs(recorded - by_type).min(axis=0)
    if not (checked := _checkable(choices, gap, design)).any():
        return PayoffFit(0, 0, 0)
    agrees = (gap <= _tolerance(design) + 3 * design.protocol.payoff_noise) & (choices["action"] >= 0).to_numpy()
    both = np.array([recorded[checked], by_type[0][checked]])
    correlation = np.corrcoef(both)[0, 1] if np.ptp(both, axis=1).all() else 0
    return PayoffFit(int(checked.sum()), float(agrees[checked].mean()), float(correlation))


def payoff_disagreements(choices: pd.DataFrame, design: Design) -> tuple[int, pd.DataFrame]:
    """How many recorded payoffs could be checked against the game, and the rows among them that differ."""
    both = pd.DataFrame({"recorded": choices["payoff"], "computed": likeliest_payoffs(choices, design.game)})
    gap = (both["recorded"] - both["computed"]).abs().to_numpy()
    checked = _checkable(choices, gap, design) & _is_exact(design)
    return int(checked.sum()), both[checked & (gap > _tolerance(design))].sort_index()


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


def _checkable(choices: pd.DataFrame, gap: Doubles, design: Design) -> Mask:
    """A slow player's payoff may be that of a round or of a whole hold."""
    each_round: Mask = np.array(design.pace)[choices["role"]] == 1
    return ~np.isnan(gap) & each_round


def _tolerance(design: Design) -> float:
    return _TOLERANCE * float(np.ptp(design.game.payoff_ranges))
