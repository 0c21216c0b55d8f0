"""What every score can do. Fitting and comparison use nothing else of it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, Self, TypedDict

import numpy as np
import pandas as pd

from baseline_learners import Batch, Learner
from baseline_learners.core.parameters import Range, Scale
from baseline_learners.core.settings import assuming, search_ranges
from evaluation.data.dataset import Dataset
from evaluation.scores.histories import Histories, spans
from evaluation.scores.targets import Target
from limited_info_envs.core.checks import InputError, listed
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.core.feedback import FeedbackLevel
from limited_info_envs.lanes.policy import Task

POOLED = "all"
Groups = tuple[str, ...]
"""Who has parameters of their own in one fit. Several means a role each, fitted together because they meet."""


class Evaluation(TypedDict):
    """One learner's score in each unit, and how many decisions each is the mean of."""

    by_unit: Doubles
    decisions: Doubles
    log_likelihood: float
    """NaN unless the score is one."""
    simulation_error: float
    """The standard error that simulation adds to the mean over units."""
    forecasts: dict[str, Doubles]
    """The simulated shares (round, role, action) in each treatment, if the score simulates."""


class Measured(NamedTuple):
    """Of several candidates for each of several cases."""

    losses: Doubles
    """(candidate, case). For log loss this is minus the log-likelihood."""
    curvature: Doubles
    """(case, candidate - 1, candidate - 1), if asked for: Gauss-Newton products of differences from the first."""


class Roster(NamedTuple):
    """By person."""

    unit: Indices
    """A position in the score's `Score.units`."""
    row: Indices
    """One of the person's rows in `Dataset.choices`."""


