"""The check that a payoff function passes when its game is made. Each of these slips would give plausible payoffs."""

import inspect
import math
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from limited_info_envs.core.checks import InputError, is_ours, require
from limited_info_envs.core.compiled import Doubles, Indices

Evaluate = Callable[..., Doubles]
"""From profiles (player, case), and perhaps the type in which the payoff function is to be given them."""

_CELLS, _FEWEST_CASES, _MOST_CASES = 2**14, 32, 1024
_REPEATS, _FEW = 20, 16
_ROUNDING = 1e-5
_RANDOM = (
    "the payoff function gives different payoffs for the same profile, as if it drew random numbers; let the "
    "game draw them with chance=, or use payoff_noise= for noise"
)


def is_built_in(payoff: object) -> bool:
    """Whether all its code is the library's, which the tests check."""
    parts = (payoff.func, *payoff.args, *payoff.keywords.values()) if isinstance(payoff, partial) else (payoff,)
    return callable(payoff) and all(is_ours(each) or each is np.square for each in parts if callable(each))


def check_payoffs(evaluate: Evaluate, actions: Sequence[int], symmetric: bool) -> None:
    profiles = _profiles(actions)
    payoffs, few = evaluate(profiles), profiles[:, :_FEW]
    tolerance = _tolerance(payoffs)

    def agree(other: Doubles, cases: Any = slice(None)) -> bool:
        return bool((np.abs(other - payoffs[:, cases]) <= tolerance[:, cases]).all())

    require(agree(evaluate(profiles)), _RANDOM)
    # One draw may serve all the cases of a call.
    first = evaluate(few)
    require(all((np.abs(evaluate(few) - first) <= tolerance[:, :_FEW]).all() for _ in range(_REPEATS)), _RANDOM)

    some = np.arange(profiles.shape[1])[::-3]
    alone = np.hstack([evaluate(profile[:, None]) for profile in few.T])
    require(
        agree(alone, slice(_FEW)) and agree(evaluate(profiles[:, some]), some),
        "a profile's payoffs depend on the other cases; reduce over axis 0 only, as in mean(axis=0)",
    )

    if (with_fractions := _given_floats(evaluate, profiles)) is not None:
        require(
            agree(with_fractions),
            "the payoff function is given whole numbers, and they overflow or lose their fractions in it; start it "
            "with actions = actions.astype(float)",
        )

    if symmetric:
        check_symmetry(evaluate, actions)


def check_symmetry(evaluate: Evaluate, actions: Sequence[int]) -> None:
    profiles, seats = _profiles(actions), np.arange(len(actions))
    payoffs = evaluate(profiles)
    for order in (np.roll(seats, 1), seats[::-1]):
        require(
            (np.abs(evaluate(profiles[order])[np.argsort(order)] - payoffs) <= _tolerance(payoffs)).all(),
            "the game is declared symmetric, but payoffs depend on the seat, perhaps only where players tie; "
            "correct the payoff function, or leave out symmetric=True",
        )


def require_two_arguments(payoff: Callable[..., Any]) -> None:
    try:
        inspect.signature(payoff).bind(None, None)
    except TypeError:
        raise InputError("with chance=, the payoff function must take two arguments: payoff(actions, draw)") from None


def _tolerance(payoffs: Doubles) -> Doubles:
    sizes = np.abs(payoffs)
    tolerance: Doubles = _ROUNDING * (sizes + np.median(sizes)) + _ROUNDING**2 * sizes.max()
    return tolerance


def _profiles(actions: Sequence[int]) -> Indices:
    """All of a small game's, several times over. In a large game, many have ties or extreme actions."""
    random, counts = np.random.default_rng(0), np.array(actions)[:, None]
    cases = min(max(_CELLS // len(actions), _FEWEST_CASES), _MOST_CASES)
    if (total := math.prod(actions)) <= cases and len(actions) < 32:
        numbers = np.concatenate([random.permutation(total), random.integers(total, size=cases - total)])
        return np.array(np.unravel_index(numbers, actions))
    own, common = random.random((len(actions), cases)), np.clip(random.uniform(-0.1, 1.1, cases), 0, 1)
    conforms = random.random(own.shape) < random.choice([0, 0.5, 1], cases)
    profiles: Indices = np.minimum(np.where(conforms, common, own) * counts, counts - 1).astype(int)
    return profiles


def _given_floats(evaluate: Evaluate, profiles: Indices) -> Doubles | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return evaluate(profiles, np.float64)
    except Exception:  # It needs whole numbers, for instance to look payoffs up.
        return None
