"""Estimating a mixture: the types' parameters, their shares, and who is which."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from baseline_learners import Mixture, Range
from baseline_learners.populations.mixture import share_of
from evaluation.data.dataset import Dataset
from evaluation.fitting.descent import Ends, descend
from evaluation.fitting.estimates import Estimate, Estimated, settled
from evaluation.fitting.estimator import PopulationEstimator, people_in_order
from evaluation.fitting.identification import FLAT, REACH, identification
from evaluation.fitting.jackknife import samples_of, widened
from evaluation.fitting.mixture.naming import as_in, by_share
from evaluation.fitting.mixture.objective import MixtureObjective, Variants
from evaluation.fitting.mixture.shares import NOT_HELD
from evaluation.fitting.objective import Objective, Values
from evaluation.fitting.profiles import ON_A_BOUND, profile_intervals
from evaluation.fitting.search import Optimum, search
from evaluation.results.statistics import NORMAL
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices

_NOBODY = 0.02
"""A share that comes to less of a person than this is the EM algorithm's way of saying 0."""
_HALVINGS, _TOLERANCE = 9, 0.01
_ONE = np.zeros(1, int)


class MixtureEstimator(PopulationEstimator[Mixture]):
    def estimate_population(self, objective: Objective, seed: int, intervals: bool) -> Estimated:
        found = _estimate(objective, self.model, seed, intervals)
        return by_share(self.model, found) if found["values"] else found

    def aligned(self, objective: Objective, found: Estimated, reference: Estimated) -> Estimated:
        return as_in(self.model, objective, found, reference)

    def tables(self, data: Dataset, found: Estimated, rows: list[Estimate]) -> dict[str, pd.DataFrame]:
        if "people" not in found:  # It was given every value.
            return super().tables(data, found, rows)
        who, order = people_in_order(data, found)
        posterior = pd.DataFrame(found["people"]["posterior"][order], columns=list(self.model.types))
        by_name = {row.parameter: row for row in rows}
        shares = [(label, *by_name[share_of(label)][2:6]) for label in self.model.types]
        return super().tables(data, found, list(_with_gamma(data, rows))) | {
            "people": pd.concat([who, posterior], axis=1),
            "shares": pd.DataFrame(shares, columns=["type", "share", "standard_error", "low", "high"]),
        }


def _with_gamma(data: Dataset, rows: Sequence[Estimate]) -> Iterator[Estimate]:
    """Between two actions, the machines' error is also given as the gamma of P(follow) = 1 / (1 + exp(-1 / gamma))."""
    for row in rows:
        yield row
        if row.parameter == "error" and all(seat.actions == 2 for seat in data.all_seats()):
            with np.errstate(divide="ignore"):
                value, low, high = 1 / np.log(2 / np.array([row.value, row.low, row.high]) - 1)
            error = row.standard_error * value**2 * 2 / (row.value * (2 - row.value))
            yield row._replace(parameter="gamma", value=value, standard_error=error, low=low, high=high)


def _estimate(given: Objective, mixture: Mixture, seed: int, intervals: bool) -> Estimated:
    objective = MixtureObjective(given.score, mixture, given.ranges, given.seed, given.effort)
    keys, roster = [share_of(label) for label in mixture.types], objective.people[1]
    if mixture.given.issuperset(keys) and not objective.ranges:
        return settled({})
    if held := [key for key in keys if key in mixture.given]:
        raise InputError(f"a fit estimates all shares of a mixture, so it cannot hold {held[0]}")
    if (people := len(roster.unit)) < max(len(keys), 2):
        raise InputError(
            f"a mixture of {len(keys)} types needs at least {max(len(keys), 2)} people to fit; got {people}"
        )
    optimum = search(objective, seed) if objective.ranges else _without_search(objective)
    solved = objective.solved(optimum.position, _ONE)
    shares = np.where(solved.shares[0] * people < _NOBODY, 0, solved.shares[0])
    shares /= shares.sum()
    identified, count = identification(objective, optimum) if objective.ranges else (np.empty((1, 0), np.bool_), _ONE)
    flat = _flat_shares(objective, optimum, shares)
    found = Estimated(
        values=_values(objective, optimum.position[0], shares),
        identified=[*identified[0].tolist(), *(~flat).tolist()],
        count=int(count[0]) + len(keys) - 1,
        spreads=np.full((len(objective.ranges) + len(keys), 3), np.nan),
        starts=int(optimum.starts[0]),
        reached=int(optimum.reached[0]),
        smooth=not optimum.rugged[0],
        people={"row": roster.row, "posterior": solved.posterior[0]},
        log_likelihood=-float(solved.loss[0]),
    )
    if not intervals:
        return found
    if identified.any():  # Another end may be this one with two types swapped.
        alone = optimum._replace(ends=Ends(optimum.position, optimum.loss, _ONE))
        found["spreads"][: identified.size] = profile_intervals(objective, alone, identified, None)[0]
    found["spreads"][identified.size :] = _share_intervals(objective, optimum, shares)
    bounded = replace(given, ranges=given.ranges | {(0, key): Range(0, 1) for key in keys})
    return widened(bounded, found, _without_each_unit(objective, optimum, seed), [])


