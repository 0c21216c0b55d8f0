"""The paper's Results 1-4, tested again on a table of validation scores."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from evaluation.reproductions.chen_khoroshilov.study import MAIN_MODELS, TREATMENTS
from evaluation.results.statistics import permutation_test

LEVEL = 0.1
"""The paper's level of significance."""

# The only differences that the paper reports under average cost pricing, and among the laws of shocks.
_EXCEPTIONS = {
    ("average SYN_r", "EWA", "PA"),
    ("average ASYN_r", "EWA", "PA"),
    ("average SYN_r", "RL", "PA"),
    ("serial ASYN_r", "PA_l", "PA"),
    ("average SYN_r", "PA_l", "PA"),
}


class _Comparison(NamedTuple):
    result: str
    data: str
    lower: str
    higher: str
    claimed: bool
    """Whether the paper finds ``lower`` significantly lower."""


def results(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each comparison that has two or more validation scores a model, with the paper's claim."""
    held_out = scores[scores["split"] == "validation"]
    median = held_out["game"] == "median"
    data = (held_out["game"] + " " + held_out["treatment"]).mask(median, "median")
    model = held_out["model"].mask(median, held_out["model"] + " h=" + held_out["window"].astype(str))
    samples = {key: each.to_numpy() for key, each in held_out["msd"].groupby([data, model])}
    rows = []
    for result, where, lower, higher, claimed in _comparisons():
        first, second = samples.get((where, lower)), samples.get((where, higher))
        if first is None or second is None or len(first) < 2:
            continue
        if not claimed and first.mean() > second.mean():  # Test the direction that the data favour.
            lower, higher, first, second = higher, lower, second, first
        p = permutation_test(first, second)
        agrees = "yes" if (round(p, 9) <= LEVEL) == claimed else "NO"
        claim = "significant" if claimed else "not significant"
        rows.append((result, where, f"{lower} < {higher}", len(first), first.mean(), second.mean(), claim, p, agrees))
    return pd.DataFrame(rows, columns=["result", "data", "test", "units", "mean", "against", "paper", "p", "agrees"])


def improved_by_similarity(scores: pd.DataFrame) -> tuple[int, int]:
    """How many of the median game's scores are lower with h = 6 than with h = 1, and how many there are."""
    median = scores[scores["game"] == "median"]
    by_window = median.pivot(index=["treatment", "unit", "model"], columns="window", values="msd")
    return int((by_window[6] < by_window[1]).sum()), len(by_window)


def _comparisons() -> Iterator[_Comparison]:
    ranked = list(combinations(MAIN_MODELS, 2))
    serial, average = ([str(each) for each in TREATMENTS if each.game == game] for game in ("serial", "average"))
    yield from (_Comparison("1", data, *pair, True) for data in serial for pair in ranked)
    for data in average:
        yield from (_Comparison("2", data, b, a, (data, b, a) in _EXCEPTIONS) for a, b in ranked)
    yield from (_Comparison("3", "median", f"{a} h={h}", f"{b} h={h}", True) for h in (1, 6) for a, b in ranked)
    yield from (_Comparison("4", "median", f"{model} h=6", f"{model} h=1", True) for model in MAIN_MODELS)
    for data in serial + average:
        yield from (
            _Comparison("shocks", data, law, "PA", (data, law, "PA") in _EXCEPTIONS) for law in ("PA_l", "PA_2e")
        )
