"""Step scores: the learner forecasts each decision from that person's own history so far."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from baseline_learners import Batch, Learner
from baseline_learners.core.parameters import Scale
from evaluation.data.dataset import Dataset, in_natural_order
from evaluation.scores.histories import Histories, histories_of
from evaluation.scores.replay import replay
from evaluation.scores.score import Accuracy, Effort, Evaluation, Groups, Score, playing
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.core.feedback import FeedbackLevel

_CHUNK_CELLS = 100_000


class StepScore(Score):
    row: ClassVar[int]
    """Which of the sums of `replay` this is."""

    @staticmethod
    @abstractmethod
    def chance(actions: int) -> float:
        """The score of a uniform forecast."""

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return data.frequencies is None

    @classmethod
    def of(cls, data: Dataset, needs: FeedbackLevel = "own") -> Self:
        return cls(np.arange(len(data.units)), histories_of(data.with_feedback(needs), needs))

    @cached_property
    def decisions(self) -> Doubles:
        """How many decisions are scored in each unit."""
        return sum((self._summed(batch, batch.scored.sum(axis=0)) for batch in self.batches), np.zeros(1))

    @property
    def scale(self) -> Scale:
        """From these units' recorded payoffs alone."""
        payoffs = np.concatenate([batch.payoff[batch.seen] for batch in self.batches])
        low, high = (float(payoffs.min()), float(payoffs.max())) if payoffs.size else (0, 1)
        return replace(Scale.of([batch.seat for batch in self.batches]), low=low, high=high)

    def by_unit(self, learners: Sequence[Learner], candidates: int, seed: int, accuracy: Accuracy = "final") -> Doubles:
        totals = np.zeros((candidates, len(self.units)))
        for batch in self.batches:
            people, player = len(batch.unit), playing(learners[0], self.stand_ins, batch.treatment)
            together = max(_CHUNK_CELLS // ((batch.seat.actions + 4) * people), 1)
            for some in np.array_split(np.arange(candidates), -(-candidates // together)):
                by_person = replay(player.take(np.repeat(some, people)), batch, len(some), seed)
                totals[some] += self._summed(batch, by_person[self.row])
        return totals / self.decisions

    def evaluate(self, learners: Sequence[Learner], seed: int) -> Evaluation:
        if np.isnan(by_unit := self.by_unit(learners, 1, seed)[0]).any():
            raise InputError(
                f"{type(learners[0]).__name__}.probabilities() must be at least 0 and sum to 1 in every lane"
            )
        return Evaluation(by_unit=by_unit, decisions=self.decisions, log_likelihood=np.nan, forecasts={})

    def references(self) -> dict[str, Doubles]:
        totals = [self._summed(each, each.scored.sum(axis=0) * self.chance(each.seat.actions)) for each in self.batches]
        return {"chance": sum(totals) / self.decisions}

    def split(self, by: str) -> Mapping[Groups, Score]:
        if by == "role":
            roles = np.unique(np.concatenate([each.role[each.scored] for each in self.histories]))
            return {(f"role {r}",): self._on([h.scoring(decisions=h.role == r) for h in self.histories]) for r in roles}
        people = in_natural_order({str(name) for each in self.histories for name in each.person})
        return {(name,): self._on([each.scoring(each.person == name) for each in self.histories]) for name in people}

    def effort(self, parameters: int) -> Effort:
        return Effort(2 ** min(5 + parameters, 10), 8 + 6 * parameters, 40 + 12 * parameters, 2e-6, 15 * parameters)

    def _on(self, histories: list[Histories]) -> Self:
        return replace(self, units=np.unique(np.concatenate([each.unit for each in histories])), histories=histories)

    def _summed(self, batch: Batch, by_person: Doubles) -> Doubles:
        totals = np.zeros((*by_person.shape[:-1], len(self.units)))
        np.add.at(totals.T, np.searchsorted(self.units, batch.unit), by_person.T)
        return totals


class StepMSD(StepScore):
    title, row = "step MSD", 0

    @staticmethod
    def chance(actions: int) -> float:
        return 1 - 1 / actions


class LogLoss(StepScore):
    title, row = "log loss", 1

    @staticmethod
    def chance(actions: int) -> float:
        return float(np.log(actions))

    @property
    def weights(self) -> Doubles:
        """Every decision counts alike, which makes a fit one of maximum likelihood."""
        return self.decisions

    def evaluate(self, learners: Sequence[Learner], seed: int) -> Evaluation:
        found = super().evaluate(learners, seed)
        return {**found, "log_likelihood": -float(found["by_unit"] @ self.decisions)}
