"""One player and four arms whose payoffs drift, with or without a trend, at a steady or a changing pace."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import Seat

_SEAT = Seat(actions=4, payoff_range=(-173, 193), rounds=200)


def load() -> Dataset:
    (path,) = fetch("volatile_bandit")
    rows = pd.read_csv(path, usecols=["cond", "id2", "trial", "deck", "payoff"])
    choices = rows.rename(columns={"cond": "treatment", "trial": "round"}).assign(
        **dict.fromkeys(("unit", "session", "group", "subject"), rows["id2"].astype(str)),
        role=0,
        action=rows["deck"] - 1,
    )
    return Dataset(
        name="volatile_bandit",
        designs={},
        seats=dict.fromkeys(rows["cond"].unique(), (_SEAT,)),
        unit="subject",
        choices=in_standard_form(choices),
        citation="Speekenbrink and Konstantinidis (2015)",
        notes=("Only the payoffs of chosen arms were recorded, so no path is scored.",),
    )
