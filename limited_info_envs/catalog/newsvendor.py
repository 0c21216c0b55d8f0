"""The newsvendor problem."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from limited_info_envs.catalog.grids import amounts
from limited_info_envs.core.checks import InputError, real_number
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.chance import Chance
from limited_info_envs.games.game import Game


@environment(rounds=30)
def newsvendor(
    price: float = 12,
    cost: float = 3,
    demand: Iterable[float] | Mapping[Any, float] = range(1, 101),
    salvage: float = 0,
    shortage_cost: float = 0,
    step: float = 1,
) -> Game:
    """One player orders stock before demand is known.

    The player earns ``price * sold - cost * order + salvage * left over - shortage_cost * unmet demand``. With the
    defaults, the best order is the first at which the chance of meeting all demand reaches ``1 - cost / price``.

    Parameters
    ----------
    price
        What a unit sells for.
    cost
        What it costs to order a unit.
    demand
        Equally likely demands, or a dict from demands to their probabilities.
    salvage
        What a unit that is left over brings.
    shortage_cost
        What each unit of unmet demand costs, beyond the lost sale. If such units are bought late and still sold, it is
        their cost less the price.
    step
        The distance between orders. They run from 0 to the highest demand, rounded up to a step.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 30 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.solutions.pure_equilibria(lie.newsvendor())
    [(75,), (76,)]
    """
    chance = Chance.of(demand)
    if chance.values[0] < 0:
        raise InputError(f"demand cannot be below 0; got {chance.values[0]}")
    highest = max(np.ceil(chance.values[-1] / step - 1e-9), 1) * step if real_number("step", step, 0) else 0
    named = {"price": price, "cost": cost, "salvage": salvage, "shortage_cost": shortage_cost}
    terms = [real_number(name, each) for name, each in named.items()]
    return Game(
        partial(_profit, *terms),
        [amounts("the highest demand", highest, step)],
        ordered=True,
        chance=dict(zip(chance.values, chance.probabilities, strict=True)),
        draw_name="demand",
        rule=_rule(chance, *terms),
    )


def _profit(price: float, cost: float, salvage: float, shortage_cost: float, order: Any, demand: Any) -> Any:
    sold = np.minimum(order, demand)
    return price * sold - cost * order + salvage * (order - sold) - shortage_cost * (demand - sold)


def _rule(demand: Chance, price: float, cost: float, salvage: float, shortage_cost: float) -> str:
    rule = (
        f"The number that you choose is your stock, and each unit of it costs you {cost:.10g} points. Then the demand "
        f"is drawn at random. It is {demand.in_words()}. You sell the smaller of your stock and the demand, and get "
        f"{price:.10g} points for each unit sold."
    )
    for unit, gain in (("that is left over", salvage), ("of demand beyond your stock", -shortage_cost)):
        if gain:
            rule += f" Each unit {unit} {'brings' if gain > 0 else 'costs'} you {abs(gain):.10g} points."
    return rule
