"""The minimum-effort game in fixed groups of four."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.meetings import computed_payoffs
from evaluation.data.studies.download import fetch
from limited_info_envs import minimum_effort


def load() -> Dataset:
    (path,) = fetch("minimum_effort")
    rows, design = pd.read_csv(path), minimum_effort(feedback="full").design
    choices = rows.rename(columns={"Subject_ID": "subject", "Round": "round"}).assign(
        **dict.fromkeys(("unit", "session", "group"), rows["Session"]),
        treatment="all",
        episode=1,
        match=1,
        role=0,
        action=rows["Choice"] - 1,
    )
    return Dataset(
        name="minimum_effort",
        designs={"all": design},
        unit="group",
        choices=in_standard_form(choices.assign(payoff=computed_payoffs(choices, design.game))),
        citation="Kevin O'Neill's MEG_EWA_model repository",
        notes=("Payoffs were not recorded; they follow from the rule in the authors' code.",),
    )
