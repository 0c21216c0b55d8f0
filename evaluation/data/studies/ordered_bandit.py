"""One player and eight arms in a row. Payoffs rise along the row (pos), fall (neg) or have no order (ran)."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import Seat

# People saw the arms in a row in every condition, so all three are ordered. Whether that helps is for the fit to say.
_SEAT = Seat(actions=8, payoff_range=(0, 50), rounds=10, ordered=True)


def load() -> Dataset:
    (path,) = fetch("ordered_bandit")
    rows = pd.read_csv(path, dtype={"id": str})
    choices = rows.rename(columns={"cond": "treatment", "round": "episode", "trial": "round", "out": "payoff"}).assign(
        unit=rows["id"], session=rows["id"], group=rows["id"], subject=rows["id"], role=0, action=rows["arm"] - 1
    )
    return Dataset(
        name="ordered_bandit",
        designs={},
        seats=dict.fromkeys(("pos", "neg", "ran"), (_SEAT,)),
        unit="subject",
        choices=in_standard_form(choices),
        citation="Schulz, Franklin and Gershman (2020), Finding Structure in Multi-Armed Bandits",
        notes=("Each task of ten trials is a fresh start. The arms' means were not recorded, so no path is scored.",),
    )
