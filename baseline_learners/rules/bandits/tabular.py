"""Q-learning with a table by state and action."""

from abc import abstractmethod
from typing import Any

import numpy as np

from baseline_learners.core.choice.best_reply import choice_or_error, tie_line
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import too_many_cells
from baseline_learners.core.parameters import Range, Value, parameter
from baseline_learners.core.scaling import scaled
from baseline_learners.rules.bandits.q_learning import QLearning
from limited_info_envs.core.compiled import TINY, Floats, Ints, Mask, Words, helper, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs
from limited_info_envs.core.streams import next_uniform
from limited_info_envs.games.seat import Seat

_START, _TIED, _FAR = 0, -1, np.float32(1e30)
_TOP, _SECOND, _BEST = range(3)
"""A state's leads: its largest value, a bound above all its others, and its best action. They spare most searches."""


class TabularQLearning(QLearning):
    """Subclasses say what a state is. Row 0 of ``table`` is that in which a match starts, and theirs follow it.

    ``steady`` counts the decisions since the best action last changed in any state.
    """

    hints = Hints(source=QLearning.hints.source, most_lanes=1000)

    discount: Value = parameter(0.5, 0, 0.999, search=Range(0, 0.99))
    decay: Value = parameter(0, 0, 1, search=False)

    @abstractmethod
    def states(self, seat: Seat) -> int:
        """How many states a decision can lead to."""

    @abstractmethod
    def observe(self, feedback: Feedback, payoff: Floats, reached: Ints) -> None:
        """Fill ``reached`` with the state, from 0, that follows this feedback, whose scaled ``payoff`` is given."""

    def first_payoffs(self) -> Any:
        """What each action is first expected to pay, on the scale from 0 to 1."""
        return self.optimism

    def objection(self, seat: Seat) -> str | None:
        return too_many_cells((1 + self.states(seat)) * seat.actions)

    def reset(self) -> None:
        first, rows = self.per_action(self.first_payoffs() / (1 - self.discount)), 1 + self.states(self.seat)
        # Lanes are in different states, so in memory each lane's rows lie together.
        self.table = np.empty((self.lanes, rows, len(first)), first.dtype).transpose(1, 2, 0)
        self._leads = np.empty((self.lanes, rows, 3), first.dtype).transpose(1, 2, 0)
        _fill(*self._by_lane(), first)
        self.state: Ints = lane_array(self.lanes, np.int32, fill=_START)
        self.steady: Ints = lane_array(self.lanes, np.int32)
        self._fade, self._fading = self.per_lane(1), np.exp(-self.decay)

    def choose(self, actions: Ints) -> None:
        _choose(
            *self._by_lane(),
            self.state,
            self.epsilon,
            self._fade,
            self.streams.state,
            np.empty(self.lanes, np.float32),
            actions,
        )

    def update(self, feedback: Feedback) -> None:
        payoff, reached = scaled(feedback.payoff, self.seat, clip=False), np.empty(self.lanes, np.int32)
        self.observe(feedback, payoff, reached)
        state = *self._by_lane(), self.state, self.steady, self._fade
        _learn(*state, feedback.action, payoff, reached, feedback.match_over, self.rate, self.discount, self._fading)

    def _rule(self) -> tuple[Floats, Floats]:
        values, error = np.empty(self.table.shape[1:], self.table.dtype), np.empty_like(self.epsilon)
        _look_up(self._by_lane()[0], self.state, self.epsilon, self._fade, values, error)
        return values, error

    def _by_lane(self) -> tuple[Floats, Floats]:
        """The table and its leads, as kernels take them: (lane, state, ...)."""
        return self.table.transpose(2, 0, 1), self._leads.transpose(2, 0, 1)


@helper
def _find_leads(table: Floats, leads: Floats, state: int, lane: int) -> None:
    top, second, best = table[lane, state, 0], -np.inf, 0
    for j in range(1, table.shape[2]):
        value = table[lane, state, j]
        top, second, best = max(top, value), max(second, min(top, value)), j if value > top else best
    leads[lane, state, _TOP], leads[lane, state, _SECOND] = top, second
    leads[lane, state, _BEST] = _TIED if second >= tie_line(top) else best


@kernel
def _fill(table: Floats, leads: Floats, first: Floats) -> None:
    """All states begin alike."""
    for lane in range(len(table)):
        for j in range(len(first)):
            table[lane, _START, j] = first[j, lane]
        _find_leads(table, leads, _START, lane)
        for state in range(1, table.shape[1]):
            for j in range(len(first)):
                table[lane, state, j] = first[j, lane]
            for lead in range(leads.shape[2]):
                leads[lane, state, lead] = leads[lane, _START, lead]


@kernel
def _look_up(table: Floats, state: Ints, epsilon: Floats, fade: Floats, values: Floats, error: Floats) -> None:
    for lane in range(state.size):
        error[lane] = epsilon[lane] * fade[lane]
        for j in range(len(values)):
            values[j, lane] = table[lane, np.uint32(state[lane]), j]


@kernel
def _choose(
    table: Floats,
    leads: Floats,
    state: Ints,
    epsilon: Floats,
    fade: Floats,
    stream: Words,
    draws: Floats,
    actions: Ints,
) -> None:
    for pack in packs(actions.size):
        draws[pack] = next_uniform(stream, pack)
    for lane in range(actions.size):
        s = np.uint32(state[lane])
        actions[lane] = leads[lane, s, _BEST]
        if actions[lane] == _TIED:
            line, leaders, chosen = tie_line(leads[lane, s, _TOP]), 0, 0
            for j in range(table.shape[2]):
                leaders += table[lane, s, j] >= line
            to_pass = int(draws[lane] * np.float32(leaders))
            for j in range(table.shape[2] - 1):
                to_pass -= table[lane, s, j] >= line
                chosen += to_pass >= 0
            actions[lane] = chosen
    for pack in packs(actions.size):
        actions[pack] = choice_or_error(actions[pack], epsilon[pack] * fade[pack], table.shape[2], stream, pack)


@kernel
def _learn(
    table: Floats,
    leads: Floats,
    state: Ints,
    steady: Ints,
    fade: Floats,
    played: Ints,
    payoff: Floats,
    reached: Ints,
    match_over: Mask,
    rate: Floats,
    discount: Floats,
    fading: Floats,
) -> None:
    for lane in range(played.size):
        s, k, following = np.uint32(state[lane]), np.uint32(played[lane]), np.uint32(1 + reached[lane])
        old, best, top = table[lane, s, k], leads[lane, s, _BEST], leads[lane, s, _TOP]
        table[lane, s, k] += rate[lane] * (payoff[lane] + discount[lane] * leads[lane, following, _TOP] - old)
        new = table[lane, s, k]
        second = max(leads[lane, s, _SECOND], new - _FAR * (k == best))
        leads[lane, s, _TOP], leads[lane, s, _SECOND] = new if k == best else top, second
        steady[lane] += 1
        if second >= tie_line(leads[lane, s, _TOP]):
            _find_leads(table, leads, s, lane)
            leads_now = new >= tie_line(leads[lane, s, _TOP])
            if leads[lane, s, _BEST] != best or leads_now != (old >= tie_line(top)):
                steady[lane] = 0
        state[lane] = _START if match_over[lane] else following
    for pack in packs(fade.size):
        fade[pack] = fade[pack] * fading[pack] + TINY
