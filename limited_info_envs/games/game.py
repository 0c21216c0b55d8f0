"""A stage game, defined by one NumPy function."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from limited_info_envs.core.checks import MAX_ACTIONS, MAX_PLAYERS, InputError, printable, real_array, whole_number
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, kernel
from limited_info_envs.core.packs import packs
from limited_info_envs.games.soundness import check_payoffs, is_built_in

Label = str | int | float
PayoffFunction = Callable[[NDArray[Any]], ArrayLike]

MAX_TABLE_CELLS = 2**24
_QUICK_TABLE_CELLS = 2**21
_RANGE_SAMPLES = 2_000
# A payoff function's temporary arrays should stay in the cache, and below the size at which each one costs page faults.
_SLAB_CELLS = 12_000


def shown(label: Label) -> str:
    """For a table or an axis, without the last digits of a fraction."""
    return f"{label:.6g}" if isinstance(label, float) else printable(str(label))


class Game:
    """A stage game: who can do what in one round, and what it pays.

    Parameters
    ----------
    payoff
        A NumPy function from an array (player, case) of choices to an array (player, case) of payoffs. Each case is
        one combination of choices, and must not affect the others. A small game calls the function for all cases at
        once, and looks payoffs up during play. The function is tried when the game is made, and refused if it draws
        random numbers, mixes cases, overflows or is not as symmetric as it is said to be.
    labels
        For each player, the names of its actions. Where they are numbers, such as demands, ``payoff`` is given the
        labels themselves. Otherwise it is given the actions' positions, counted from 0.
    symmetric
        Whether all players share one role. Otherwise each has its own.
    ordered
        Whether neighbouring actions are alike, as demands are.
    positions
        Whether ``payoff`` is given positions even where the labels are numbers.

    Examples
    --------
    Two firms each produce 1, 2 or 3 units, and sell them at a price of 7 less the total.

    >>> import limited_info_envs as lie
    >>> game = lie.Game(lambda units: units * (7 - units.sum(axis=0)), [[1, 2, 3]] * 2, symmetric=True, ordered=True)
    >>> game.payoffs([0, 2]).tolist()
    [3.0, 9.0]
    """

    def __init__(
        self,
        payoff: PayoffFunction,
        labels: Sequence[Sequence[Label]],
        *,
        symmetric: bool = False,
        ordered: bool = False,
        positions: bool = False,
    ) -> None:
        self.players = whole_number("the number of players", len(labels), 1, MAX_PLAYERS)
        self.actions = tuple(whole_number("the number of actions", len(own), 1, MAX_ACTIONS) for own in labels)
        self.labels: tuple[tuple[Label, ...], ...] = tuple(tuple(np.asarray(own).tolist()) for own in labels)
        self.role_count = 1 if symmetric else self.players
        self.roles = tuple(seat % self.role_count for seat in range(self.players))
        self.ordered = ordered
        self._payoff, self._is_built_in = payoff, is_built_in(payoff)
        self._takes_positions = positions or all(isinstance(own[0], str) for own in self.labels)
        if repeated := [own for own in self.labels if len(set(own)) < len(own)]:
            raise InputError(f"a player's actions must differ from each other; got {repeated[0]}")
        if symmetric and len(set(self.labels)) > 1:
            raise InputError(f"in a symmetric game all players have the same actions; got {self.labels}")
        if not self._is_built_in:
            check_payoffs(self._evaluate, self.actions, symmetric)

    @property
    def profiles(self) -> int:
        """The number of profiles, that is, of ways to pick one action for each player."""
        return math.prod(self.actions)

    def payoffs(self, actions: ArrayLike) -> Doubles:
        """Compute each player's payoff, in double precision.

        Parameters
        ----------
        actions
            One profile (player,) or many (player, ...). Actions are positions counted from 0, not labels.

        Returns
        -------
        ndarray
            The payoffs, in the shape of ``actions``.
        """
        profiles = np.asarray(actions)
        cases = profiles.reshape(self.players, -1) if profiles.shape[:1] == (self.players,) else None
        if cases is None or cases.dtype.kind not in "iu" or ((cases < 0) | (self.actions <= cases.T).T).any():
            last = tuple(count - 1 for count in self.actions)
            raise InputError(f"a profile has one action a player, from 0 up to {last}; got {actions!r}")
        return self._evaluate(cases).reshape(profiles.shape)

    @cached_property
    def table(self) -> Doubles:
        """All payoffs, indexed [player, first player's action, second player's action, ...]."""
        if self.profiles * self.players > MAX_TABLE_CELLS:
            raise InputError(f"this game has too many profiles to list: the limit is {MAX_TABLE_CELLS:,} payoffs")
        table = self.payoffs(np.indices(self.actions))
        table.flags.writeable = False
        return table

    def own_table(self, seat: int) -> Doubles:
        """One player's payoffs, indexed by its own action first and then the others' in seat order."""
        table: Doubles = np.moveaxis(self.table[seat], seat, 0)
        return table

    @cached_property
    def payoff_ranges(self) -> list[tuple[float, float]]:
        """Each player's lowest and highest payoff. For a game too large to list, over extreme and sampled profiles."""
        payoffs = self.table.reshape(self.players, -1) if self.is_small else self._evaluate(self._sample_profiles())
        return list(zip(payoffs.min(axis=1).tolist(), payoffs.max(axis=1).tolist(), strict=True))

    def pays_in_kernels(self, forgone: bool) -> bool:
        """Whether `pay`, and with ``forgone`` also `pay_forgone`, do nothing but call kernels."""
        return type(self) is Game and self._lookup is not None

    def pay(self, actions: Ints, payoffs: Floats) -> None:
        """Fill ``payoffs`` (player, lane) from valid ``actions`` (player, lane). This is the engine's fast path."""
        lookup = self._lookup
        if lookup is not None:
            _pay_from_table(lookup[0], lookup[1], actions, payoffs)
            return
        width = max(_SLAB_CELLS // self.players, 64)
        for first in range(0, actions.shape[1], width):
            payoffs[:, first : first + width] = self._evaluate(actions[:, first : first + width])

    def pay_forgone(self, actions: Ints, forgone: Floats) -> None:
        """Fill ``forgone`` (player, action, lane) with what each action would have paid against the others' play."""
        if self._lookup is not None:
            _forgone_from_table(*self._lookup, actions, forgone)
            return
        changed, payoffs = actions.copy(), np.empty(actions.shape, np.float32)
        for seat, count in enumerate(self.actions):
            for action in range(count):
                changed[seat] = action
                self.pay(changed, payoffs)
                forgone[seat, action] = payoffs[seat]
            changed[seat] = actions[seat]

    def _evaluate(self, actions: Indices, dtype: DTypeLike | None = None) -> Doubles:
        chosen = self._chosen(actions)
        payoffs = real_array("payoffs", self._payoff(chosen if dtype is None else chosen.astype(dtype)), copy=None)
        if payoffs.shape != actions.shape:
            raise InputError(f"the payoff function must return (player, case) = {actions.shape}; got {payoffs.shape}")
        return payoffs

    def _chosen(self, actions: Indices) -> NDArray[Any]:
        positions: Indices = np.array(actions, np.int32 if self._is_built_in else np.int64, order="C")
        if self._takes_positions:
            return positions
        values, starts = self._values
        chosen: NDArray[Any] = values.take(positions + starts)
        return chosen

    @cached_property
    def _values(self) -> tuple[NDArray[Any], Indices]:
        """All players' labels as numbers, end to end, and where each player's start."""
        values = np.concatenate(
            [np.arange(len(own)) if isinstance(own[0], str) else np.array(own) for own in self.labels]
        )
        return values, np.cumsum((0, *self.actions[:-1]))[:, None]

    @property
    def is_small(self) -> bool:
        """Whether payoffs are looked up in `table`."""
        return self.profiles * self.players <= _QUICK_TABLE_CELLS and self.players < 32

    @cached_property
    def _lookup(self) -> tuple[Floats, Ints] | None:
        if not self.is_small:
            return None
        return self.table.reshape(self.players, -1).astype(np.float32), np.array(self.actions, np.int32)

    def _sample_profiles(self) -> Indices:
        """One player against a crowd that agrees, where payoffs tend to peak, and profiles at random."""
        random = np.random.default_rng(0)
        shape = (self.players, _RANGE_SAMPLES)
        own, crowd = np.clip(random.uniform(-0.5, 1.5, (2, _RANGE_SAMPLES)), 0, 1)
        loner = np.arange(self.players)[:, None] == np.arange(_RANGE_SAMPLES) % self.players
        positions = np.hstack([np.where(loner, own, crowd), random.random(shape)])
        profiles: Indices = np.rint(positions * (np.array(self.actions)[:, None] - 1)).astype(np.int32)
        return profiles


@kernel
def _profile_numbers(counts: Ints, actions: Ints) -> Ints:
    players, lanes = actions.shape
    numbers = np.empty(lanes, np.int32)
    for lane in packs(lanes):
        number = actions[0, lane]
        for player in range(1, players):
            number = number * counts[player] + actions[player, lane]
        numbers[lane] = number
    return numbers


@kernel
def _pay_from_table(table: Floats, counts: Ints, actions: Ints, payoffs: Floats) -> None:
    if len(actions) == 2:  # The usual case needs no array in between.
        columns = counts[1]
        for lane in range(actions.shape[1]):
            number = np.uint32(actions[0, lane] * columns + actions[1, lane])
            payoffs[0, lane], payoffs[1, lane] = table[0, number], table[1, number]
        return
    numbers = _profile_numbers(counts, actions)
    for player in range(actions.shape[0]):
        for lane in range(actions.shape[1]):
            payoffs[player, lane] = table[player, np.uint32(numbers[lane])]


@kernel
def _forgone_from_table(table: Floats, counts: Ints, actions: Ints, forgone: Floats) -> None:
    numbers = _profile_numbers(counts, actions)
    stride = table.shape[1]
    for player in range(actions.shape[0]):
        stride //= counts[player]
        for action in range(counts[player]):
            for lane in range(actions.shape[1]):
                changed = numbers[lane] + (action - actions[player, lane]) * stride
                forgone[player, action, lane] = table[player, np.uint32(changed)]
