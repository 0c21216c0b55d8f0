"""Nash equilibria in mixed actions."""

import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np

from limited_info_envs.core.compiled import Doubles, Mask
from limited_info_envs.games.game import Game
from limited_info_envs.solutions.logit import EXACT, Branch, indifferent_on
from limited_info_envs.solutions.pure import in_equilibrium, pure_equilibria, stage_of, undominated_actions
from limited_info_envs.solutions.worth import Mixes, Worth

_MOST_SYSTEMS, _MOST_SUPPORTS, _AT_ONCE = 200_000, 1_024, 2**21
_GRID = 2_000
_SAME = 7
"""Equilibria that agree to so many decimals are one."""


def mixed_equilibria(game: object) -> list[Mixes]:
    """List the Nash equilibria in which players may mix, including the pure ones.

    In a game with one role these are the symmetric equilibria, in which all players mix alike. Where equilibria form a
    continuum, as they can if payoffs tie, only its corners are listed.

    The list is complete for one player, and for two who each have up to 10 actions left after iterated dominance. For
    a symmetric group with two actions, it has every mix at which the better action changes. In any other game it holds
    the pure equilibria, the `logit_solution`, and what a search finds if there are up to about 10 actions in all, so
    there may be more.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.

    Returns
    -------
    list of tuple of ndarray
        The equilibria, those that use the fewest actions first. Each has an array of probabilities for each role.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> for row, column in lie.solutions.mixed_equilibria(lie.chicken()):
    ...     print(row, column)
    [1. 0.] [0. 1.]
    [0. 1.] [1. 0.]
    [0.5 0.5] [0.5 0.5]
    """
    worth = Worth(stage := stage_of(game))
    found: Iterable[Doubles] | None = _of_two_players(worth) if stage.players == 2 and stage.can_list else None
    if stage.players == 1:
        found = _pure(worth)
    elif found is None:
        found = [*_pure(worth), *(_of_two_actions(worth) if worth.counts == (2,) else _searched(worth))]
    distinct = {tuple(-play.round(_SAME)): play for play in reversed([*found])}
    return [worth.by_role(distinct[key]) for key in sorted(distinct, key=lambda key: (np.count_nonzero(key), key))]


def _pure(worth: Worth) -> Iterator[Doubles]:
    game = worth.game
    if game.role_count == 1:
        common = np.tile(np.arange(game.actions[0]), (game.players, 1))
        profiles = [(int(action),) for action in np.flatnonzero(in_equilibrium(game, common))]
    for profile in profiles if game.role_count == 1 else pure_equilibria(game):
        yield np.isin(np.arange(len(worth.role)), worth.starts + profile).astype(np.float64)


def _of_two_players(worth: Worth) -> list[Doubles] | None:
    """Pairs of corners of the two best-reply polytopes at which each action is unused or a best reply."""
    game: Game = worth.game
    rows, columns = map(np.array, undominated_actions(game))
    if math.comb(len(rows) + len(columns), len(rows)) > _MOST_SYSTEMS:
        return None
    own, other = game.table[:, rows][:, :, columns]
    mixes, unused, is_reply = _corners(other)
    kept = np.append(rows, worth.counts[0] + columns)[: len(rows) + len(columns) * (game.role_count - 1)]
    if game.role_count == 1:
        found = mixes[(unused | is_reply).all(axis=1)]
    else:
        theirs, their_unused, is_own_reply = _corners(own.T)
        # An action that is used and no best reply rules a pair out.
        faults = np.hstack([~unused, ~is_reply]).astype(np.float32), np.hstack([~is_own_reply, ~their_unused])
        pairs = [(one, two) for one, each in enumerate(faults[0]) for two in np.flatnonzero(faults[1] @ each == 0)]
        found = np.array([np.append(mixes[one], theirs[two]) for one, two in pairs])
    plays = np.zeros((len(found), len(worth.role)))
    plays[:, kept] = found
    return list(plays)


def _corners(their_payoffs: Doubles) -> tuple[Doubles, Mask, Mask]:
    """For each corner: a player's mix, which of its actions are unused, and which of the other's are best replies."""
    table = 1 + (their_payoffs - their_payoffs.min()) / (np.ptp(their_payoffs) or 1)
    corners = []
    for size in range(1, min(table.shape) + 1):
        used, replies = (np.array([*itertools.combinations(range(count), size)]) for count in table.shape)
        pairs = np.indices((len(used), len(replies))).reshape(2, -1)
        for some in np.array_split(pairs, 1 + pairs.shape[1] * sum(table.shape) // _AT_ONCE, axis=1):
            systems = table[used[some[0]][:, None, :], replies[some[1]][:, :, None]]
            solvable = np.linalg.det(systems) != 0
            weights = np.zeros((solvable.sum(), len(table)))
            solved = np.linalg.solve(systems[solvable], np.ones(size))
            np.put_along_axis(weights, used[some[0][solvable]], solved, axis=1)
            corners.append(weights[(weights > -EXACT).all(axis=1) & (weights @ table < 1 + EXACT).all(axis=1)])
    weights = np.vstack(corners)
    weights = np.where(weights < EXACT, 0, weights)[np.unique(weights.round(9) + 0.0, axis=0, return_index=True)[1]]
    return weights / weights.sum(axis=1, keepdims=True), weights == 0, weights @ table > 1 - EXACT


def _of_two_actions(worth: Worth) -> Iterator[Doubles]:
    from scipy.optimize import brentq

    def lead(share: float) -> float:
        return float(np.diff(worth(np.array([1 - share, share]))[0])[0] / worth.span)

    shares = np.sin(np.linspace(0, np.pi / 2, _GRID)) ** 2  # Finer at the ends, where a large group's roots lie.
    leads = np.array([*map(lead, shares)])
    shares, signs = shares[is_clear := np.abs(leads) > 1e-14], np.sign(leads[is_clear])
    for place in np.flatnonzero(np.diff(signs)):
        share = brentq(lead, shares[place], shares[place + 1], xtol=1e-15)
        yield np.array([1 - share, share])


def _searched(worth: Worth) -> Iterator[Doubles]:
    yield Branch(worth).limit()
    if math.prod(2**count - 1 for count in worth.counts) <= _MOST_SUPPORTS:
        supports = ([each for each in itertools.product((False, True), repeat=n) if any(each)] for n in worth.counts)
        for used in itertools.product(*supports):
            if (found := indifferent_on(worth, np.concatenate(used), worth.uniform)) is not None:
                yield found
