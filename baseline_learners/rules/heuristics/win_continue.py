"""Win-continue, lose-reverse."""

from typing import Any

import numpy as np

from baseline_learners.core.choice.best_reply import choice_or_error, with_error
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Value, error_parameter, parameter
from baseline_learners.core.similarity import sign
from limited_info_envs.core.compiled import Floats, Ints, Words, helper, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import larger, packs, smaller, where
from limited_info_envs.games.seat import Seat


class WinContinueLoseReverse(Learner):
    """Climb the hill one step at a time.

    Step in the direction of (the last change of action) x (the last change of payoff). When that is 0, and otherwise
    with probability ``wander``, step down, stay or step up, all equally likely. A step past either end stays. The
    first action, and with probability ``error`` any later one, is drawn from all.

    The rule is the usual form of that of Huck, Normann and Oechssler. It has not been checked against the original
    paper. It needs ordered actions, or just two.

    Parameters
    ----------
    wander : float, default 0.1
        The probability of a random step where the rule gives a direction.
    error : float, default 0
        The probability of a uniform draw from all actions in place of the rule's choice.

    Examples
    --------
    The step from action 2 to action 3 raised the payoff, so the next action is 4.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, WinContinueLoseReverse
    >>> player = Player(WinContinueLoseReverse(wander=0), lie.serial_cost(), "player_0", seed=0)
    >>> player.observe(10, {"action": 2})
    >>> player.observe(15, {"action": 3})
    >>> print(player.probabilities().argmax())
    4
    """

    hints = Hints(source="after Huck, Normann and Oechssler")

    wander: Value = parameter(0.1, 0, 1)
    error: Value = error_parameter()

    def objection(self, seat: Seat) -> str | None:
        if seat.ordered or seat.actions <= 2:
            return None
        return f"needs ordered actions, or two, but the game has {seat.actions} unordered ones"

    def reset(self) -> None:
        self.last: Ints = lane_array(self.lanes, np.int32, fill=-1)
        self.direction: Ints = lane_array(self.lanes, np.int32)
        self.last_payoff = self.per_lane()

    def probabilities(self) -> Floats:
        probabilities: Floats = _probabilities(self.last, self.direction, self.wander, self.error, self.seat.actions)
        return probabilities

    def choose(self, actions: Ints) -> None:
        _step(self.last, self.direction, self.wander, self.error, self.seat.actions, self.streams.state, actions)

    def update(self, feedback: Feedback) -> None:
        _turn(self.last, self.last_payoff, self.direction, feedback.action, feedback.payoff)


@helper
def _within(action: Any, count: int) -> Any:
    return smaller(larger(action, 0), count - 1)


@kernel
def _turn(last: Ints, last_payoff: Floats, direction: Ints, played: Ints, payoff: Floats) -> None:
    for lane in packs(played.size):
        product = sign(played[lane] - last[lane]) * sign(payoff[lane] - last_payoff[lane])
        direction[lane] = where(last[lane] < 0, 0, product)
        last[lane], last_payoff[lane] = played[lane], payoff[lane]


@kernel
def _step(last: Ints, direction: Ints, wander: Floats, error: Floats, count: int, state: Words, actions: Ints) -> None:
    for lane in packs(actions.size):
        step = choice_or_error(direction[lane] + 1, where(direction[lane] == 0, 1.0, wander[lane]), 3, state, lane) - 1
        anywhere = where(last[lane] < 0, 1.0, error[lane])
        actions[lane] = choice_or_error(_within(last[lane] + step, count), anywhere, count, state, lane)


@kernel
def _probabilities(last: Ints, direction: Ints, wander: Floats, error: Floats, count: int) -> Floats:
    probabilities = np.empty((count, last.size), np.float32)
    for lane in packs(last.size):
        wanders, anywhere = where(direction[lane] == 0, 1.0, wander[lane]), where(last[lane] < 0, 1.0, error[lane])
        for action in range(count):
            by_steps = 0.0
            for step in range(-1, 2):
                of_step = with_error(where(direction[lane] == step, 1.0, 0.0), wanders, 3)
                by_steps += where(_within(last[lane] + step, count) == action, of_step, 0.0)
            probabilities[action, lane] = with_error(by_steps, anywhere, count)
    return probabilities
