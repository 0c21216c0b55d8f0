"""Chance."""

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.feedback import Feedback


class Random(Learner):
    """Every action is equally likely, always.

    This baseline comes from no paper. Its scores show what a model that knows nothing would get.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, Random
    >>> player = Player(Random(), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.5 0.5]
    """

    hints = Hints(blind=True, in_kernels=True)

    def reset(self) -> None:
        self._uniform = self.per_action(1 / self.seat.actions)

    def probabilities(self) -> Floats:
        return self._uniform

    def update(self, feedback: Feedback) -> None:
        """There is nothing to learn."""
