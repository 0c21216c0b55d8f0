"""The classic rules that EWA contains. Each is a choice of its weights."""

from baseline_learners.core.choice.best_reply import BestReplyLearner
from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.parameters import Value, error_parameter, parameter, precision_parameter
from baseline_learners.rules.forgone.ewa import EWA, AttractionRule, Weights


class _BestReply(AttractionRule, BestReplyLearner):
    """A best reply does not depend on the divisor N. With rho = 0 attractions stay sums, in which ties are exact."""

    source = f"{EWA.source}, as a case of EWA"

    error: Value = error_parameter()


class FictitiousPlay(_BestReply):
    """Best reply to the frequencies of the others' play so far: (phi, delta, rho) = (1, 1, 1).

    ``prior``, what each action is expected to pay at first, counts as one round.
    """

    def weights(self) -> Weights:
        return Weights(phi=1, delta=1, rho=0)


class WeightedFictitiousPlay(_BestReply):
    """Best reply to the others' past play, each round weighted by phi^age: (phi, 1, phi)."""

    phi: Value = parameter(0.9, 0, 1)

    def weights(self) -> Weights:
        return Weights(self.phi, delta=1, rho=0)


class Cournot(_BestReply):
    """Best reply to the others' last play: (0, 1, 0)."""

    def weights(self) -> Weights:
        return Weights(phi=0, delta=1, rho=0)


class _Reinforcement(AttractionRule, LogitLearner):
    source = _BestReply.source
    needs = "own"

    precision: Value = precision_parameter(1)


class CumulativeReinforcement(_Reinforcement):
    """Logit on the discounted sum of what an action has earned: (phi, 0, 0), with N = 1."""

    phi: Value = parameter(0.99, 0, 1)

    def weights(self) -> Weights:
        return Weights(self.phi, delta=0, rho=0)


class AveragedReinforcement(_Reinforcement):
    """Logit on the discounted average of what an action has earned: (phi, 0, phi), with N = 1 / (1 - phi)."""

    phi: Value = parameter(0.9, 0, 0.999)

    def weights(self) -> Weights:
        return Weights(self.phi, delta=0, rho=self.phi, experience=1 / (1 - self.phi))
