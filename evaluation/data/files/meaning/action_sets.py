"""Without a game, which actions were on offer to whom."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.meaning.amounts import ROUNDING_ADVICE, grid_of
from evaluation.data.files.meaning.labels import is_among, label_key
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.meaning.missing import MISSED_ADVICE
from evaluation.data.files.notation import numbers
from evaluation.data.files.options import Reading
from limited_info_envs import InputError
from limited_info_envs.core.checks import MAX_ACTIONS, listed, whole_number
from limited_info_envs.core.compiled import Indices
from limited_info_envs.games.game import Label

Place = tuple[str, int]
"""A treatment and a role."""

_PLENTY = 10
"""Decisions for each action, from which on it is telling that some action was never chosen."""
_OFTEN = 0.25
_MANY, _SPARSE = 50, 2


def rows_by_place(choices: pd.DataFrame) -> dict[Place, Indices]:
    rows = choices[["treatment", "role"]].reset_index(drop=True)
    return {
        (str(own["treatment"].iloc[0]), int(own["role"].iloc[0])): own.index.to_numpy()
        for _, own in rows.groupby(["treatment", "role"], observed=True)
    }


def action_sets(
    written: Column, rows: dict[Place, Indices], reading: Reading, log: Log
) -> dict[Place, Sequence[Label]]:
    """Those that the user listed, or else those that occur. All share one set, unless theirs have nothing in common."""
    if not isinstance(reading.actions, str):
        whole_number("the number of actions", len(reading.actions), 1, MAX_ACTIONS)
        return dict.fromkeys(rows, reading.actions)
    if reading.step is not None:
        return dict.fromkeys(rows, grid_of(numbers(written), reading.step))
    everyone = _seen(written)
    _refuse_loose_amounts(everyone)
    in_words = isinstance(everyone[0], str)
    if in_words and reading.ordered:
        raise InputError(f"ordered actions need an order; list {listed(everyone)} in --actions or actions=")
    own = {place: [*map(label_key, written.iloc[positions].unique())] for place, positions in rows.items()}
    if reading.actions == "separate":
        sets = own
    else:
        telling = {place for place in rows if len(own[place]) > 1 and len(rows[place]) >= _PLENTY * len(everyone)}
        distinctive = all(place in telling or (in_words and len(own[place]) > 1) for place in rows)
        sets = _pooled(own) if distinctive else dict.fromkeys(rows, everyone)
        for place in filter(telling.__contains__, rows):
            _refuse_narrow(written, rows, place, own[place], sets)
    ordered = {place: sorted({*labels}) for place, labels in sets.items()}
    for labels in dict.fromkeys(map(tuple, ordered.values())):
        log.note(_skipped_note(labels))
    return dict(ordered)


def _seen(written: Column) -> list[Label]:
    values = numbers(written)
    advice = f"If it is an action, list all of them in --actions or actions=. {MISSED_ADVICE}"
    if np.isnan(values).mean() > 0.5:
        cells.refuse(written, ~np.isnan(values), "a word, like the other actions", advice)
    else:
        cells.refuse(written, ~(np.abs(values) < 1e15), "a number, like the other actions", advice)
    if len(found := cells.distinct(written)[1]) > MAX_ACTIONS:
        raise InputError(
            f"the column for action holds {len(found):,} actions, above the limit of {MAX_ACTIONS:,}. {ROUNDING_ADVICE}"
        )
    labels = {*map(label_key, found)}
    if mistyped := [word for word in labels if isinstance(word, str) and word.rstrip(".,;") in labels - {word}]:
        cells.refuse(written, is_among(written, mistyped), "spelt like the same action in other rows", advice)
    return list(labels)


def _refuse_loose_amounts(labels: Sequence[Label]) -> None:
    """Every amount that somebody happened to type would count as one step, however near the next."""
    if len(labels) < _MANY or not any(isinstance(each, float) for each in labels):
        return
    amounts = np.sort(np.array(labels, float))
    if np.ptp(amounts) / np.diff(amounts).min() > _SPARSE * len(amounts):
        raise InputError(
            f"the column for action holds {len(amounts):,} different numbers, unevenly spaced from {amounts[0]:g} to "
            f"{amounts[-1]:g}. {ROUNDING_ADVICE}. If exactly these were on offer, list them in --actions or actions="
        )


def _pooled(own: dict[Place, list[Label]]) -> dict[Place, list[Label]]:
    """Sets that overlap, directly or through others, become one."""
    pools: list[set[Label]] = []
    for labels in own.values():
        touched = [pool for pool in pools if not pool.isdisjoint(labels)]
        pools = [pool for pool in pools if pool not in touched] + [{*labels}.union(*touched)]
    return {place: list(next(pool for pool in pools if labels[0] in pool)) for place, labels in own.items()}


def _refuse_narrow(
    written: Column, rows: dict[Place, Indices], place: Place, own: list[Label], sets: dict[Place, list[Label]]
) -> None:
    """Raise if one place chose among few of its actions, and those who share them often chose the rest."""
    if 2 * len({*own}) > len(shared := sets[place]):
        return
    others = np.concatenate([rows[other] for other in rows if other != place and {*sets[other]} == {*shared}])
    if (~is_among(written.iloc[others], own)).mean() > _OFTEN:
        raise InputError(
            f"role {place[1]} of the treatment {place[0]!r} chose only {listed(sorted({*own}), 6)}, while others "
            f"also chose among {listed(sorted(shared), 6)}. If all had the same actions, list them in --actions or "
            "actions=; if each treatment and role had its own, say --actions separate"
        )


def _skipped_note(labels: Sequence[Label]) -> str:
    whole = [label for label in labels if isinstance(label, int)]
    if len(whole) < len(labels) or len({*np.diff(whole)}) < 2:
        return ""
    return (
        "The actions are unevenly spaced. If others between them were on offer but never chosen, list all, as in "
        f"--actions {whole[0]}..{whole[-1]} or actions=range({whole[0]}, {whole[-1] + 1})."
    )
