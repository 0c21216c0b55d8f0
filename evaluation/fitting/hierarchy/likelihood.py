"""People's likelihood in a hierarchy, in terms of their own positions and of those that they have in common."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baseline_learners import Varying
from baseline_learners.populations.population import width
from evaluation.fitting.doses import doses_in
from evaluation.fitting.objective import Local
from evaluation.fitting.people import PersonObjective
from limited_info_envs.core.compiled import Doubles, Indices


@dataclass(frozen=True)
class Likelihood:
    objective: PersonObjective

    @property
    def people(self) -> int:
        return len(self.objective.score.parts)

    @cached_property
    def own(self) -> Indices:
        return np.flatnonzero(self.objective.among(self.objective.own))

    @cached_property
    def common(self) -> Indices:
        return np.flatnonzero(~self.objective.among(self.objective.own))

    def losses(self, own: Doubles, common: Doubles | None = None) -> Doubles:
        """(candidate, person), at ``own`` (candidate, person, slot) and ``common`` (candidate, 1, slot)."""
        return self.objective.losses(self._joined(own, common), np.arange(self.people))

    def local(self, own: Doubles, common: Doubles) -> Local:
        """By person, with the own slots first."""
        loss, slope, curvature = self.objective.local(self._joined(own.clip(0, 1), common), np.arange(self.people))
        order = np.concatenate([self.own, self.common])
        return Local(loss, slope[:, order], curvature[:, order][:, :, order])

    @cached_property
    def shifts(self) -> tuple[Doubles, Doubles]:
        """How far the own positions are moved for each step of a common one from the middle of its range.

        Both are (row, own slot, common slot). The first has each person's mean, and the second the most extreme
        decisions.
        """
        objective, model = self.objective, self.objective.learner
        by_person = np.zeros((self.people, len(self.own), len(self.common)))
        if not isinstance(model, Varying):
            return by_person, by_person[:1]
        doses, spans = (
            doses_in(objective.score, model),
            dict(zip(objective.names, objective.ranges.values(), strict=True)),
        )
        table, sizes = np.zeros((len(doses.part), len(self.common))), np.zeros(by_person.shape[1:])
        for place, key in enumerate(np.take(objective.names, self.common)):
            if key in model.effects and (name := model.effects[key].parameter) in objective.own:
                table[:, place] = doses.of[key]
                sizes[objective.own.index(name), place] = width(spans[key]) / width(spans[name])
        np.add.at(by_person[:, 0], doses.part, table / np.bincount(doses.part)[doses.part, None])
        extremes = np.vstack([0 * table[:1], table[table.argmin(axis=0)], table[table.argmax(axis=0)]])
        return by_person[:, :1] * sizes, np.unique(extremes, axis=0)[:, None] * sizes

    def _joined(self, own: Doubles, common: Doubles | None) -> Doubles:
        if common is None or not len(self.common):
            return own
        positions = np.empty((*own.shape[:-1], len(self.objective.ranges)))
        positions[..., self.own], positions[..., self.common] = own, common
        return positions
