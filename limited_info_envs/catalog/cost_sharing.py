"""Serial and average cost sharing, with the settings of Chen and Khoroshilov (2002) as defaults."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from limited_info_envs.core.checks import InputError, real_array
from limited_info_envs.core.compiled import Doubles, Ints, kernel
from limited_info_envs.core.packs import larger, packs
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.game import Game

Cost = Callable[[Doubles], Doubles]
Shares = Callable[[Doubles, Ints, Cost], Doubles]

_VALUES = (16.1, 20.1)
_DEMANDS = range(1, 13)
_FEW_PLAYERS = 500


@environment(rounds=150)
def serial_cost(values: Sequence[float] = _VALUES, demands: Sequence[float] = _DEMANDS, cost: Cost = np.square) -> Game:
    """Players demand units of a shared resource and split its cost by the serial rule.

    Player i demands q_i and earns ``values[i] * q_i`` less its share of the cost of the total demand. All players
    share equally the cost of supplying everyone with the smallest demand. Those who want more share the cost of the
    next layer, and so on. A share therefore does not depend on larger demands. The defaults follow Chen and
    Khoroshilov (2002), and their equilibrium demands are (4, 6).

    Parameters
    ----------
    values
        What a unit is worth to each player. There are as many players as values, and each has a role of its own.
    demands
        The demands that a player can choose: a rising list of numbers that are at least 0. By default, 1 to 12.
    cost
        A NumPy function that gives the cost of a total demand, with ``cost(0) = 0``, such as a `QueueCost`.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 150 rounds.

    Examples
    --------
    Actions count from 0, so the demands (4, 6) are the actions (3, 5).

    >>> import limited_info_envs as lie
    >>> lie.serial_cost().game.payoffs([3, 5]).round(1).tolist()
    [32.4, 52.6]
    """
    return _cost_sharing(serial_shares, values, demands, cost)


@environment(rounds=150)
def average_cost(
    values: Sequence[float] = _VALUES, demands: Sequence[float] = _DEMANDS, cost: Cost = np.square
) -> Game:
    """Players demand units of a shared resource and pay its average cost for each.

    Player i demands q_i and earns ``values[i] * q_i - q_i * cost(Q) / Q``, where Q is the total demand. The defaults
    follow Chen and Khoroshilov (2002), and their equilibrium demands are (4, 8).

    Parameters
    ----------
    values
        What a unit is worth to each player. There are as many players as values, and each has a role of its own.
    demands
        The demands that a player can choose: a rising list of numbers that are at least 0. By default, 1 to 12.
    cost
        A NumPy function that gives the cost of a total demand, with ``cost(0) = 0``, such as a `QueueCost`.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 150 rounds.

    Examples
    --------
    Actions count from 0, so the demands (4, 8) are the actions (3, 7).

    >>> import limited_info_envs as lie
    >>> lie.average_cost().game.payoffs([3, 7]).round(1).tolist()
    [16.4, 64.8]
    """
    return _cost_sharing(average_shares, values, demands, cost)


def average_shares(grid: Doubles, actions: Ints, cost: Cost) -> Doubles:
    """x_i = q_i C(Q) / Q, for the demands q = grid[actions], as (player, case)."""
    demands = grid.take(actions)
    total = demands.sum(axis=0)
    demands *= cost(total) / np.where(total > 0, total, 1)
    return demands


def serial_shares(grid: Doubles, actions: Ints, cost: Cost) -> Doubles:
    """x_k = sum over j <= k of (C(s_j) - C(s_(j-1))) / (n - j + 1), for the demands q = grid[actions] in any order.

    With demands in rising order, s_j = q_1 + ... + q_(j-1) + (n - j + 1) q_j: the total if all were capped at q_j.
    """
    if len(grid) <= len(actions):  # The sum may as well run over all demands, since those not made add nothing.
        layers, (heights, sharers) = actions, _layers_of_grid(grid, actions)
    else:
        layers = (
            _count_ranks(actions) if len(actions) <= _FEW_PLAYERS else actions.argsort(0).argsort(0).astype(np.int32)
        )
        heights, sharers = _layers_of_players(grid, actions, layers)
    shares: Doubles = _share_out(np.asarray(cost(_capped_totals(heights, sharers)), np.float64), sharers, layers)
    return shares


@kernel
def _count_ranks(actions: Ints) -> Ints:
    """Each demand's place in rising order. For few players, counting in vectors beats sorting."""
    players, cases = actions.shape
    ranks = np.empty((players, cases), np.int32)
    for case in packs(cases):
        for player in range(players):
            own, rank = actions[player, case], 0
            for earlier in range(player):
                rank += actions[earlier, case] <= own
            for later in range(player + 1, players):
                rank += actions[later, case] < own
            ranks[player, case] = rank
    return ranks


