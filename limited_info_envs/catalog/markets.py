"""Oligopoly: firms compete in prices or in quantities."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from limited_info_envs.core.checks import MAX_ACTIONS, MAX_PAYOFF, InputError, real_array, real_number, whole_number
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.game import Game
from limited_info_envs.games.summaries import Total

_MAX_FIRMS, _MAX_UNITS = 1_000, 100


@environment(rounds=100)
def bertrand(
    players: int = 2,
    prices: int | Sequence[float] = 15,
    quality: float = 2.0,
    outside: float = 0.0,
    cost: float = 1.0,
    mu: float = 0.25,
    reach: float = 0.1,
) -> Game:
    """Firms set prices for goods that are close substitutes, and demand is logit.

    With w_i = exp((quality - p_i) / mu), firm i earns (p_i - cost) w_i / (sum of all w_j + exp(outside / mu)). The
    defaults are the baseline of Calvano, Calzolari, Denicolò and Pastorello (2020).

    Parameters
    ----------
    players
        The number of firms, at most 1,000. All share one role.
    prices
        The prices that a firm can set, as a rising list. A number asks for that many, evenly spaced around the Nash
        and monopoly prices of `bertrand_benchmarks`.
    quality
        What consumers think each firm's good is worth.
    outside
        What they think buying nothing is worth.
    cost
        The cost of one unit.
    mu
        How different the goods are. Near 0, the cheapest firm takes the whole market.
    reach
        How far evenly spaced prices reach below the Nash price and above the monopoly price, as a share of their gap.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 100 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> game = lie.bertrand().game
    >>> round(game.labels[0][0], 3), round(game.labels[0][-1], 3), game.payoffs([1, 1]).round(3).tolist()
    (1.428, 1.97, [0.22, 0.22])
    """
    benchmarks = bertrand_benchmarks(players, quality, outside, cost, mu)
    if np.ndim(prices) == 0:
        low, high = benchmarks["nash_price"], benchmarks["monopoly_price"]
        if not high - low > 1e-9 * abs(high):
            raise InputError(f"the Nash and monopoly prices are both {low:.6g} here, so give prices as a list")
        beyond = real_number("reach", reach, 0, 100) * (high - low)
        grid = np.linspace(low - beyond, high + beyond, whole_number("prices", prices, 2, MAX_ACTIONS))
    elif (grid := real_array("prices", prices)).ndim != 1 or (np.diff(grid) <= 0).any():
        raise InputError(f"prices must be a number of prices, or a rising list of them; got {prices!r}")
    return Game(partial(_profits, quality, outside, cost, mu), [grid.tolist()] * players, symmetric=True, ordered=True)


def bertrand_benchmarks(
    players: int = 2, quality: float = 2.0, outside: float = 0.0, cost: float = 1.0, mu: float = 0.25
) -> dict[str, float]:
    """The competitive and the collusive outcome of `bertrand`, if firms could set any price.

    Parameters
    ----------
    players, quality, outside, cost, mu
        As in `bertrand`.

    Returns
    -------
    dict
        The ``nash_price`` of the one-round game and the ``monopoly_price`` that maximises the firms' joint profit, and
        what one firm earns at each, as ``nash_profit`` and ``monopoly_profit``.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> {name: round(value, 3) for name, value in lie.bertrand_benchmarks().items()}
    {'nash_price': 1.473, 'nash_profit': 0.223, 'monopoly_price': 1.925, 'monopoly_profit': 0.337}
    """
    players, mu = whole_number("players", players, 1, _MAX_FIRMS), real_number("mu", mu, 1e-6, 1e6)
    for name, given in {"quality": quality, "outside": outside, "cost": cost}.items():
        real_number(name, given, -1e6, 1e6)

    def excess(sellers: int, price: float) -> float:
        """Zero where whoever prices for this many firms is content: the markup is mu / (1 - their share)."""
        share = _shares(quality, outside, mu, np.full((players, 1), price))[0, 0]
        return float((price - cost) * (1 - sellers * share) - mu)

    found, ceiling = {}, max(quality - outside, cost) + mu * (3 + math.log(players))
    for name, sellers in {"nash": 1, "monopoly": players}.items():
        price = found[f"{name}_price"] = _root(partial(excess, sellers), cost, ceiling)
        found[f"{name}_profit"] = float(_profits(quality, outside, cost, mu, np.full((players, 1), price))[0, 0])
    return found


@environment(rounds=100)
def cournot(players: int = 2, units: int = 12, intercept: float = 13.0, slope: float = 1.0, cost: float = 1.0) -> Game:
    """Firms choose how much to produce, and the price falls with their total.

    The price is ``max(intercept - slope * total, 0)``, and a firm earns ``(price - cost) * own quantity``. With the
    defaults, two firms share the monopoly at 3 units each, are in Nash equilibrium at 4, and sell at cost at 6.

    Parameters
    ----------
    players
        The number of firms, at most 1,000. All share one role.
    units
        The most that a firm can produce, up to 100. Action a is a quantity of a units.
    intercept
        The price when nothing is produced.
    slope
        How much each unit lowers the price.
    cost
        The cost of one unit.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 100 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.cournot().game.payoffs([3, 4]).tolist()
    [15.0, 20.0]
    """
    players = whole_number("players", players, 1, _MAX_FIRMS)
    own = np.arange(whole_number("units", units, 1, _MAX_UNITS) + 1)
    totals = np.arange(players * units + 1)
    price = real_number("intercept", intercept, 0, MAX_PAYOFF) - real_number("slope", slope, 0, MAX_PAYOFF) * totals
    table = own[:, None] * (price.clip(min=0) - real_number("cost", cost))
    return AggregateGame(table, Total(len(own)), own.tolist(), players, ordered=True)


def _shares(quality: float, outside: float, mu: float, prices: Doubles) -> Doubles:
    appeal = (quality - outside - prices) / mu
    top = np.maximum(appeal.max(axis=0), 0)
    weights = np.exp(appeal - top)
    shares: Doubles = weights / (weights.sum(axis=0) + np.exp(-top))
    return shares


def _profits(quality: float, outside: float, cost: float, mu: float, prices: Doubles) -> Doubles:
    return (prices - cost) * _shares(quality, outside, mu, prices)


def _root(rising: Callable[[float], float], low: float, high: float) -> float:
    """By bisection. SciPy's root finders would take longer to import than all the environments do."""
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return high
