"""People's histories as arrays: one lane a person and game."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from baseline_learners import Batch
from evaluation.data.dataset import HISTORY, MOMENT, Dataset
from evaluation.data.meetings import profiles, starts_decision
from limited_info_envs import Design, Seat
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask
from limited_info_envs.core.feedback import FeedbackLevel

_MOST_LANES = 4096


@dataclass(frozen=True)
class Histories:
    """All histories in one kind of seat, end to end. A slow player's hold is one decision."""

    treatment: str
    seat: Seat
    unit: Indices
    person: NDArray[Any]
    length: Indices
    """These three are by history, and the rest by decision."""
    role: Indices
    action: Ints
    payoff: Floats
    forgone: Floats
    others: Ints
    scored: Mask
    match_over: Mask

    @property
    def start(self) -> Indices:
        return np.cumsum(self.length) - self.length

    def scoring(self, histories: Any = True, decisions: Any = True) -> "Histories":
        """A copy in which only these are scored. It holds nothing that follows a history's last scored decision."""
        owner = np.repeat(np.arange(len(self.length)), self.length)
        scored = self.scored & decisions & np.broadcast_to(histories, self.length.shape)[owner]
        step, length = np.arange(len(owner)) - self.start[owner], np.zeros_like(self.length)
        np.maximum.at(length, owner[scored], step[scored] + 1)
        unit, person = self.unit[length > 0], self.person[length > 0]
        by_row: Any = self.role, self.action, self.payoff, self.forgone, self.others, scored, self.match_over
        kept = [each[step < length[owner]] for each in by_row]
        return Histories(self.treatment, self.seat, unit, person, length[length > 0], *kept)

    def batches(self) -> Iterator[Batch]:
        """Lengths within a batch differ by less than a factor of two, so padding never dominates."""
        size_class = np.ceil(np.log2(self.length))
        for each in np.unique(size_class):
            members = np.flatnonzero(size_class == each)
            for part in np.array_split(members, -(-len(members) // _MOST_LANES)):
                yield self._batch(part)

    def _batch(self, members: Indices) -> Batch:
        steps = np.arange(self.length[members].max())[:, None]
        rows = self.start[members] + np.minimum(steps, self.length[members] - 1)
        running = steps < self.length[members]
        payoff, forgone = self.payoff[rows], self.forgone[rows].swapaxes(1, 2)
        seen = ~running | ~(np.isnan(payoff) | np.isnan(forgone).any(axis=1))
        return Batch(
            self.treatment,
            self.seat,
            self.unit[members],
            self.action[rows],
            np.nan_to_num(payoff),
            np.nan_to_num(forgone),
            self.others[rows].swapaxes(1, 2),
            self.scored[rows] & running,
            seen,
            self.match_over[rows],
        )


def histories_of(data: Dataset, needs: FeedbackLevel) -> list[Histories]:
    """With as much feedback as a learner ``needs``. What a row lacks is worked out from its group's rows."""
    choices = data.choices.assign(unit=data.unit_numbers(data.choices["unit"]))
    names_repeat = len(choices.drop_duplicates(["session", "subject"])) > choices["subject"].nunique()
    found = []
    for treatment, rows in choices.groupby("treatment", observed=True):
        design = data.designs.get(str(treatment))
        rows = rows.sort_values([*HISTORY, *MOMENT])
        forgone, others = _richer_feedback(rows, design, needs)
        seats = data.seats_of(str(treatment))
        for seat in dict.fromkeys(seats):
            mine = rows["role"].isin([role for role, each in enumerate(seats) if each == seat]).to_numpy()
            if mine.any():
                found.append(
                    _join_holds(rows[mine], design, seat, forgone[mine, : seat.actions], others[mine], names_repeat)
                )
    return [each.scoring() for each in found]


def _richer_feedback(rows: pd.DataFrame, design: Design | None, needs: FeedbackLevel) -> tuple[Floats, Ints]:
    """(row, action) and (row, other player), each without columns if not needed."""
    no_others = np.empty((len(rows), 0), np.int32)
    if needs == "own" or design is None:
        return np.empty((len(rows), 0), np.float32), no_others
    game, played = design.game, profiles(rows, design.game)
    by_seat = np.zeros((game.players, max(game.actions), played.actions.shape[1]), np.float32)
    game.pay_forgone(played.actions, by_seat)
    forgone = np.where(played.complete[:, None], by_seat[played.seat, :, played.meeting], np.float32("nan"))
    if needs == "forgone":
        return forgone, no_others
    rest = np.arange(game.players - 1)
    return forgone, played.actions[rest + (rest >= played.seat[:, None]), played.meeting[:, None]]


def _join_holds(
    rows: pd.DataFrame, design: Design | None, seat: Seat, forgone: Floats, others: Ints, names_repeat: bool
) -> Histories:
    history = rows.groupby(HISTORY, observed=True, sort=False).ngroup().to_numpy()
    firsts = np.flatnonzero(starts_decision(rows, design))
    lasts = np.append(firsts[1:], len(rows)) - 1
    payoff = rows["payoff"].to_numpy()
    recorded = np.logical_or.reduceat(~np.isnan(payoff), firsts)
    _, start, length = np.unique(history[firsts], return_index=True, return_counts=True)
    heads = rows.iloc[firsts[start]]
    subject = heads["subject"].astype(str)
    return Histories(
        str(rows["treatment"].iloc[0]),
        seat,
        heads["unit"].to_numpy(),
        (heads["session"].astype(str) + ", " + subject if names_repeat else subject).to_numpy(str),
        length,
        rows["role"].to_numpy()[firsts],
        rows["action"].to_numpy(np.int32)[firsts],
        np.where(recorded, np.add.reduceat(np.nan_to_num(payoff), firsts), np.nan).astype(np.float32),
        np.add.reduceat(forgone, firsts),
        others[lasts],
        rows["scored"].to_numpy()[firsts],
        (np.diff(history[firsts], append=-1) != 0) | (np.diff(rows["match"].to_numpy()[firsts], append=-1) != 0),
    )
