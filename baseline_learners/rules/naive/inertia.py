"""Habit alone."""

from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Value, parameter
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where


class Inertia(Learner):
    """Repeat the last action with probability ``stay``; otherwise play one of the others, all equally likely."""

    blind = True

    stay: Value = parameter(0.8, 0, 1)

    def reset(self) -> None:
        self._next = self.per_action(1 / self.seat.actions)

    def probabilities(self) -> Floats:
        return self._next

    def update(self, feedback: Feedback) -> None:
        if self.seat.actions > 1:
            _favour(self._next, feedback.action, self.stay)


@kernel
def _favour(probabilities: Floats, played: Ints, stay: Floats) -> None:
    for lane in packs(played.size):
        each_other = (1 - stay[lane]) / (len(probabilities) - 1)
        for action in range(len(probabilities)):
            probabilities[action, lane] = where(played[lane] == action, stay[lane], each_other)
