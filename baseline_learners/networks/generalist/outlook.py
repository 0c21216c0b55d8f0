"""What a player who was told the game can see in it at a glance, for any number of players.

The others' choices are listed where they are few. Otherwise a fixed sample of them stands for all.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from limited_info_envs.core.compiled import Doubles, Floats, Indices
from limited_info_envs.games.game import Game
from limited_info_envs.games.seat import Knowledge, Seat

# Rows of `Outlook.by_action`.
LEVEL_1, LEVEL_2, AGAINST_CROWD, WORST, BEST, LEADING, COORDINATING, COOPERATING, GIFT, KINDNESS = range(10)
ROWS = 10

_MOST_CASES, _FEWEST_CASES, _MOST_CROWDS, _MOST_REPLIES, _MOST_PAYOFFS = 1024, 16, 101, 21, 4_000_000
_LEVEL_1_PRECISION = 3.0
"""Per unit of what is at stake, with which a player of level 2 expects the others to choose."""


class Outlook(NamedTuple):
    """Payoffs are on a scale from 0 for the seat's lowest to 1 for its highest. Without knowledge, all is 0."""

    by_action: Floats
    """(row, action), where the rows are

    - the mean payoff against uniform play, against players who reply to that, and against a crowd that acts alike,
    - the lowest and the highest payoff,
    - the payoff if the others see the action coming and reply selfishly,
    - the most that the player and the others can both get,
    - what the action adds to another player's mean payoff, and the same from 0 for the least to 1 for the most.
    """
    stakes: float
    """How much a player's own action matters, on average over the others' choices. See `spread_per_deviation`."""
    span: float
    """The highest payoff less the lowest."""
    security: float
    """The most that one action is sure to pay."""
    meanest: float
    kindest: float
    """The lowest and the highest mean over own actions that the others can bring about."""
    common_interest: float
    """How far the group's mean payoff can move, as a share of the span. It is 0 in a constant-sum game."""
    sharing: float
    """By how much the group's highest mean payoff exceeds what all can get at once, as a share of the span."""


def outlook_of(seat: Seat) -> Outlook:
    if seat.knowledge is None:
        return Outlook(np.zeros((ROWS, seat.actions), np.float32), 0, 0, 0, 0, 0, 0, 0)
    return _outlook(seat.knowledge, seat.pace, seat.payoff_range)


def spread_per_deviation(actions: int) -> float:
    """The spread of payoffs is their mean absolute deviation, in units that make it the range if they rise evenly.

    The range itself would overstate what is at stake where few actions pay at all.
    """
    return float(1 / np.abs(np.linspace(-0.5, 0.5, actions)).mean())


def _spread(payoffs: Doubles) -> Doubles:
    found: Doubles = np.abs(payoffs - payoffs.mean(axis=0)).mean(axis=0) * spread_per_deviation(len(payoffs))
    return found


@lru_cache(64)
def _outlook(known: Knowledge, pace: int, payoff_range: tuple[float, float]) -> Outlook:
    """A player is not told its payoff type, so it takes the mean over types."""
    low, high = payoff_range
    by_type = [_read(game, known.position, low / pace, (high - low or 1) / pace) for game in known.games]
    by_action, *numbers = (np.mean(each, axis=0) for each in zip(*by_type, strict=True))
    return Outlook(by_action.astype(np.float32), *map(float, numbers))


def _read(game: Game, position: int, zero: float, unit: float) -> Outlook:
    uniform = [np.full(count, 1 / count) for count in game.actions]
    (own, theirs), chances = _payoffs(game, position, others := _others(game, position, uniform)), others[1]
    crowd_own, crowd_theirs = _payoffs(game, position, _crowds(game, position))
    level_1, level_2 = own @ chances, _against_level_1(game, position, uniform)
    gift, stakes = theirs @ chances, _spread(own) @ chances
    own, theirs = np.hstack([own, crowd_own]), np.hstack([theirs, crowd_theirs])
    together = np.minimum(crowd_own, crowd_theirs).max(axis=1)
    is_alone, span = game.players == 1, np.ptp(game.payoff_ranges[position])
    leading = level_1 if is_alone else _leading(game, position)
    levels = (np.array([level_1, level_2, crowd_own.mean(axis=1), own.min(axis=1), own.max(axis=1)]) - zero) / unit
    security = own.min(axis=1).max()
    gains = leading - security, np.minimum(together, leading) - security, together - (security + leading.max()) / 2
    aims = np.maximum(gains, 0) / unit * (not is_alone)
    gifts = (gift - gift.mean()) / unit * (not is_alone)
    kindness = (gifts - gifts.min()) / np.ptp(gifts) if np.ptp(gifts) > 1e-6 else np.full(len(gifts), 0.5)
    means, totals = (own.mean(axis=0) - zero) / unit, own + (game.players - 1) * theirs
    return Outlook(
        np.vstack([levels, aims, gifts, kindness]),
        float(stakes / unit),
        span / unit,
        levels[WORST].max(),
        means.min(),
        means.max(),
        min(np.ptp(totals) / game.players / (span or 1), 1) * (not is_alone),
        max(totals.max() / game.players - together.max(), 0) / (span or 1),
    )


