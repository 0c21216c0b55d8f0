"""The generalist's inputs, read from its memory: some for each action, and some for the player's whole situation.

Each lies about between -1 and 1. None depends on the unit of payoffs, or on an action's name beyond its place in a row.
"""

from typing import Any, NamedTuple

import numpy as np

from baseline_learners.core.similarity import sign
from baseline_learners.networks.generalist.memory import (
    ACTION,
    DECISIONS,
    EVIDENCE,
    FOLLOWS_OTHERS,
    FOLLOWS_REPLY,
    HIGHEST,
    HIGHEST_FORGONE,
    LAST_FORGONE,
    LAST_VALUE,
    LIKENESSES,
    LOWEST,
    LOWEST_FORGONE,
    MATCHES,
    MEAN,
    MEAN_FORGONE,
    MEAN_VALUE,
    NEARBY_PAYOFFS,
    NEARBY_TRIES,
    NEARLY_ZERO,
    OTHERS_LAST,
    OTHERS_OFTEN,
    PAYOFF,
    PLAYED_EVER,
    PLAYED_FIRST,
    PLAYED_LATELY,
    PLAYED_OFTEN,
    RECENT,
    ROUND,
    SAW_FORGONE,
    SAW_OTHERS,
    SPREAD,
    STAYS_LATELY,
    STREAK,
    STRIDE,
    TRIES,
    VALUE_HERE,
    VOTES,
    WAIT,
    best_of,
    relative,
)
from baseline_learners.networks.generalist.mind import Mind, State
from baseline_learners.networks.generalist.reasoned_features import REASONED, ROUNDED, TOLD, describe
from baseline_learners.networks.inputs import centred
from limited_info_envs.core.compiled import Floats, helper, kernel
from limited_info_envs.core.packs import as_float, larger, packs, smaller, where

_OWN, _RICHER, _PLACED = 22, 6, 13
REMEMBERED = _OWN + _RICHER
"""The first features of an action. Those of the reasoner follow, and then those for actions in a row."""
_FIRST_PLACED = REMEMBERED + REASONED
OF_ACTION = _FIRST_PLACED + _PLACED + ROUNDED
_COPIED, _READ, _RICHER_SITUATION = 13, 29, 6
OF_SITUATION = _COPIED + _READ + _RICHER_SITUATION + TOLD
_AS_KEPT = np.array([*range(STAYS_LATELY, FOLLOWS_REPLY), *range(EVIDENCE, EVIDENCE + LIKENESSES)])


class Features(NamedTuple):
    of_action: Floats
    """(action, feature, lane). Where actions have no order, the last features are left out: they would be 0."""
    of_situation: Floats
    """(feature, lane)"""


def features_of(mind: Mind, state: State, spare: int = 0) -> Features:
    """The situation gets ``spare`` more rows, for the caller to fill."""
    seat, memory, lanes, in_a_row = mind.seat, state.memory, mind.reasoning.lanes, mind.reasoning.facts.in_a_row
    of_action = np.empty((seat.actions, OF_ACTION if in_a_row else _FIRST_PLACED, lanes), np.float32)
    of_situation = np.empty((OF_SITUATION + spare, lanes), np.float32)
    _describe_actions(*memory, of_action)
    if in_a_row:
        _describe_places(*memory, of_action)
    _describe_situation(*memory, centred(0, seat)[()], in_a_row, of_situation)
    describe(mind, state, of_action, REMEMBERED, of_situation[OF_SITUATION - TOLD : OF_SITUATION])
    return Features(of_action, of_situation)


@helper
def _within(value: Any, bound: float) -> Any:
    return smaller(larger(value, -bound), bound)


@helper
def _standard(payoff: Any, overall: Floats, lane: Any) -> Any:
    """Against the player's mean payoff, in units of its usual surprise."""
    spread = overall[SPREAD, lane]
    return where(spread > NEARLY_ZERO, _within((payoff - overall[MEAN, lane]) / (2.2 * spread), 1.5), 0.0)


@helper
def _last_move(overall: Floats, past: Floats, lane: Any) -> tuple[Any, Any]:
    """The signs of the last change of action and of payoff."""
    known = overall[DECISIONS, lane] > 1
    heading, rise = (
        sign(past[ACTION, 0, lane] - past[ACTION, 1, lane]),
        sign(past[PAYOFF, 0, lane] - past[PAYOFF, 1, lane]),
    )
    return where(known, as_float(heading), 0.0), where(known, as_float(rise), 0.0)


