"""A linear public good for 27 rounds, in groups of four that stay together or are drawn anew in each round."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.meetings import computed_payoffs
from evaluation.data.studies.download import fetch
from limited_info_envs import public_goods

_NAMES = {"session": "session", "id": "subject", "groupid": "group", "mg": "unit", "period": "round", "c": "action"}
_TREATMENTS = {2: "rematched", 3: "fixed"}


def load() -> Dataset:
    (path,) = fetch("long_public_goods")
    rows = pd.read_stata(path, columns=["experiment", "cpp", *_NAMES], convert_categoricals=False)
    rows = rows[rows["experiment"].isin(_TREATMENTS)].astype(int).rename(columns=_NAMES)
    fixed = public_goods(rounds=27, feedback="forgone", knows_game=True).design
    choices = rows.assign(
        treatment=rows["experiment"].map(_TREATMENTS),
        unit=rows["unit"].astype(str),
        frame=rows["cpp"].map({1: "giving", 0: "taking"}),
        episode=1,
        match=1,
        role=0,
    )
    return Dataset(
        name="long_public_goods",
        designs={"fixed": fixed, "rematched": fixed.with_protocol(groups=4, matching="random")},
        unit="unit",
        choices=in_standard_form(choices.assign(payoff=computed_payoffs(choices, fixed.game)), ["frame"]),
        citation="Gächter, Kölle and Quercia (2017), in a third party's copy",
        notes=(
            "An independent unit is a group in the fixed treatment, and a pool of 16 people in the rematched one.",
            "Half of the people gave to the pool and half took from it, as the covariate frame says. An action is "
            "what ends up in the pool.",
            "Payoffs were not recorded. We take a token in the pool to pay each member 0.4.",
        ),
        covariates=("frame",),
    )