@kernel
def _layers_of_players(grid: Doubles, actions: Ints, ranks: Ints) -> tuple[Doubles, Ints]:
    """For each (layer, case), the demand at its top, and how many players demand at least that much."""
    heights, sharers = np.empty(actions.shape), np.empty(actions.shape, np.int32)
    for player in range(len(actions)):
        sharers[player] = len(actions) - player
        for case in range(actions.shape[1]):
            heights[np.uint32(ranks[player, case]), case] = grid[np.uint32(actions[player, case])]
    return heights, sharers


@kernel
def _layers_of_grid(grid: Doubles, actions: Ints) -> tuple[Doubles, Ints]:
    heights, sharers = np.empty((grid.size, actions.shape[1])), np.empty((grid.size, actions.shape[1]), np.int32)
    for layer in range(grid.size):
        for case in packs(actions.shape[1]):
            count = 0
            for player in range(len(actions)):
                count += actions[player, case] >= layer
            heights[layer, case], sharers[layer, case] = grid[layer], count
    return heights, sharers


@kernel
def _capped_totals(heights: Doubles, sharers: Ints) -> Doubles:
    totals = np.empty(heights.shape)
    for case in packs(heights.shape[1]):
        totals[0, case] = heights[0, case] * sharers[0, case]
        for layer in range(1, len(heights)):
            totals[layer, case] = (
                totals[layer - 1, case] + (heights[layer, case] - heights[layer - 1, case]) * sharers[layer, case]
            )
    return totals


@kernel
def _share_out(costs: Doubles, sharers: Ints, layers: Ints) -> Doubles:
    rising, shares = np.empty(costs.shape), np.empty(layers.shape)
    for case in packs(costs.shape[1]):
        paid = rising[0, case] = costs[0, case] / larger(sharers[0, case], 1)
        for layer in range(1, len(costs)):
            paid += (costs[layer, case] - costs[layer - 1, case]) / larger(sharers[layer, case], 1)
            rising[layer, case] = paid
    for player in range(len(layers)):
        for case in range(layers.shape[1]):
            shares[player, case] = rising[np.uint32(layers[player, case]), case]
    return shares


def _cost_sharing(shares: Shares, values: Sequence[float], demands: Sequence[float], cost: Cost) -> Game:
    unit_values, grid = real_array("values", values), real_array("demands", demands, low=0)
    if unit_values.ndim != 1:
        raise InputError(f"values must list one number a player, such as {_VALUES}; got {values!r}")
    if grid.ndim != 1 or (np.diff(grid) <= 0).any():
        raise InputError(f"demands must be a rising list of numbers; got {demands!r}")
    if not callable(cost) or not np.array_equal(cost(np.zeros((1, 2))), np.zeros((1, 2))):
        raise InputError(f"cost must be a NumPy function of total demand with cost(0) = 0; got {cost!r}")
    payoff = partial(_payoffs, shares, unit_values, grid, cost)
    return Game(payoff, [demands] * len(unit_values), ordered=True, positions=True)


def _payoffs(shares: Shares, values: Doubles, grid: Doubles, cost: Cost, actions: Ints) -> Doubles:
    actions = actions.astype(np.int32, copy=False)
    payoffs: Doubles = _value_less_share(values, grid, actions, shares(grid, actions, cost))
    return payoffs


@kernel
def _value_less_share(values: Doubles, grid: Doubles, actions: Ints, shares: Doubles) -> Doubles:
    for player in range(len(actions)):
        value, own, share = values[player], actions[player], shares[player]
        for case in range(own.size):
            share[case] = value * grid[np.uint32(own[case])] - share[case]
    return shares
