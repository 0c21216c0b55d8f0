"""Feedback as vectors that a neural network can take as they are.

An observation is ``memory`` frames, the latest first, and then a status. A frame holds the own action (one-hot) and its
payoff; under forgone feedback also each action's payoff; under full feedback also each other player's action (one-hot).
The status is: may act now, first round of a match, share of a known horizon played, and the payoff type (one-hot, if
there are several).

A payoff y appears as y / (|y| + s) for each s in `PAYOFF_SCALES`. Scaling by the game's own range would tell a player
how good its payoff was, which people in these experiments do not know.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from gymnasium.spaces import Box

from limited_info_envs.core.checks import fits_in_memory
from limited_info_envs.core.compiled import Floats, Ints, Mask, helper, kernel
from limited_info_envs.core.feedback import FeedbackLevel
from limited_info_envs.core.packs import packs
from limited_info_envs.games.design import Design
from limited_info_envs.lanes.engine import Engine

PAYOFF_SCALES = np.array([1, 30, 1000], np.float32)
_SCALES = len(PAYOFF_SCALES)
_STATUS = 3

Played = tuple[Ints, Floats, Floats, Ints, Mask, Ints]
"""Actions, payoffs, forgone payoffs, others' actions, who is due and the next round, shaped as in the engine."""


@dataclass(frozen=True)
class Layout:
    """What an observation holds. With this a policy can build its own observations from feedback records."""

    actions: int
    feedback: FeedbackLevel = "own"
    players: int = 2
    memory: int = 1
    types: int = 0
    horizon: int = 0
    """The rounds of a match, or 0 if players do not know them."""

    @classmethod
    def of(cls, design: Design) -> "Layout":
        game, protocol = design.game, design.protocol
        types = len(design.games) if len(design.games) > 1 else 0
        horizon = protocol.rounds if protocol.continuation is None else 0
        return cls(max(game.actions), protocol.feedback, game.players, int(protocol.memory), types, int(horizon))

    @cached_property
    def history(self) -> int:
        """The features taken by frames. The status starts here."""
        one_hots = self.players if self.feedback == "full" else 1
        payoffs = 1 if self.feedback == "own" else 1 + self.actions
        return self.memory * (self.actions * one_hots + _SCALES * payoffs)

    @property
    def features(self) -> int:
        return self.history + _STATUS + self.types

    def first(self) -> Floats:
        """The observation before the first round, but for the payoff type."""
        first = np.zeros(self.features, np.float32)
        first[self.history : self.history + 2] = 1
        return first

    def write(self, observations: Floats, played: Played) -> None:
        """Move ``observations`` (seat, column, feature) on by a round."""
        _write_round(observations, played, self.horizon, self.actions, self.memory, self.history)


class Observer:
    """Keeps ``observations`` (seat, group x lane, feature) in step with an engine."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self.layout = engine, Layout.of(engine.design)
        fits_in_memory("the observations", 3 * 4 * engine.actions.size * self.layout.features)
        self.observations: Floats = np.zeros((*engine.actions.shape, self.layout.features), np.float32)
        self._first = self.layout.first()
        self.reset()

    def space(self) -> Box:
        return Box(-1, 1, (self.layout.features,), np.float32)

    def reset(self, lanes: Mask | None = None) -> None:
        """Follow a reset of the engine in these lanes, or in all."""
        columns = slice(None) if lanes is None or lanes.all() else self._engine.columns(lanes)
        self.observations[:, columns] = self._first
        if types := self.layout.types:
            self.observations[:, columns, -types:] = np.eye(types)[self._engine.types[:, columns]]

    def finish(self, lanes: Mask) -> None:
        """No new match follows in these lanes, so their last observation must not look like the start of one."""
        columns, status = self._engine.columns(lanes), self.layout.history
        np.copyto(self.observations[..., status + 1], 0, where=columns)
        np.copyto(self.observations[..., status + 2], bool(self.layout.horizon), where=columns)

    def update(self) -> None:
        """Follow a step of the engine."""
        engine = self._engine
        played = engine.actions, engine.payoffs, engine.forgone, engine.others, engine.due, engine.clock.round
        self.layout.write(self.observations, played)


@helper
def _make_room(rows: Floats, due: Mask, frame: int, history: int) -> None:
    """Shift older frames back and blank the first, for those who have just been paid."""
    if history == frame and rows.shape[1] == history + _STATUS and due.all():
        rows.reshape(-1).fill(0)
        return
    for column in range(len(rows)):
        if due[column]:
            row = rows[column]
            for older in range(history - 1, frame - 1, -1):
                row[np.uint64(older)] = row[np.uint64(older - frame)]
            row[:frame].fill(0)


@helper
def _write_one_hot(rows: Floats, due: Mask, start: int, actions: Ints) -> None:
    for column in range(len(rows)):
        if due[column]:
            rows[column, np.uint64(start + actions[column])] = 1


@helper
def _write_payoff(rows: Floats, due: Mask, start: int, payoffs: Floats, codes: Floats) -> None:
    for column in packs(len(rows)):
        for scale in range(_SCALES):
            codes[scale, column] = payoffs[column] / (abs(payoffs[column]) + PAYOFF_SCALES[scale])
    for column in range(len(rows)):
        if due[column]:
            for scale in range(_SCALES):
                rows[column, np.uint64(start + scale)] = codes[scale, column]


@helper
def _write_status(rows: Floats, due: Mask, start: int, round_: Ints, horizon: int) -> None:
    per_round = np.float32(1 / horizon if horizon else 0)
    for first in range(0, len(rows), round_.size):
        for lane in range(round_.size):
            column, at = np.uint64(first + lane), np.uint64(start)
            rows[column, at] = due[column]
            rows[column, at + np.uint64(1)] = round_[lane] == 0
            rows[column, at + np.uint64(2)] = np.float32(round_[lane]) * per_round


@kernel
def _write_round(observations: Floats, played: Played, horizon: int, width: int, memory: int, history: int) -> None:
    actions, payoffs, forgone, others, due, round_ = played
    codes = np.empty((_SCALES, due.shape[1]), np.float32)
    for seat in range(len(observations)):
        rows, paid = observations[seat], due[seat]
        if memory:
            _make_room(rows, paid, history // memory, history)
            _write_one_hot(rows, paid, np.intp(0), actions[seat])
            for action in range(1 + forgone.shape[1]):
                shown = forgone[seat, action - 1] if action else payoffs[seat]
                _write_payoff(rows, paid, width + _SCALES * action, shown, codes)
            for other in range(others.shape[1]):
                _write_one_hot(rows, paid, width * (1 + other) + _SCALES * (1 + forgone.shape[1]), others[seat, other])
        _write_status(rows, paid, history, round_, horizon)
