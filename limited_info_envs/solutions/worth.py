"""What each action is worth when everybody draws from their role's mix.

A *play* is the mixes of all roles, end to end.
"""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.games.game import Game
from limited_info_envs.solutions.crowds import pair_table_of

Mixes = tuple[Doubles, ...]
"""The probability of each action, for each role."""


class Worth:
    def __init__(self, game: Game) -> None:
        self.game, self.counts = game, game.actions[: game.role_count]
        self.starts = np.cumsum((0, *self.counts[:-1]))
        self.role = np.repeat(np.arange(game.role_count), self.counts)
        """Whose each entry of a play is."""
        self.span = max(high - low for low, high in game.payoff_ranges) or 1.0
        if game.role_count > 1 and not game.can_list:
            raise InputError("this game is too large to solve in mixed actions, unless it is declared symmetric")
        self._pairs: Callable[[Doubles], Doubles] = partial(_pairs_of_roles, game)
        if game.role_count == 1 < game.players:
            self._pairs = pair_table_of(game)

    def __call__(self, play: Doubles) -> tuple[Doubles, Doubles]:
        """Each action's expected payoff, and its slope in each probability of the ``play``."""
        if self.game.players == 1:
            return self.game.table[0], np.zeros((len(play), len(play)))
        pairs, others = self._pairs(play), self.game.players - 1
        return (pairs @ play, others * pairs) if self.game.role_count == 1 else (pairs @ play / others, pairs)

    @property
    def uniform(self) -> Doubles:
        return self.normalised(np.ones(len(self.role)))

    def normalised(self, weights: Doubles) -> Doubles:
        """So that each role's sum to 1, along the first axis."""
        play: Doubles = weights / np.add.reduceat(weights, self.starts)[self.role]
        return play

    def below_best(self, values: Doubles) -> Doubles:
        """By how much each value falls short of its role's highest, along the first axis."""
        gaps: Doubles = np.maximum.reduceat(values, self.starts)[self.role] - values
        return gaps

    def regret(self, play: Doubles) -> float:
        """The most that a role gains by a best reply, as a share of the range of payoffs."""
        return float(np.add.reduceat(play * self.below_best(self(play)[0]), self.starts).max() / self.span)

    def by_role(self, play: Doubles) -> Mixes:
        return tuple(np.split(play, self.starts[1:]))


def _pairs_of_roles(game: Game, play: Doubles) -> Doubles:
    """Block (i, j) holds what i's actions pay against j's, while the rest follow the ``play``."""
    mixes = np.split(play, np.cumsum(game.actions[:-1]))
    blocks = [[np.zeros((rows, columns)) for columns in game.actions] for rows in game.actions]
    for own, other in itertools.permutations(range(game.players), 2):
        table = np.moveaxis(game.table[own], (own, other), (0, 1))
        for rest in reversed([each for each in range(game.players) if each not in (own, other)]):
            table = table @ mixes[rest]
        blocks[own][other] = table
    return np.block(blocks)
