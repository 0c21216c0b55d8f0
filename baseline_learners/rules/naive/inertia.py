"""Habit alone."""

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Value, parameter
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where


class Inertia(Learner):
    """Repeat the last action with probability ``stay``; otherwise play one of the others, all equally likely.

    This baseline comes from no paper. It ignores payoffs, so it shows how much habit alone can predict. Its first
    action is drawn uniformly.

    Parameters
    ----------
    stay : float, default 0.8
        The probability of repeating the last action.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from baseline_learners import Inertia, Player
    >>> player = Player(Inertia(stay=0.9), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.1 0.9]
    """

    hints = Hints(blind=True, in_kernels=True)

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
