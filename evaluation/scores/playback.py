"""Forecasts that already exist, as a learner that reads them out in a replay."""

import copy
from typing import Any, Self

import numpy as np
import pandas as pd

from baseline_learners import Hints, Learner
from baseline_learners.core.sampling import SUM_TOLERANCE
from evaluation.data.dataset import HISTORY, MOMENT, Dataset
from evaluation.scores.histories import ROWS, histories_of
from limited_info_envs import Feedback, InputError
from limited_info_envs.core.compiled import Floats, Indices, Mask
from limited_info_envs.lanes.policy import Task

MADE_ELSEWHERE = "were made elsewhere, and the library did not check that they were held out."
_KEYS = [*HISTORY, *MOMENT]


class Playback(Learner):
    """``by_row`` is (row of the data's choices, action). A row of NaN is one that no score may need."""

    hints = Hints()
    _rows: Indices | None = None

    def __init__(self, by_row: Floats) -> None:
        super().__init__()
        self.by_row = by_row

    def bound_to(self, task: Task) -> Self:
        if ROWS not in task.people:
            return self
        own = copy.copy(self)
        own._rows = task.people[ROWS]
        return own

    def reset(self) -> None:
        if self._rows is None:
            raise InputError(f"{self.name} only forecasts people's recorded decisions, so it cannot play")
        self._step = 0

    def probabilities(self) -> Floats:
        assert self._rows is not None
        rows = self._rows[self._step]
        forecast: Floats = self.by_row[np.where(rows < 0, ~rows, rows), : self.seat.actions].T
        return np.where(np.isnan(forecast) & (rows < 0), np.float32(1 / self.seat.actions), forecast)

    def update(self, feedback: Feedback) -> None:
        self._step += 1

    def update_where_seen(self, feedback: Feedback, seen: Mask) -> None:
        self.update(feedback)


class Forecasts(Playback):
    """Predictions that were made elsewhere, to go in a list of learners.

    They get the step scores. The library cannot know how you made them, so it is up to you that each was made without
    that unit's choices, as `folds` and ``data.select(units=...)`` allow, and without the decisions that follow it.

    Parameters
    ----------
    name
        What a leaderboard calls them.
    table
        A table in the form that `forecasts` returns, with its rows in any order. The columns ``p_0``, ``p_1`` and so on
        hold the probabilities. Rows are found by ``treatment``, ``session``, ``subject``, ``episode``, ``match`` and
        ``round``, of which you may leave out any that are not needed to tell the decisions apart. A table that misses a
        decision which is scored, or whose probabilities do not sum to one, is refused.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=10), "inertia", sessions=3)
    >>> mine = evaluation.Forecasts("mine", data.choices.assign(p_0=0.5, p_1=0.5))
    >>> evaluation.benchmark(data, [mine], workers=1).table["log_loss"].round(3).tolist()
    [0.693]
    """

    def __init__(self, name: str, table: pd.DataFrame) -> None:
        super().__init__(np.empty((0, 0), np.float32))
        if not isinstance(table, pd.DataFrame) or "p_0" not in table or not table.columns.is_unique:
            raise InputError(f"the forecasts of {name} must be a DataFrame with one column each of p_0, p_1 and so on")
        vars(self).update(name=str(name), table=table.copy())
        self.hints = Hints(notes=[f"The forecasts of {name} {MADE_ELSEWHERE}"])

    def __repr__(self) -> str:
        return f"Forecasts({self.name!r})"

    def on(self, data: Dataset, units: Indices | None = None) -> Playback:
        """Matched to the rows of ``data``. They must cover the scored decisions of these ``units``, by default all."""
        table, choices = vars(self)["table"], data.choices
        if data.frequencies is not None:
            raise InputError(f"{data.name} has only overall frequencies, so there are no decisions to forecast")
        keys = [key for key in _KEYS if key in table]
        ours, theirs = (pd.MultiIndex.from_frame(each[keys].astype(str)) if keys else None for each in (choices, table))
        if ours is None or theirs is None or not ours.is_unique:
            raise self._refusal(f"need more of the columns {', '.join(_KEYS)} to tell the decisions apart")
        if not theirs.is_unique:
            raise self._refusal(f"list a decision twice: {_decision(table[keys], theirs.duplicated())}")
        counts = np.zeros(len(choices), np.int64)
        for each in histories_of(data, "own"):
            wanted = each.scored & np.repeat(np.isin(each.unit, each.unit if units is None else units), each.length)
            counts[each.row[wanted]] = each.seat.actions
        found, needed = theirs.get_indexer_for(ours), counts > 0
        if (absent := needed & (found < 0)).any():
            raise self._refusal(
                f"miss {absent.sum():,} of {needed.sum():,} decisions, such as {_decision(choices[keys], absent)}"
            )
        rows = table.iloc[found[needed]]
        if "action" in rows and (other := rows["action"].to_numpy() != choices["action"].to_numpy()[needed]).any():
            raise self._refusal(f"record another action than the data do for {_decision(rows[keys], other)}")
        by_row = np.full((len(choices), max(seat.actions for seat in data.all_seats())), np.nan, np.float32)
        by_row[needed] = self._probabilities(rows, counts[needed], by_row.shape[1], keys)
        playback = Playback(by_row)
        vars(playback).update(name=self.name, hints=self.hints)
        return playback

    def _probabilities(self, rows: pd.DataFrame, counts: Indices, width: int, keys: list[str]) -> Any:
        columns = rows.reindex(columns=[f"p_{action}" for action in range(width)])
        stated = columns.apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
        stated = np.where(np.arange(width) < counts[:, None], stated, 0)
        totals = stated.sum(axis=1, keepdims=True)
        if (blank := np.isnan(totals[:, 0])).any():
            column = columns.columns[np.isnan(stated[blank][0]).argmax()]
            raise self._refusal(
                f"miss {blank.sum():,} decisions: {column} is no number for {_decision(rows[keys], blank)}"
            )
        if (wrong := (stated < 0).any(axis=1) | ~(np.abs(totals[:, 0] - 1) < SUM_TOLERANCE)).any():
            got = stated[wrong][0, : counts[wrong][0]].round(4).tolist()
            raise self._refusal(f"must be at least 0 and sum to 1; got {got!r:.80} for {_decision(rows[keys], wrong)}")
        return stated / totals

    def _refusal(self, fault: str) -> InputError:
        return InputError(f"the forecasts of {self.name} {fault}")


def _decision(keys: pd.DataFrame, rows: Any) -> str:
    return ", ".join(f"{name} {value}" for name, value in keys[rows].astype(str).iloc[0].items())
