"""Step scores: the learner forecasts each decision from that person's own history so far."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Self

import numpy as np
import pandas as pd

from baseline_learners import Batch, Learner
from baseline_learners.core.parameters import Scale
from baseline_learners.core.state import checked_forecast, no_distribution
from evaluation.data.dataset import Dataset, in_natural_order
from evaluation.scores.histories import histories_of, spans
from evaluation.scores.replay import replay, watched
from evaluation.scores.score import Evaluation, Measured, Score, playing
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.core.feedback import FeedbackLevel
from limited_info_envs.core.packs import PACK
from limited_info_envs.lanes.some_lanes import in_lanes

_CHUNK_CELLS = 100_000
_PEOPLE_A_JOB = 48


class StepScore(Score):
    exact = True

    @staticmethod
    @abstractmethod
    def chance(actions: int) -> float:
        """The score of a uniform forecast."""

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return data.frequencies is None

    @classmethod
    def of(cls, data: Dataset, needs: FeedbackLevel = "own", reads: FeedbackLevel = "own") -> Self:
        return cls(np.arange(len(data.units)), histories_of(data.with_feedback(needs), needs, reads))

    @cached_property
    def decisions(self) -> Doubles:
        """How many decisions are scored in each unit."""
        return sum((self._summed(batch, batch.scored.sum(axis=0)) for batch in self.batches), np.zeros(1))

    @property
    def scale(self) -> Scale:
        """From these units' recorded payoffs alone."""
        low, high = self.payoffs_seen or (0, 1)
        return replace(Scale.of([each.seat for each in self.histories if len(each.unit)]), low=low, high=high)

    def measure(
        self, learners: Sequence[Learner], candidates: int, parts: Indices, seed: int, curved: bool
    ) -> Measured:
        losses = np.zeros((candidates, len(parts)))
        later = candidates - 1 if curved else 0
        pairs = np.zeros((later * (later + 1) // 2, len(parts)))
        for (owners, batch), weights in zip(self.parted_batches, self._history_weights, strict=True):
            first = np.searchsorted(owners, parts)
            counts = np.searchsorted(owners, parts, "right") - first
            histories, cases = spans(first, counts), np.repeat(np.arange(len(parts)), counts)
            player = playing(learners[0], self.stand_ins, batch.treatment)
            for some, span in _chunks(candidates, len(cases), batch.seat.actions, curved):
                case, history = cases[span], histories[span]
                taken = in_lanes(player, (some[:, None] * len(parts) + case).ravel())
                found = replay(taken, batch, history, len(some), seed, self.is_likelihood, curved)
                starts = np.flatnonzero(np.diff(case, prepend=-1))
                losses[some[:, None], case[starts]] += np.add.reduceat(found.losses * weights[history], starts, axis=1)
                pairs[:, case[starts]] += np.add.reduceat(found.curvature * weights[history], starts, axis=1)
        return Measured(losses, pairs.T[:, _pair_numbers(later)])

    def by_unit(self, learners: Sequence[Learner], candidates: int, seed: int) -> Doubles:
        totals = np.zeros((candidates, len(self.units)))
        for batch in self.batches:
            histories, player = np.arange(len(batch.unit)), playing(learners[0], self.stand_ins, batch.treatment)
            for some, span in _chunks(candidates, len(histories), batch.seat.actions, False):
                taken = in_lanes(player, np.repeat(some, len(histories[span])))
                found = replay(taken, batch, histories[span], len(some), seed, self.is_likelihood, False)
                totals[some] += self._summed(batch, found.losses, span)
        return totals / self.decisions

    def evaluate(self, learners: Sequence[Learner], seed: int) -> Evaluation:
        if np.isnan(by_unit := self.by_unit(learners, 1, seed)[0]).any():
            for batch in self.batches:  # Once more and slowly, to see what is wrong.
                for started in watched(playing(learners[0], self.stand_ins, batch.treatment), batch, seed):
                    checked_forecast(started)
            raise no_distribution(learners[0])
        likelihood = -float(by_unit @ self.decisions) if self.is_likelihood else np.nan
        return Evaluation(
            by_unit=by_unit, decisions=self.decisions, log_likelihood=likelihood, simulation_error=0, forecasts={}
        )

    def references(self) -> dict[str, Doubles]:
        totals = [self._summed(each, each.scored.sum(axis=0) * self.chance(each.seat.actions)) for each in self.batches]
        return {"chance": sum(totals) / self.decisions}

    def split(self, by: str) -> Sequence[Score]:
        if by == "role":
            roles = np.unique(np.concatenate([each.role[each.scored] for each in self.histories]))
            return [self.on([each.scoring(each.role == r) for each in self.histories], [(f"role {r}",)]) for r in roles]
        people, scores = in_natural_order({str(name) for each in self.histories for name in each.person}), []
        numbered = [
            replace(each, part=pd.Index(people).get_indexer_for(pd.Index(each.person))) for each in self.histories
        ]
        for first in range(0, len(people), _PEOPLE_A_JOB):
            some = [
                each.take(np.flatnonzero(each.part // _PEOPLE_A_JOB == first // _PEOPLE_A_JOB)) for each in numbered
            ]
            parts = [(name,) for name in people[first : first + _PEOPLE_A_JOB]]
            scores.append(self.on([replace(each, part=each.part - first) for each in some], parts))
        return scores

    @cached_property
    def _history_weights(self) -> list[Doubles]:
        """They average 1 over decisions, so that a difference of 1 in the sum is about as telling under any score."""
        by_unit = self.weights / self.decisions * (self.decisions.sum() / self.weights.sum())
        return [by_unit[np.searchsorted(self.units, batch.unit)] for batch in self.batches]

    def _summed(self, batch: Batch, by_history: Doubles, span: slice = slice(None)) -> Doubles:
        totals = np.zeros((*by_history.shape[:-1], len(self.units)))
        np.add.at(totals.T, np.searchsorted(self.units, batch.unit[span]), by_history.T)
        return totals


class StepMSD(StepScore):
    title = "step MSD"

    @staticmethod
    def chance(actions: int) -> float:
        return 1 - 1 / actions


class LogLoss(StepScore):
    title, is_likelihood = "log loss", True

    @staticmethod
    def chance(actions: int) -> float:
        return float(np.log(actions))

    @property
    def weights(self) -> Doubles:
        """Every decision counts alike, which makes a fit one of maximum likelihood."""
        return self.decisions


def _chunks(candidates: int, histories: int, actions: int, together: bool) -> Iterator[tuple[Indices, slice]]:
    """Some candidates and some histories at a time, as many as fit the cache. Differences need all ``together``."""
    lanes = _CHUNK_CELLS // (actions + 4)
    copies = candidates if together else min(max(lanes // max(histories, 1), 1), candidates)
    width = -(-histories // (-(-histories * copies // max(lanes, PACK * copies)) or 1) // PACK) * PACK or 1
    for first in range(0, candidates, copies):
        for start in range(0, histories, width):
            yield np.arange(first, min(first + copies, candidates)), slice(start, start + width)


@cache
def _pair_numbers(size: int) -> Indices:
    """Where each entry of a symmetric matrix lies in a list of its lower triangle."""
    row, column = np.indices((size, size))
    high, low = np.maximum(row, column), np.minimum(row, column)
    numbers: Indices = high * (high + 1) // 2 + low
    return numbers
