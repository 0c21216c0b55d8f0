"""What nature drew, in a game with chance."""

import numpy as np
import pandas as pd

from evaluation.data.dataset import DRAW, MEETING, PARTNER_ACTION
from evaluation.data.files import cells
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.notation import numbers
from evaluation.data.meetings import computed_payoffs
from limited_info_envs import Design, InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.games.chance import Chance

DRAW_ADVICE = "name the column of nature's draws with --columns draw=... or columns={'draw': ...}"


def with_draws(table: pd.DataFrame, choices: pd.DataFrame, design: Design) -> pd.DataFrame:
    if (chance := design.game.chance) is None or DRAW not in table:
        return choices
    drawn = numbers(table[DRAW])
    if isinstance(chance, Chance):
        wrong = ~chance.draws_of(drawn)[1] & ~cells.is_missing(table[DRAW])
        cells.refuse(table[DRAW], wrong, f"one of {listed(chance.values, 6)}, or empty")
        if design.game.players > 1 and PARTNER_ACTION not in table:
            first = choices.assign(draw=drawn).groupby(MEETING, observed=True)[DRAW].transform("first").to_numpy()
            cells.refuse(table[DRAW], np.abs(drawn - first) > 0, "the same for a whole group and round")
    return choices.assign(**{DRAW: drawn})


def checked_draws(choices: pd.DataFrame, design: Design, log: Log) -> pd.DataFrame:
    """Once the actions are known. Only the library's own records hold a contest's draws in the form that it takes."""
    game, protocol = design.game, design.protocol
    if game.chance is None:
        return choices
    if DRAW in choices and not isinstance(game.chance, Chance):
        gaps = np.abs(computed_payoffs(choices, game) - choices["payoff"].to_numpy())
        is_exact = design.has_one_game and not protocol.payoff_noise and max(design.pace) == 1
        if np.isnan(gaps).all() or (is_exact and np.nanmax(gaps) > 1e-3 * np.ptp(game.payoff_ranges)):
            choices = choices.drop(columns=DRAW)
            log.note(f"The column of draws was left unused, since it does not give the payoffs of {design.name}.")
    if protocol.feedback != "own" and (DRAW not in choices or choices[DRAW].isna().any()):
        if not protocol.knows_game:
            raise InputError(
                f"the forgone payoffs that people saw in {design.name} depend on chance; {DRAW_ADVICE} and fill it "
                "in every row, or give the game with feedback='own'"
            )
        log.note("Where nature's draw is not recorded, learners get the expected payoffs of actions not chosen.")
    return choices
