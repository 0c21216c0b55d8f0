"""Learning by trial and error."""

from typing import Any

import numpy as np

from baseline_learners.core.choice.best_reply import choice_or_error
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Value, error_parameter, parameter
from baseline_learners.core.scaling import scaled
from limited_info_envs.core.compiled import TINY, Floats, Ints, Words, helper, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where
from limited_info_envs.core.streams import next_uniform

CONTENT, HOPEFUL, WATCHFUL = 0, 1, 2
_STATES = 6
_RULED_OUT = 1e-12
_Rule = tuple[Floats, Ints, Ints, Floats, Floats, int]
"""The states' weights, moods and benchmark actions; epsilon; the error; and the number of actions."""


class TrialAndError(Learner):
    """Keep a benchmark action, a benchmark payoff and a mood.

    Playing the benchmark changes the mood:

        mood          pays more                      the same      less
        content       hopeful                        content       watchful
        hopeful       content, with the new payoff   content       watchful
        watchful      hopeful                        content       discontent

    With probability ``epsilon`` a content player tries any action, and adopts it if it pays more. A discontent player,
    as all are at first, plays any action, and becomes content with it with probability caution + (1 - 2 caution) y,
    for y scaled to [0, 1]. An ``error`` is any action too; it leaves a hopeful or watchful player as it was.

    Nobody can see whether a person has settled, so the learner keeps the probability of being discontent and of each of
    six other states, given the history. A seventh competes for the place of the least likely: one of the two, drawn in
    proportion to their probabilities, takes both. That leaves simulated play exact, and the probability of a history
    unbiased.

    The rule is the usual form of that of Young (2009). It has not been checked against the original paper.

    Parameters
    ----------
    epsilon : float, default 0.1
        The probability that a content player experiments.
    caution : float, default 0.1
        The probability that a discontent player settles after the lowest payoff, and that it fails to settle after the
        highest.
    error : float, default 0
        The probability of a uniform draw from all actions in place of the rule's choice.

    Examples
    --------
    After the highest payoff the player has settled with probability 0.9, and then it never experiments.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, TrialAndError
    >>> player = Player(TrialAndError(epsilon=0, caution=0.1), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(2))
    [0.05 0.95]
    """

    hints = Hints(source="Young (2009)")

    epsilon: Value = parameter(0.1, 0, 1)
    caution: Value = parameter(0.1, 0, 0.5)
    error: Value = error_parameter()

    def reset(self) -> None:
        shape = (_STATES, self.lanes)
        self.weights, self.payoffs = lane_array(shape), lane_array(shape)
        self.moods, self.benchmarks = lane_array(shape, np.int32), lane_array(shape, np.int32)
        self.discontent = self.per_lane(1)

    def probabilities(self) -> Floats:
        probabilities: Floats = _probabilities(self._rule())
        return probabilities

    def choose(self, actions: Ints) -> None:
        _choose(self._rule(), self.streams.state, actions)

    def update(self, feedback: Feedback) -> None:
        played, payoff = feedback.action, feedback.payoff
        settling = self.caution + (1 - 2 * self.caution) * scaled(payoff, self.seat)
        settled = _react(self._rule(), self.payoffs, self.discontent, played, payoff, settling)
        _admit(self._rule(), self.payoffs, played, payoff, settled, self.streams.state)

    def _rule(self) -> _Rule:
        return self.weights, self.moods, self.benchmarks, self.epsilon, self.error, self.seat.actions


@helper
def _faithful(mood: Any, epsilon: Any, error: Any) -> Any:
    """The probability of playing the benchmark on purpose."""
    return (1 - error) * where(mood == CONTENT, 1 - epsilon, 1.0)


@kernel
def _probabilities(rule: _Rule) -> Floats:
    weights, moods, benchmarks, epsilon, error, m = rule
    probabilities = np.zeros((m, error.size), np.float32)
    for lane in packs(error.size):
        anywhere = 1.0
        for s in range(_STATES):
            on_purpose = weights[s, lane] * _faithful(moods[s, lane], epsilon[lane], error[lane])
            anywhere -= on_purpose
            for action in range(m):
                probabilities[action, lane] += where(benchmarks[s, lane] == action, on_purpose, 0.0)
        for action in range(m):
            probabilities[action, lane] += abs(anywhere) / m
    return probabilities


@kernel
def _choose(rule: _Rule, state: Words, actions: Ints) -> None:
    weights, moods, benchmarks, epsilon, error, m = rule
    for lane in packs(actions.size):
        target, running, chosen = next_uniform(state, lane), 0.0, choice_or_error(0, 1.0, m, state, lane)
        for s in range(_STATES):
            below = running <= target
            running += weights[s, lane] * _faithful(moods[s, lane], epsilon[lane], error[lane])
            chosen = where(below & (target < running), benchmarks[s, lane], chosen)
        actions[lane] = chosen


@kernel
def _react(rule: _Rule, payoffs: Floats, discontent: Floats, played: Ints, payoff: Floats, settling: Floats) -> Floats:
    """Weigh each state by how likely it made the action, and move it on. Returns the probability of having settled."""
    weights, moods, benchmarks, epsilon, error, m = rule
    settled = np.empty(played.size, np.float32)
    for lane in packs(played.size):
        k, y = played[lane], payoff[lane]
        searching = discontent[lane] / m
        total, despairing = searching, 0.0
        for s in range(_STATES):
            mood, kept = moods[s, lane], benchmarks[s, lane] == k
            more, less = y > payoffs[s, lane], y < payoffs[s, lane]
            faithful = _faithful(mood, epsilon[lane], error[lane])
            weight = weights[s, lane] * (where(kept, faithful, _RULED_OUT) + (1 - faithful) / m)
            adopts, despairs = more & (mood == where(kept, HOPEFUL, CONTENT)), kept & less & (mood == WATCHFUL)
            moods[s, lane] = where(kept, where(less, WATCHFUL, where(more & ~adopts, HOPEFUL, CONTENT)), mood)
            benchmarks[s, lane] = where(adopts, k, benchmarks[s, lane])
            payoffs[s, lane] = where(adopts, y, payoffs[s, lane])
            weights[s, lane] = where(despairs | (weight < TINY), 0.0, weight)
            total, despairing = total + weight, despairing + where(despairs, weight, 0.0)
        for s in range(_STATES):
            weights[s, lane] *= 1 / total
        settled[lane] = searching * settling[lane] / total
        discontent[lane] = (searching * (1 - settling[lane]) + despairing) / total + TINY
    return settled


@kernel
def _admit(rule: _Rule, payoffs: Floats, played: Ints, payoff: Floats, settled: Floats, state: Words) -> None:
    """Add the state of being content with the latest round, in the place of its like or else of the least likely."""
    weights, moods, benchmarks = rule[:3]
    for lane in packs(played.size):
        k, y, place, least = played[lane], payoff[lane], 0, 2.0
        for s in range(_STATES):
            alike = (moods[s, lane] == CONTENT) & (benchmarks[s, lane] == k) & (payoffs[s, lane] == y)
            weight = where(alike, -1.0, weights[s, lane])
            place, least = where(weight < least, s, place), where(weight < least, weight, least)
        wins = next_uniform(state, lane) * (least + settled[lane]) < settled[lane]
        for s in range(_STATES):
            weights[s, lane] += where(place == s, settled[lane], 0.0)
            taken = wins & (place == s)
            moods[s, lane] = where(taken, CONTENT, moods[s, lane])
            benchmarks[s, lane] = where(taken, k, benchmarks[s, lane])
            payoffs[s, lane] = where(taken, y, payoffs[s, lane])
