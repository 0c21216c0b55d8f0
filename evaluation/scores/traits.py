"""The treatments, roles and covariates on which parameters may depend."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from baseline_learners.populations.varying import Numbers, Trait
from evaluation.data.dataset import Dataset
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed

_MOST_CATEGORIES = 20


class TraitsOf(Mapping[str, Trait]):
    """The values that each takes in ``data``. One is looked at only when a learner asks for it."""

    def __init__(self, data: Dataset) -> None:
        self._data, self._names = data, ("treatment", "role", *data.covariates)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Trait:
        if self._data.frequencies is not None:
            raise InputError(f"effects need people's choices, but {self._data.name} has only overall frequencies")
        return _trait(self._data, name, _column(self._data, name))


def _column(data: Dataset, name: str) -> "pd.Series[Any]":
    if name not in (known := ("treatment", "role", *data.covariates)):
        raise InputError(
            f"a parameter can vary with {listed(known)} in {data.name}, but not with {name!r}; "
            "keep a column of your own file with covariates= or --covariates"
        )
    column = data.choices[name]
    if missing := int(column.isna().sum()):
        raise InputError(f"{name} is missing in {missing:,} rows of {data.name}; fill it in, or leave those people out")
    return column


def _is_numeric(name: str, column: "pd.Series[Any]") -> bool:
    return name not in ("treatment", "role") and pd.api.types.is_numeric_dtype(column)


def _trait(data: Dataset, name: str, column: "pd.Series[Any]") -> Trait:
    present = {*map(str, column[data.choices["scored"]].unique())}
    if _is_numeric(name, column):
        people = column.groupby([data.choices["session"], data.choices["subject"]], observed=True).mean()
        return Numbers(float(people.mean()), float(column.max() - column.min()))
    if len(present) > _MOST_CATEGORIES:
        raise InputError(f"{name} has {len(present):,} categories in {data.name}; the limit is {_MOST_CATEGORIES}")
    if name == "treatment":
        return tuple(each for each in data.treatments if each in present)
    return tuple(each for each in map(str, column.astype("category").cat.categories) if each in present)
