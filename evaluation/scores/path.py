"""Path MSD: learners play each other, and their shares in each round are the forecast. No human choice feeds it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from baseline_learners import Learner
from baseline_learners.core.parameters import Range, Scale
from evaluation.data.dataset import Dataset
from evaluation.scores.histories import histories_of
from evaluation.scores.score import Accuracy, Effort, Evaluation, Groups, Score, playing
from evaluation.scores.targets import Target, targets_of
from evaluation.simulation.runs import count_candidates, shares
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.core.feedback import FeedbackLevel, provides

_SEARCH_WORK = 2_000_000
_SEARCH_GROUPS = (64, 1024)
_PLAY_OFF = 8
"""How many times more groups the last candidates of a search are simulated with."""


@dataclass(frozen=True)
class PathMSD(Score):
    title = "path MSD"

    groups: int = 10_000
    """How many are simulated at full accuracy."""

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return not data.seats

    @classmethod
    def of(cls, data: Dataset, needs: FeedbackLevel = "own") -> Self:
        data = data.with_feedback(needs)
        return cls(np.arange(len(data.units)), histories_of(data, needs), targets_of(data))

    @property
    def scale(self) -> Scale:
        return Scale.of([seat for target in self.targets for seat in target.design.role_seats()])

    def by_unit(self, learners: Sequence[Learner], candidates: int, seed: int, accuracy: Accuracy) -> Doubles:
        # A search simulates as many groups for each candidate as a fixed amount of work buys.
        designs = dict.fromkeys(target.design for target in self.targets)
        work = sum(each.protocol.expected_rounds * sum(n + 4 for n in each.game.actions) for each in designs)
        few = int(np.clip(_SEARCH_WORK // work, *_SEARCH_GROUPS))
        groups = {"search": few, "play-off": _PLAY_OFF * few, "final": self.groups}[accuracy]
        return self.deviations(self._forecasts(learners, candidates, groups, seed))

    def evaluate(self, learners: Sequence[Learner], seed: int) -> Evaluation:
        forecasts = self._forecasts(learners, 1, self.groups, seed)
        paths = {target.treatment: each[0] for target, each in zip(self.targets, forecasts, strict=True)}
        by_unit = self.deviations(forecasts)[0]
        return Evaluation(by_unit=by_unit, decisions=self.weights, log_likelihood=np.nan, forecasts=paths)

    def references(self) -> dict[str, Doubles]:
        """The floor is the score of people's own shares, which no forecast common to all units can beat."""
        return {
            "chance": self.deviations([target.uniform()[None] for target in self.targets])[0],
            "floor": self.deviations([np.nan_to_num(target.observed())[None] for target in self.targets])[0],
        }

    def split(self, by: str) -> Mapping[Groups, Score]:
        counts = {target.design.game.role_count for target in self.targets}
        if by == "person" or len(counts) > 1:
            raise InputError(f"a path forecasts the roles of a game, so these data need a step score to fit by {by}")
        return {tuple(f"role {role}" for role in range(counts.pop())): self}

    def effort(self, parameters: int) -> Effort:
        return Effort(2 ** min(5 + parameters, 9), 8 + 3 * parameters, 4 + 3 * parameters, 2e-5, 4 * parameters)

    def ranges(self, learner: Learner, scale: Scale) -> dict[str, Range]:
        return {} if learner.blind else learner.search_ranges(scale)

    def deviations(self, forecasts: list[Doubles]) -> Doubles:
        """Path MSD (candidate, unit), given shares (candidate, *shape) for each target."""
        total: Doubles = np.sum([t.deviations(each) for t, each in zip(self.targets, forecasts, strict=True)], axis=0)
        return total

    def _forecasts(self, learners: Sequence[Learner], candidates: int, groups: int, seed: int) -> list[Doubles]:
        """Treatments with one design share a simulation."""
        if all(learner.blind for learner in learners):
            return [np.broadcast_to(target.uniform(), (candidates, *target.shape)) for target in self.targets]
        distinct = {target.design: target for target in self.targets}
        found = {design: self._simulate(each, learners, candidates, groups, seed) for design, each in distinct.items()}
        return [found[target.design] for target in self.targets]

    def _simulate(
        self, target: Target, learners: Sequence[Learner], candidates: int, groups: int, seed: int
    ) -> Doubles:
        design, needs = target.design, learners[0].needs
        if target.treatment not in self.stand_ins and provides(design.protocol.feedback, needs):
            design = design.with_protocol(feedback=needs)  # Feedback that it ignores would cost time.
        seats = [
            playing(learners[role % len(learners)], self.stand_ins, target.treatment) for role in design.game.roles
        ]
        counts = count_candidates(design, seats, candidates, math.ceil(groups / design.protocol.groups), seed).sum(
            axis=1
        )
        return shares(counts.sum(axis=1, keepdims=True) if target.shape[0] == 1 else counts)
