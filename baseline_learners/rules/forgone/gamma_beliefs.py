"""Gamma-weighted beliefs."""

from baseline_learners.core.choice.logit import LogitLearner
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
    """

    source = "Ioannou and Romero (2014), after Cheung and Friedman"

    gamma: Value = parameter(0.9, 0, 1)
    precision: Value = precision_parameter(1)

    def weights(self) -> Weights:
        return Weights(self.gamma, delta=1, rho=self.gamma, experience=0)
