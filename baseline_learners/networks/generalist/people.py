"""Lasting differences between reasoners, and which kind of them a player seems to be."""

from typing import Any, NamedTuple

import numpy as np

from baseline_learners.core.choice.exponential import exp_of_negative
from baseline_learners.networks.generalist.reasoning import GIFT, HABIT, THOUGHT
from limited_info_envs.core.compiled import Doubles, Floats, Ints, helper, kernel, lane_array
from limited_info_envs.core.packs import PACK, larger, packs, where

_EVENLY = np.array([-1.73, -1.15, -0.81, -0.55, -0.32, -0.1, 0.1, 0.32, 0.55, 0.81, 1.15, 1.73]) / 0.947
TRAITS = _EVENLY[[[7, 2, 10, 4, 0, 8, 5, 11, 3, 9, 1, 6], range(12), [4, 9, 1, 7, 6, 11, 0, 3, 10, 8, 2, 5]]]
"""(trait, kind): the precision, care and habit of twelve equally common kinds of people, in standard deviations."""
KINDS = TRAITS.shape[1]
FLOOR = 1e-9
"""The least likelihood, so that no kind is ever ruled out."""


class Guess(NamedTuple):
    shares: Floats
    """(kind, lane): the chance that the player is of each kind."""
    norms: Floats
    """(2, kind, lane): each kind's highest logit, and one over its sum of weights."""
    forecast: Floats
    """(action, lane): the kinds' probabilities, averaged by their shares."""

    @classmethod
    def blank(cls, actions: int, lanes: int) -> "Guess":
        return cls(
            lane_array((KINDS, lanes), fill=1 / KINDS), lane_array((2, KINDS, lanes)), lane_array((actions, lanes))
        )


def weights_of(values: dict[str, Doubles], traits: Doubles) -> Doubles:
    """(part, ...): how people with these ``traits`` (trait, ...) weigh the parts of a logit."""
    precision = np.exp(values["precision_spread"] * traits[0])
    habit = np.exp(values["habit_spread"] * traits[2])
    return np.array([precision, precision * values["care_spread"] * traits[1], habit])


@helper
def _logit(parts: Floats, action: int, lane: Any, weights: Any) -> Any:
    thought, gift, habit = weights
    return (
        thought * parts[THOUGHT, action, lane] + gift * parts[GIFT, action, lane] + habit * parts[HABIT, action, lane]
    )


@kernel
def weigh(parts: Floats, by_lane: Floats, logits: Floats) -> None:
    """For people whose weights (part, lane) are known."""
    for lane in packs(logits.shape[1]):
        weights = by_lane[THOUGHT, lane], by_lane[GIFT, lane], by_lane[HABIT, lane]
        for action in range(len(logits)):
            logits[action, lane] = _logit(parts, action, lane, weights)


@kernel
def foresee(parts: Floats, by_kind: Floats, shares: Floats, norms: Floats, forecast: Floats) -> None:
    """Fill a `Guess`'s last two arrays, given each kind's weights (part, kind)."""
    own, whole = np.empty((len(forecast), PACK), np.float32), next(packs(PACK))
    for lane in packs(shares.shape[1]):
        for action in range(len(forecast)):
            forecast[action, lane] = 0.0
        for kind in range(KINDS):
            weights = by_kind[THOUGHT, kind], by_kind[GIFT, kind], by_kind[HABIT, kind]
            top, total = _logit(parts, 0, lane, weights), 0.0
            for action in range(len(forecast)):
                logit = own[action, whole] = _logit(parts, action, lane, weights)
                top = larger(top, logit)
            for action in range(len(forecast)):
                weight = own[action, whole] = exp_of_negative(own[action, whole] - top, 1.0)
                total += weight
            norms[0, kind, lane], norms[1, kind, lane], share = top, 1 / total, shares[kind, lane] / total
            for action in range(len(forecast)):
                forecast[action, lane] += share * own[action, whole]


@kernel
def reconsider(parts: Floats, by_kind: Floats, shares: Floats, norms: Floats, played: Ints) -> None:
    """Bayes' rule, after the decision that `foresee` forecast."""
    chosen, whole = np.zeros((HABIT + 1, 1, PACK), np.float32), next(packs(PACK))
    for lane in packs(played.size):
        for part in range(HABIT + 1):
            own = parts[part, 0, lane]
            for action in range(1, parts.shape[1]):
                own = where(played[lane] == action, parts[part, action, lane], own)
            chosen[part, 0, whole] = own
        total = 0.0
        for kind in range(KINDS):
            logit = _logit(chosen, 0, whole, (by_kind[THOUGHT, kind], by_kind[GIFT, kind], by_kind[HABIT, kind]))
            likelihood = exp_of_negative(logit - larger(norms[0, kind, lane], logit), 1.0) * norms[1, kind, lane]
            share = shares[kind, lane] = (shares[kind, lane] + FLOOR) * (likelihood + FLOOR)
            total += share
        for kind in range(KINDS):
            shares[kind, lane] /= total
