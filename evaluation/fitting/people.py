"""The tables that a fit of a mixture or a hierarchy adds."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from baseline_learners import Learner, Mixture
from baseline_learners.populations.mixture import share_of
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimates import Estimate, Estimated

_WHO = ["session", "subject"]


def people_table(data: Dataset, model: Learner, found: Estimated) -> pd.DataFrame:
    people = found["people"]
    order = np.argsort(people["row"])
    who = data.choices[_WHO].iloc[people["row"][order]].reset_index(drop=True)
    if isinstance(model, Mixture):
        return pd.concat([who, pd.DataFrame(people["posterior"][order], columns=list(model.types))], axis=1)
    names = people["parameter"]
    columns = {key: people[key].T[order].ravel() for key in ("value", "low", "high")}
    repeated: pd.DataFrame = who.take(who.index.repeat(len(names))).reset_index(drop=True)
    return repeated.assign(parameter=np.tile(names, len(who)), **columns)


def share_table(model: Mixture, rows: Sequence[Estimate]) -> pd.DataFrame:
    by_name = {row.parameter: row for row in rows}
    found = [(label, *by_name[share_of(label)][2:6]) for label in model.types]
    return pd.DataFrame(found, columns=["type", "share", "standard_error", "low", "high"])


def with_gamma(data: Dataset, rows: Sequence[Estimate]) -> Iterator[Estimate]:
    """Between two actions, the machines' error is also given as the gamma of P(follow) = 1 / (1 + exp(-1 / gamma))."""
    for row in rows:
        yield row
        if row.parameter == "error" and all(seat.actions == 2 for seat in data.all_seats()):
            with np.errstate(divide="ignore"):
                value, low, high = 1 / np.log(2 / np.array([row.value, row.low, row.high]) - 1)
            error = row.standard_error * value**2 * 2 / (row.value * (2 - row.value))
            yield row._replace(parameter="gamma", value=value, standard_error=error, low=low, high=high)
