"""Symmetric games in which a payoff depends on one's own action and one summary of the whole group's."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from limited_info_envs.core.checks import real_array
from limited_info_envs.core.compiled import Doubles, Floats, Ints, kernel
from limited_info_envs.core.packs import larger, packs, smaller
from limited_info_envs.games.game import NO_DRAWS, Game, Label
from limited_info_envs.games.summaries import Summary


class AggregateGame(Game):
    """``table[own action, summary of all actions]`` is the payoff, so groups of any size need only a small table."""

    def __init__(self, table: Doubles, summary: Summary, labels: Sequence[Label], players: int, ordered: bool) -> None:
        table = real_array("payoffs", table)
        super().__init__(
            partial(_look_up, table, summary), [labels] * players, symmetric=True, ordered=ordered, positions=True
        )
        self.summary, self.by_summary = summary, table
        self._in_singles = table.astype(np.float32)

    def pays_in_kernels(self, forgone: bool) -> bool:
        return not forgone

    def pay(self, actions: Ints, payoffs: Floats, draws: Ints = NO_DRAWS) -> None:
        _pay_by_summary(self._in_singles, actions, self.summary.of(actions), payoffs)

    def pay_forgone(self, actions: Ints, forgone: Floats, draws: Ints = NO_DRAWS) -> None:
        _forgone_by_summary(self._in_singles, *self.summary.reach(actions), forgone)


def _look_up(table: Doubles, summary: Summary, actions: Ints) -> Doubles:
    return table[actions, summary.of(actions)]


@kernel
def _pay_by_summary(table: Floats, actions: Ints, summaries: Ints, payoffs: Floats) -> None:
    for player in range(actions.shape[0]):
        for lane in range(actions.shape[1]):
            payoffs[player, lane] = table[np.uint32(actions[player, lane]), np.uint32(summaries[lane])]


@kernel
def _forgone_by_summary(table: Floats, rest: Ints, low: Ints, high: Ints, forgone: Floats) -> None:
    players, count, lanes = forgone.shape
    summaries = np.empty(lanes, np.int32)
    for player in range(players):
        for action in range(count):
            for pack in packs(lanes):
                summary = rest[player, pack]
                for term in range(len(low)):
                    summary += smaller(larger(action, low[term, player, pack]), high[term, player, pack])
                summaries[pack] = summary
            row, paid = table[action], forgone[player, action]
            for lane in range(lanes):
                paid[lane] = row[np.uint32(summaries[lane])]
