"""The classic rules that EWA contains. Each is a choice of its weights."""

from dataclasses import replace

from baseline_learners.core.choice.best_reply import BestReplyLearner
from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Value, error_parameter, parameter, precision_parameter
from baseline_learners.rules.forgone.ewa import EWA, AttractionRule, Weights


class _BestReply(AttractionRule, BestReplyLearner):
    """A best reply does not depend on the divisor N. With rho = 0 attractions stay sums, in which ties are exact."""

    hints = Hints(source=f"{EWA.hints.source}, as a case of EWA")

    error: Value = error_parameter()


class FictitiousPlay(_BestReply):
    """Play a best reply to the frequencies of the others' play so far.

    With g_j what action j paid or would have paid:

        A_j <- A_j + g_j
        play the largest A_j

    A starts at ``prior``, what each action is expected to pay at first, which counts as one round. This is the special
    case of Camerer and Ho's (1999) `EWA` with (phi, delta, rho) = (1, 1, 1).

    Parameters
    ----------
    error : float, default 0
        The probability of a uniform draw from all actions in place of the rule's choice.
    prior : list of float, optional
        The first attraction of each action, in payoff units. By default all are 0.

    Examples
    --------
    Action 0 was better in two rounds of three, by as much as it was worse in the third.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import FictitiousPlay, Player
    >>> player = Player(FictitiousPlay(), lie.chicken(feedback="forgone"), "player_0", seed=0)
    >>> player.observe(1, {"action": 0, "forgone": [1, 0]})
    >>> player.observe(1, {"action": 0, "forgone": [1, 0]})
    >>> player.observe(3, {"action": 0, "forgone": [3, 4]})
    >>> print(player.probabilities().round(2))
    [1. 0.]
    """

    hints = replace(_BestReply.hints, in_kernels=True)

    def weights(self) -> Weights:
        return Weights(phi=1, delta=1, rho=0)


class WeightedFictitiousPlay(_BestReply):
    """Play a best reply to the others' past play, with each round weighted by phi^age.

    With g_j what action j paid or would have paid:

        A_j <- phi A_j + g_j
        play the largest A_j

    A starts at ``prior``. This is the special case of Camerer and Ho's (1999) `EWA` with (phi, delta, rho) = (phi, 1,
    phi).

    Parameters
    ----------
    phi : float, default 0.9
        The weight of a round, relative to the round after it.
    error : float, default 0
        The probability of a uniform draw from all actions in place of the rule's choice.
    prior : list of float, optional
        The first attraction of each action, in payoff units. By default all are 0.

    Examples
    --------
    The latest round, in which action 1 was better, outweighs the two before it.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, WeightedFictitiousPlay
    >>> player = Player(WeightedFictitiousPlay(phi=0.5), lie.chicken(feedback="forgone"), "player_0", seed=0)
    >>> player.observe(1, {"action": 0, "forgone": [1, 0]})
    >>> player.observe(1, {"action": 0, "forgone": [1, 0]})
    >>> player.observe(3, {"action": 0, "forgone": [3, 4]})
    >>> print(player.probabilities().round(2))
    [0. 1.]
    """

    hints = replace(_BestReply.hints, in_kernels=True)

    phi: Value = parameter(0.9, 0, 1)

    def weights(self) -> Weights:
        return Weights(self.phi, delta=1, rho=0)


class Cournot(_BestReply):
    """Play a best reply to the others' last play.

    With g_j what action j paid or would have paid:

        A_j <- g_j
        play the largest A_j

    ``prior`` sets the first choice alone. This is the special case of Camerer and Ho's (1999) `EWA` with (phi, delta,
    rho) = (0, 1, 0).

    Parameters
    ----------
    error : float, default 0
        The probability of a uniform draw from all actions in place of the rule's choice.
    prior : list of float, optional
        The first attraction of each action, in payoff units. By default all are 0.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from baseline_learners import Cournot, Player
    >>> player = Player(Cournot(error=0.1), lie.prisoners_dilemma(feedback="forgone"), "player_0", seed=0)
    >>> player.observe(3, {"action": 0, "forgone": [3, 4]})
    >>> print(player.probabilities().round(2))
    [0.05 0.95]
    """

    hints = replace(_BestReply.hints, in_kernels=True)

    def weights(self) -> Weights:
        return Weights(phi=0, delta=1, rho=0)


class _Reinforcement(AttractionRule, LogitLearner):
    hints = Hints(source=_BestReply.hints.source)
    needs = "own"

    precision: Value = precision_parameter(1)


class CumulativeReinforcement(_Reinforcement):
    """Choose by the discounted sum of what each action has earned.

    After playing k for y:

        A_j <- phi A_j + [j = k] y
        p_j in proportion to exp(precision A_j)

    A starts at ``prior``. This is the special case of Camerer and Ho's (1999) `EWA` with (phi, delta, rho) = (phi, 0,
    0) and N = 1.

    Parameters
    ----------
    phi : float, default 0.99
        The share of each attraction that is kept from one round to the next.
    precision : float, default 1
        How sharply choice favours the actions with larger attractions, in the inverse of payoff units. At 0 all actions
        are equally likely.
    prior : list of float, optional
        The first attraction of each action, in payoff units. By default all are 0.

    Examples
    --------
    Action 1 earns 4, so its odds become exp(0.25 x 4) to 1.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import CumulativeReinforcement, Player
    >>> player = Player(CumulativeReinforcement(precision=0.25), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.27 0.73]
    """

    hints = replace(_Reinforcement.hints, in_kernels=True)

    phi: Value = parameter(0.99, 0, 1)

    def weights(self) -> Weights:
        return Weights(self.phi, delta=0, rho=0)


class AveragedReinforcement(_Reinforcement):
    """Choose by the discounted average of what each action has earned.

    After playing k for y:

        A_j <- phi A_j + (1 - phi) [j = k] y
        p_j in proportion to exp(precision A_j)

    A starts at ``prior``. This is the special case of Camerer and Ho's (1999) `EWA` with (phi, delta, rho) = (phi, 0,
    phi) and N = 1 / (1 - phi).

    Parameters
    ----------
    phi : float, default 0.9
        The share of each attraction that is kept from one round to the next.
    precision : float, default 1
        How sharply choice favours the actions with larger attractions, in the inverse of payoff units. At 0 all actions
        are equally likely.
    prior : list of float, optional
        The first attraction of each action, in payoff units. By default all are 0.

    Examples
    --------
    Action 1 earns 4, and its attraction moves half of the way there.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import AveragedReinforcement, Player
    >>> player = Player(AveragedReinforcement(phi=0.5), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.12 0.88]
    """

    hints = replace(_Reinforcement.hints, in_kernels=True)

    phi: Value = parameter(0.9, 0, 0.999)

    def weights(self) -> Weights:
        return Weights(self.phi, delta=0, rho=self.phi, experience=1 / (1 - self.phi))
