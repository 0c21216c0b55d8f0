"""Chance."""

from baseline_learners.core.learner import Learner
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.feedback import Feedback


class Random(Learner):
    """Every action is equally likely, always."""

    blind = True

    def reset(self) -> None:
        self._uniform = self.per_action(1 / self.seat.actions)

    def probabilities(self) -> Floats:
        return self._uniform

    def update(self, feedback: Feedback) -> None:
        """There is nothing to learn."""
