"""Gamma-weighted beliefs."""

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Value, parameter, precision_parameter
from baseline_learners.rules.forgone.ewa import AttractionRule, Weights


class GammaBeliefs(AttractionRule, LogitLearner):
    """Expect the others to play as they have, with each past round weighted by gamma^age.

    An action's expected payoff under that belief is the same weighted mean of what it would have paid, g_j. So the
    rule needs no payoff table, and is EWA with (phi, delta, rho) = (gamma, 1, gamma) and N starting at 0:

        N'   = gamma N + 1
        A_j <- (gamma N A_j + g_j) / N'
        p_j in proportion to exp(precision A_j)

    ``prior`` sets the first choice alone.

    The rule is Cheung and Friedman's, as Ioannou and Romero (2014) use it. It has not been checked against the papers'
    full texts.

    Parameters
    ----------
    gamma : float, default 0.9
        The weight of a round, relative to the round after it. At 1 the rule is fictitious play with logit choice.
    precision : float, default 1
        How sharply choice favours the actions with larger attractions, in the inverse of payoff units. At 0 all actions
        are equally likely.
    prior : list of float, optional
        The first attraction of each action, in payoff units. By default all are 0.

    Examples
    --------
    Action 1 would have earned 1 more than action 0, so its odds become e to 1.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import GammaBeliefs, Player
    >>> player = Player(GammaBeliefs(precision=1), lie.prisoners_dilemma(feedback="forgone"), "player_0", seed=0)
    >>> player.observe(3, {"action": 0, "forgone": [3, 4]})
    >>> print(player.probabilities().round(2))
    [0.27 0.73]
    """

    hints = Hints(source="Ioannou and Romero (2014), after Cheung and Friedman", in_kernels=True)

    gamma: Value = parameter(0.9, 0, 1)
    precision: Value = precision_parameter(1)

    def weights(self) -> Weights:
        return Weights(self.gamma, delta=1, rho=self.gamma, experience=0)