def _without_search(objective: MixtureObjective) -> Optimum:
    position = np.empty((1, 0))
    loss = objective.solved(position, _ONE).loss
    return Optimum(position, loss, _ONE, _ONE, np.zeros(1, np.bool_), Ends(position, loss, _ONE))


def _values(objective: MixtureObjective, position: Doubles, shares: Doubles) -> Values:
    by_type = zip(objective.learner.types, shares.tolist(), strict=True)
    return objective.values_of_one(position) | {(0, share_of(label)): share for label, share in by_type}


def _settled_in(objective: MixtureObjective, variants: Variants, start: Doubles) -> tuple[MixtureObjective, Ends]:
    """Where each variant ends from ``start``."""
    varied, parts = replace(objective, variants=variants), np.arange(len(variants.held))
    vars(varied).update(people=objective.people, _types=objective._types)
    starts = np.broadcast_to(start, (len(parts), start.shape[1])).copy()
    if not objective.ranges:
        return varied, Ends(starts, varied.solved(starts, parts).loss, parts)
    return varied, descend(varied, starts, parts, _TOLERANCE)


def _rises(objective: MixtureObjective, optimum: Optimum, types: Indices, shares: Doubles) -> Doubles:
    """By how much the loss rises when each of these types is held at its share, and all else adjusts."""
    everybody = np.ones((len(types), len(objective.people[1].unit)))
    ends = _settled_in(objective, Variants(everybody, types, shares), optimum.position)[1]
    rises: Doubles = np.maximum(ends.loss - optimum.loss[0], 0)
    return rises


def _flat_shares(objective: MixtureObjective, optimum: Optimum, shares: Doubles) -> np.ndarray:
    """Whether some of a type's share can go to another type, or come from one, at no cost."""
    if len(shares) == 1:
        return np.zeros(1, np.bool_)
    moves = np.concatenate([-np.minimum(shares, REACH), np.minimum(1 - shares, REACH)])
    rises = _rises(objective, optimum, np.tile(np.arange(len(shares)), 2), np.tile(shares, 2) + moves)
    flat: np.ndarray = ((rises < FLAT) & (np.abs(moves) > REACH / 2)).reshape(2, -1).any(axis=0)
    return flat


def _share_intervals(objective: MixtureObjective, optimum: Optimum, shares: Doubles) -> Doubles:
    """(type, 3): a standard error and the profile interval, as if people were independent."""
    if len(shares) == 1:
        return np.array([[0.0, 1, 1]])
    types, inner = np.tile(np.arange(len(shares)), 2), np.tile(shares, 2)
    outer, reach = np.repeat([0.0, 1.0], len(shares)), np.where((inner == 0) | (inner == 1), ON_A_BOUND, NORMAL)
    for _ in range(_HALVINGS):
        middle = (inner + outer) / 2
        within = np.sqrt(2 * _rises(objective, optimum, types, middle)) < reach
        inner, outer = np.where(within, middle, inner), np.where(within, outer, middle)
    low, high = outer.reshape(2, -1)
    half = np.where((low == 0) | (high == 1), np.maximum(high - shares, shares - low), (high - low) / 2)
    return np.column_stack([half / reach[: len(shares)], low, high])


def _without_each_unit(objective: MixtureObjective, optimum: Optimum, seed: int) -> list[Values]:
    """The jackknife's estimates. Each descends from the optimum, so that types keep their names."""
    if not (samples := samples_of(len(objective.score.units), True, 0, seed)[0]):
        return []
    weights = np.array([np.isin(objective.people[1].unit, sample) for sample in samples], float)
    variants = Variants(weights, np.full(len(samples), NOT_HELD), np.zeros(len(samples)))
    varied, ends = _settled_in(objective, variants, optimum.position)
    return [
        _values(objective, *each)
        for each in zip(ends.position, varied.solved(ends.position, ends.part).shares, strict=True)
    ]
