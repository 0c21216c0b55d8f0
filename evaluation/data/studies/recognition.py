"""Recognising the people of a public study in somebody's own copy of it, whole or in part.

A *mark* is a hash of a stretch of one person's play. It does not depend on what actions or people are called, nor on
the unit or the zero of payoffs. ``marks.npz`` holds a few for each history whose play was distinctive.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from evaluation.data.dataset import HISTORY
from limited_info_envs.core.compiled import Indices

Hashes = NDArray[np.uint64]

FILE = Path(__file__).with_name("marks.npz")
LENGTHS = (8, 16, 24)
"""Of stretches, in steps from one decision to the next."""
_LEVELS = 7.37
"""No simple ratio of payoffs then lies at a border between two levels."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_KEPT_BITS = 44
_FEWEST_MARKS, _SMALLEST_SHARE, _MANY_PEOPLE = 2, 0.02, 30


class Steps(NamedTuple):
    """For each decision that has two before it in its history."""

    kind: Indices
    """Whether it repeats either of their actions, and how its change of payoff compares with the one before."""
    history: Indices
    person: Indices


def studies_in(choices: pd.DataFrame) -> tuple[str, ...]:
    """Those of which ``choices``, in standard form, holds more people than chance could explain."""
    steps, marks = steps_of(choices), _shipped()
    hashes, people = _known_marks(steps)
    enough = min(_SMALLEST_SHARE * len(np.unique(steps.person)), _MANY_PEOPLE)
    found = {study: np.isin(hashes, own) for study, own in marks.items()}
    return tuple(
        study
        for study, hits in found.items()
        if len(np.unique(hashes[hits])) >= max(_FEWEST_MARKS, enough) and len(np.unique(people[hits])) >= enough
    )


def share_people(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Whether two tables of choices hold some of the same people of a public study."""
    first, second = (_known_marks(steps_of(each))[0] for each in (one, other))
    return len(np.intersect1d(first, second)) >= _FEWEST_MARKS


def steps_of(choices: pd.DataFrame) -> Steps:
    history = choices.groupby(HISTORY, observed=True, sort=False).ngroup().to_numpy()
    person = choices.groupby(["session", "subject"], observed=True, sort=False).ngroup().to_numpy()
    action, payoff = choices["action"].to_numpy(), np.nan_to_num(choices["payoff"].to_numpy())
    change = np.diff(payoff)
    change[np.abs(change) < 1e-6 * np.abs(payoff[1:])] = 0
    ratio = change[1:] / np.maximum(np.abs(change[1:]) + np.abs(change[:-1]), np.finfo(float).tiny)
    kind = (
        4 * np.rint((1 + ratio) * _LEVELS).astype(int) + 2 * (action[2:] == action[1:-1]) + (action[2:] == action[:-2])
    )
    whole = history[2:] == history[:-2]
    return Steps(kind[whole], history[2:][whole], person[2:][whole])


def stretches(steps: Steps, length: int) -> tuple[Hashes, Indices]:
    """The hash of each stretch that lies within one history, and the step at which it starts."""
    if len(steps.kind) < length:
        return np.empty(0, np.uint64), np.empty(0, int)
    hashes = np.full(len(steps.kind) - length + 1, length, np.uint64)
    for kinds in sliding_window_view(steps.kind.astype(np.uint64), len(hashes)):
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ kinds) * _MULTIPLIER
    starts = np.flatnonzero(steps.history[: len(hashes)] == steps.history[length - 1 :])
    return hashes[starts] >> np.uint64(64 - _KEPT_BITS), starts


def _known_marks(steps: Steps) -> tuple[Hashes, Indices]:
    """And the person in whose play each occurs."""
    marks, hashes, people = np.concatenate(list(_shipped().values())), [], []
    for length in LENGTHS:
        found, starts = stretches(steps, length)
        is_known = pd.Series(found).isin(marks).to_numpy()
        hashes.append(found[is_known])
        people.append(steps.person[starts[is_known]])
    return np.concatenate(hashes), np.concatenate(people)


@cache
def _shipped() -> Mapping[str, Any]:
    with np.load(FILE, allow_pickle=False) as marks:
        return dict(marks)
