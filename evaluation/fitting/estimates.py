"""What estimating one part gives, and the same as rows of a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

from evaluation.fitting.objective import Objective, Values
from evaluation.scores.score import Groups
from limited_info_envs.core.compiled import Doubles

_NEAR_BOUND = 0.002


class Estimated(TypedDict):
    values: Values
    identified: list[bool]
    count: int
    """How many numbers the data settle."""
    spreads: Doubles
    """(value, 3): the standard error and a 95% interval, or NaN."""
    starts: int
    reached: int
    """How many of the search's independent ``starts`` reached these values. Both are 0 without a search."""
    smooth: bool
    """Whether the shape of the loss around the estimate shows its uncertainty. If not, it takes refits."""
    people: NotRequired[dict[str, Any]]
    """Arrays by person, among them one ``row`` of each in the data."""
    p: NotRequired[Doubles]
    """For each value, the p-value of its being 0, or NaN."""
    log_likelihood: NotRequired[float]
    """Where it is not that of a replay, because a person keeps their type from one episode to the next."""
    void: NotRequired[list[str]]
    """The effects that no amount of such data could tell."""
    notes: NotRequired[list[str]]


class Estimate(NamedTuple):
    group: str
    parameter: str
    value: float
    standard_error: float
    low: float
    high: float
    at_bound: bool
    identified: bool


class Criteria(NamedTuple):
    parameters: int
    decisions: int
    log_likelihood: float
    aic: float
    bic: float


def settled(values: Values) -> Estimated:
    """Values that were found without a search."""
    count, spreads = sum(np.size(each) for each in values.values()), np.full((len(values), 3), np.nan)
    identified = [True] * len(values)
    return Estimated(
        values=values, identified=identified, count=count, spreads=spreads, starts=0, reached=0, smooth=False
    )


def is_number(value: object) -> bool:
    return isinstance(value, int | float)


def estimates_of(objective: Objective, groups: Groups, found: Estimated) -> list[Estimate]:
    """Those that are single numbers."""
    rows = []
    for (slot, value), identified, spread in zip(
        found["values"].items(), found["identified"], found["spreads"], strict=True
    ):
        if is_number(value):
            span, (error, low, high) = objective.ranges.get(slot), spread.tolist()
            at_bound = span is not None and not _NEAR_BOUND < span.even.position_of(value) < 1 - _NEAR_BOUND
            rows.append(Estimate(groups[slot[0]], slot[1], value, error, low, high, at_bound, identified))
    return rows


def criteria_of(found: Sequence[Estimated], log_likelihood: float, decisions: float) -> Criteria:
    count, deviance = sum(each["count"] for each in found), -2 * log_likelihood
    return Criteria(
        count, int(decisions), log_likelihood, deviance + 2 * count, deviance + count * float(np.log(decisions))
    )
