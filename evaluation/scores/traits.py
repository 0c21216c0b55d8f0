"""The treatments, roles and covariates on which parameters may depend."""

from typing import Any

import pandas as pd

from baseline_learners import Varying
from baseline_learners.populations.varying import Numbers, Trait
from evaluation.data.dataset import HISTORY, Dataset
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed

_MOST_CATEGORIES = 20


def with_traits(learner: Varying, data: Dataset) -> Varying:
    """With an effect for each category and number in ``data``, unless it has met data before."""
    if data.frequencies is not None:
        raise InputError(f"effects need people's choices, but {data.name} has only overall frequencies")
    columns = {name: _column(data, name) for several in learner.vary.values() for name in several}
    if not learner.traits:
        return learner.knowing({name: _trait(data, name, column) for name, column in columns.items()})
    for name, kind in learner.traits.items():
        if isinstance(kind, Numbers) and not _is_numeric(name, columns[name]):
            raise InputError(f"{learner.name} was fitted to numbers for {name}, but {data.name} has categories")
        if not isinstance(kind, Numbers) and (new := sorted({*map(str, columns[name].unique())} - {*kind})):
            raise InputError(f"{learner.name} has no effect for the {name} {listed(new)}; it knows {listed(kind)}")
    return learner


def _column(data: Dataset, name: str) -> "pd.Series[Any]":
    if name not in (known := ("treatment", "role", *data.covariates)):
        raise InputError(
            f"a parameter can vary with {listed(known)} in {data.name}, but not with {name!r}; "
            "keep a column of your own file with covariates= or --covariates"
        )
    column = data.choices[name]
    if missing := int(column.isna().sum()):
        raise InputError(f"{name} is missing in {missing:,} rows of {data.name}; fill it in, or leave those people out")
    if column.groupby([data.choices[key] for key in HISTORY], observed=True).nunique().max() > 1:
        raise InputError(f"{name} changes within a person's episode in {data.name}, so no parameter can depend on it")
    return column


def _is_numeric(name: str, column: "pd.Series[Any]") -> bool:
    return name not in ("treatment", "role") and pd.api.types.is_numeric_dtype(column)


def _trait(data: Dataset, name: str, column: "pd.Series[Any]") -> Trait:
    present = {*map(str, column[data.choices["scored"]].unique())}
    if len(present) < 2:
        raise InputError(
            f"{name} does not vary in {data.name}, where it is always {present.pop()}, so it has no effect to estimate"
        )
    if _is_numeric(name, column):
        people = column.groupby([data.choices["session"], data.choices["subject"]], observed=True).mean()
        return Numbers(float(people.mean()), float(column.max() - column.min()))
    if len(present) > _MOST_CATEGORIES:
        raise InputError(f"{name} has {len(present):,} categories in {data.name}; the limit is {_MOST_CATEGORIES}")
    return tuple(each for each in data.treatments if each in present) if name == "treatment" else tuple(sorted(present))
