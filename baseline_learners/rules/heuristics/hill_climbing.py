"""A payoff-only learner whose experiments follow its recent payoffs."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Range, Scale, Search, Value, parameter, window_parameter
from baseline_learners.core.similarity import sign, similarity
from limited_info_envs.core.compiled import Floats, Ints, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import as_float, larger, packs, where

_LARGEST_WEIGHT = 1000
_IMAGINED_PAYOFFS = 4
_NO_ACTION = -1
# Keeps long-discounted sums out of the subnormal numbers, on which some processors are very slow.
_TINY = 1e-25
_LEAST_SURPRISE = 1e-18


def _weight(default: float, search: Range | Search) -> Any:
    return parameter(default, -_LARGEST_WEIGHT, _LARGEST_WEIGHT, search=search)


def _inertia_range(scale: Scale) -> Range:
    """It takes more to hold one action against many."""
    return Range(-3, 3 + math.log(scale.actions))


class HillClimbing(LogitLearner):
    """Stay near what has paid, stray further after a loss, and carry on in a direction that helped.

    Payoffs count only against the aspiration a, their mean so far, and in units of s, the recent mean size of the
    surprises y - a. So no parameter depends on the payoffs' scale or sign. Both means start from four imagined payoffs,
    spread evenly over the game's range. After moving from action k' to k and from payoff y' to y, with f_j the
    similarity of action j to k:

        N_j <- (1 - forgetting) N_j + f_j         how familiar j is
        Y_j <- (1 - forgetting) Y_j + f_j y       what it has paid
        x_j  = sensitivity (Y_j - a N_j) / (s (N_j + 1))
               + habit N_j + inertia [j = k]
               + reaction f_j (y - a) / s         the last surprise, against the aspiration before it
               + (momentum + climb sign(y - y')) e_j
        p_j in proportion to exp(x_j)

    e_j says whether j carries the last move on. Among three or more ordered actions it is sign(k - k') / (j - k), and 0
    for k. Otherwise it is -1 for k', which would undo the move, and 0 for the rest, and ``window`` counts as 1.
    Without a move it is 0.

    The rule is this library's own, for a question that Chen and Khoroshilov (2002) leave open. Its defaults were chosen
    to converge under serial cost sharing, and are not estimates from people.

    Parameters
    ----------
    forgetting : float, default 0.15
        The share of N_j and Y_j that is lost in a round. It also discounts the surprises in s.
    sensitivity : float, default 25
        The preference for actions that have paid more than the aspiration.
    habit : float, default 0.2
        The preference for familiar actions. If it is negative, the player seeks new ones.
    inertia : float, default -1
        The preference for repeating the last action.
    reaction : float, default 1
        How strongly the player stays close after a gain and moves away after a loss.
    momentum : float, default 0
        The preference for carrying the last move on.
    climb : float, default 1
        The preference for carrying the last move on if it helped, and for turning back if it hurt.
    window : float, default 2
        How far a payoff spreads to neighbouring actions. After playing k, the similarity of action j is f_j = max(0, 1
        - |j - k| / window), so at 1 nothing spreads. It is fitted only where actions are ordered.

    Examples
    --------
    Two hill climbers find the equilibrium demands of serial cost sharing.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners import HillClimbing
    >>> result = evaluation.simulate(lie.serial_cost(), HillClimbing(), runs=200, workers=1)
    >>> print(result.frequencies[-1].argmax(axis=1) + 1)
    [4 6]
    """

    hints = Hints(source="this library, for a question of Chen and Khoroshilov (2002)", in_kernels=True)

    forgetting: Value = parameter(0.15, 0, 1, search=Range(0.003, 1, log=True))
    sensitivity: Value = parameter(25, 0, _LARGEST_WEIGHT, search=Range(0.03, 30, log=True), noise=True)
    habit: Value = _weight(0.2, Range(-1, 4))
    inertia: Value = _weight(-1, _inertia_range)
    reaction: Value = _weight(1, Range(-1.5, 2))
    momentum: Value = _weight(0, Range(-4, 4))
    climb: Value = _weight(1, Range(-1, 1.5))
    window: Value = replace(window_parameter(), default=2)

    def reset(self) -> None:
        low, high = self.seat.payoff_range
        self.attractions, self.precision = self.per_action(), self.per_lane(1)
        self.familiarity, self.surplus = self.per_action(), self.per_action()
        """N_j, and Y_j - a N_j. Keeping the difference spares it the rounding errors of two large sums."""
        self.aspiration, self.payoffs = self.per_lane((low + high) / 2), self.per_lane(_IMAGINED_PAYOFFS)
        """a, and the count of the payoffs that it is the mean of."""
        self.surprise, self.surprises = self.per_lane((high - low) / 4), self.per_lane(_IMAGINED_PAYOFFS)
        """s, and the discounted count of the surprises that it is the mean of."""
        self.last_action, self.last_payoff = lane_array(self.lanes, np.int32, _NO_ACTION), self.per_lane()

    def update(self, feedback: Feedback) -> None:
        _climb(
            (self.attractions, self.familiarity, self.surplus),
            (self.aspiration, self.payoffs, self.surprise, self.surprises),
            (self.last_action, self.last_payoff, feedback.action, feedback.payoff),
            (self.forgetting, self.window),
            (self.sensitivity, self.habit, self.inertia, self.reaction, self.momentum, self.climb),
            self.seat.ordered and self.seat.actions > 2,
        )


@kernel
def _climb(
    by_action: tuple[Floats, Floats, Floats],
    levels: tuple[Floats, Floats, Floats, Floats],
    move: tuple[Ints, Floats, Ints, Floats],
    reach: tuple[Floats, Floats],
    weights: tuple[Floats, Floats, Floats, Floats, Floats, Floats],
    in_a_row: bool,
) -> None:
    attractions, familiarity, surplus = by_action
    aspiration, payoffs, surprise, surprises = levels
    last_action, last_payoff, played, payoff = move
    forgetting, window = reach
    sensitivity, habit, inertia, reaction, momentum, climb = weights
    for lane in packs(played.size):
        k, y, m = played[lane], payoff[lane], 1 - forgetting[lane]
        h = window[lane] if in_a_row else 1.0
        payoffs[lane] += 1
        surprises[lane] = m * surprises[lane] + 1
        gain = y - aspiration[lane]
        rise = gain / payoffs[lane]
        aspiration[lane] += rise
        s = surprise[lane] = larger(surprise[lane] + (abs(gain) - surprise[lane]) / surprises[lane], _LEAST_SURPRISE)

        before = where(last_action[lane] == _NO_ACTION, k, last_action[lane])
        heading = as_float(sign(k - before))
        push = momentum[lane] + climb[lane] * sign(y - last_payoff[lane])
        last_action[lane], last_payoff[lane] = k, y
        sharpness, response = sensitivity[lane] / s, reaction[lane] * gain / s
        for j in range(len(attractions)):
            f, kept = similarity(j, k, h), m * familiarity[j, lane]
            n = familiarity[j, lane] = kept + f + _TINY
            v = surplus[j, lane] = m * surplus[j, lane] - rise * kept + f * (gain - rise) + _TINY
            onward = heading / as_float(j - k) if in_a_row else -as_float(before == j)
            x = sharpness * v / (n + 1) + habit[lane] * n + response * f
            attractions[j, lane] = x + where(k == j, inertia[lane], push * onward)
