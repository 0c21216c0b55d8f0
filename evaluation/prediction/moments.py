"""Summaries of play that are counted in the same way for people and for simulated players."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from baseline_learners import Learner
from evaluation.data.dataset import HISTORY
from limited_info_envs import Design
from limited_info_envs.core.compiled import Doubles, Indices, Ints, Mask, kernel
from limited_info_envs.core.loop import Loop
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup, by_place

_ROUNDS_BETWEEN_LOOKS = 16


class Moments(NamedTuple):
    """Each has the candidate as its first axis."""

    counts: Doubles
    """(candidate, stage, role, action). A stage is a round or, where matches end at random, a match."""
    openings: Doubles
    """The same for two more stages: the very first round, and the first rounds of the later half of the matches."""
    repeats: Doubles
    """(candidate, half, 2): the decisions that could have repeated the one before, and those that did."""
    dispersion: Doubles
    """The standard deviation between people of their mean action, from 0 to 1, in the later half."""


class Counter:
    """Call `add` with each round of some players, who are arranged as (seat, column)."""

    def __init__(self, design: Design, candidate: Indices, seats: int) -> None:
        game, protocol, candidates = design.game, design.protocol, int(candidate.max()) + 1
        self._candidate, self._actions = candidate, max(game.actions)
        stages = protocol.rounds if protocol.continuation is None else protocol.matches
        self._counts = np.zeros((candidates, stages + 2, game.role_count, self._actions), np.int64)
        self._repeats = np.zeros((candidates, 2, 2), np.int64)
        self._people = np.zeros((3, seats, len(candidate)), np.int32)
        self._lengths = protocol.continuation is None, protocol.matches

    def add(self, actions: Ints, roles: Ints, round_: Ints, match: Ints, decides: Mask) -> None:
        """Rounds and matches count from 0, and repeat over the columns if they are fewer."""
        totals = self._counts, self._repeats, self._people
        _add(*self._lengths, self._candidate, actions, roles, round_, match, decides, *totals)

    def moments(self) -> Moments:
        _, sums, decisions = self._people.reshape(3, -1)
        candidate, present = np.resize(self._candidate, len(sums)), decisions > 0
        means = pd.Series(sums[present] / decisions[present] / max(self._actions - 1, 1))
        dispersion = means.groupby(candidate[present]).std().reindex(range(len(self._counts)))
        counts = self._counts.astype(np.float64)
        return Moments(
            counts[:, :-2], counts[:, -2:], self._repeats.astype(np.float64), np.array(dispersion, np.float64)
        )


def of_people(rows: pd.DataFrame, design: Design) -> Moments:
    """One treatment's choices, in standard order. Each decision counts, whether or not it is scored."""
    history = rows.groupby(HISTORY, observed=True, sort=False).ngroup().to_numpy()
    step = rows.groupby(history).cumcount().to_numpy()
    arrays = np.zeros((5, step.max() + 1, 1, history.max() + 1), np.int32)
    pace = np.array(design.pace)[rows["role"]]
    columns = rows["action"], rows["role"], rows["round"] - 1, rows["match"] - 1, (rows["round"] - 1) % pace == 0
    arrays[:, step, 0, history] = columns
    arrays[3] = np.minimum(arrays[3], design.protocol.matches - 1)
    counter = Counter(design, np.zeros(history.max() + 1, np.int64), 1)
    for actions, roles, round_, match, decides in zip(*arrays, strict=True):
        counter.add(actions, roles, round_[0], match[0], decides.astype(np.bool_))
    return counter.moments()


def of_play(design: Design, learner: Learner, candidate: Indices, seed: int) -> Moments:
    """Each lane is a run, and counts for its ``candidate``."""
    runs, protocol = np.arange(len(candidate)), design.protocol
    engine = Engine(design, Streams(seed, runs))
    lineup, clock = Lineup(engine, by_place(design, [learner]), seed, runs), engine.clock
    counter = Counter(design, np.tile(candidate, engine.groups), design.game.players)
    roles = np.zeros_like(engine.actions) + np.array(design.game.roles, np.int32)[:, None]

    def play() -> None:
        lineup.choose()
        counter.add(engine.choices, roles, clock.round, clock.match, engine.due)
        engine.step()
        lineup.learn()

    loop = Loop(play, lineup.in_kernels and engine.in_kernels, lineup.period)
    loop.run(protocol.matches * (protocol.rounds if protocol.continuation is None else 1))
    while not clock.finished.all():
        loop.run(_ROUNDS_BETWEEN_LOOKS)
    return counter.moments()


@kernel
def _add(
    by_round: bool,
    matches: int,
    candidate: Indices,
    actions: Ints,
    roles: Ints,
    round_: Ints,
    match: Ints,
    decides: Mask,
    counts: Any,
    repeats: Any,
    people: Ints,
) -> None:
    """``people`` holds each one's last action, and the sum and the count of its later actions."""
    stages = counts.shape[1] - 2
    for seat in range(len(actions)):
        for first in range(0, actions.shape[1], round_.size):
            for lane in range(round_.size):
                column = first + lane
                if not decides[seat, column] or match[lane] >= matches:
                    continue
                own, role, action = candidate[column], roles[seat, column], actions[seat, column]
                stage = round_[lane] if by_round else match[lane]
                is_late = 2 * stage >= stages
                counts[own, stage, role, action] += 1
                if round_[lane]:
                    repeats[own, int(is_late), 0] += 1
                    repeats[own, int(is_late), 1] += action == people[0, seat, column]
                elif not match[lane]:
                    counts[own, stages, role, action] += 1
                elif 2 * match[lane] >= matches:
                    counts[own, stages + 1, role, action] += 1
                people[0, seat, column] = action
                people[1, seat, column] += action * is_late
                people[2, seat, column] += is_late
