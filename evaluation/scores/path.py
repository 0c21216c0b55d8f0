"""Path scores: learners play each other, and their shares in each round are the forecast. No human choice feeds it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from baseline_learners import Learner
from baseline_learners.core.parameters import Range, Scale
from baseline_learners.core.state import forecast_of, level_at
from evaluation.data.dataset import Dataset
from evaluation.scores.histories import histories_of
from evaluation.scores.score import Evaluation, Measured, Score, in_role
from evaluation.scores.targets import Target, targets_of
from evaluation.simulation.chunks import count_candidates
from evaluation.simulation.tally import shares
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.core.feedback import FeedbackLevel, provides
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.policy import Task

_SEARCH_WORK = 2_000_000
_SEARCH_GROUPS = (64, 1024)
_FULL_WORK, _FEWEST_GROUPS = 2_000_000_000, 200
_REPLICATES = 8
_MOST_MATCHED = 10_000


@dataclass(frozen=True)
class PathMSD(Score):
    title, exact = "path MSD", False

    groups: int = 10_000
    """How many are simulated at full accuracy, unless that is too much work."""

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return not data.seats

    @classmethod
    def of(cls, data: Dataset, needs: FeedbackLevel = "own", reads: FeedbackLevel = "own") -> Self:
        data = data.with_feedback(needs)
        return cls(np.arange(len(data.units)), histories_of(data, needs, reads), targets_of(data))

    @property
    def scale(self) -> Scale:
        return Scale.of([seat for target in self.targets for seat in target.design.role_seats()])

    def measure(
        self, learners: Sequence[Learner], candidates: int, parts: Indices, seed: int, curved: bool
    ) -> Measured:
        return Measured(self.at(1).by_unit(learners, candidates, seed).mean(axis=1, keepdims=True), np.empty(0))

    def at(self, effort: float) -> Self:
        """A search simulates as many groups as a fixed amount of work buys, or more if it must match many people."""
        people = self.players / len({target.design for target in self.targets})
        groups = max(np.clip(_SEARCH_WORK // self._work, *_SEARCH_GROUPS), min(people, _MOST_MATCHED))
        return replace(self, groups=math.ceil(groups * effort))

    def residuals(self, learners: Sequence[Learner], candidates: int, seed: int) -> Doubles:
        counts = self._counts(learners, candidates, seed)
        found = [
            target.residuals(self._judged(target, shares(each) - target.observed()))
            for target, each in zip(self.targets, counts, strict=True)
        ]
        return np.hstack(found) / math.sqrt(len(self.units))

    def by_unit(self, learners: Sequence[Learner], candidates: int, seed: int) -> Doubles:
        return self.deviations([shares(each) for each in self._counts(learners, candidates, seed)])

    def evaluate(self, learners: Sequence[Learner], seed: int) -> Evaluation:
        """The groups are simulated in replicates. Leaving out one at a time shows how much the score owes to luck.

        Luck also raises a squared error on average, and the jackknife takes that off.
        """
        affordable = max(int(_FULL_WORK / self._work / max(each.hints.slowness for each in learners)), _FEWEST_GROUPS)
        counts = replace(self, groups=min(self.groups, affordable))._counts(
            learners, _REPLICATES, seed, replicates=True
        )
        forecasts = [shares(each.sum(axis=0, keepdims=True)) for each in counts]
        whole = self.deviations(forecasts)[0]
        left_out = self.deviations([shares(each.sum(axis=0) - each) for each in counts])
        return Evaluation(
            by_unit=whole - (_REPLICATES - 1) * (left_out - whole).mean(axis=0),
            decisions=self.weights,
            log_likelihood=np.nan,
            simulation_error=float(left_out.mean(axis=1).std() * np.sqrt(_REPLICATES - 1)),
            forecasts={target.treatment: each[0] for target, each in zip(self.targets, forecasts, strict=True)},
        )

    def references(self) -> dict[str, Doubles]:
        """The floor is the score of people's own shares, which no forecast common to all units can beat."""
        return {
            "chance": self.deviations([target.uniform()[None] for target in self.targets])[0],
            "floor": self.deviations([np.nan_to_num(target.observed())[None] for target in self.targets])[0],
        }

    def split(self, by: str) -> Sequence[Score]:
        counts = {target.design.game.role_count for target in self.targets}
        if by == "person" or len(counts) > 1:
            raise InputError(f"a path forecasts the roles of a game, so these data need a step score to fit by {by}")
        return [replace(self, parts=[tuple(f"role {role}" for role in range(counts.pop()))])]

    def ranges(self, learner: Learner, scale: Scale) -> dict[str, Range]:
        return {} if learner.hints.blind else super().ranges(learner, scale)

    def deviations(self, forecasts: list[Doubles]) -> Doubles:
        """The score (candidate, unit), given shares (candidate, *shape) for each target."""
        pairs = zip(self.targets, forecasts, strict=True)
        total: Doubles = np.sum([target.by_unit(self._if_chosen(target, each)) for target, each in pairs], axis=0)
        return total

    @property
    def _work(self) -> float:
        """Of simulating one group in each design."""
        designs = dict.fromkeys(target.design for target in self.targets)
        return sum(each.protocol.expected_rounds * sum(n + 4 for n in each.game.actions) for each in designs)

    def _judged(self, target: Target, by_action: Doubles) -> Doubles:
        """The numbers whose squared errors make up the score. They are linear in the shares."""
        return by_action

    def _if_chosen(self, target: Target, forecasts: Doubles) -> Doubles:
        """The loss of a decision, for each action that may have been chosen."""
        losses: Doubles = 1 - 2 * forecasts + (forecasts**2).sum(axis=-1, keepdims=True)
        return losses

    def _counts(self, learners: Sequence[Learner], candidates: int, seed: int, replicates: bool = False) -> list[Any]:
        """For each target, (candidate, *shape). Treatments with one design share a simulation if they can."""
        somebody = Task(people={"treatment": self.targets[0].treatment, "role": 0})
        found, differ = dict[object, Any](), learners[0].bound_to(somebody) is not learners[0]
        keys = [(target.design, target.treatment if differ else "") for target in self.targets]
        for key, target in dict(zip(keys, self.targets, strict=True)).items():
            design = target.design
            if all(learner.hints.blind for learner in learners):
                found[key] = np.broadcast_to(target.uniform() > 0, (candidates, *target.shape)).astype(np.int64)
                continue
            played, level = design, level_at(learners[0], design.protocol.feedback)
            if target.treatment not in self.stand_ins and provides(design.protocol.feedback, level):
                # Feedback that it ignores would cost time.
                played = design.with_protocol(feedback=level, knows_game=design.protocol.knows_game)
            seats = [
                in_role(learners[role % len(learners)], self.stand_ins, target.treatment, role)
                for role in design.game.roles
            ]
            if all(each.hints.static for each in seats):
                found[key] = _stated_shares(target, seats, candidates)
                continue
            runs = math.ceil(self.groups / design.protocol.groups / (candidates if replicates else 1))
            counts = count_candidates(played, seats, candidates, runs, seed, replicates).sum(axis=1)
            found[key] = counts.sum(axis=1, keepdims=True) if target.shape[0] == 1 else counts
        return [found[key] for key in keys]


