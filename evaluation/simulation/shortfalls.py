"""How much more the players could have earned: their regret, and their distance from equilibrium.

The distance uses the probabilities with which players chose, and not what they happened to draw. The best reply to a
run's draws would gain from luck alone, even at an exact mixed equilibrium.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from baseline_learners.core.sampling import sample
from limited_info_envs.core.checks import MAX_PLAYERS
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, Mask, kernel
from limited_info_envs.core.packs import packs, where
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.engine import Engine

_PURPOSE = MAX_PLAYERS + 1
_DRAWS = 4


class Shortfalls:
    """Call `note` for every player before each step, and `add` after it. Arrays are (seat, action, group, lane)."""

    def __init__(self, engine: Engine, seed: int, runs: Indices) -> None:
        game = engine.design.game
        shape = game.players, max(game.actions), engine.groups, engine.lanes
        self._engine, self._mix = engine, np.zeros(shape, np.float32)
        self._would_earn, self._mixes = np.zeros(shape), np.zeros(shape)
        is_pair = game.players == 2 and game.is_small
        self._worth = _AgainstPartner(engine, self._mix) if is_pair else _AgainstDraws(engine, self._mix, seed, runs)

    def note(self, seat: int, columns: slice, forecast: Floats) -> None:
        """The probabilities (action, column) of the coming decision."""
        error = np.float32(self._engine.design.protocol.action_error)
        _note(forecast, error, columns.start or 0, self._mix[seat].reshape(self._mix.shape[1], -1))

    def add(self, measured: Mask) -> None:
        _add(self._engine.forgone.reshape(self._mix.shape), measured, self._would_earn)
        _add(self._mix, measured, self._mixes)
        self._worth.add(measured)

    def totals(self, earned: Doubles) -> Doubles:
        """(row, lane): each agent's regret, and then the distance, all summed over the rounds."""
        counts, lanes = self._engine.design.game.actions, self._engine.lanes
        best = np.array([own[:count].max(axis=0) for own, count in zip(self._would_earn, counts, strict=True)])
        gains = []
        for count, mixes, (one, other) in zip(counts, self._mixes, self._worth.by_seat(), strict=True):
            shares = mixes[:count] / np.maximum(sum(mixes), np.finfo(float).tiny)
            gains += list((_gain(one[:count], other, shares) + _gain(other[:count], one, shares)) / 2)
        return np.vstack([(best - earned).swapaxes(0, 1).reshape(-1, lanes), sum(gains) / len(gains)])


def _gain(to_pick: Doubles, to_judge: Doubles, shares: Doubles) -> Any:
    """Sums run row by row, since NumPy would add a single lane in another order."""
    best = np.take_along_axis(to_judge, to_pick.argmax(axis=0)[None], axis=0)
    return sum(shares * (best - to_judge[: len(shares)]))


class _AgainstPartner:
    """What each action is worth against the partner's probabilities, exactly."""

    def __init__(self, engine: Engine, mix: Floats) -> None:
        self._engine, self._mix, self._faced = engine, mix, np.zeros(mix.shape)

    def add(self, measured: Mask) -> None:
        _add_partners(self._mix, self._engine.seating.occupant, measured, self._faced)

    def by_seat(self) -> Iterator[tuple[Doubles, Doubles]]:
        for seat, faced in enumerate(self._faced):
            tables = np.array([game.own_table(seat) for game in self._engine.design.games]).T
            types = self._engine.types[seat].reshape(faced.shape[1:])
            worth: Any = sum(against[:, types] * weight for against, weight in zip(tables, faced, strict=False))
            yield worth, worth


class _AgainstDraws:
    """In a larger game, two estimates of it from fresh draws. A reply that one of them picks is judged by the other."""

    def __init__(self, engine: Engine, mix: Floats, seed: int, runs: Indices) -> None:
        self._engine, self._mix = engine, mix.reshape(*mix.shape[:2], -1)
        self._streams = Streams(seed, (runs * engine.groups + np.arange(engine.groups)[:, None]).ravel(), _PURPOSE)
        self._actions, self._halves = engine.actions.copy(), np.zeros((2, *mix.shape))
        self._results = engine.payoffs.copy(), engine.forgone.copy(), engine.others.copy()

    def add(self, measured: Mask) -> None:
        for draw in range(2 * _DRAWS):
            for mix, actions in zip(self._mix, self._actions, strict=True):
                sample(mix, self._streams.state, actions)
            self._engine.pay(self._actions, *self._results)
            _add(self._results[1].reshape(self._halves.shape[1:]), measured, self._halves[draw % 2])

    def by_seat(self) -> Iterator[tuple[Doubles, Doubles]]:
        first, second = self._halves / _DRAWS
        return zip(first, second, strict=True)


@kernel
def _note(forecast: Floats, error: float, first: int, mix: Floats) -> None:
    for action in range(len(forecast)):
        row = mix[action, first : first + forecast.shape[1]]
        for lane in packs(row.size):
            row[lane] = forecast[action, lane] * (1 - error) + error / len(forecast)


@kernel
def _add(values: Floats, measured: Mask, totals: Doubles) -> None:
    for seat in range(len(values)):
        for action in range(values.shape[1]):
            own, sums = values[seat, action], totals[seat, action]
            for group in range(len(own)):
                for lane in packs(measured.size):
                    sums[group, lane] += where(measured[lane], own[group, lane], 0.0)


@kernel
def _add_partners(mix: Floats, occupant: Ints, measured: Mask, faced: Doubles) -> None:
    groups = mix.shape[2]
    for place in range(2 * groups):
        for lane in range(measured.size):
            if measured[lane]:
                seat, group = divmod(occupant[place, lane], groups)
                other_seat, other_group = divmod(occupant[(place + groups) % (2 * groups), lane], groups)
                for action in range(mix.shape[1]):
                    faced[seat, action, group, lane] += mix[other_seat, action, other_group, lane]
