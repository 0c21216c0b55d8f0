"""Contests for one prize. They have kernels of their own, since their chances of winning are too many to list."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, helper, kernel
from limited_info_envs.core.packs import as_float, as_int, as_word, larger, packs, where
from limited_info_envs.core.streams import to_uniform
from limited_info_envs.games.chance import RandomBits
from limited_info_envs.games.game import NO_DRAWS, Game


class Contest(Game):
    """Bids rise evenly from 0. Each player holds tickets, which are laid out in seat order, and nature draws one.

    In a lottery there is a ticket for each step of a bid. Otherwise each highest bidder has one, as has everybody where
    nobody bids.
    """

    def __init__(self, bids: Sequence[float], players: int, prize: float, endowment: float, is_lottery: bool) -> None:
        self.prize, self.endowment, self.is_lottery = prize, endowment, is_lottery
        self.kept: Doubles = endowment - np.array(bids, np.float64)
        """What is left after each bid."""
        super().__init__(
            partial(_expected_payoffs, self.kept, prize, is_lottery),
            [bids] * players,
            symmetric=True,
            ordered=True,
            positions=True,
            rule=_rule(prize, endowment, is_lottery),
        )
        self.chance = RandomBits()
        step = bids[1] if len(bids) > 1 else 0
        self._terms = is_lottery, np.float32(endowment), np.float32(step), np.float32(prize)

    @cached_property
    def payoff_ranges(self) -> list[tuple[float, float]]:
        return [(float(self.kept[-1]), float(self.kept[0]) + self.prize)] * self.players

    def payoffs_at(self, profiles: Indices, draws: Indices) -> Doubles:
        won = np.empty(profiles.shape, np.float32)
        only_the_prize = self.is_lottery, np.float32(0), np.float32(0), np.float32(1)
        _pay(only_the_prize, np.array(draws, np.int32), np.array(profiles, np.int32, order="C"), won)
        return self.kept[profiles] + self.prize * won.astype(np.float64)

    def possible_payoffs(self, profiles: Indices) -> Iterator[Doubles]:
        chances = _chances(self.is_lottery, profiles)
        yield self.kept[profiles] + self.prize * np.array([chances > 0, chances == 1])

    def pays_in_kernels(self, forgone: bool) -> bool:
        return True

    def pay(self, actions: Ints, payoffs: Floats, draws: Ints = NO_DRAWS) -> None:
        if draws.size:
            _pay(self._terms, draws, actions, payoffs)
        else:
            super().pay(actions, payoffs)

    def pay_forgone(self, actions: Ints, forgone: Floats, draws: Ints = NO_DRAWS) -> None:
        if draws.size:
            _pay_forgone(self._terms, draws, actions, forgone)
        else:
            super().pay_forgone(actions, forgone)


def _chances(is_lottery: bool, bids: Indices) -> Doubles:
    tickets = bids + ~bids.any(axis=0) if is_lottery else bids == bids.max(axis=0)
    chances: Doubles = tickets / tickets.sum(axis=0)
    return chances


def _expected_payoffs(kept: Doubles, prize: float, is_lottery: bool, bids: Indices) -> Doubles:
    return kept[bids] + prize * _chances(is_lottery, bids)


def _rule(prize: float, endowment: float, is_lottery: bool) -> str:
    winner = (
        "Your chance of winning is your number divided by the sum of the numbers in your group. If all choose 0, all "
        "have the same chance."
        if is_lottery
        else "The highest number wins, and a tie is broken at random."
    )
    return (
        f"In each round you get {endowment:.10g} points, less the number that you choose. One member of your group "
        f"also wins {prize:.10g} points. {winner}"
    )


@helper
def _others(is_lottery: bool, bids: Ints, seat: int, lane: Any) -> tuple[Any, Any, Any]:
    """Their highest bid, and their tickets before and after this seat, were it not to outbid them."""
    top, before, after = 0 * bids[0, lane], 0, 0
    for other in range(len(bids)):
        if other != seat:
            top = larger(top, bids[other, lane])
    for other in range(len(bids)):
        tickets = bids[other, lane] if is_lottery else as_int(bids[other, lane] == top)
        before += tickets * (other < seat)
        after += tickets * (other > seat)
    return top, before, after


@helper
def _payoff(terms: Any, uniform: Any, bid: Any, others: Any, seat: int, players: int) -> Any:
    is_lottery, endowment, step, prize = terms
    top, before, after = others
    own = bid if is_lottery else as_int(bid == top)
    nobody_bids = (top == 0) & (bid == 0)
    before, own = where(nobody_bids, seat, before), where(nobody_bids, 1, own)
    ticket = as_int(uniform * as_float(where(nobody_bids, players, before + own + after)))
    wins = (before <= ticket) & (ticket < before + own)
    if not is_lottery:
        wins |= bid > top
    return endowment - step * as_float(bid) + prize * as_float(wins)


@kernel
def _pay(terms: Any, draws: Ints, bids: Ints, payoffs: Floats) -> None:
    for lane in packs(draws.size):
        uniform = to_uniform(as_word(draws[lane]))
        for seat in range(len(bids)):
            others = _others(terms[0], bids, seat, lane)
            payoffs[seat, lane] = _payoff(terms, uniform, bids[seat, lane], others, seat, len(bids))


@kernel
def _pay_forgone(terms: Any, draws: Ints, bids: Ints, forgone: Floats) -> None:
    for seat in range(len(bids)):
        for lane in packs(draws.size):
            uniform, others = to_uniform(as_word(draws[lane])), _others(terms[0], bids, seat, lane)
            for bid in range(forgone.shape[1]):
                forgone[seat, bid, lane] = _payoff(terms, uniform, as_int(bid), others, seat, len(bids))
