"""What a fit minimises."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Range, Scale
from evaluation.scores.score import POOLED, Accuracy, Groups, Score
from limited_info_envs.core.compiled import Doubles

Slot = tuple[str, str]
"""Whose parameter, and which."""
Values = dict[Slot, Any]

_RULED_OUT = 1e9
_NEAR_BOUND = 0.002


@dataclass(frozen=True)
class Objective:
    """A score as a function of the parameters in ``ranges``. Candidates are arrays (slot, candidate)."""

    score: Score
    learner: Learner
    ranges: dict[Slot, Range]
    groups: Groups = (POOLED,)

    @classmethod
    def of(cls, score: Score, learner: Learner, groups: Groups = (POOLED,), scale: Scale | None = None) -> "Objective":
        """Over the parameters that ``learner`` was not given."""
        ranges = score.ranges(learner, scale or score.scale)
        return cls(score, learner, {(group, name): span for group in groups for name, span in ranges.items()}, groups)

    def at(self, positions: Doubles) -> Doubles:
        """The values that lie these shares of the way through the ranges."""
        return np.array([span.at(row) for span, row in zip(self.ranges.values(), positions, strict=True)])

    def at_bound(self, slot: Slot, value: float) -> bool:
        return slot in self.ranges and not _NEAR_BOUND < self.ranges[slot].position_of(value) < 1 - _NEAR_BOUND

    def named(self, values: Doubles) -> Values:
        return dict(zip(self.ranges, values.tolist(), strict=True))

    def learners(self, values: Values) -> list[Learner]:
        """One for each of the ``groups``."""
        return [
            self.learner.replace(**{name: value for (owner, name), value in values.items() if owner == group})
            for group in self.groups
        ]

    def by_unit(self, values: Doubles, seed: int, accuracy: Accuracy) -> Doubles:
        """The score (candidate, unit). All candidates meet the same random numbers."""
        scores = self.score.by_unit(self.learners(self.named(values)), values.shape[1], seed, accuracy)
        finite: Doubles = np.nan_to_num(scores, nan=_RULED_OUT)
        return finite

    def loss(self, seed: int, accuracy: Accuracy, positions: Doubles) -> Doubles:
        losses: Doubles = np.average(self.by_unit(self.at(positions), seed, accuracy), 1, self.score.weights)
        return losses


def search_seeds(seed: int) -> list[int]:
    """Two seeds for searching. With the draws of the final simulation, a search would fit their noise."""
    seeds: list[int] = np.random.SeedSequence(seed).generate_state(2).tolist()
    return seeds
