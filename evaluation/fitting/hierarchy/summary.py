"""A hierarchy's posterior as estimates, standard errors, intervals and tests."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy import special

from baseline_learners import Hierarchy
from baseline_learners.populations.hierarchy import spread_of
from baseline_learners.populations.population import moved, width
from evaluation.fitting.estimates import Estimated
from evaluation.fitting.hierarchy.likelihood import Likelihood
from evaluation.fitting.hierarchy.posterior import TAILS, Posterior
from evaluation.fitting.objective import Local
from evaluation.fitting.people import without_own
from evaluation.fitting.profiles import clustering_from
from limited_info_envs.core.compiled import Doubles, Indices


@dataclass(frozen=True)
class Summary:
    """Arrays run over the posterior's numbers: the centres, the spreads, and the common parameters."""

    likelihood: Likelihood
    hierarchy: Hierarchy
    units: Indices
    """By person."""
    tested: frozenset[str]

    @property
    def names(self) -> list[str]:
        objective = self.likelihood.objective
        common = [objective.names[slot] for slot in self.likelihood.common]
        return [*objective.own, *map(spread_of, objective.own), *common]

    def medians(self, positions: Doubles) -> Doubles:
        """The values at people's own ``positions`` (..., slot), which may lie outside the ranges."""
        values = []
        for slot, name in enumerate(self.likelihood.objective.own):
            span = self.likelihood.objective.ranges[0, name]
            values.append(moved(span.low, positions[..., slot] * width(span), span.log, self.hierarchy.declared[name]))
        return np.stack(values, axis=-1)

    def estimated(
        self, posterior: Posterior, uninformed: float, intervals: bool, withheld: Collection[str]
    ) -> Estimated:
        draws, names, slots = posterior.population, self.names, len(self.likelihood.own)
        mean, deviation, (low, high) = draws.mean(axis=0), draws.std(axis=0), np.quantile(draws, TAILS, axis=0)
        clustered, freedom = self._clustered(posterior)
        margin = special.stdtrit(freedom, TAILS[1]) * clustered
        ends = self._natural(np.minimum(low, mean - margin)), self._natural(np.maximum(high, mean + margin))
        spreads = np.column_stack([self._standard_errors(draws, clustered), *ends])

        # An effect is 0 in the middle of its range.
        size, below = np.abs(mean - 0.5), (draws < 0.5).mean(axis=0)
        tails = (
            np.minimum(below, 1 - below),
            special.ndtr(-size / deviation),
            special.stdtr(freedom, -size / clustered.clip(1e-12)),
        )
        p = np.where(np.isin(names, list(self.tested)), 2 * np.max(tails, axis=0), np.nan)

        identified = deviation < uninformed
        identified[slots : 2 * slots] = identified[:slots]
        shown = identified & ~np.isin(names, list(withheld)) & intervals
        order = np.append(np.arange(2 * slots).reshape(2, -1).T, np.arange(2 * slots, len(names)))
        values = self._natural(mean)
        return Estimated(
            values={(0, names[place]): float(values[place]) for place in order},
            identified=identified[order].tolist(),
            count=int(identified.sum()),
            spreads=np.where(shown[:, None], spreads, np.nan)[order],
            starts=0,
            reached=0,
            smooth=True,
            p=np.where(shown, p, np.nan)[order],
        )

    def unsteady(self, jackknife: list[Posterior], allowed: float) -> list[str]:
        """The numbers whose standard error is not yet known that closely, to judge by leaving out groups of chains."""
        found = [self._standard_errors(each.population, self._clustered(each)[0]) for each in jackknife]
        logs = np.log(np.array(found).clip(1e-300))
        errors = logs.std(axis=0) * np.sqrt(len(jackknife) - 1)
        return [name for name, error in zip(self.names, errors, strict=True) if error > allowed]

    def _standard_errors(self, draws: Doubles, clustered: Doubles) -> Doubles:
        """Half the middle 68% of the posterior, since a precision's standard deviation would rest on a few draws."""
        low, high = self._natural(np.quantile(draws, special.ndtr(np.array([-1, 1])), axis=0))
        errors: Doubles = (high - low) / 2 * np.maximum(clustered / draws.std(axis=0).clip(1e-12), 1)
        return errors

    def _natural(self, positions: Doubles) -> Doubles:
        objective, slots = self.likelihood.objective, len(self.likelihood.own)
        spans = list(objective.ranges.values())
        spreads = positions[..., slots : 2 * slots].clip(min=0) * [width(spans[slot]) for slot in self.likelihood.own]
        common = [
            spans[slot].at(positions[..., 2 * slots + place, None]) for place, slot in enumerate(self.likelihood.common)
        ]
        return np.concatenate([self.medians(positions[..., :slots].clip(0, 1)), spreads, *common], axis=-1)

    def _clustered(self, posterior: Posterior) -> tuple[Doubles, Doubles]:
        """Standard errors from how far each unit's people pull the population, and their degrees of freedom."""
        count, slots = self.units.max() + 1, len(self.likelihood.own)
        freedom = np.full(posterior.pulls.shape[1], max(count - 1.0, 1))
        pulls = self._by_unit(posterior.pulls - posterior.pulls.mean(axis=0))
        errors = np.sqrt((pulls**2).sum(axis=0) * count / max(count - 1, 1))
        if not self.tested:
            return errors, freedom
        # An effect may rest on few of the units, which then hide their own pull. A jackknife allows for that.
        _, spread, common = np.split(posterior.population.mean(axis=0), [slots, 2 * slots])
        each = self.likelihood.local(posterior.people[0], common).curvature
        curvature = self._by_unit(without_own(each, np.arange(slots), spread))
        places = np.delete(np.arange(len(errors)), np.s_[slots : 2 * slots])
        slopes = np.linalg.lstsq(np.cov(posterior.population.T), pulls.T)[0].T[:, places].astype(np.float64)
        found = clustering_from(Local(np.zeros(count), slopes, curvature), uneven=True)
        of_model = np.sqrt(np.linalg.inv(curvature.sum(axis=0) + np.eye(len(places))).diagonal())
        errors[places], freedom[places] = found.inflation * of_model, found.freedom
        return errors, freedom

    def _by_unit(self, by_person: Doubles) -> Doubles:
        sums = np.zeros((self.units.max() + 1, *by_person.shape[1:]))
        np.add.at(sums, self.units, by_person)
        return sums
