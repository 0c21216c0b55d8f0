"""Who gets how much of each effect, and which effects the design of a study can therefore tell."""

from typing import NamedTuple

import numpy as np

from baseline_learners import Varying
from baseline_learners.populations.varying import Numbers
from evaluation.results.statistics import FEWEST_TESTED
from evaluation.scores.score import Score
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Doubles, Indices, Mask


class Doses(NamedTuple):
    """By scored decision."""

    model: Varying
    unit: Indices
    part: Indices
    of: dict[str, Doubles]
    """By effect."""

    def absent(self) -> list[str]:
        """The effects of categories that these units lack, or that must stand in for a baseline that they lack."""
        found = []
        for key, effect in self.model.effects.items():
            if effect.level:
                present = [each for each in self._siblings(key) if self.of[each].any()]
                stands_in = present[:1] if not self._at_baseline(key).any() else []
                if key not in present or key in stands_in:
                    found.append(key)
        return found

    def confounded(self, keys: list[str]) -> dict[str, list[str]]:
        """For each of these effects that others on its parameter could make up for exactly, those others."""
        found = {}
        for name in self.model.vary:
            if len(own := [key for key in keys if self.model.effects[key].parameter == name]) < 2:
                continue
            covariance = np.cov([self.of[key] for key in own])
            sizes = np.sqrt(covariance.diagonal()).clip(1e-300)
            values, vectors = np.linalg.eigh(covariance / sizes / sizes[:, None])
            null = vectors[:, values < 1e-9]
            for key, shares in zip(own, null @ null.T, strict=True):
                if others := [
                    other for other, share in zip(own, shares, strict=True) if other != key and abs(share) > 1e-6
                ]:
                    found[key] = others
        return found

    def why_untestable(self, key: str) -> str:
        effect, dose, units = self.model.effects[key], self.of[key], np.unique(self.unit)
        if len(units) < FEWEST_TESTED:
            return f"a test needs at least {FEWEST_TESTED} independent units"
        if isinstance(kind := self.model.trait_kinds[effect.trait], Numbers):
            # If all units but one share a value, one of any two has it.
            shared = [dose[self.unit == each][0] for each in units[:2]]
            is_alone = any(len(np.unique(self.unit[dose != each])) < 2 for each in shared)
            return f"only one independent unit differs from the rest in {effect.trait}" if is_alone else ""
        sides = {effect.level: dose > 0, kind[0]: self._at_baseline(key)}
        alone = [level for level, rows in sides.items() if len(np.unique(self.unit[rows])) < 2]
        return f"only one independent unit has the {effect.trait} {alone[0]}" if alone else ""

    def looks_like_codes(self) -> list[str]:
        """Notes on numeric covariates that take a few whole values in a row, as numbered categories do."""
        traits = {each.trait: key for key, each in self.model.effects.items() if not each.level}
        few = [
            name
            for name, key in traits.items()
            if 2 < len(values := np.unique(self.of[key])) < 10 and np.allclose(np.diff(values), 1)
        ]
        advice = "If its values are only codes, declare it with categories= or --categories."
        return [f"The covariate {listed([name])} was taken as a number, with one slope. {advice}" for name in few]

    def _siblings(self, key: str) -> list[str]:
        effects = self.model.effects
        return [other for other, each in effects.items() if each[:2] == effects[key][:2]]

    def _at_baseline(self, key: str) -> Mask:
        rows: Mask = np.sum([self.of[each] for each in self._siblings(key)], axis=0) == 0
        return rows


def doses_in(score: Score, model: Varying) -> Doses:
    unit, part = (
        np.concatenate([getattr(each, name).repeat(each.length)[each.scored] for each in score.histories])
        for name in ("unit", "part")
    )
    values = {
        name: np.concatenate([each.trait(name)[each.scored] for each in score.histories]) for name in model.trait_kinds
    }
    doses = {key: each.dose(model.trait_kinds[each.trait], values[each.trait]) for key, each in model.effects.items()}
    return Doses(model, unit, part, {key: each.astype(float) for key, each in doses.items()})
