"""Contributions to a public good in groups of four, which are drawn anew in each round."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.meetings import computed_payoffs
from evaluation.data.studies.download import fetch
from limited_info_envs import public_goods

_NAMES = {"idsess": "session", "idsubj": "subject", "group": "group", "period": "round", "contribution": "action"}
_TYPICAL_GROUPS = 6


def load() -> Dataset:
    (path,) = fetch("public_goods")
    rows = pd.read_stata(path, columns=list(_NAMES), convert_categoricals=False).astype(int).rename(columns=_NAMES)
    design = public_goods(groups=_TYPICAL_GROUPS, matching="random", feedback="forgone", knows_game=True).design
    choices = rows.assign(treatment="all", unit=rows["session"].astype(str), episode=1, match=1, role=0)
    return Dataset(
        name="public_goods",
        designs={"all": design},
        unit="session",
        choices=in_standard_form(choices.assign(payoff=computed_payoffs(choices, design.game))),
        citation="Fischbacher and Gächter (2010), in Sebastian Bordt's copy",
        notes=("People saw their group's total and knew the rule, so they could work out their forgone payoffs.",),
    )