@helper
def _forgone_scale(overall: Floats, lane: Any) -> Any:
    return 2 / larger(overall[HIGHEST_FORGONE, lane] - overall[LOWEST_FORGONE, lane], 10 * NEARLY_ZERO)


@kernel
def _describe_actions(overall: Floats, by_action: Floats, past: Floats, features: Floats) -> None:
    for lane in packs(overall.shape[1]):
        count, opening = overall[DECISIONS, lane], as_float(overall[ROUND, lane] == 0)
        best_last, best_mean = -1.0, -1.0
        for action in range(len(by_action)):
            tried = by_action[action, TRIES, lane] > 0
            best_last = larger(
                best_last, where(tried, relative(by_action[action, LAST_VALUE, lane], overall, lane), -1.0)
            )
            best_mean = larger(
                best_mean, where(tried, relative(by_action[action, MEAN_VALUE, lane], overall, lane), -1.0)
            )
        top_last, top_mean = best_of(by_action, LAST_FORGONE, lane), best_of(by_action, MEAN_FORGONE, lane)
        scale, middle = (
            _forgone_scale(overall, lane),
            (overall[HIGHEST_FORGONE, lane] + overall[LOWEST_FORGONE, lane]) / 2,
        )
        for action in range(len(by_action)):
            tries, wait = by_action[action, TRIES, lane], by_action[action, WAIT, lane]
            tried, forgone = as_float(tries > 0), by_action[action, LAST_FORGONE, lane]
            last = tried * relative(by_action[action, LAST_VALUE, lane], overall, lane)
            mean = tried * relative(by_action[action, MEAN_VALUE, lane], overall, lane)
            found = (
                as_float((past[ACTION, 0, lane] == action) & (count > 0)),
                as_float((past[ACTION, 1, lane] == action) & (count > 1)),
                as_float((past[ACTION, 2, lane] == action) & (count > 2)),
                by_action[action, PLAYED_LATELY, lane],
                by_action[action, PLAYED_OFTEN, lane],
                by_action[action, PLAYED_EVER, lane],
                opening * (by_action[action, PLAYED_FIRST, lane] - overall[MATCHES, lane] / len(by_action)),
                1 - tried,
                tries / (tries + 4),
                tried * wait / (wait + 5),
                last,
                mean,
                tried * (last - best_last),
                tried * (mean - best_mean),
                tried * as_float(last > best_last - 1e-4),
                tried * _within(by_action[action, LAST_VALUE, lane], 1.5),
                by_action[action, VALUE_HERE, lane],
                by_action[action, VOTES, lane],
                by_action[action, VOTES + 1, lane],
                by_action[action, VOTES + 2, lane],
                by_action[action, VOTES + 3, lane],
                by_action[action, VOTES + 4, lane],
                scale * (forgone - top_last),
                scale * (by_action[action, MEAN_FORGONE, lane] - top_mean),
                scale * (forgone - middle),
                overall[SAW_FORGONE, lane] * as_float(forgone >= top_last),
                by_action[action, OTHERS_LAST, lane],
                by_action[action, OTHERS_OFTEN, lane],
            )
            for row in range(_OWN + _RICHER):
                features[action, row, lane] = _rounded(found[row])


