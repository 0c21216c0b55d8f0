"""A Prisoner's Dilemma of 100 rounds, with one partner or with a new one each round."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import prisoners_dilemma

_PAYOFFS = ((3, 0), (4, 1))
_USED = ["treatment", "session", "round", "player", "opponent", "action_player", "payoff"]
_TYPICAL_PAIRS = 8


def load() -> Dataset:
    rows = pd.concat([pd.read_csv(path, usecols=_USED) for path in fetch("long_dilemma")], ignore_index=True)
    second, fixed = rows["player"] > rows["opponent"], rows["treatment"] == "fix"
    pair = rows["player"].mask(second, rows["opponent"])
    choices = rows.assign(
        treatment=fixed.map({True: "fixed", False: "rematched"}),
        unit=pair.where(fixed, rows["session"]),
        group=pair,
        subject=rows["player"],
        role=second,
        action=rows["action_player"] == "D",
    )
    return Dataset(
        name="long_dilemma",
        designs={
            "fixed": prisoners_dilemma(_PAYOFFS, feedback="full").design,
            "rematched": prisoners_dilemma(_PAYOFFS, feedback="full", matching="random", groups=_TYPICAL_PAIRS).design,
        },
        unit="unit",
        choices=in_standard_form(choices),
        citation="Montero-Porras, Grujić, Fernández Domingos and Lenaerts (2022)",
        notes=("An independent unit is a pair in the fixed treatment and a session in the rematched one.",),
    )
