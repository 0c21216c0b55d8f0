"""Choosing the largest of value_j + z_j, with independent shocks z of one of three laws.

Every function takes ``values`` (action, lane) and ``sharpness`` (lane,), the inverse of the shocks' size. Values are
measured from the largest, so that equal values stay tied, and ties are broken evenly, however small the shocks.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from baseline_learners.core.choice.exponential import exp_of_negative
from baseline_learners.core.choice.logit import flaw, largest, logit_choice, logit_probabilities
from limited_info_envs.core.compiled import TINY, Floats, Ints, Words, helper, kernel
from limited_info_envs.core.packs import PACK, any_lane, larger, packs, smaller, where
from limited_info_envs.core.streams import next_word, scramble, to_uniform

_SMALLEST_NOISE = 1e-18
_NEGLIGIBLE, _POINTS = 1e-8, 3


class ShockLaw(NamedTuple):
    choose: Callable[[Floats, Floats, Words, Ints], bool]
    """It says whether the values were numbers."""
    probabilities: Callable[[Floats, Floats], Floats]


def sharpness_of(noise: Floats) -> Floats:
    sharpness: Floats = 1 / noise.clip(min=_SMALLEST_NOISE)
    return sharpness


@kernel
def _uniform_choice(values: Floats, sharpness: Floats, state: Words, actions: Ints) -> bool:
    flaws = 0.0
    for lane in packs(actions.size):
        top, scale, word = largest(values, lane), sharpness[lane], next_word(state, lane)
        best, chosen = 0.0, 0
        for action in range(len(values)):
            lead = (values[action, lane] - top) * scale
            if any_lane(lead > -1):  # Once play settles, most actions are out of reach.
                score = lead + to_uniform(scramble(word, action))
                best, chosen = larger(score, best), where(score > best, action, chosen)
        actions[lane], flaws = chosen, flaws + flaw(top, scale)
    return not any_lane(flaws != 0)


@kernel
def _exponential_choice(values: Floats, sharpness: Floats, state: Words, actions: Ints) -> bool:
    """With z = -log U, the largest value + z is the largest exp(value) / U."""
    flaws = 0.0
    for lane in packs(actions.size):
        top, scale, word = largest(values, lane), sharpness[lane], next_word(state, lane)
        best, chosen = 0.0, 0
        for action in range(len(values)):
            score = exp_of_negative(values[action, lane] - top, scale) / to_uniform(scramble(word, action))
            best, chosen = larger(score, best), where(score > best, action, chosen)
        actions[lane], flaws = chosen, flaws + flaw(top, scale)
    return not any_lane(flaws != 0)


@cache
def _gauss_legendre(points: int) -> tuple[Floats, Floats]:
    nodes, masses = np.polynomial.legendre.leggauss(points)
    return ((nodes + 1) / 2).astype(np.float32), (masses / 2).astype(np.float32)


def _exponential_probabilities(values: Floats, sharpness: Floats) -> Floats:
    """p_j is the integral over s from 0 to 1 of w_j prod_(k != j) (1 - w_k s), where w = exp(value - best)."""
    count = len(values)
    # Half as many points as actions are exact. With many actions far fewer already reach float32's precision.
    points = min(math.ceil(count / 2), math.ceil(2.5 * math.sqrt(count)))
    probabilities = np.empty(values.shape, np.float32)
    _integrate_exponential(values, sharpness, *_gauss_legendre(points), probabilities)
    return probabilities


@kernel
def _integrate_exponential(
    values: Floats, sharpness: Floats, nodes: Floats, masses: Floats, probabilities: Floats
) -> None:
    count, lanes = values.shape
    weights = np.empty((count, PACK), np.float32)
    whole = next(packs(PACK))
    for lane in packs(lanes):
        top = largest(values, lane)
        for action in range(count):
            probabilities[action, lane] = flaw(top, sharpness[lane])
            weights[action, whole] = exp_of_negative(values[action, lane] - top, sharpness[lane])
        for point in range(nodes.size):
            product = masses[point]
            for action in range(count):
                product *= 1 - weights[action, whole] * nodes[point]
            for action in range(count):
                weight = weights[action, whole]
                probabilities[action, lane] += weight * product / (1 - weight * nodes[point])


def _uniform_probabilities(values: Floats, sharpness: Floats) -> Floats:
    """p_j is the integral over the winning score x, from 0 to j's reach, of the product over k != j of F_k(x).

    In units of the shocks' width, an action that is g_k behind the best reaches at most 1 - g_k, and stays below x
    with probability F_k(x) = min(1, x + g_k).
    """
    probabilities = np.empty(values.shape, np.float32)
    if len(values) == 2:
        _uniform_of_two(values, sharpness, probabilities)
    else:
        _integrate_uniform(values, sharpness, *_gauss_legendre(_POINTS), probabilities)
    return probabilities


@kernel
def _uniform_of_two(values: Floats, sharpness: Floats, probabilities: Floats) -> None:
    """The integral in closed form: the action that is g behind wins with probability (1 - g)^2 / 2."""
    for lane in packs(sharpness.size):
        lead = (values[0, lane] - values[1, lane]) * sharpness[lane]
        reach = larger(1 - abs(lead), 0)
        behind = reach * reach / 2 + flaw(largest(values, lane), sharpness[lane])
        probabilities[0, lane], probabilities[1, lane] = (
            where(lead < 0, behind, 1 - behind),
            where(lead < 0, 1 - behind, behind),
        )


@kernel
def _integrate_uniform(values: Floats, sharpness: Floats, nodes: Floats, masses: Floats, probabilities: Floats) -> None:
    """Each lane walks down from x = 1, in pieces on which the integrand is one polynomial."""
    count, lanes = values.shape
    gaps, sums, whole = np.empty((count, PACK), np.float32), np.empty((count, PACK), np.float32), next(packs(PACK))
    rivals = np.empty(count, np.uint32)
    for lane in packs(lanes):
        top, live = largest(values, lane), 0
        for action in range(count):
            gap = gaps[live, whole] = smaller((top - values[action, lane]) * sharpness[lane], 2)
            probabilities[action, lane], sums[live, whole], rivals[live] = 0.0, 0.0, action
            live += any_lane(gap < 1)  # An action that is out of reach in every lane changes nothing.
        upper = 1.0
        lower = _end_of_piece(gaps, live, whole, upper)
        while any_lane(lower < upper):
            width = upper - lower
            x, y, z = lower + nodes[0] * width, lower + nodes[1] * width, lower + nodes[2] * width
            at_x, at_y, at_z = masses[0] * width, masses[1] * width, masses[2] * width
            for rival in range(live):
                gap = gaps[rival, whole]
                at_x, at_y, at_z = at_x * smaller(x + gap, 1), at_y * smaller(y + gap, 1), at_z * smaller(z + gap, 1)
            for rival in range(live):
                gap = gaps[rival, whole]
                # The three points' terms over one denominator, since dividing is slow.
                both, last = (x + gap) * (y + gap), z + gap
                term = ((at_x * (y + gap) + at_y * (x + gap)) * last + at_z * both) / (both * last + TINY)
                sums[rival, whole] += where(1 - gap >= upper, term, 0)
            upper, lower = lower, _end_of_piece(gaps, live, whole, lower)
        for rival in range(live):
            probabilities[rivals[rival], lane] = sums[rival, whole]
        probabilities[0, lane] += flaw(top, sharpness[lane])


@helper
def _end_of_piece(gaps: Floats, live: int, lane: Any, upper: Any) -> Any:
    """The next reach below ``upper``, or ``upper`` itself when no probability is left below it."""
    lower, rivals, left = 0.0, 0.0, 1.0
    for rival in range(live):
        gap = gaps[rival, lane]
        rivals += 1 - gap >= upper
        lower = larger(where(1 - gap >= upper, 0, 1 - gap), lower)
        left *= smaller(upper + gap, 1)
    # Where the polynomial's degree is beyond the rule, a piece is kept so short that it is nearly flat there.
    if any_lane(rivals > 2 * _POINTS):
        growth = 0.0
        for rival in range(live):
            gap = gaps[rival, lane]
            growth += where(1 - gap >= upper, 1 / (upper + gap + TINY), 0)
        lower = where(rivals > 2 * _POINTS, larger(upper - 1.5 / (growth + TINY), lower), lower)
    return where(left > _NEGLIGIBLE, lower, upper)


SHOCK_LAWS = {
    "uniform": ShockLaw(_uniform_choice, _uniform_probabilities),
    "gumbel": ShockLaw(logit_choice, logit_probabilities),
    "exponential": ShockLaw(_exponential_choice, _exponential_probabilities),
}
