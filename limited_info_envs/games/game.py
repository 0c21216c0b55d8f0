"""A stage game, defined by one NumPy function."""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from limited_info_envs.core.checks import MAX_ACTIONS, MAX_PLAYERS, InputError, printable, real_array, whole_number
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, kernel
from limited_info_envs.core.packs import packs
from limited_info_envs.games.chance import Chance, RandomBits
from limited_info_envs.games.soundness import check_payoffs, check_symmetry, is_built_in, require_two_arguments

Label = str | int | float
PayoffFunction = Callable[..., ArrayLike]

MAX_TABLE_CELLS = 2**24
_QUICK_TABLE_CELLS = 2**21
_MOST_EVALUATED = 2**28
_RANGE_SAMPLES = 2_000
# A payoff function's temporary arrays should stay in the cache, and below the size at which each one costs page faults.
_SLAB_CELLS = 12_000
NO_DRAWS: Ints = np.empty(0, np.int32)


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
    chance
        A draw of nature, which is made anew for each group and round. It is a list of equally likely numbers, or a
        dict from numbers to their probabilities, with up to 65,536 entries. The function is then called as
        ``payoff(actions, draw)``, where ``draw`` is an array (case,) of those numbers.
    draw_name
        What players call the draw, such as ``"demand"``. If it has a name, full feedback shows it after each round.
    rule
        Sentences that explain the payoffs and any draw to players who know the game, in prompts and in oTree.

    Examples
    --------
    Two firms each produce 1, 2 or 3 units, and sell them at a price of 7 less the total.

    >>> import limited_info_envs as lie
    >>> game = lie.Game(lambda units: units * (7 - units.sum(axis=0)), [[1, 2, 3]] * 2, symmetric=True, ordered=True)
    >>> game.payoffs([0, 2]).tolist()
    [3.0, 9.0]

    One player stakes up to 2 on the throw of a die, and wins on a 5 or a 6.

    >>> bet = lie.Game(lambda stake, die: stake * (4 * (die > 4) - 1), [[0, 1, 2]], chance=range(1, 7))
    >>> bet.payoffs([2]).round(2).tolist(), bet.payoff_ranges
    ([0.67], [(-2.0, 6.0)])
    """

    is_drawn_anew = False
    """Whether nature's draw lasts for a whole episode, so that each episode has a game of its own."""

    def __init__(
        self,
        payoff: PayoffFunction,
        labels: Sequence[Sequence[Label]],
        *,
        symmetric: bool = False,
        ordered: bool = False,
        positions: bool = False,
        chance: Iterable[float] | Mapping[Any, float] | None = None,
        draw_name: str = "",
        rule: str = "",
    ) -> None:
        self.players = whole_number("the number of players", len(labels), 1, MAX_PLAYERS)
        self.actions = tuple(whole_number("the number of actions", len(own), 1, MAX_ACTIONS) for own in labels)
        self.labels: tuple[tuple[Label, ...], ...] = tuple(tuple(np.asarray(own).tolist()) for own in labels)
        self.role_count = 1 if symmetric else self.players
        self.roles = tuple(seat % self.role_count for seat in range(self.players))
        self.ordered, self.draw_name, self.rule = ordered, str(draw_name), str(rule)
        self.chance: Chance | RandomBits | None = None if chance is None else Chance.of(chance)
        self._payoff, self._is_built_in = payoff, is_built_in(payoff)
        self._takes_positions = positions or all(isinstance(own[0], str) for own in self.labels)
        if repeated := [own for own in self.labels if len(set(own)) < len(own)]:
            raise InputError(f"a player's actions must differ from each other; got {repeated[0]}")
        if symmetric and len(set(self.labels)) > 1:
            raise InputError(f"in a symmetric game all players have the same actions; got {self.labels}")
        if draw_name and chance is None:
            raise InputError("draw_name names a draw of nature, so the game needs chance= too")
        if not self._is_built_in:
            self._check(symmetric)

    @property
    def profiles(self) -> int:
        """The number of profiles, that is, of ways to pick one action for each player."""
        return math.prod(self.actions)

    def payoffs(self, actions: ArrayLike) -> Doubles:
        """Compute each player's payoff, in double precision. In a game with chance it is the expected payoff.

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
        if self.draw_count > 1 and self.is_small:  # The mean over draws is then worked out only once.
            return self.table.reshape(self.players, -1)[:, np.ravel_multi_index(tuple(profiles), self.actions)]
        return self._expected(cases).reshape(profiles.shape)

    def payoffs_at(self, profiles: Indices, draws: Indices) -> Doubles:
        """The payoffs (player, case) of valid ``profiles`` (player, case), after the engine's ``draws`` (case,)."""
        return self._evaluate(profiles, draws)

    def in_episode(self, draws: Ints) -> "Game":
        """The game of an episode for which the engine holds these draws. Most games are the same in all."""
        return self

    def possible_payoffs(self, profiles: Indices) -> Iterator[Doubles]:
        """Arrays (outcome, player, case) that together hold every payoff which these profiles can bring."""
        return (payoffs for _, payoffs in self._by_draw(profiles))

    @cached_property
    def table(self) -> Doubles:
        """All expected payoffs, indexed [player, first player's action, second player's action, ...]."""
        if not self.can_list:
            raise InputError(f"this game has too many profiles to list: the limit is {MAX_TABLE_CELLS:,} payoffs")
        table = self._expected(_all_profiles(self.actions)).reshape(self.players, *self.actions)
        table.flags.writeable = False
        return table

    def table_by_draw(self) -> Doubles:
        """Like `table`, but with a first axis for the values of chance, in rising order."""
        by_draw = np.concatenate([payoffs for _, payoffs in self._by_draw(_all_profiles(self.actions))])
        return by_draw.reshape(-1, self.players, *self.actions)

    def own_table(self, seat: int) -> Doubles:
        """One player's payoffs, indexed by its own action first and then the others' in seat order."""
        table: Doubles = np.moveaxis(self.table[seat], seat, 0)
        return table

    @cached_property
    def payoff_ranges(self) -> list[tuple[float, float]]:
        """Each player's lowest and highest payoff. For a game too large to list, over extreme and sampled profiles."""
        if self.is_small and self.chance is None:
            found: Iterable[Doubles] = [self.table.reshape(self.players, -1)]
        else:
            found = self.possible_payoffs(
                _all_profiles(self.actions) if self.is_small else _some_profiles(self.actions)
            )
        by_player = (np.moveaxis(each, -2, 0).reshape(self.players, -1) for each in found)
        ends = np.array([(each.min(axis=1), each.max(axis=1)) for each in by_player])
        return list(zip(ends[:, 0].min(axis=0).tolist(), ends[:, 1].max(axis=0).tolist(), strict=True))

    def digest(self, seat: int) -> bytes:
        """A hash of everybody's payoffs, with this seat counted first. In a large game it covers sampled profiles."""
        if seat not in self._digests:
            order = [seat, *(other for other in range(self.players) if other != seat)]
            counts = [self.actions[each] for each in order]
            own_first = _all_profiles(counts) if self.is_small else _some_profiles(counts)
            payoffs = self._expected(own_first[np.argsort(order)])[order] + 0.0
            self._digests[seat] = hashlib.sha256(repr(counts).encode() + payoffs.tobytes()).digest()
        return self._digests[seat]

    def pays_in_kernels(self, forgone: bool) -> bool:
        """Whether `pay`, and with ``forgone`` also `pay_forgone`, do nothing but call kernels."""
        return type(self) is Game and self._lookup is not None

    def pay(self, actions: Ints, payoffs: Floats, draws: Ints = NO_DRAWS) -> None:
        """Fill ``payoffs`` (player, lane) from valid ``actions`` (player, lane). This is the engine's fast path.

        In a game with chance, ``draws`` (lane,) come from ``chance.draw``. Without them, payoffs are expected ones.
        """
        if (lookup := self._lookup_for(draws)) is not None:
            _pay_from_table(*lookup, draws, actions, payoffs)
            return
        width = max(_SLAB_CELLS // self.players, 64)
        for first in range(0, actions.shape[1], width):
            slab = slice(first, first + width)
            own = actions[:, slab]
            payoffs[:, slab] = self.payoffs_at(own, draws[slab]) if draws.size else self._expected(own)

    def pay_forgone(self, actions: Ints, forgone: Floats, draws: Ints = NO_DRAWS) -> None:
        """Fill ``forgone`` (player, action, lane) with what each action would have paid, all else being the same."""
        if (lookup := self._lookup_for(draws)) is not None:
            _forgone_from_table(*lookup, draws, actions, forgone)
            return
        changed, payoffs = actions.copy(), np.empty(actions.shape, np.float32)
        for seat, count in enumerate(self.actions):
            for action in range(count):
                changed[seat] = action
                self.pay(changed, payoffs, draws)
                forgone[seat, action] = payoffs[seat]
            changed[seat] = actions[seat]

    def _check(self, symmetric: bool) -> None:
        if self.chance is None:
            check_payoffs(self._expected, self.actions, symmetric)
            return
        require_two_arguments(self._payoff)
        # Nature is tried as one more player, and the game need be symmetric only on average.
        check_payoffs(self._with_nature, (*self.actions, self.draw_count), symmetric=False)
        if symmetric:
            check_symmetry(self._expected, self.actions)

    def _with_nature(self, profiles: Indices, dtype: DTypeLike | None = None) -> Doubles:
        return self._evaluate(profiles[:-1], profiles[-1], dtype)

    @property
    def draw_count(self) -> int:
        """How many values the payoff function's draw can take."""
        return len(self.chance.values) if isinstance(self.chance, Chance) else 1

    def _expected(self, actions: Indices, dtype: DTypeLike | None = None) -> Doubles:
        if not isinstance(self.chance, Chance):
            return self._evaluate(actions, NO_DRAWS, dtype)
        total, probabilities = np.zeros(actions.shape), np.array(self.chance.probabilities)
        for draws, payoffs in self._by_draw(actions):
            total += np.tensordot(probabilities[draws], payoffs, 1)
        return total

    def _by_draw(self, actions: Indices) -> Iterator[tuple[Indices, Doubles]]:
        """A few draws at a time, with their payoffs (draw, player, case)."""
        cases, at_once = actions.shape[1], max(_SLAB_CELLS // max(actions.size, 1), 1)
        for first in range(0, self.draw_count, at_once):
            draws = np.arange(first, min(first + at_once, self.draw_count))
            payoffs = self._evaluate(np.tile(actions, len(draws)), np.repeat(draws, cases))
            yield draws, payoffs.reshape(self.players, len(draws), cases).swapaxes(0, 1)

    def _evaluate(self, actions: Indices, draws: Indices, dtype: DTypeLike | None = None) -> Doubles:
        given = [self._chosen(actions)]
        if isinstance(self.chance, Chance):
            given.append(self.chance.numbers_of(draws))
        given = given if dtype is None else [each.astype(dtype) for each in given]
        payoffs = real_array("payoffs", self._payoff(*given), copy=None)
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
        cells = self.profiles * self.players
        return cells <= _QUICK_TABLE_CELLS and cells * self.draw_count <= MAX_TABLE_CELLS and self.players < 32

    @property
    def can_list(self) -> bool:
        """Whether it has a `table` at all."""
        cells = self.profiles * self.players
        return cells <= MAX_TABLE_CELLS and cells * self.draw_count <= _MOST_EVALUATED and self.players < 32

    @cached_property
    def _digests(self) -> dict[int, bytes]:
        return {}

    def _lookup_for(self, draws: Ints) -> tuple[Floats, Ints] | None:
        return self._lookup if draws.size else self._expected_lookup

    @cached_property
    def _expected_lookup(self) -> tuple[Floats, Ints] | None:
        if not self.is_small:
            return None
        return self.table.reshape(self.players, -1).astype(np.float32), np.array(self.actions, np.int32)

    @cached_property
    def _lookup(self) -> tuple[Floats, Ints] | None:
        """Payoffs (player, draw x profile), and each player's number of actions."""
        if self.chance is None or not self.is_small:
            return self._expected_lookup
        table = self.table_by_draw().swapaxes(0, 1).astype(np.float32, order="C")
        return table.reshape(self.players, -1), np.array(self.actions, np.int32)


def _all_profiles(counts: Sequence[int]) -> Indices:
    profiles: Indices = np.indices(counts).reshape(len(counts), -1)
    return profiles


def _some_profiles(counts: Sequence[int]) -> Indices:
    """One player against a crowd that agrees, where payoffs tend to peak, and profiles at random."""
    random, players = np.random.default_rng(0), len(counts)
    own, crowd = np.clip(random.uniform(-0.5, 1.5, (2, _RANGE_SAMPLES)), 0, 1)
    loner = np.arange(players)[:, None] == np.arange(_RANGE_SAMPLES) % players
    positions = np.hstack([np.where(loner, own, crowd), random.random((players, _RANGE_SAMPLES))])
    profiles: Indices = np.rint(positions * (np.array(counts)[:, None] - 1)).astype(np.int32)
    return profiles


@kernel
def _profile_numbers(counts: Ints, draws: Ints, actions: Ints) -> Ints:
    """Nature counts as the first player, if it has ``draws``."""
    players, lanes = actions.shape
    numbers = np.empty(lanes, np.int32)
    for lane in packs(lanes):
        number = actions[0, lane]
        if draws.size:
            number += draws[lane] * counts[0]
        for player in range(1, players):
            number = number * counts[player] + actions[player, lane]
        numbers[lane] = number
    return numbers


@kernel
def _pay_from_table(table: Floats, counts: Ints, draws: Ints, actions: Ints, payoffs: Floats) -> None:
    if len(actions) == 2 and not draws.size:  # The usual case needs no array in between.
        columns = counts[1]
        for lane in range(actions.shape[1]):
            number = np.uint32(actions[0, lane] * columns + actions[1, lane])
            payoffs[0, lane], payoffs[1, lane] = table[0, number], table[1, number]
        return
    numbers = _profile_numbers(counts, draws, actions)
    for player in range(actions.shape[0]):
        for lane in range(actions.shape[1]):
            payoffs[player, lane] = table[player, np.uint32(numbers[lane])]


@kernel
def _forgone_from_table(table: Floats, counts: Ints, draws: Ints, actions: Ints, forgone: Floats) -> None:
    numbers = _profile_numbers(counts, draws, actions)
    stride = counts.prod()
    for player in range(actions.shape[0]):
        stride //= counts[player]
        for action in range(counts[player]):
            for lane in range(actions.shape[1]):
                changed = numbers[lane] + (action - actions[player, lane]) * stride
                forgone[player, action, lane] = table[player, np.uint32(changed)]
