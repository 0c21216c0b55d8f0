"""A family of games, from which nature draws one for each episode.

A game is never stored. Each payoff is a hash of the draw, the player and the actions, so drawing a game costs nothing
however many actions it has.
"""

from functools import cached_property, partial
from typing import Any, NoReturn

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, helper, kernel
from limited_info_envs.core.packs import as_float, as_int, as_word, larger, packs
from limited_info_envs.core.streams import scramble, to_uniform
from limited_info_envs.games.chance import RandomBits
from limited_info_envs.games.game import NO_DRAWS, Game

_NARROWEST, _WIDEST = 0.2, 1.0
"""The distance between the knots of an ordered game, as a share of its range of actions."""
_INFLUENCE, _SPACING, _OWN, _JOINT, _PLAYER = range(1, 6)


class RandomGame(Game):
    """`random_games` gives the formula."""

    is_drawn_anew = True

    def __init__(self, actions: int, players: int, symmetric: bool, ordered: bool) -> None:
        labels = range(actions) if ordered else [f"action {each}" for each in range(actions)]
        super().__init__(_no_one_game, [labels] * players, symmetric=symmetric, ordered=ordered, positions=True)
        self.chance, self._shape = RandomBits(), (actions, symmetric, ordered)

    def in_episode(self, draws: Ints) -> Game:
        payoff, symmetric = partial(_payoffs_in, self._shape, draws.item()), self.role_count == 1
        return Game(payoff, self.labels, symmetric=symmetric, ordered=self.ordered, positions=True)

    @cached_property
    def payoff_ranges(self) -> list[tuple[float, float]]:
        return [(0.0, 1.0)] * self.players

    @property
    def is_small(self) -> bool:
        return False

    @property
    def can_list(self) -> bool:
        return False

    @cached_property
    def table(self) -> Doubles:
        _no_one_game()

    def payoffs_at(self, profiles: Indices, draws: Indices) -> Doubles:
        return _payoffs_in(self._shape, draws, profiles)

    def pays_in_kernels(self, forgone: bool) -> bool:
        return True

    def pay(self, actions: Ints, payoffs: Floats, draws: Ints = NO_DRAWS) -> None:
        _pay(self._shape, draws if draws.size else _no_one_game(), actions, payoffs)

    def pay_forgone(self, actions: Ints, forgone: Floats, draws: Ints = NO_DRAWS) -> None:
        _pay_forgone(self._shape, draws if draws.size else _no_one_game(), actions, forgone)


def _no_one_game(*_: Any) -> NoReturn:
    raise InputError("random games have no one table of payoffs; env.game_of(copy) gives the game that a copy plays")


def _payoffs_in(shape: tuple[int, bool, bool], draws: Any, profiles: Indices) -> Doubles:
    payoffs = np.empty(profiles.shape, np.float32)
    _pay(shape, np.full(profiles.shape[1], draws, np.int32), np.array(profiles, np.int32, order="C"), payoffs)
    return payoffs.astype(np.float64)


@helper
def _hash(word: Any, number: Any) -> Any:
    mixed = scramble(word, number)
    return mixed ^ (mixed >> 16)


@helper
def _between_knots(key: Any, place: Any) -> Any:
    """A uniform number at each whole ``place``, and a straight line between two of them."""
    knot = as_int(place)
    low, high = to_uniform(scramble(key, knot)), to_uniform(scramble(key, knot + 1))
    return low + (place - as_float(knot)) * (high - low)


@helper
def _situation(shape: Any, draws: Ints, actions: Ints, seat: int, lane: Any) -> Any:
    """All of a player's payoff that does not depend on its own action."""
    count, symmetric, ordered = shape
    key = _hash(as_word(draws[lane]), _PLAYER + (0 if symmetric else seat))
    influence = to_uniform(scramble(key, _INFLUENCE)) * (len(actions) > 1)
    per_action, onward, joint = as_float(1.0), as_float(0.0), _hash(key, _JOINT)
    if ordered:
        spacing = _NARROWEST + (_WIDEST - _NARROWEST) * to_uniform(scramble(key, _SPACING))
        per_action, total = 1 / larger(spacing * (count - 1), 1.0), -actions[seat, lane]
        for other in range(len(actions)):
            total += actions[other, lane]
        place = as_float(total) * per_action / max(len(actions) - 1, 1)
        below, above = _hash(joint, as_int(place)), _hash(joint, as_int(place) + 1)
        onward = place - as_float(as_int(place))
    else:
        below = joint
        for other in range(len(actions)):
            if other != seat:
                below += _hash(joint, actions[other, lane])
        above = below
    return influence, per_action, _hash(key, _OWN), below, above, onward


@helper
def _payoff(ordered: bool, situation: Any, action: Any) -> Any:
    influence, per_action, own_key, below, above, onward = situation
    if ordered:
        place = as_float(action) * per_action
        own, joint = _between_knots(own_key, place), _between_knots(below, place)
        joint += onward * (_between_knots(above, place) - joint)
    else:
        own, joint = to_uniform(scramble(own_key, action)), to_uniform(scramble(below, action))
    return own + influence * (joint - own)


@kernel
def _pay(shape: Any, draws: Ints, actions: Ints, payoffs: Floats) -> None:
    for seat in range(len(actions)):
        for lane in packs(draws.size):
            payoffs[seat, lane] = _payoff(shape[2], _situation(shape, draws, actions, seat, lane), actions[seat, lane])


@kernel
def _pay_forgone(shape: Any, draws: Ints, actions: Ints, forgone: Floats) -> None:
    for seat in range(len(actions)):
        for lane in packs(draws.size):
            situation = _situation(shape, draws, actions, seat, lane)
            for action in range(forgone.shape[1]):
                forgone[seat, action, lane] = _payoff(shape[2], situation, as_int(action))