def _against_level_1(game: Game, position: int, uniform: list[Doubles]) -> Doubles:
    by_role = {}
    for role in {game.roles[seat] for seat in range(game.players) if seat != position}:
        own, _ = _payoffs(game, role, others := _others(game, role, uniform))
        values, stakes = own @ others[1], _spread(own) @ others[1]
        weights = np.exp(_LEVEL_1_PRECISION * (values - values.max()) / (stakes or 1))
        by_role[role] = weights / weights.sum()
    others = _others(game, position, [by_role.get(role, mix) for role, mix in zip(game.roles, uniform, strict=True)])
    found: Doubles = _payoffs(game, position, others)[0] @ others[1]
    return found


def _leading(game: Game, position: int) -> Doubles:
    """The others act alike, in the way that one of them would regret least. Among equals they take their best."""
    others, count = np.delete(np.arange(game.players), position), game.actions[position]
    crowds = _crowds(game, position, min(_MOST_REPLIES, math.isqrt(_affordable(game, position))))[0]
    own, crowd, deviation = np.indices((count, crowds.shape[1], crowds.shape[1])).reshape(3, -1)
    profiles = np.insert(crowds[:, crowd], position, own, axis=0)
    profiles[others[0]] = crowds[0, deviation]
    paid = game.payoffs(profiles)[[position, others[0]]].reshape(2, count, crowds.shape[1], -1)
    mine, theirs = paid.diagonal(axis1=2, axis2=3)
    appeal = (theirs - paid[1].max(axis=2) + 1e-6 * theirs).round(12)
    is_reply = appeal == appeal.max(axis=1, keepdims=True)
    leading: Doubles = (mine * is_reply).sum(axis=1) / is_reply.sum(axis=1)
    return leading


def _affordable(game: Game, position: int) -> int:
    cost = game.actions[position] * game.players * game.role_count * (1 if game.is_small else game.draw_count)
    return max(_MOST_PAYOFFS // cost, _FEWEST_CASES)


def _others(game: Game, position: int, mixes: list[Doubles]) -> tuple[Indices, Doubles]:
    """The others' actions (other, case) when each seat follows its mix, and the chance of each case."""
    rest, cases = mixes[:position] + mixes[position + 1 :], min(_affordable(game, position), _MOST_CASES)
    if (count := math.prod(map(len, rest))) <= cases:
        profiles = np.indices([*map(len, rest)]).reshape(len(rest), count)
        return profiles, np.prod([np.ones(count), *(mix[own] for mix, own in zip(rest, profiles, strict=True))], axis=0)
    random, evenly = np.random.default_rng(0), (np.arange(cases) + 0.5) / cases
    profiles = np.array([np.searchsorted(mix.cumsum()[:-1], random.permutation(evenly)) for mix in rest])
    return profiles, np.full(cases, 1 / cases)


def _crowds(game: Game, position: int, most: int = _MOST_CROWDS) -> tuple[Indices, Doubles]:
    """Cases in which all the others act alike, where payoffs tend to peak."""
    counts = np.delete(game.actions, position)
    places = np.linspace(0, 1, min(counts.max(initial=1), most, _affordable(game, position)))
    return np.rint(np.outer(counts - 1, places)).astype(int), np.full(len(places), 1 / len(places))


def _payoffs(game: Game, position: int, others: tuple[Indices, Doubles]) -> tuple[Doubles, Doubles]:
    """The player's own and the others' mean, each as (own action, case). Alone, a player stands for the others too."""
    own, count = np.arange(game.actions[position]), others[0].shape[1]
    paid = game.payoffs(np.insert(np.tile(others[0], len(own)), position, own.repeat(count), axis=0))
    theirs = np.delete(paid, position, axis=0) if game.players > 1 else paid
    return paid[position].reshape(-1, count), theirs.mean(axis=0).reshape(-1, count)
