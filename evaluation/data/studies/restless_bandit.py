"""One player and four arms whose payoffs drift."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import Seat

_SEAT = Seat(actions=4, payoff_range=(1, 98), rounds=150, ordered=False)


def load() -> Dataset:
    (path,) = fetch("restless_bandit")
    rows = pd.read_csv(path, usecols=["user", "choice", "reward"])
    answered = rows.assign(round=rows.groupby("user").cumcount() + 1).dropna(subset="choice")
    choices = answered.assign(
        **dict.fromkeys(("unit", "session", "group", "subject"), answered["user"].astype(str)),
        treatment="all",
        role=0,
        action=answered["choice"] - 1,
        payoff=answered["reward"],
    )
    return Dataset(
        name="restless_bandit",
        designs={},
        seats={"all": (_SEAT,)},
        unit="subject",
        choices=in_standard_form(choices),
        citation="Bahrami and Navajas (2020), in a third party's copy",
        notes=(f"{len(rows) - len(answered):,} rounds without an answer are left out. No path is scored.",),
    )
