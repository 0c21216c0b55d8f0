"""The model of a hierarchy, and what either way of integrating it finds.

Everything is a position in a parameter's range, from 0 to 1. People's positions are normal around a centre that is
uniform in the range beforehand, with a spread that is half-normal. A parameter that they have in common, such as an
effect, is uniform too, as far as it leaves everybody's median in the range.
"""

from collections.abc import Callable
from typing import NamedTuple

from limited_info_envs.core.compiled import Doubles

SPREAD_PRIOR = 0.25
TAILS = (0.025, 0.975)

Losses = Callable[[Doubles], Doubles]
"""From positions (candidate, person, slot) to minus the log-likelihoods (candidate, person)."""


class Posterior(NamedTuple):
    population: Doubles
    """Draws (draw, number) of the centres, then the spreads, and then any parameters that people have in common."""
    people: Doubles
    """(3, person, slot): each person's mean position within the bounds, and the two `TAILS`."""
    pulls: Doubles
    """(person, number): by how much each person's choices move the mean of the ``population``."""
    error: float
    """The largest numerical error of that mean, as a share of its standard deviation."""
