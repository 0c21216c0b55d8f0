"""One player invests in a race for a prize, against the recorded play of an opponent."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import Seat

_SEAT = Seat(actions=5, payoff_range=(0, 13), rounds=80, ordered=True)


def load() -> Dataset:
    (path,) = fetch("patent_race")
    rows = pd.read_csv(path, encoding="utf-8-sig")
    choices = rows.assign(
        **dict.fromkeys(("unit", "session", "group", "subject"), rows["sub"].astype(str)),
        treatment="all",
        role=0,
        round=rows.groupby("sub").cumcount() + 1,  # One person's own round numbers repeat.
        action=rows["s1"] - 1,
        payoff=rows["r"],
    )
    return Dataset(
        name="patent_race",
        designs={},
        seats={"all": (_SEAT,)},
        unit="subject",
        choices=in_standard_form(choices),
        citation="Hunter et al. (2021), Nature Human Behaviour",
        notes=("The opponent did not react, so no path is scored. People saw its investment, but learners do not.",),
        knew_payoff_range=True,
    )
