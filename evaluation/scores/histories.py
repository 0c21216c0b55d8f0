"""People's histories as arrays: one lane a person and game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from baseline_learners import Batch
from evaluation.data.dataset import HISTORY, MOMENT, Dataset
from evaluation.data.meetings import forgone_payoffs, profiles, starts_decision
from limited_info_envs import Design, Seat
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask
from limited_info_envs.core.feedback import FeedbackLevel, level_used
from limited_info_envs.core.on_request import OnRequest

ROWS = "rows of the data"
"""(decision, lane): positions in `Dataset.choices`. That of a decision which is not scored has its bits flipped."""

_MOST_LANES = 4096
_TOLERABLE_GAPS = 0.02
_BY_DECISION = ("row", "role", "action", "payoff", "forgone", "others", "scored", "match_over")


@dataclass(frozen=True)
class Histories:
    """All histories in one kind of seat, end to end. A slow player's hold is one decision."""

    treatment: str
    seat: Seat
    unit: Indices
    person: NDArray[Any]
    part: Indices
    """Which of a score's separately fitted parts the history belongs to."""
    length: Indices
    """These four are by history, and the rest by decision."""
    covariates: Mapping[str, NDArray[Any]]
    row: Indices
    """The position in `Dataset.choices`."""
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

    def trait(self, name: str) -> NDArray[Any]:
        """The treatment, the role or a covariate, by decision."""
        if name == "treatment":
            return np.broadcast_to(np.str_(self.treatment), self.row.shape)
        return self.role if name == "role" else self.covariates[name]

    def scoring(self, decisions: Any = True) -> "Histories":
        """A copy in which only these are scored. It holds nothing that follows a history's last scored decision."""
        scored, step = self.scored & decisions, np.arange(len(self.scored)) - np.repeat(self.start, self.length)
        length = np.maximum.reduceat(scored * (step + 1), self.start) if len(step) else self.length
        kept = np.flatnonzero(length)
        return replace(self, scored=scored).take(kept, length[kept])

    def take(self, histories: Indices, length: Indices | None = None) -> "Histories":
        """A copy that holds nothing of the other histories. One may be taken twice, or cut to a ``length``."""
        length = self.length[histories] if length is None else length
        rows = spans(self.start[histories], length)
        by_history: dict[str, Any] = {name: getattr(self, name)[histories] for name in ("unit", "person", "part")}
        by_row: dict[str, Any] = {name: getattr(self, name)[rows] for name in _BY_DECISION}
        covariates = {name: each[rows] for name, each in self.covariates.items()}
        return replace(self, length=length, covariates=covariates, **by_history, **by_row)

    def batches(self, padded: bool = True) -> Iterator[tuple[Indices, Batch]]:
        """Each with its histories, in the order of their parts. If ``padded``, lengths differ by less than twofold."""
        size_class = self.length if not padded else np.ceil(np.log2(self.length))
        by_part = np.argsort(self.part, kind="stable")
        for each in np.unique(size_class):
            members = by_part[size_class[by_part] == each]
            for part in np.array_split(members, -(-len(members) // _MOST_LANES)):
                yield part, self._batch(part)

    def places(self, members: Indices) -> tuple[Indices, Mask]:
        """Where each (decision, history) of a batch lies in the arrays by decision, and whether it is not padding."""
        steps = np.arange(self.length[members].max())[:, None]
        return self.start[members] + np.minimum(steps, self.length[members] - 1), steps < self.length[members]

    def _batch(self, members: Indices) -> Batch:
        rows, running = self.places(members)
        payoff, forgone = self.payoff[rows], self.forgone[rows].swapaxes(1, 2)
        seen = ~running | ~(np.isnan(payoff) | np.isnan(forgone).any(axis=1))
        traits = {name: self.trait(name)[rows] for name in ("role", *self.covariates)}
        return Batch(
            self.treatment,
            self.seat,
            self.unit[members],
            self.action[rows],
            np.nan_to_num(payoff),
            np.nan_to_num(forgone).copy(),
            self.others[rows].swapaxes(1, 2).copy(),
            self.scored[rows] & running,
            seen,
            self.match_over[rows],
            {name: each[0].copy() for name, each in traits.items()},
            self.row[rows],
            {name: each for name, each in traits.items() if (each != each[0]).any()},
        )


def spans(starts: Indices, lengths: Indices) -> Indices:
    """The ranges that have these starts and lengths, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)


def histories_of(data: Dataset, needs: FeedbackLevel, reads: FeedbackLevel = "own") -> list[Histories]:
    """With the feedback that a learner ``needs`` or ``reads``. What a row lacks is worked out from its group's rows."""
    if data.frequencies is not None:
        return []
    # In NumPy: for a small study, grouping in pandas would take as long as the whole fit.
    coded = {name: pd.factorize(data.choices[name], sort=True) for name in (*HISTORY, "unit")}
    columns = {name: data.choices[name].to_numpy() for name in (*MOMENT, "role", "action", "payoff", "scored")}
    columns |= {name: coded[name][0] for name in HISTORY}
    columns["unit"] = data.unit_numbers(pd.Series(coded["unit"][1]))[coded["unit"][0]]
    covariates = {name: _as_array(data.choices[name]) for name in data.covariates}
    order, found = np.lexsort([columns[name] for name in (*HISTORY, *MOMENT)][::-1]), []
    sessions, subjects = (np.array(coded[name][1].tolist(), str) for name in ("session", "subject"))
    names_repeat = len(pd.unique(columns["session"] * len(subjects) + columns["subject"])) > len(subjects)
    for number, treatment in enumerate(map(str, coded["treatment"][1])):
        rows, design, seats = (
            order[columns["treatment"][order] == number],
            data.designs.get(treatment),
            data.seats_of(treatment),
        )
        level = level_used(seats[0].feedback, needs, reads)
        plain = design is None or (level == "own" and max(design.pace) == 1)
        table = pd.DataFrame(index=range(len(rows))) if plain else data.choices.iloc[rows]
        starts, (forgone, others) = starts_decision(table, design), _richer_feedback(table, design, level)
        # A learner skips a decision whose feedback is incomplete, which would cost it more than that feedback gives.
        if level != needs and np.isnan(forgone).any(axis=1).mean() > _TOLERABLE_GAPS:
            forgone, others = _richer_feedback(table, design, needs)
        for seat in dict.fromkeys(seats):
            if len(mine := np.flatnonzero(np.array([each == seat for each in seats])[columns["role"][rows]])):
                own = {name: column[rows[mine]] for name, column in columns.items()}
                own |= {"forgone": forgone[mine, : seat.actions], "others": others[mine], "row": rows[mine]}
                found.append(
                    _join_holds(
                        treatment, seat, own, covariates, starts[mine], sessions if names_repeat else None, subjects
                    )
                )
    # Without a game, only the rows tell how long an episode is.
    found = [
        replace(each, seat=replace(each.seat, decisions=each.seat.decisions or int(each.length.max())))
        for each in found
    ]
    return [each.scoring() for each in found]


def _as_array(covariate: "pd.Series[Any]") -> NDArray[Any]:
    """Categories as NumPy's strings, which compare quickly, unless some are missing."""
    if pd.api.types.is_numeric_dtype(covariate) or covariate.isna().any():
        return covariate.to_numpy()
    return covariate.to_numpy(str)


def _richer_feedback(rows: pd.DataFrame, design: Design | None, needs: FeedbackLevel) -> tuple[Floats, Ints]:
    """(row, action) and (row, other player), each without columns if not needed."""
    no_others = np.empty((len(rows), 0), np.int32)
    if needs == "own" or design is None:
        return np.empty((len(rows), 0), np.float32), no_others
    game, played = design.game, profiles(rows, design.game)
    forgone = forgone_payoffs(rows, game, played)
    if needs == "forgone":
        return forgone, no_others
    rest = np.arange(game.players - 1)
    return forgone, played.actions[rest + (rest >= played.seat[:, None]), played.meeting[:, None]]


def _join_holds(
    treatment: str,
    seat: Seat,
    rows: dict[str, Any],
    covariates: dict[str, NDArray[Any]],
    starts: Mask,
    sessions: NDArray[Any] | None,
    subjects: NDArray[Any],
) -> Histories:
    """``sessions`` and ``subjects`` hold the names behind those columns. The first is given where names repeat."""
    firsts = np.flatnonzero(starts)
    begins = np.logical_or.reduce([np.diff(rows[name][firsts], prepend=-1) != 0 for name in HISTORY])
    heads, payoff, forgone = firsts[begins], rows["payoff"], rows["forgone"]
    if not starts.all():
        recorded = np.logical_or.reduceat(~np.isnan(payoff), firsts)
        payoff = np.where(recorded, np.add.reduceat(np.nan_to_num(payoff), firsts), np.nan)
        forgone = np.add.reduceat(forgone, firsts)
    person = subjects[rows["subject"][heads]]
    return Histories(
        treatment,
        seat,
        rows["unit"][heads],
        person if sessions is None else sessions[rows["session"][heads]] + ", " + person,
        np.zeros_like(heads),
        np.diff(np.flatnonzero(begins), append=len(firsts)),
        {name: each[rows["row"][firsts]] for name, each in covariates.items()},
        rows["row"][firsts],
        rows["role"][firsts],
        rows["action"][firsts].astype(np.int32),
        payoff.astype(np.float32),
        forgone,
        rows["others"][np.append(firsts[1:], len(starts)) - 1],
        rows["scored"][firsts],
        np.append(begins[1:] | (np.diff(rows["match"][firsts]) != 0), True),
    )


def people_in(batch: Batch, histories: Indices) -> OnRequest:
    """Who is in each lane of a replay, as `Task.people`."""

    def trait(name: str) -> Any:
        if name in batch.changing and ((own := batch.changing[name][:, histories]) != own[0]).any():
            return own
        return batch.traits[name][histories]

    def rows() -> Indices:
        assert batch.row is not None
        return np.where(batch.scored, batch.row, ~batch.row)[:, histories]

    traits = {name: partial(trait, name) for name in batch.traits}
    return OnRequest({"treatment": lambda: batch.treatment, **traits, ROWS: rows})
