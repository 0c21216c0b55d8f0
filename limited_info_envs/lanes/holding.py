"""Slow players: an action is held for several rounds, and its payoffs arrive as one sum."""

import numpy as np

from limited_info_envs.core.compiled import Floats, Ints, Mask, kernel
from limited_info_envs.core.packs import packs, where


class Holding:
    """``due`` (seat, group x lane) marks players who have just been paid, and so decide in the next round."""

    def __init__(self, pace: tuple[int, ...], columns: int, accounts: list[Floats]) -> None:
        self._pace = np.array(pace, np.int32)
        self.held = np.zeros((len(pace), columns), np.int32)
        self._accounts = [account for account in accounts if account.size]
        self.owed = [np.zeros_like(account) for account in self._accounts]
        self.due: Mask = np.ones((len(pace), columns), np.bool_)

    def reset(self, players: Mask) -> None:
        self.held[:, players], self.due[:, players] = 0, True
        for owed in self.owed:
            owed[..., players] = 0

    def commit(self, choices: Ints, actions: Ints) -> None:
        """Take over the choices of those who decide now."""
        _commit(self.due, choices, actions)

    def settle(self, match_over: Mask) -> None:
        """Replace this round's earnings in each account by what is paid out now."""
        _count_down(self._pace, match_over, self.held, self.due)
        for account, owed in zip(self._accounts, self.owed, strict=True):
            shape = (len(account), -1, account.shape[-1])
            _pay_out(self.due, account.reshape(shape), owed.reshape(shape))


@kernel
def _commit(due: Mask, choices: Ints, actions: Ints) -> None:
    for seat in range(len(due)):
        for lane in packs(due.shape[1]):
            # Written with where(), this becomes a masked store, which is slow on AMD processors.
            actions[seat, lane] += due[seat, lane] * (choices[seat, lane] - actions[seat, lane])


@kernel
def _count_down(pace: Ints, match_over: Mask, held: Ints, due: Mask) -> None:
    for seat in range(len(held)):
        for lane in packs(match_over.size):
            rounds = held[seat, lane] + 1
            over = match_over[lane] | (rounds >= pace[seat])
            due[seat, lane], held[seat, lane] = over, where(over, 0, rounds)


@kernel
def _pay_out(due: Mask, account: Floats, owed: Floats) -> None:
    seats, rows, lanes = account.shape
    for seat in range(seats):
        for row in range(rows):
            for lane in packs(lanes):
                total = owed[seat, row, lane] + account[seat, row, lane]
                paid = where(due[seat, lane], total, 0.0)
                account[seat, row, lane], owed[seat, row, lane] = paid, total - paid