@dataclass(frozen=True)
class Score(ABC):
    """One way to judge forecasts, bound to the choices of some independent units. Lower is better."""

    title: ClassVar[str]
    exact: ClassVar[bool]
    """Whether it is free of simulation noise, so that it has slopes and a curvature."""
    is_likelihood: ClassVar[bool] = False
    is_always_listed: ClassVar[bool] = True
    """Whether a board's table has its columns even where it was not worked out."""

    units: Indices
    """Rising positions in `Dataset.units`."""
    histories: list[Histories]
    targets: Sequence[Target] = ()
    stand_ins: Mapping[str, Learner] = field(default_factory=dict)
    """By treatment, the learner that was prepared for its design, as trained agents are."""
    hides_range: bool = False
    """Whether a learner must do without the true range of payoffs, as people did."""
    parts: Sequence[Groups] = ((POOLED,),)
    """The fits that this score holds side by side, such as one a person. They share no decision."""

    @classmethod
    @abstractmethod
    def suits(cls, data: Dataset) -> bool:
        """Whether ``data`` holds what this score needs."""

    @classmethod
    @abstractmethod
    def of(cls, data: Dataset, needs: FeedbackLevel = "own", reads: FeedbackLevel = "own") -> Self:
        """For all of ``data``, with the feedback that a learner ``needs``, whether or not people had it.

        What it ``reads`` beyond that is included where they had it.
        """

    @property
    @abstractmethod
    def scale(self) -> Scale:
        """What search ranges follow."""

    @abstractmethod
    def measure(
        self, learners: Sequence[Learner], candidates: int, parts: Indices, seed: int, curved: bool
    ) -> Measured:
        """What a fit minimises. A case is one of ``parts``, and array parameters run over (candidate, case)."""

    @abstractmethod
    def by_unit(self, learners: Sequence[Learner], candidates: int, seed: int) -> Doubles:
        """The score (candidate, unit), for a learner a group whose array parameters hold one number a candidate."""

    @abstractmethod
    def evaluate(self, learners: Sequence[Learner], seed: int) -> Evaluation:
        """The score of one candidate, at full accuracy."""

    @abstractmethod
    def references(self) -> dict[str, Doubles]:
        """Each unit's score under chance, and under any other yardstick."""

    @abstractmethod
    def split(self, by: Literal["role", "person"]) -> Sequence["Score"]:
        """The scores whose `parts` give each role, or each person, parameters of their own."""

    def at(self, effort: float) -> Self:
        """The same score, with ``effort`` times the groups that a search simulates for a candidate, if any."""
        return self

    def residuals(self, learners: Sequence[Learner], candidates: int, seed: int) -> Doubles:
        """Of a score that is not `exact`: (candidate, cell), whose squares add up to the score less its floor."""
        raise NotImplementedError

    @property
    def players(self) -> int:
        """How many histories there are or, where only frequencies are known, how many units."""
        return sum(len(each.unit) for each in self.histories) or len(self.units)

    @property
    def weights(self) -> Doubles:
        """How much each unit counts in a fit."""
        return np.ones(len(self.units))

    @property
    def size(self) -> int:
        """How many decisions are scored."""
        return sum(int(each.scored.sum()) for each in self.histories)

    @property
    def batches(self) -> list[Batch]:
        return [batch for _, batch in self.parted_batches]

    @cached_property
    def parted_batches(self) -> list[tuple[Indices, Batch]]:
        """Each batch, with the part of each of its histories."""
        return [(each.part[members], batch) for each in self.histories for members, batch in each.batches()]

    @property
    def payoffs_seen(self) -> tuple[float, float] | None:
        """The lowest and highest payoff that was recorded in these units."""
        payoffs = np.concatenate([[], *(each.payoff[~np.isnan(each.payoff)] for each in self.histories)])
        return (float(payoffs.min()), float(payoffs.max())) if payoffs.size else None

    def informed(self, learner: Learner) -> Learner:
        """``learner`` with what these units show about the range of payoffs, unless it may know the true one."""
        return assuming(learner, self.payoffs_seen) if self.hides_range and not learner.assumed_range else learner

    def of_units(self, units: Indices) -> Self:
        """The same score, holding nothing of the other units. A unit that is named twice counts twice."""
        if not len(units := np.sort(units)) or not np.isin(units, self.units).all():
            raise InputError(f"of_units() takes some of the units {listed(self.units.tolist())}; got {units}")
        rows, distinct = np.searchsorted(self.units, units), len(set(units.tolist())) == len(units)
        numbers, histories = units if distinct else np.arange(len(units)), []
        for each in self.histories:
            first, last = np.searchsorted(units, each.unit), np.searchsorted(units, each.unit, "right")
            taken = each.take(np.repeat(np.arange(len(first)), last - first))
            histories.append(replace(taken, unit=numbers[spans(first, last - first)]))
        targets = [replace(each, weights=each.weights[rows]) for each in self.targets]
        return replace(self, units=numbers, histories=histories, targets=[each for each in targets if each.weights.nnz])

    def sample(self, decisions: int, random: np.random.Generator) -> Self:
        """Whole histories, evenly spread over units and seats, with about that many scored ``decisions``."""
        share = min(decisions / self.size, 1)
        counts = [math.ceil(share * len(each.unit)) for each in self.histories]
        return self.on(
            [
                each.take(((np.arange(count) + random.random(count)) * len(each.unit) / max(count, 1)).astype(int))
                for each, count in zip(self.histories, counts, strict=True)
            ],
            self.parts,
        )

    def of_part(self, part: int) -> Self:
        if len(self.parts) == 1:
            return self
        histories = [each.take(np.flatnonzero(each.part == part)) for each in self.histories]
        return self.on([replace(each, part=0 * each.part) for each in histories], [self.parts[part]])

    def unit_by_unit(self) -> Self:
        """With a part for each unit."""
        histories = [replace(each, part=np.searchsorted(self.units, each.unit)) for each in self.histories]
        return replace(self, histories=histories, parts=[self.parts[0]] * len(self.units))

    def person_by_person(self) -> tuple[Self, "Roster"]:
        """With a part for each person, and who they are. One whose unit was resampled twice counts as two."""
        keys = pd.MultiIndex.from_arrays(
            [np.concatenate([getattr(each, name) for each in self.histories]) for name in ("unit", "person")]
        )
        parts = np.split(keys.factorize(sort=True)[0], np.cumsum([len(each.unit) for each in self.histories])[:-1])
        first = np.unique(np.concatenate(parts), return_index=True)[1]
        rows = np.concatenate([each.row[each.start] for each in self.histories])
        histories = [replace(each, part=part) for each, part in zip(self.histories, parts, strict=True)]
        roster = Roster(np.searchsorted(self.units, keys.get_level_values(0)[first]), rows[first])
        return replace(self, histories=histories, parts=[self.parts[0]] * len(first)), roster

    def on(self, histories: list[Histories], parts: Sequence[Groups]) -> Self:
        units = np.unique(np.concatenate([each.unit for each in histories]))
        return replace(self, units=units, histories=histories, parts=parts)

    def ranges(self, learner: Learner, scale: Scale) -> dict[str, Range]:
        """The open parameters of ``learner`` that can move this score."""
        return search_ranges(learner, scale)


def playing(learner: Learner, stand_ins: Mapping[str, Learner], treatment: str) -> Learner:
    """The treatment's stand-in, if any, with the parameters that ``learner`` was given or fitted."""
    if (stand_in := stand_ins.get(treatment)) is None:
        return learner
    fitted = {name: learner.parameters[name] for name in learner.given & stand_in.declared.keys()}
    return assuming(stand_in.replace(**fitted), learner.assumed_range)


def in_role(learner: Learner, stand_ins: Mapping[str, Learner], treatment: str, role: int) -> Learner:
    """The one to simulate in a role of a treatment. Simulated people have no covariates."""
    return playing(learner, stand_ins, treatment).bound_to(Task(people={"treatment": treatment, "role": role}))
