"""The responsive learning automaton."""

from baseline_learners.core.choice.mixed import MixedLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Range, Value, parameter
from baseline_learners.core.scaling import scaled
from baseline_learners.rules.propensity.cross import shrink_others
from limited_info_envs.core.feedback import Feedback


class ResponsiveAutomaton(MixedLearner):
    """Cross learning that never gives an action up, and so notices when the game changes.

    After playing k for y, scaled to [0, 1]:

        p_j <- max(alpha / 2, p_j (1 - alpha y))      for the others; k takes the rest

    Among m actions the floor cannot exceed 1 / m, so an ``alpha`` of 2 / m or more leaves choice uniform.

    The rule is the usual form of that of Friedman and Shenker. It has not been checked against the original paper.

    Parameters
    ----------
    alpha : float, default 0.01
        The size of a step. Half of it is the lowest probability that an action can have.

    Examples
    --------
    However often action 1 pays well, action 0 keeps the probability alpha / 2.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, ResponsiveAutomaton
    >>> player = Player(ResponsiveAutomaton(alpha=0.2), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> for _ in range(50):
    ...     player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.1 0.9]
    """

    hints = Hints(source="after Friedman and Shenker", in_kernels=True)

    alpha: Value = parameter(0.01, 0, 1, search=Range(0.001, 1, log=True))

    def update(self, feedback: Feedback) -> None:
        shrink_others(self.mix, feedback.action, scaled(feedback.payoff, self.seat), self.alpha, 0.5)
