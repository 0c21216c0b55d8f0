"""The network's inputs that come from the reasoner and from what the seat was told."""

from typing import Any

import numpy as np

from baseline_learners.networks.generalist import outlook
from baseline_learners.networks.generalist.mind import Mind, State
from baseline_learners.networks.generalist.people import KINDS, TRAITS
from baseline_learners.networks.generalist.reasoning import DEBT, LAST, ROUND, THOUGHT, TRUST, landmarks
from limited_info_envs.core.compiled import Floats, helper, kernel
from limited_info_envs.core.packs import as_float, bits_of, larger, packs, smaller, where

REASONED, ROUNDED, TOLD = 5, 3, 12
"""How many there are for each action, for each action in a row, and for the situation."""
LOG_UNIT = 3.0
"""The first feature is the logarithm of the reasoner's forecast, in these units."""
_TRAITS = TRAITS.astype(np.float32) / 2


def describe(mind: Mind, state: State, of_action: Floats, first: int, of_situation: Floats) -> None:
    """Fills the actions' rows from ``first`` on and, for actions in a row, their last ones too."""
    seat, reasoning, (_, thoughts, guess) = mind.seat, mind.reasoning, state
    kindness = reasoning.outlook.by_action[outlook.KINDNESS] - np.float32(0.5 * seat.knows_game)
    _describe_actions(thoughts.overall, thoughts.parts, guess.forecast, kindness, first, of_action)
    if reasoning.facts.in_a_row:
        _describe_places(thoughts.overall, landmarks(seat)[2].astype(np.float32), of_action)
    others = seat.knowledge.players - 1 if seat.knowledge else 0
    told = seat.knows_game, seat.new_partners == "each round", others / (others + 2), reasoning.facts.common_interest
    length = seat.rounds / seat.pace if seat.continuation is None else np.inf
    _describe_situation(
        reasoning.facts, np.array(told, np.float32), np.float32(length), thoughts.overall, guess.shares, of_situation
    )


@helper
def _logarithm(number: Any) -> Any:
    """From a float's bits, which is exact at powers of two and a straight line between them."""
    return (as_float(bits_of(number)) * 2.0**-23 - 127) * np.log(2)


@helper
def _plain(feature: Any) -> Any:
    """What has faded becomes 0, since its products with weights would be subnormal, and so very slow."""
    return where(abs(feature) < 1e-7, 0.0, feature)


@kernel
def _describe_actions(
    overall: Floats, parts: Floats, forecast: Floats, kindness: Floats, first: int, features: Floats
) -> None:
    for lane in packs(overall.shape[1]):
        top = parts[THOUGHT, 0, lane]
        for action in range(len(forecast)):
            top = larger(top, parts[THOUGHT, action, lane])
        for action in range(len(forecast)):
            found = (
                _logarithm(forecast[action, lane] * len(forecast) + 0.004) / LOG_UNIT,
                forecast[action, lane],
                larger((parts[THOUGHT, action, lane] - top) / 5, -1.5),
                4 * kindness[action] * (overall[TRUST, lane] - 0.5),
                2 * kindness[action] * overall[DEBT, lane],
            )
            for row in range(REASONED):
                features[action, first + row, lane] = _plain(found[row])


@kernel
def _describe_places(overall: Floats, roundness: Floats, features: Floats) -> None:
    for lane in packs(overall.shape[1]):
        goes_on = as_float(overall[ROUND, lane] > 0)
        for action in range(len(features)):
            apart = abs(action - overall[LAST, lane])
            found = (
                as_float(roundness[action] / 2),
                goes_on * larger(1 - apart * (6 / len(features)), 0.0),
                goes_on * as_float((apart == 5) | (apart == 10)) * (len(features) > 15),
            )
            for row in range(ROUNDED):
                features[action, features.shape[1] - ROUNDED + row, lane] = found[row]


@kernel
def _describe_situation(
    facts: Any, told: Floats, length: np.float32, overall: Floats, shares: Floats, features: Floats
) -> None:
    for lane in packs(overall.shape[1]):
        ahead = larger(facts.rounds_ahead - facts.per_decision * overall[ROUND, lane], 0.0) * (told[2] > 0)
        left = larger(length - overall[ROUND, lane], 1.0)
        precision, care, habit = 0.0, 0.0, 0.0
        for kind in range(KINDS):
            precision += shares[kind, lane] * _TRAITS[0, kind]
            care += shares[kind, lane] * _TRAITS[1, kind]
            habit += shares[kind, lane] * _TRAITS[2, kind]
        found = (
            ahead / (ahead + 3),
            1 / left,
            smaller(5 / left, 1.0),
            (2 * overall[TRUST, lane] - 1) * (facts.kindest > facts.meanest),
            overall[DEBT, lane] * min(5 * facts.sharing, 1.0),
            precision,
            care,
            habit,
        )
        for row in range(len(told)):
            features[row, lane] = told[row]
        for row in range(len(found)):
            features[len(told) + row, lane] = _plain(found[row])
