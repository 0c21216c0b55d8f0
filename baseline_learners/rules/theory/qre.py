"""Quantal response equilibrium."""

from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Value, precision_parameter
from baseline_learners.rules.theory.stationary import Stationary, shared_by_all
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.solutions.logit import Branch
from limited_info_envs.solutions.worth import Worth


class QRE(Stationary):
    """Everybody chooses by logit on their expected payoffs, given that the others do so too.

    With u_j the expected payoff of action j against the others' probabilities::

        p_j = exp(precision * u_j) / sum over k of exp(precision * u_k)

    Where there are several solutions, it is the `logit_equilibrium`: the first on the branch from uniform play.

    Parameters
    ----------
    precision : float, default 1
        The weight of one point of payoff, which is usually called lambda.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from baseline_learners import QRE, Player
    >>> print(Player(QRE(precision=1), lie.prisoners_dilemma(), "player_0").probabilities().round(3))
    [0.269 0.731]
    """

    hints = Hints(source="McKelvey and Palfrey 1995", static=True)

    precision: Value = shared_by_all(precision_parameter(1))

    @staticmethod
    def solve(worth: Worth) -> Branch:
        """The equilibria for every precision."""
        return Branch(worth)

    def play(self, worth: Worth, solution: Branch, **parameters: Doubles) -> Doubles:
        """The equilibrium at each precision."""
        return solution.at(parameters["precision"])
