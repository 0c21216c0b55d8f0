"""The parameters of the generalist's reasoner, and how far each was thought to range before it was fitted.

A *position* gives each parameter in standard deviations of that prior.
"""

from typing import Literal, NamedTuple

import numpy as np

from limited_info_envs.core.compiled import Doubles


class Prior(NamedTuple):
    middle: float
    deviation: float
    scale: Literal["plain", "log", "odds"] = "plain"
    """On which the deviation is measured."""


PRIORS = {
    # Choice
    "precision": Prior(2.5, 0.6, "log"),
    "precision_with_more_actions": Prior(0.3, 0.2),
    "growth": Prior(1, 0.8, "log"),
    "experience": Prior(20, 0.8, "log"),
    "span_share": Prior(0.15, 0.8, "log"),
    # Reading the game
    "level_2": Prior(0.3, 1, "odds"),
    "crowd": Prior(0.5, 1, "odds"),
    "caution": Prior(0, 0.15),
    "fairness": Prior(0.3, 0.7, "log"),
    "leading": Prior(0.05, 1, "log"),
    "prior_weight": Prior(1.5, 0.8, "log"),
    "prior_life": Prior(15, 1, "log"),
    # Learning
    "forgetting": Prior(0.2, 0.8, "odds"),
    "forgone_weight": Prior(0.6, 1, "odds"),
    "gain_weight": Prior(0.8, 1, "odds"),
    "direction": Prior(0.6, 0.6, "log"),
    # The others
    "care": Prior(0.1, 0.15),
    "care_lost": Prior(0.5, 1, "odds"),
    "future": Prior(2, 0.7, "log"),
    "future_learned": Prior(0.5, 1, "odds"),
    "horizon": Prior(3, 0.7, "log"),
    "reach": Prior(0.6, 0.3),
    "matching": Prior(1.5, 0.7, "log"),
    "matching_with_future": Prior(1.5, 0.7, "log"),
    "turns": Prior(2, 1.5),
    "shortfall": Prior(0.05, 0.1),
    "trust": Prior(0.5, 0.5, "odds"),
    "trust_rate": Prior(0.5, 0.8, "odds"),
    "opening_rate": Prior(0.25, 0.8, "odds"),
    # Habits
    "inertia": Prior(0.5, 0.5),
    "habit": Prior(1, 0.8),
    "habit_rate": Prior(0.2, 0.7, "odds"),
    "habit_with_more_actions": Prior(0.4, 0.3),
    "nearness": Prior(2, 1.5),
    "middle": Prior(0.5, 0.7),
    "first_middle": Prior(1, 1),
    "ends": Prior(0.5, 0.7),
    "round_numbers": Prior(1, 0.7),
    # Searching by one's own payoffs
    "blind_precision": Prior(2, 0.7, "log"),
    "blind_precision_with_more_actions": Prior(0.3, 0.2),
    "blind_forgetting": Prior(0.15, 0.8, "odds"),
    "blind_span_share": Prior(0.15, 0.8, "log"),
    "optimism": Prior(0.3, 0.4),
    "resignation": Prior(0.5, 0.6, "log"),
    "patience": Prior(15, 0.7, "log"),
    "window": Prior(0.15, 0.6, "log"),
    "spill": Prior(0.5, 1, "odds"),
    "climb": Prior(0.5, 0.5),
    "reaction": Prior(0.5, 0.5),
    # Differences between people
    "precision_spread": Prior(0.5, 0.5, "log"),
    "blind_precision_spread": Prior(0.5, 0.5, "log"),
    "care_spread": Prior(0.25, 0.6, "log"),
    "habit_spread": Prior(0.4, 0.6, "log"),
}


def values_at(position: Doubles) -> dict[str, Doubles]:
    """``position`` has the parameter as its first axis."""
    values = {}
    for (name, (middle, deviation, scale)), step in zip(PRIORS.items(), position, strict=True):
        factor = np.exp(deviation * step)
        on_scale = {"plain": middle + deviation * step, "log": middle * factor}
        values[name] = on_scale[scale] if scale != "odds" else middle * factor / (1 - middle + middle * factor)
    return values
