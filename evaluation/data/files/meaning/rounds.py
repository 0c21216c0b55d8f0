"""When each decision was made."""

import pandas as pd

from evaluation.data.dataset import HISTORY
from evaluation.data.files.cells import Column
from evaluation.data.files.notation import numbers, whole_numbers
from limited_info_envs.core.checks import MAX_ROUNDS
from limited_info_envs.core.compiled import Indices, Mask


def counted(written: Column, most: int = MAX_ROUNDS, from_below_zero: bool = False) -> Indices:
    """From 1, also where the file counts from 0."""
    values = numbers(written)
    lowest = -MAX_ROUNDS if from_below_zero else 0
    first = int(values[(values >= lowest) & (values <= 1)].min(initial=1))
    advice = f", as the game has rounds={most}" if most < MAX_ROUNDS else ""
    return whole_numbers(written, first, first + most - 1, advice) + (1 - first)


def opening_rounds(choices: pd.DataFrame, count: int) -> Mask:
    """Each history's first rounds, whatever number its first match and round have."""
    rows = choices.reset_index(drop=True)
    history = rows.groupby(HISTORY, observed=True).ngroup()
    in_first_match = rows["match"] == rows["match"].groupby(history).transform("min")
    first_round = rows["round"].where(in_first_match).groupby(history).transform("min")
    return (in_first_match & (rows["round"] < first_round + count)).to_numpy()


def gaps_note(choices: pd.DataFrame) -> str:
    if (choices["match"] > 1).any():
        return ""
    rounds = choices.groupby(HISTORY, observed=True)["round"].agg(["min", "max", "size"])
    short = (rounds["max"] < rounds["max"].groupby("treatment", observed=True).transform("max")).sum()
    gaps = (rounds["size"] <= rounds["max"] - rounds["min"]).sum()
    if not short + gaps:
        return ""
    return f"Of {len(rounds):,} histories, {short:,} end early and {gaps:,} skip rounds. Learners see the rest."