def _stated_shares(target: Target, seats: Sequence[Learner], candidates: int) -> Doubles:
    """(candidate, *shape), for learners whose play needs no simulation."""
    design, stated = target.design, np.zeros((candidates, 1, *target.shape[1:]))
    for role in range(design.game.role_count):
        mix = forecast_of(seats[role].start(design.seat(role), Streams(0, np.arange(candidates))))
        stated[:, 0, role, : len(mix)] = mix.T
    return stated + design.protocol.action_error * (target.uniform() - stated)


@dataclass(frozen=True)
class PathRPS(PathMSD):
    """The ranked probability score: the mean squared error of the chance of each action or a lower one.

    The mean is over all actions but the highest, so a sure forecast loses the share of the range by which it misses.
    """

    title, is_always_listed = "path RPS", False

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        games = [design.game for design in data.designs.values()]
        return super().suits(data) and all(game.ordered and max(game.actions) > 2 for game in games)

    def _judged(self, target: Target, by_action: Doubles) -> Doubles:
        judged: Doubles = by_action.cumsum(axis=-1) / np.sqrt(np.maximum(target.counts - 1, 1))
        return judged

    def _if_chosen(self, target: Target, forecasts: Doubles) -> Doubles:
        at_most = forecasts.cumsum(axis=-1)
        if_above, if_not = at_most**2, (1 - at_most) ** 2
        below = (if_above - if_not).cumsum(axis=-1) - (if_above - if_not)
        losses: Doubles = (if_not.sum(axis=-1, keepdims=True) + below) / np.maximum(target.counts - 1, 1)
        return losses
