"""The treatments, roles and covariates on which parameters may depend."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from baseline_learners.populations.varying import Numbers, Trait
from evaluation.data.dataset import Dataset
from limited_info_envs import InputError
from limited_info_envs.core.on_request import OnRequest

_MOST_CATEGORIES = 20


def traits_of(data: Dataset) -> OnRequest:
    """The values that each takes, as `Task.traits`."""
    return OnRequest({name: partial(_trait, data, name) for name in ("treatment", "role", *data.covariates)})


def _column(data: Dataset, name: str) -> "pd.Series[Any]":
    if data.frequencies is not None:
        raise InputError(f"effects need people's choices, but {data.name} has only overall frequencies")
    column = data.choices[name]
    if missing := int((column.isna() | column.isin([np.inf, -np.inf])).sum()):
        raise InputError(f"{name} is missing in {missing:,} rows of {data.name}; fill it in, or leave those people out")
    return column


def _is_numeric(name: str, column: "pd.Series[Any]") -> bool:
    return name not in ("treatment", "role") and column.dtype.kind in "iuf"


def _trait(data: Dataset, name: str) -> Trait:
    column = _column(data, name)
    present = {*map(str, column[data.choices["scored"]].unique())}
    if _is_numeric(name, column):
        people = column.groupby([data.choices["session"], data.choices["subject"]], observed=True).mean()
        return Numbers(float(people.mean()), float(column.max() - column.min()))
    if len(present) > _MOST_CATEGORIES:
        raise InputError(f"{name} has {len(present):,} categories in {data.name}; the limit is {_MOST_CATEGORIES}")
    if name == "treatment":
        return tuple(each for each in data.treatments if each in present)
    return tuple(each for each in map(str, column.astype("category").cat.categories) if each in present)
