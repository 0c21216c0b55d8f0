"""Expected payoffs in a symmetric game, without listing its profiles.

A *pair table* holds what action a pays when one other player takes action b, and all the rest draw from a mix. SciPy is
imported where it is needed, since the environments load faster without it.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.contest import Contest
from limited_info_envs.games.game import Game
from limited_info_envs.games.summaries import Ranked, Total

MAX_CROWD_PAYOFFS = 2**25
_SLAB_CELLS = 30_000
_NEGLIGIBLE, _LEAST = 1e-18, 1e-300


def pair_table_of(game: Game) -> Callable[[Doubles], Doubles]:
    """As a function of the mix."""
    rest = game.players - 2
    if not rest and game.can_list:
        return partial(_as_it_is, game.table[0])
    if isinstance(game, Contest):
        return partial(_in_lottery if game.is_lottery else _in_auction, game, rest)
    if isinstance(game, AggregateGame) and isinstance(game.summary, Ranked):
        first, *more = game.summary.ranks
        if more in ([], [first + 1]):
            return partial(_by_two_ranks if more else _by_rank, game.by_summary, rest, first)
    return situations_of(game).pair_table


def situations_of(game: Game) -> "Sums | Crowds":
    """All that the others' choices can amount to, in as few cases as can be found."""
    count, others = game.actions[0], game.players - 1
    if isinstance(game, AggregateGame) and isinstance(game.summary, Total):
        own = np.arange(count)[:, None]
        return Sums(game.by_summary[own, own + np.arange(others * (count - 1) + 1)], others)
    if math.comb(count + others - 1, others) * max(count, others) > MAX_CROWD_PAYOFFS:
        raise InputError(
            f"this game is too large to solve: {others:,} others can split among {count:,} actions in too many ways. "
            "Use fewer actions"
        )
    members = np.array([*itertools.combinations_with_replacement(range(count), others)], np.int32)
    payoffs = np.array([_own_payoffs(game, action, members) for action in range(count)])
    _, first, sums = np.unique(members.sum(axis=1), return_index=True, return_inverse=True)
    if all(np.abs(row[first][sums] - row).max() <= 1e-13 * np.abs(row).max() for row in payoffs):
        return Sums(payoffs[:, first], others)
    return Crowds(payoffs, members)


@dataclass(frozen=True)
class Sums:
    """Only the sum of the others' actions matters."""

    payoffs: Doubles
    """(own action, sum)"""
    others: int

    def chances(self, mix: Doubles) -> Doubles:
        lowest, chances = _sum_of(self.others, mix)
        return np.pad(chances, (lowest, self.payoffs.shape[1] - lowest - len(chances)))

    def pair_table(self, mix: Doubles) -> Doubles:
        lowest, chances = _sum_of(self.others - 1, mix)
        return np.array([np.correlate(row[lowest:][: len(mix) + len(chances) - 1], chances) for row in self.payoffs])


class Crowds:
    """Every way for the others to split among the actions, which is far fewer than their profiles."""

    def __init__(self, payoffs: Doubles, members: Indices) -> None:
        """``payoffs`` is (own action, crowd), and ``members`` holds the actions (crowd, other)."""
        from scipy import sparse, special

        self.payoffs, (crowds, self._others) = payoffs, members.shape
        entries = np.ones(members.size), (np.repeat(np.arange(crowds), self._others), members.ravel())
        self._takers = sparse.csr_array(entries, (crowds, len(payoffs)))
        orders = self._takers.copy()
        orders.data = special.gammaln(orders.data + 1)
        self._log_orders = special.gammaln(self._others + 1) - orders.sum(axis=1)

    def chances(self, mix: Doubles) -> Doubles:
        chances: Doubles = np.exp(self._log_chances(mix))
        return chances

    def pair_table(self, mix: Doubles) -> Doubles:
        """A crowd's chance, given that one member takes b, is its own chance times its share of b, over b's chance."""
        given = self._takers.tocoo(copy=True)
        given.data *= np.exp(self._log_chances(mix)[given.row] - np.log(mix + _LEAST)[given.col]) / self._others
        return np.asarray(self.payoffs @ given)

    def _log_chances(self, mix: Doubles) -> Any:
        return self._log_orders + self._takers @ np.log(mix + _LEAST)


