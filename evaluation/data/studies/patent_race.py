"""One player invests in a race for a prize, against the recorded play of an opponent."""

import numpy as np
import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import Knowledge, Seat, matrix_game

_PRIZE = 10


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
        seats={"all": (_seat(),)},
        unit="subject",
        choices=in_standard_form(choices),
        citation="Hunter et al. (2021), Nature Human Behaviour",
        notes=("The opponent did not react, so no path is scored. People saw its investment, but learners do not.",),
    )


def _seat() -> Seat:
    """The person can invest up to 4, and the opponent up to 5. Each keeps what is left, and a tie wins nothing."""
    own, other = np.indices((5, 6))
    race = matrix_game(4 - own + _PRIZE * (own > other), 5 - other + _PRIZE * (other > own), ordered=True).game
    return Seat(5, (0, 13), 80, ordered=True, new_partners="each round", knowledge=Knowledge((race,), 0))
