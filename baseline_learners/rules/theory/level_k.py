"""Level-k thinking."""

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Range, Value, parameter
from baseline_learners.rules.theory.stationary import Stationary, shared_error, with_error
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.solutions.logit import EXACT
from limited_info_envs.solutions.worth import Worth

HIGHEST_LEVEL = 8


class LevelK(Stationary):
    """Level 0 plays at random, and level k plays a best reply to a group that is all of level k - 1.

    A level shares its choice evenly among equally good replies. The level of each decision is drawn anew, from a
    Poisson distribution that is cut off after level 8::

        P(k) is proportional to mean_level ** k / k!

    Parameters
    ----------
    mean_level : float, default 1.5
        The mean of that distribution before it is cut off, which is usually called tau.
    error : float, default 0
        The probability of a uniform draw in place of that choice. The others do not expect it.

    Examples
    --------
    Every level but 0 defects.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import LevelK, Player
    >>> print(Player(LevelK(mean_level=1), lie.prisoners_dilemma(), "player_0").probabilities().round(3))
    [0.184 0.816]
    """

    hints = Hints(source="Nagel 1995; Stahl and Wilson 1995", static=True)

    mean_level: Value = parameter(1.5, 0, 100, search=Range(0.01, HIGHEST_LEVEL, log=True))
    error: Value = shared_error()

    @staticmethod
    def solve(worth: Worth) -> Doubles:
        """How each level plays, as (entry, level)."""
        levels = [worth.uniform]
        for _ in range(HIGHEST_LEVEL):
            is_best = worth.below_best(worth(levels[-1])[0]) <= EXACT * worth.span
            levels.append(worth.normalised(is_best.astype(np.float64)))
        return np.array(levels).T

    def play(self, worth: Worth, solution: Doubles, **parameters: Doubles) -> Doubles:
        """The levels' mixture, with errors."""
        levels = np.arange(HIGHEST_LEVEL + 1)[:, None]
        weights = parameters["mean_level"] ** levels / np.maximum(levels, 1).cumprod(axis=0)
        return with_error(solution @ (weights / weights.sum(axis=0)), parameters["error"], worth)