def _own_payoffs(game: Game, action: int, members: Indices) -> Doubles:
    slabs = np.array_split(members, 1 + members.size // _SLAB_CELLS)
    return np.concatenate([game.payoffs(np.vstack([np.full(len(each), action), each.T]))[0] for each in slabs])


def _as_it_is(table: Doubles, mix: Doubles) -> Doubles:
    return table


def _sum_of(draws: int, mix: Doubles) -> tuple[int, Doubles]:
    """The lowest sum of so many draws that is not negligible, and the chances from there on."""
    if not draws:
        return 0, np.ones(1)
    lowest, half = _sum_of(draws // 2, mix)
    chances = np.convolve(np.convolve(half, half), mix if draws % 2 else [1])
    kept = np.flatnonzero(chances > _NEGLIGIBLE)
    return 2 * lowest + int(kept[0]), chances[kept[0] : kept[-1] + 1]


def _in_lottery(game: Contest, rest: int, mix: Doubles) -> Doubles:
    lowest, chances = _sum_of(rest, mix)
    bids, totals = np.arange(len(mix)), lowest + np.arange(2 * len(mix) + len(chances) - 2)
    per_ticket = np.correlate(1 / np.maximum(totals, 1), chances)
    wins = bids[:, None] * per_ticket[bids[:, None] + bids]
    wins[0, 0] = mix[0] ** rest / game.players
    table: Doubles = game.kept[:, None] + game.prize * wins
    return table


def _in_auction(game: Contest, rest: int, mix: Doubles) -> Doubles:
    from scipy import special

    tied, below = np.arange(rest + 1)[:, None], np.maximum(mix.cumsum() - mix, 0)
    unbeaten = special.comb(rest, tied) * mix**tied * below ** (rest - tied)
    alone, with_other = ((unbeaten / (tied + more)).sum(axis=0) for more in (1, 2))
    table: Doubles = game.kept[:, None] + game.prize * (np.tri(len(mix), k=-1) * alone[:, None] + np.diag(with_other))
    return table


def _by_rank(table: Doubles, rest: int, rank: int, mix: Doubles) -> Doubles:
    """The payoff at the highest x, less each step from x to x + 1 times the chance that the rank is at most x."""
    from scipy import special

    count, below = len(mix), np.minimum(mix.cumsum()[:-1], 1)
    needed = rank - np.arange(3)[:, None]
    at_most = np.where(needed < 0, 1, special.bdtrc(np.clip(needed, 0, rest), rest, below))
    own_is_low, places = np.arange(count)[:, None] <= np.arange(count - 1), np.arange(count - 1)
    other_high, other_low = (np.diff(table) * at_most[own_is_low + other, places] for other in (0, 1))
    found: Doubles = (table[:, -1] - other_high.sum(axis=1))[:, None] - _sums_from(other_low - other_high)
    return found


def _by_two_ranks(table: Doubles, rest: int, rank: int, mix: Doubles) -> Doubles:
    """As if both ranks were the lower, plus a term for each x < y that the two ranks enclose."""
    from scipy import special

    count, places = len(mix), np.arange(len(mix))
    low, high = np.minimum(mix.cumsum(), 1)[:, None], np.minimum(mix[::-1].cumsum()[::-1], 1)
    apart = np.zeros((3, count, count))
    for of_pair, lows in enumerate(rank + 1 - np.arange(3)):
        if 0 <= lows <= rest:
            orders = special.gammaln(rest + 1) - special.gammaln([lows + 1, rest - lows + 1]).sum()
            logs = orders + special.xlogy(lows, low) + special.xlogy(rest - lows, high)
            apart[of_pair] = np.exp(np.where(places[:, None] < places, logs, -np.inf))
    found = _by_rank(table[:, ::2], rest, rank, mix)
    for own, row in enumerate(table):
        steps = np.triu(np.diff(row, prepend=0)[places[:, None] + places], 1)
        terms = steps - np.vstack([steps[1:], np.zeros(count)])
        own_low, own_high = terms * (own <= places[:, None]), terms * (own >= places)
        found[own] += (own_low * apart[2] + own_high * apart[1]).sum(axis=1)[::-1].cumsum()[::-1]
        found[own] += (own_low * apart[1] + own_high * apart[0]).sum(axis=0).cumsum()
    return found


def _sums_from(terms: Doubles) -> Doubles:
    """Along each row, from every place to the end, and then 0."""
    return np.pad(terms, [(0, 0), (0, 1)])[:, ::-1].cumsum(axis=1)[:, ::-1]
