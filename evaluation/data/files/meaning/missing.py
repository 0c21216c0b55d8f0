"""Telling a missed trial from a choice, where a code or a word could be either."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.meaning.labels import is_among
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.notation import numbers
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices, Mask
from limited_info_envs.games.game import Label

MISSED_ADVICE = "A code for missed trials goes in --missing or missing="
_LONG_CODES = [
    sign * code for sign in (1, -1) for code in (77, 88, 98, 99, 777, 888, 998, 999, 8888, 9999, 99999, 999999)
]
_MISSED_WORD = re.compile(r"miss(ed|ing)?|timed?[ _-]?out|no[ _-]?(response|answer|choice)|too[ _-]?(slow|late)")
_BY_CHANCE = 0.001
_RARE = 0.1


def missed_trials(
    table: pd.DataFrame, on_offer: Sequence[Label] | None, codes: Sequence[Label] | None, log: Log
) -> Mask:
    """Rows without a choice. Whatever the user or the game said, of the actions or the codes, is not doubted."""
    written, payoffs = table["action"], numbers(table["payoff"])
    missed = (cells.is_missing(written) & ~is_among(written, on_offer or ())) | is_among(written, codes or ())
    if on_offer is not None:
        return missed
    missed &= ~_words_chosen(written, payoffs, missed & ~is_among(written, ["", *(codes or ())]), missed)
    if codes is None and not missed.all():
        missed[~missed] = _coded(written[~missed], payoffs[~missed], log)
    return missed


def without_codes(column: Column, codes: Sequence[Label] | None, name: str) -> Column:
    """The column, empty where it holds one of the ``codes``. If the user gave none, it must not seem to hold any."""
    if codes is not None:
        return column.astype(object).mask(is_among(column, codes)) if codes else column
    values = numbers(column)
    for code in _far_codes(values):
        advice = f"If it stands for a missing value, say --missing {name}={code}; if not, say --missing {name}="
        rule = "near the other values, or it may be a code"
        cells.refuse(column, values == code, rule, f"{advice} (in Python, missing={{{name!r}: [...]}})")
    return column


def _words_chosen(written: Column, payoffs: Doubles, doubtful: Mask, missed: Mask) -> Mask:
    """Among the words that usually mean a missing value, those that are actions, such as None beside Low and High."""
    chosen = np.zeros(len(written), bool)
    if not doubtful.any() or missed.all():
        return chosen
    among_words = np.isnan(numbers(written[~missed])).mean() > 0.5
    for word in cells.each_distinct(written[doubtful], str.casefold).unique():
        rows = is_among(written, [word])
        paid = payoffs[rows & ~np.isnan(payoffs)]
        is_sign = word == "-" and is_among(written, ["+"]).any()
        # Software often pays a missed trial nothing, or fines it, so such payoffs do not speak for a choice.
        varies, could_be_chosen = len(np.unique(paid)) > 1, among_words or word == "none"
        if is_sign or (word == "none" and among_words and varies):
            chosen |= rows
        elif (varies and could_be_chosen) or (among_words and (len(paid) if word == "none" else (paid > 0).any())):
            _ask(written, rows, "has payoffs, but is spelt like a missing value")
    return chosen


def _coded(written: Column, payoffs: Doubles, log: Log) -> Mask:
    """Rows with a code that is plainly no action: it is far from the others, and alone has no payoffs."""
    values, unpaid = numbers(written), np.isnan(payoffs)
    coded = np.zeros(len(written), bool)
    for code in dict.fromkeys(_far_codes(values) + _short_codes(values) + _lone_codes(values)):
        rows = values == code
        if not (unpaid[rows].all() and unpaid[~rows].mean() < 0.5):
            _ask(written, rows, "lies apart from the other actions, as a code for missed trials would")
        log.note(f"The action {code} was read as a missed trial, as it has no payoffs and lies apart from the others.")
        coded |= rows
    _ask(written, cells.where(written, _MISSED_WORD.fullmatch), "reads like a missed trial")
    action = cells.distinct(written)[0]
    never_paid = _too_often(action, unpaid, ~coded) | ((values == -1) & _too_often(action, payoffs == 0, ~coded))
    # However few they are, rows of a usual code that alone lack payoffs are suspect.
    lacking = unpaid & ~coded
    for code in {-1, 0} & {values[~coded].min(initial=np.inf)}:
        never_paid |= lacking & np.array_equal(lacking, values == code)
    _ask(written, never_paid, "is never paid, unlike the other actions")
    fixed = _rare_and_fixed(values, payoffs, -1) & ~coded
    _ask(written, fixed, "is rare and always paid the same, as a missed trial would be")
    # Staying out of a market is often written and paid in just this way, so it is no reason to stop.
    if (zeros := _rare_and_fixed(values, payoffs, 0)).any() and not payoffs[zeros].any():
        log.note("The action 0 is rare and always paid 0. If it marks a missed trial, say --missing 0 or missing=[0].")
    return coded


def _rare_and_fixed(values: Doubles, payoffs: Doubles, code: int) -> Mask:
    """The rows of the lowest action, if that is ``code``, is seldom chosen, and has one payoff while others vary."""
    rows: Mask = values == code
    if not rows.any() or (values < code).any() or rows.mean() > _RARE:
        return np.zeros(len(rows), bool)
    return rows & (rows.sum() > 1 and len(np.unique(payoffs[rows])) == 1 < len(np.unique(payoffs[~rows])))


def _too_often(action: Indices, holds: Mask, among: Mask) -> Mask:
    """The rows of actions for which something ``holds`` every time, and more often than chance would have it."""
    rows, times = np.bincount(action, among), np.bincount(action, holds & among)
    elsewhere = (times.sum() - times + 1) / (rows.sum() - rows + 1)
    suspect: Mask = (times == rows) & (elsewhere**rows < _BY_CHANCE)
    return suspect[action] & among


def _far_codes(values: Doubles) -> list[int]:
    """Usual codes that lie far outside all other values, or below values that are never negative."""
    seen = np.unique(values[np.isfinite(values)])
    others = seen[~np.isin(seen, _LONG_CODES)]
    if len(others) < 2:
        return []
    low, high = others[0], others[-1]
    reach = 2 * max(high - low, abs(high), abs(low))
    return [
        int(code) for code in np.setdiff1d(seen, others) if not low - reach < code < high + reach or code < 0 <= low
    ]


def _short_codes(values: Doubles) -> list[int]:
    """9, -9 or -1 apart from actions that count up in ones."""
    seen = np.unique(values[np.isfinite(values)])
    others = seen[~np.isin(seen, [*_LONG_CODES, 9, -9, -1])]
    if len(others) < 2 or others[0] not in (0, 1) or (np.diff(others) != 1).any():
        return []
    apart = {9: others[-1] <= 5, -9: True, -1: others[0] == 1}
    return [code for code, is_apart in apart.items() if is_apart and code in seen]


def _lone_codes(values: Doubles) -> list[int]:
    """99 or 999 well above a dense range, such as 0 to 50, or any number very far above actions that count in ones."""
    seen = np.unique(values[np.isfinite(values)])
    if len(seen) < 3:
        return []
    *steps, leap = np.diff(seen)
    nines = seen[-1] in (99, 999) and leap > max(4 * max(steps), sum(steps) / 2)
    very_far = {*steps} == {1} and leap > 10 * (len(steps) + 1) and seen[-1] % 1 == 0
    return [int(seen[-1])] if nines or very_far else []


def _ask(written: Column, rows: Mask, doubt: str) -> None:
    if rows.any():
        value = cells.text_of(written.iloc[int(rows.argmax())])
        raise InputError(
            f"{cells.places(written.index, rows)}: the action {value!r} {doubt}. If it marks a missed trial, say "
            f"--missing={value} or missing=[{value!r}]; if it is a choice, list all actions in --actions or actions="
        )
