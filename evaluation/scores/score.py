"""What every score can do. Fitting and comparison use nothing else of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, Self, TypedDict

import numpy as np

from baseline_learners import Batch, Learner
from baseline_learners.core.parameters import Range, Scale
from evaluation.data.dataset import Dataset
from evaluation.scores.histories import Histories
from evaluation.scores.targets import Target
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.core.feedback import FeedbackLevel

POOLED = "all"
Accuracy = Literal["search", "play-off", "final"]
"""How closely a score that needs simulation is worked out."""
Groups = tuple[str, ...]
"""Who has parameters of their own in one fit. Several means a role each, fitted together because they meet."""


class Evaluation(TypedDict):
    """One learner's score in each unit, and how many decisions each is the mean of."""

    by_unit: Doubles
    decisions: Doubles
    log_likelihood: float
    """NaN unless the score is one."""
    forecasts: dict[str, Doubles]
    """The simulated shares (round, role, action) in each treatment, if the score simulates."""


class Effort(NamedTuple):
    """How long a search for the best parameters goes on."""

    spread_out: int
    population: int
    generations: int
    tolerance: float
    refits: int


@dataclass(frozen=True)
class Score(ABC):
    """One way to judge forecasts, bound to the choices of some independent units. Lower is better."""

    title: ClassVar[str]

    units: Indices
    """Rising positions in `Dataset.units`."""
    histories: list[Histories]
    targets: Sequence[Target] = ()
    stand_ins: Mapping[str, Learner] = field(default_factory=dict)
    """By treatment, the learner that was prepared for its design, as trained agents are."""

    @classmethod
    @abstractmethod
    def suits(cls, data: Dataset) -> bool:
        """Whether ``data`` holds what this score needs."""

    @classmethod
    @abstractmethod
    def of(cls, data: Dataset, needs: FeedbackLevel = "own") -> Self:
        """For all of ``data``, with the feedback that a learner ``needs``, whether or not people had it."""

    @property
    @abstractmethod
    def scale(self) -> Scale:
        """What search ranges follow."""

    @abstractmethod
    def by_unit(self, learners: Sequence[Learner], candidates: int, seed: int, accuracy: Accuracy) -> Doubles:
        """(candidate, unit), for a learner a group whose array parameters hold one number a candidate."""

    @abstractmethod
    def evaluate(self, learners: Sequence[Learner], seed: int) -> Evaluation:
        """The score of one candidate, at full accuracy."""

    @abstractmethod
    def references(self) -> dict[str, Doubles]:
        """Each unit's score under chance, and under any other yardstick."""

    @abstractmethod
    def split(self, by: Literal["role", "person"]) -> Mapping[Groups, "Score"]:
        """The separate fits that give each role, or each person, parameters of their own."""

    @abstractmethod
    def effort(self, parameters: int) -> Effort:
        """What a search for this many parameters may spend."""

    @property
    def weights(self) -> Doubles:
        """How much each unit counts in a fit."""
        return np.ones(len(self.units))

    @cached_property
    def batches(self) -> list[Batch]:
        return [batch for each in self.histories for batch in each.batches()]

    def of_units(self, units: Indices) -> Self:
        """The same score, holding nothing of the other units."""
        rows = np.searchsorted(self.units, np.sort(units))
        targets = [replace(each, weights=each.weights[rows]) for each in self.targets]
        histories = [each.scoring(np.isin(each.unit, units)) for each in self.histories]
        return replace(self, units=self.units[rows], histories=histories, targets=[t for t in targets if t.weights.nnz])

    def ranges(self, learner: Learner, scale: Scale) -> dict[str, Range]:
        """The open parameters of ``learner`` that can move this score."""
        return learner.search_ranges(scale)


def playing(learner: Learner, stand_ins: Mapping[str, Learner], treatment: str) -> Learner:
    """The treatment's stand-in, if any, with the parameters that ``learner`` was given or fitted."""
    if (stand_in := stand_ins.get(treatment)) is None:
        return learner
    return stand_in.replace(**{name: learner.parameters[name] for name in learner.given & stand_in.declared.keys()})
