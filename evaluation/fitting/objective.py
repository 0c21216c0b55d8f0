"""What a fit minimises, as a function of positions from 0 to 1 in each parameter's range."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from baseline_learners import Learner, Range
from baseline_learners.core.parameters import Scale
from evaluation.fitting.effort import USUAL, Effort, Stage
from evaluation.scores.score import Measured, Score
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices, Mask

Slot = tuple[int, str]
"""Which of a part's groups the parameter belongs to, and its name."""
Values = dict[Slot, Any]

MAX_SEARCHED = 40
RULED_OUT = 1e18
_STEP = 5e-4
"""For slopes. Smaller steps would drown in the rounding of single precision."""


class Local(NamedTuple):
    """The loss around some points, a row a point."""

    loss: Doubles
    slope: Doubles
    curvature: Doubles
    """The Gauss-Newton matrix. For log loss it is Fisher's information."""


@dataclass(frozen=True)
class Objective:
    score: Score
    learner: Learner
    ranges: dict[Slot, Range]
    seed: int
    effort: Effort = USUAL
    _: KW_ONLY
    near: Doubles | None = None
    """(start, slot): if given, a search descends from these alone."""
    tested: frozenset[str] = frozenset()
    """The parameters that are tested against 0."""
    withheld: frozenset[str] = frozenset()
    """Those that can have no honest interval."""

    @classmethod
    def of(
        cls, score: Score, learner: Learner, seed: int, scale: Scale | None = None, effort: Effort = USUAL
    ) -> "Objective":
        """Over the parameters that ``learner`` was not given."""
        ranges, groups = score.ranges(learner, scale or score.scale), range(len(score.parts[0]))
        if len(ranges) > MAX_SEARCHED:
            raise InputError(f"{learner.name} has {len(ranges)} parameters to search for; the limit is {MAX_SEARCHED}")
        slots = {(group, name): span for group in groups for name, span in ranges.items()}
        # With the draws of the final evaluation, a search would fit their noise.
        return cls(
            score, score.informed(learner), slots, int(np.random.SeedSequence(seed).generate_state(1)[0]), effort
        )

    def on(self, score: Score) -> "Objective":
        return replace(self, score=score)

    def without(self, *stages: Stage) -> "Objective":
        return replace(self, effort=replace(self.effort, stages=self.effort.stages - {*stages}))

    @property
    def names(self) -> list[str]:
        return [name for _, name in self.ranges]

    def among(self, names: Iterable[str]) -> Mask:
        """By slot, whether it is one of these."""
        return np.isin(self.names, list(names))

    def values(self, positions: Doubles) -> Values:
        """At ``positions`` (..., slot), as flat arrays."""
        return {slot: span.at(positions[..., place].ravel()) for place, (slot, span) in enumerate(self.ranges.items())}

    def values_of_one(self, position: Doubles) -> Values:
        return {slot: value.item() for slot, value in self.values(position).items()}

    def position(self, values: Values) -> Doubles:
        return np.array([span.position_of(values[slot]) for slot, span in self.ranges.items()])

    def learners(self, values: Values) -> list[Learner]:
        """One for each group of a part."""
        return [
            self.learner.replace(**{name: value for (owner, name), value in values.items() if owner == group})
            for group in range(len(self.score.parts[0]))
        ]

    def losses(self, positions: Doubles, parts: Indices) -> Doubles:
        """(candidate, case), at ``positions`` (candidate, case, slot). A case is one of the score's ``parts``."""
        return self._measure(positions, parts, False).losses

    def local(self, positions: Doubles, parts: Indices) -> Local:
        """At ``positions`` (case, slot). One pass of lanes serves all cases and all their differences."""
        steps, size = np.where(positions > 0.5, -_STEP, _STEP), positions.shape[1]
        losses, products = self._measure(positions + np.eye(size + 1, size, -1)[:, None] * steps, parts, True)
        curvature = products / (steps[:, :, None] * steps[:, None])
        # A one-sided difference also picks up half a step of curvature.
        slope = (losses[1:] - losses[0]).T / steps - steps / 2 * curvature.diagonal(0, 1, 2)
        sound = (losses.max(axis=0) < RULED_OUT) & np.isfinite(curvature.sum(axis=(1, 2)))
        slope[~sound], curvature[~sound] = 0, 0
        return Local(losses[0], slope, curvature)

    def _measure(self, positions: Doubles, parts: Indices, curved: bool) -> Measured:
        found = self.score.measure(self.learners(self.values(positions)), len(positions), parts, self.seed, curved)
        return Measured(np.fmin(found.losses, RULED_OUT), found.curvature)
