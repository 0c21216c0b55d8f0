"""The El Farol bar with room for one of two: stay for 0, go alone for 1, go together for -1."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import matrix_game

_PAYOFFS = ((0, 0), (1, -1))
_LABELS = [("stay", "go")] * 2


def load() -> Dataset:
    (path,) = fetch("el_farol")
    rows = pd.read_csv(path, dtype={"player": str})
    choices = rows.rename(columns={"player": "subject", "choice": "action", "score": "payoff"}).assign(
        unit=rows["group"],
        session=rows["group"],
        role=rows["player"] != rows.groupby("group")["player"].transform("min"),
    )
    return Dataset(
        name="el_farol",
        designs={
            "only score": matrix_game(_PAYOFFS, labels=_LABELS, rounds=50, knows_game=True).design,
            "score + grid": matrix_game(_PAYOFFS, labels=_LABELS, rounds=50, feedback="full").design,
        },
        unit="pair",
        choices=in_standard_form(choices),
        citation="Andrade-Lotero and Goldstone (2024)",
        notes=("People knew the payoff rule in both treatments.",),
    )
