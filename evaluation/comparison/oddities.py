"""What a reader would want to be told about the data before trusting a comparison."""

import pandas as pd

from evaluation.data.dataset import Dataset
from evaluation.results.statistics import SIGNIFICANCE
from limited_info_envs.core.checks import listed

_MANY, _LONG_ENOUGH, _FEW_UNITS = 0.05, 10, 6


def oddities(data: Dataset, first_round: pd.DataFrame) -> tuple[str, ...]:
    if data.frequencies is not None:
        return ("The data hold only overall frequencies, so they cannot show how anybody learned.",)
    found, choices = [], data.choices
    by_person = (
        choices[choices["scored"]].groupby(["session", "subject"], observed=True)["action"].agg(["nunique", "size"])
    )
    if (fixed := int(((by_person["nunique"] == 1) & (by_person["size"] >= _LONG_ENOUGH)).sum())) > _MANY * len(
        by_person
    ):
        found.append(
            f"Of {len(by_person):,} people, {fixed:,} never changed their action, which favours models with habits."
        )
    if missing := int(choices["payoff"].isna().sum()):
        found.append(f"The payoff is missing in {missing:,} of {len(choices):,} rows, from which models learn nothing.")
    if data.payoff_disagreements is not None and (differing := len(data.payoff_disagreements)):
        found.append(f"The recorded payoff differs from the game's in {differing:,} rows.")
    if len(uneven := first_round.loc[first_round["p_holm"] <= SIGNIFICANCE, "treatment"].unique()):
        where = f" in {listed(uneven, 4)}" if len(data.treatments) > 1 else ""
        found.append(f"First choices were not uniform{where}, although most rules of learning assume that they are.")
    if (units := len(data.units)) < _FEW_UNITS:
        found.append(
            f"With {units} independent {data.unit}{'s' if units > 1 else ''}, tests can find only large differences."
        )
    return tuple(found)
