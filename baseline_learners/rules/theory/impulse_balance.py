"""Impulse balance equilibrium."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Value
from baseline_learners.rules.theory.stationary import Stationary, shared_error, with_error
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.games.chance import Chance
from limited_info_envs.solutions.crowds import situations_of
from limited_info_envs.solutions.worth import Mixes, Worth

_MOST_IMPULSES = 2**24
_STAGES = ((0.5, 300), (0.1, 2_000), (0.02, 5_000))
"""The share of the way to balance that each step goes, and the number of such steps."""
_DRIFT, _SETTLED = 1e-12, 1e-9


class ImpulseBalance(Stationary):
    """Play at which, for every action, the pull away from it equals the pull towards it.

    Let s be the most that a player can be sure of with one action. Payoffs above s count half, so that losses weigh
    twice as much as gains. After playing j, a player feels an *impulse* towards each k that would have paid more, of
    the size of that difference. With I(j, k) its mean over the others' choices, the probabilities satisfy::

        p_j * sum over k of I(j, k) = sum over k of p_k * I(k, j)

    Selten and Chmura defined this for 2x2 games, and the equation is our extension to more actions and players. Where
    there are several solutions, it is the one that small steps towards balance reach from uniform play. In a game of
    one or two players with listed draws, impulses follow what nature drew. Otherwise they follow expected payoffs.

    Parameters
    ----------
    error : float, default 0
        The probability of a uniform draw in place of that choice. The others do not expect it.

    Examples
    --------
    The first game of Selten and Chmura (2008).

    >>> import limited_info_envs as lie
    >>> from baseline_learners import ImpulseBalance, Player
    >>> env = lie.matrix_game([[10, 0], [9, 10]], [[8, 18], [9, 8]])
    >>> print(Player(ImpulseBalance(), env, "player_0").probabilities().round(3))
    [0.068 0.932]
    """

    hints = Hints(source="Selten and Chmura 2008", static=True)

    error: Value = shared_error()

    @staticmethod
    def solve(worth: Worth) -> Doubles:
        """The balance."""
        situations = [_situations(worth, role) for role in range(len(worth.counts))]
        impulses, play = [_impulses(payoffs / worth.span) for payoffs, _ in situations], worth.uniform
        for share, steps in _STAGES:
            for _ in range(steps):
                mixes = worth.by_role(play)
                means = (each @ chances(mixes) for each, (_, chances) in zip(impulses, situations, strict=True))
                gaps = np.concatenate([_balanced(each) for each in means]) - play
                play = play + share * gaps
                if np.abs(gaps).max() < _SETTLED:
                    return play
        raise InputError("steps towards a balance of impulses go round in circles in this game")

    def play(self, worth: Worth, solution: Doubles, **parameters: Doubles) -> Doubles:
        """The balance, with errors."""
        return with_error(solution[:, None], parameters["error"], worth)


def _situations(worth: Worth, role: int) -> tuple[Doubles, Callable[[Mixes], Doubles]]:
    """A role's payoffs (own action, situation), and the chance of each situation given everybody's mixes."""
    game = worth.game
    if game.role_count == 1 and game.players > 2:
        found = situations_of(game)
        return found.payoffs, lambda mixes: found.chances(mixes[0])
    tables, nature = game.table[None], np.ones(1)
    if isinstance(game.chance, Chance) and game.players <= 2 and game.is_small:
        tables, nature = game.table_by_draw(), np.array(game.chance.probabilities)
    others = [game.roles[seat] for seat in range(game.players) if seat != role]
    payoffs = np.moveaxis(tables[:, role], 1 + role, 0).reshape(worth.counts[role], -1)
    return payoffs, lambda mixes: reduce(np.multiply.outer, (mixes[each] for each in others), nature).ravel()


def _impulses(payoffs: Doubles) -> Doubles:
    """(from, towards, situation)"""
    if len(payoffs) * payoffs.size > _MOST_IMPULSES:
        raise InputError(f"this game has more than {_MOST_IMPULSES:,} impulses to add up")
    felt = payoffs - np.maximum(payoffs - payoffs.min(axis=1).max(), 0) / 2
    impulses: Doubles = np.maximum(felt - felt[:, None], 0)
    return impulses


def _balanced(impulses: Doubles) -> Doubles:
    """The long-run shares of a chain that moves at these rates. A faint drift makes them unique."""
    rates = impulses + _DRIFT
    np.fill_diagonal(rates, 0)
    # Grassmann, Taksar and Heyman's elimination never subtracts, and so keeps even the faintest rate exact.
    for last in range(len(rates) - 1, 0, -1):
        rates[:last, last] /= rates[last, :last].sum()
        rates[:last, :last] += np.outer(rates[:last, last], rates[last, :last])
    shares = np.ones(len(rates))
    for last in range(1, len(rates)):
        shares[last] = shares[:last] @ rates[:last, last]
        shares[: last + 1] /= shares[: last + 1].sum()
    return shares
