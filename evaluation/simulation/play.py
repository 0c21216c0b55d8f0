"""One episode in each of some lanes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from baseline_learners import Learner
from baseline_learners.core.state import forecast_of, level_at
from evaluation.simulation.shortfalls import Shortfalls
from evaluation.simulation.states import Keeper, Kept
from evaluation.simulation.tally import Counts, Tally, Window
from limited_info_envs import Design
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask, kernel
from limited_info_envs.core.loop import Loop
from limited_info_envs.core.packs import packs, where
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup, Place

_ROUNDS_BETWEEN_LOOKS = 8


@dataclass(frozen=True)
class Rules:
    """How to play, apart from who plays."""

    design: Design
    seed: int
    period: int = 1
    """The rounds in one row of counts."""
    trajectories: bool = False
    window: Window | None = None
    shortfalls: bool = False
    until_stable: int | None = None
    keep_state: bool = False
    told: Design | None = None
    """The design in which the learners first started, if they play on from there."""
    forced: Mapping[str, list[Ints | None]] = field(default_factory=dict)
    """By agent and round, the action in every run."""


def use_forgone(design: Design, learners: Mapping[Place, Learner]) -> bool:
    """Whether any of them would miss its forgone payoffs, which take long to work out."""
    level = design.protocol.feedback
    return level != "own" and not all(
        each.hints.skips_forgone or (each.hints.in_kernels and level_at(each, level) == "own")
        for each in learners.values()
    )


class Play:
    """The lanes are these ``runs``, and are added to ``counts[candidate[lane]]``, or else to ``counts[0]``."""

    def __init__(
        self,
        rules: Rules,
        learners: Mapping[Place, Learner],
        runs: Indices,
        candidate: Indices | None,
        counts: Counts,
        earlier: Kept | None = None,
    ) -> None:
        self._rules, self._runs, self._played = rules, runs, 0
        self._engine = engine = Engine(
            rules.design, Streams(rules.seed, runs), rules.shortfalls or use_forgone(rules.design, learners)
        )
        self._lineup = lineup = Lineup(engine, learners, rules.seed, runs, rules.told)
        self._choose, self._update = lineup.choose, lineup.learn
        self.keeper = Keeper(engine, lineup, earlier) if rules.keep_state else None
        self.tally = Tally(engine, counts, candidate, rules.period, rules.window)
        self.shortfalls = Shortfalls(engine, rules.seed, runs) if rules.shortfalls else None
        self.converged: Mask = np.zeros(len(runs), np.bool_)
        self.rounds: Ints = np.full(len(runs), rules.design.protocol.rounds, np.int32)
        """With ``until_stable``, how many each lane played."""
        self.actions, self.payoffs = list[Ints](), list[Floats]()
        self._watches = [_Watch(each) for each in lineup.learners.values()] if rules.until_stable else []

    def to_the_end(self) -> "Play":
        protocol = self._rules.design.protocol
        lineup, rules = self._lineup, self._rules
        in_kernels = lineup.in_kernels and self._engine.in_kernels and not (rules.trajectories or rules.forced)
        if not in_kernels and lineup.in_kernels and lineup.period == 1:  # The learners can still do without Python.
            self._choose, self._update = (
                Loop(each, True, 1, protocol.expected_rounds).once for each in (lineup.choose, lineup.learn)
            )
        loop = Loop(self._round, in_kernels, lineup.period)
        if protocol.continuation is not None:
            loop.run(protocol.matches)
            while self.tally.running.any():
                loop.run(1 if self._rules.trajectories else _ROUNDS_BETWEEN_LOOKS)
            return self
        if in_kernels and self.keeper is None and not self._watches:
            loop.run(protocol.rounds * protocol.matches)
            return self
        played, all_but_one = 0, protocol.rounds * protocol.matches - 1
        while played < all_but_one and self.tally.running.any():
            rounds = all_but_one - played
            if self._watches:
                rounds = min(rounds, max(int(self._still_to_stand(played)[self.tally.running].min()), 1))
            loop.run(rounds)
            played += rounds
            self._stop_the_stable(self.tally.running, played)
        if (last := self.tally.running.copy()).any():
            self._act()
            if self._rules.keep_state or self._watches:
                self._engine.match_over[:] = False  # The players may play on.
                self._learn()
                self._stop_the_stable(last, played + 1)
            if self.keeper is not None:
                self.keeper.keep(last)
        return self

    def _round(self) -> None:
        self._act()
        self._learn()

    def _act(self) -> None:
        engine, rules = self._engine, self._rules
        self.tally.look_at_clock()
        if self.shortfalls is not None:
            for place, learner in self._lineup.learners.items():
                self.shortfalls.note(*self._lineup.locate(place), forecast_of(learner))
        self._choose()
        for agent, actions in rules.forced.items():
            if self._played < len(actions) and (action := actions[self._played]) is not None:
                self._force(*self._lineup.locate(rules.design.place_of(agent)), action[self._runs])
        engine.step()
        if rules.trajectories:
            self.actions.append(np.where(self.tally.running, engine.by_agent(engine.actions), -1))
            self.payoffs.append(np.where(self.tally.running, engine.by_agent(engine.payoffs), np.nan))
        if self.shortfalls is not None:
            self.shortfalls.add(self.tally.measured)
        self.tally.add()
        self._played += 1

    def _force(self, seat: int, columns: slice, actions: Ints) -> None:
        self._engine.choices[seat, columns] = actions
        if self.shortfalls is not None:
            certain = np.arange(self._rules.design.game.actions[seat])[:, None] == actions
            self.shortfalls.note(seat, columns, certain.astype(np.float32))

    def _learn(self) -> None:
        self._update()
        for watch in self._watches:
            watch.look()

    def _still_to_stand(self, played: int) -> Ints:
        """For how many more rounds each lane's policies must stand, at the least."""
        wanted = self._rules.until_stable or 0
        by_player = [each.still_to_stand(wanted, played).reshape(-1, len(self._runs)) for each in self._watches]
        rounds: Ints = np.vstack(by_player).max(axis=0)
        return rounds

    def _stop_the_stable(self, among: Mask, played: int) -> None:
        if self._watches and (stable := among & (self._still_to_stand(played) <= 0)).any():
            if self.keeper is not None:
                self.keeper.keep(stable)
            self.converged |= stable
            self.rounds[stable] = played
            self.tally.running &= ~stable


class _Watch:
    """For how many decisions a learner's likeliest action has stood. One that has states keeps that count itself."""

    def __init__(self, learner: Any) -> None:
        self._learner, self._counts_itself = learner, hasattr(learner, "steady")
        self._likeliest, self._steady = np.full(learner.lanes, -1, np.int32), np.zeros(learner.lanes, np.int32)
        self.look()

    def still_to_stand(self, wanted: int, played: int) -> Any:
        """An action must also have stood for half of the run, since a cycle may grow slower without end."""
        if self._counts_itself:
            return wanted - self._learner.steady
        return np.maximum(wanted, played - self._steady) - self._steady

    def look(self) -> None:
        if not self._counts_itself:
            _follow(forecast_of(self._learner), self._likeliest, self._steady)


@kernel
def _follow(forecast: Floats, likeliest: Ints, steady: Ints) -> None:
    """Where several actions are likeliest, none stands."""
    for lane in packs(steady.size):
        top, best = forecast[0, lane], 0
        for action in range(1, len(forecast)):
            chance = forecast[action, lane]
            best = where(chance > top, action, where(chance == top, -1, best))
            top = where(chance > top, chance, top)
        steady[lane] = where((best == likeliest[lane]) & (best >= 0), steady[lane] + 1, 0)
        likeliest[lane] = best