@kernel
def _describe_places(overall: Floats, by_action: Floats, past: Floats, features: Floats) -> None:
    """For actions in a row: how far each is from earlier choices, and where payoffs seem to rise."""
    last = len(by_action) - 1
    for lane in packs(overall.shape[1]):
        known, (heading, rise) = as_float(overall[DECISIONS, lane] > 0), _last_move(overall, past, lane)
        tried, tried_places, played, played_places = NEARLY_ZERO, 0.0, NEARLY_ZERO, 0.0
        for action in range(len(by_action)):
            once, often = as_float(by_action[action, TRIES, lane] > 0), by_action[action, PLAYED_OFTEN, lane]
            tried, tried_places = tried + once, tried_places + once * action
            played, played_places = played + often, played_places + often * action
        lever, moment = 0.01, 0.0
        for action in range(len(by_action)):
            arm = where(by_action[action, TRIES, lane] > 0, action - tried_places / tried, 0.0)
            lever, moment = (
                lever + abs(arm),
                moment + arm * relative(by_action[action, MEAN_VALUE, lane], overall, lane),
            )
        slope = moment / lever
        for action in range(len(by_action)):
            apart, place = known * (action - past[ACTION, 0, lane]), 2 * action / last - 1
            side, near = as_float(sign(apart)), by_action[action, NEARBY_TRIES, lane]
            paid_near = by_action[action, NEARBY_PAYOFFS, lane] / (near + NEARLY_ZERO)
            found = (
                abs(apart) / last,
                as_float(abs(apart) == 1),
                side * heading,
                side * heading * rise,
                as_float(apart * heading == 1),
                as_float(abs(place)),
                as_float(action == 0 or action == last),
                _standard(paid_near, overall, lane) * near / (near + 0.3),
                _within(paid_near, 1.5) * near / (near + 0.5),
                near / (near + 1),
                known * abs(action - played_places / played) / last,
                slope * place,
                slope * side,
            )
            for row in range(_PLACED):
                features[action, _FIRST_PLACED + row, lane] = _rounded(found[row])


@kernel
def _describe_situation(
    overall: Floats, by_action: Floats, past: Floats, zero: np.float32, in_a_row: bool, features: Floats
) -> None:
    """``zero`` is where a payoff of 0 lies on the memory's scale."""
    for lane in packs(overall.shape[1]):
        count, streak, paid = overall[DECISIONS, lane], overall[STREAK, lane], past[PAYOFF, 0, lane]
        low, high, (heading, rise) = overall[LOWEST, lane], overall[HIGHEST, lane], _last_move(overall, past, lane)
        one, two, three = as_float(count > 0), as_float(count > 1), as_float(count > 2)
        size = larger(larger(high - zero, zero - low), NEARLY_ZERO)
        untried, own_forgone, others_alike = 0.0, 0.0, 0.0
        for action in range(len(by_action)):
            chosen = as_float(past[ACTION, 0, lane] == action)
            untried += as_float(by_action[action, TRIES, lane] == 0)
            own_forgone += chosen * by_action[action, LAST_FORGONE, lane]
            others_alike += chosen * by_action[action, OTHERS_LAST, lane]
        found = (
            as_float(1.0),
            as_float(2 / len(by_action)),
            as_float(in_a_row),
            1 - one,
            count / (count + 20),
            2 / (count + 2),
            2 / (overall[ROUND, lane] + 2),
            as_float(overall[ROUND, lane] == 0),
            streak / (streak + 5),
            abs(heading),
            three * as_float(past[ACTION, 1, lane] != past[ACTION, 2, lane]),
            three * as_float(past[ACTION, 0, lane] == past[ACTION, 2, lane]),
            overall[STRIDE, lane] * as_float(in_a_row),
            untried / len(by_action),
            rise,
            _standard(paid, overall, lane),
            two * _standard(past[PAYOFF, 1, lane], overall, lane),
            three * _standard(past[PAYOFF, 2, lane], overall, lane),
            relative(paid, overall, lane),
            relative(past[PAYOFF, 1, lane], overall, lane),
            relative(overall[RECENT, lane], overall, lane),
            as_float((paid >= high) & (high > low)),
            as_float((paid <= low) & (high > low)),
            one * (paid - zero) / size,
            (high - low) / (2 * size),
            _within(paid, 1.5),
            _within(high, 1.5),
            _within(overall[MEAN, lane], 1.5),
            smaller((high - low) / 2, 1.5),
            overall[SAW_FORGONE, lane],
            overall[SAW_OTHERS, lane],
            (best_of(by_action, LAST_FORGONE, lane) - own_forgone) * _forgone_scale(overall, lane),
            others_alike,
            overall[FOLLOWS_REPLY, lane],
            overall[FOLLOWS_OTHERS, lane],
        )
        for row in range(_COPIED):
            features[row, lane] = _rounded(overall[_AS_KEPT[row], lane])
        for row in range(_READ + _RICHER_SITUATION):
            features[_COPIED + row, lane] = _rounded(found[row])


@helper
def _rounded(feature: Any) -> Any:
    """What has long faded becomes 0, since its products with weights would be subnormal, and so very slow."""
    return where(abs(feature) < NEARLY_ZERO, 0.0, feature)
