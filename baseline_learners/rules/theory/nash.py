"""Nash equilibrium."""

from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Value
from baseline_learners.rules.theory.stationary import Stationary, shared_error, with_error
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.solutions.logit import Branch
from limited_info_envs.solutions.worth import Worth


class Nash(Stationary):
    """Everybody plays a Nash equilibrium of the stage game, in every round.

    Where there are several, it is the `logit_solution`: the one that the logit equilibrium tends to as precision grows.
    In a symmetric game that equilibrium is symmetric, even if it must then be mixed.

    Parameters
    ----------
    error : float, default 0
        The probability of a uniform draw in place of that choice. The others do not expect it.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from baseline_learners import Nash, Player
    >>> print(Player(Nash(), lie.volunteer(players=2), "player_0").probabilities())
    [0.25 0.75]
    """

    hints = Hints(source="Nash 1950", static=True)

    error: Value = shared_error()

    @staticmethod
    def solve(worth: Worth) -> Doubles:
        """The equilibrium."""
        return Branch(worth).limit()

    def play(self, worth: Worth, solution: Doubles, **parameters: Doubles) -> Doubles:
        """The equilibrium, with errors."""
        return with_error(solution[:, None], parameters["error"], worth)
