"""Solution concepts for a stage game, which is one round of an environment.

Every function takes a game or its environment. Actions count from 0. In a game with chance, payoffs are expected ones.
"""

from limited_info_envs.solutions.logit import logit_equilibrium, logit_solution
from limited_info_envs.solutions.mixed import mixed_equilibria
from limited_info_envs.solutions.pure import (
    can_list,
    efficient_outcomes,
    in_equilibrium,
    pure_equilibria,
    stackelberg_outcomes,
    total_payoff_range,
    undominated_actions,
    unoverwhelmed_actions,
)

__all__ = [
    "can_list",
    "efficient_outcomes",
    "in_equilibrium",
    "logit_equilibrium",
    "logit_solution",
    "mixed_equilibria",
    "pure_equilibria",
    "stackelberg_outcomes",
    "total_payoff_range",
    "undominated_actions",
    "unoverwhelmed_actions",
]
