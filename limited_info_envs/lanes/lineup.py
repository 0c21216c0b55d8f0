"""Policies in the seats of an engine."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Indices, Ints, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.streams import Seeds, Streams
from limited_info_envs.games.design import Design
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.policy import Policy
from limited_info_envs.lanes.some_lanes import in_lanes, reset_lanes, update_lanes

Place = int | tuple[int, int]
"""A seat in every group, or (seat, group) for one agent."""
Occupant = TypeVar("Occupant")


def by_place(design: Design, occupants: Sequence[Occupant]) -> dict[Place, Occupant]:
    """Spread one occupant, or one a seat, or one an agent, over the population."""
    players, agents = design.game.players, len(design.agents)
    if len(occupants) in (1, players):
        return {seat: occupants[seat % len(occupants)] for seat in range(players)}
    if len(occupants) == agents:
        return {(number % players, number // players): each for number, each in enumerate(occupants)}
    lengths = f"{players}, one a seat, or of {agents}, one an agent" if agents > players else players
    raise InputError(f"{design.name} takes one learner, or a list of {lengths}; got {len(occupants)}")


class _Seated(NamedTuple):
    policy: Policy
    columns: slice
    choices: Ints
    feedback: Feedback
    due: Mask | None
    """None where the seat decides every round."""


class Lineup:
    """Call `choose` before each step of the engine and `learn` after it.

    Array parameters hold one number for each of the engine's lanes, which are numbered ``lane_ids``. Policies take
    their seats from the design that they are ``told``, which is by default the engine's.
    """

    def __init__(
        self, engine: Engine, learners: Mapping[Any, Policy], seed: Seeds, lane_ids: Indices, told: Design | None = None
    ) -> None:
        self._engine = engine
        # Without random stops all lanes keep time together, and a slow seat can sit out whole rounds.
        self._in_step = engine.design.protocol.continuation is None
        lane_of_column, player_ids = np.arange(engine.lanes), lane_ids
        if engine.groups > 1:
            lane_of_column = np.tile(lane_of_column, engine.groups)
            player_ids = (lane_ids * engine.groups + np.arange(engine.groups)[:, None]).ravel()
        self.learners: dict[Place, Any] = {}
        self._streams: list[tuple[Streams, slice]] = []
        for place, learner in learners.items():
            seat, columns = self.locate(place)
            seeds = [seed[lane] for lane in lane_of_column[columns]] if isinstance(seed, list) else seed
            streams = Streams(seeds, player_ids[columns], 1 + seat)
            self._streams.append((streams, columns))
            self.learners[place] = in_lanes(learner, lane_of_column[columns]).start(
                (told or engine.design).seat(seat), streams
            )
        self._bind()

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._bind()

    @property
    def in_kernels(self) -> bool:
        """Whether a `Loop` can repeat `choose` and `learn`, in every `period` rounds."""
        protocol = self._engine.design.protocol
        regular = self.period == 1 or (self._in_step and (protocol.matches == 1 or not protocol.rounds % self.period))
        compiled = all(hasattr(each, "hints") and each.hints.in_kernels for each in self.learners.values())
        return regular and compiled and not self._has_strided_views

    @property
    def period(self) -> int:
        return math.lcm(*self._engine.design.pace)

    def locate(self, place: Place) -> tuple[int, slice]:
        lanes = self._engine.lanes
        return (
            (place, slice(None))
            if isinstance(place, int)
            else (place[0], slice(place[1] * lanes, (place[1] + 1) * lanes))
        )

    def _bind(self) -> None:
        """Views of the engine's arrays, which pickling would turn into copies."""
        engine, self._seated = self._engine, []
        for place, learner in self.learners.items():
            seat, columns = self.locate(place)
            due = engine.due[seat, columns] if engine.design.pace[seat] > 1 else None
            self._seated.append(
                _Seated(learner, columns, engine.choices[seat, columns], engine.feedback(seat, columns), due)
            )
        self._has_strided_views = not all(each.feedback.forgone.flags.c_contiguous for each in self._seated)

    def reset(self, lanes: Mask) -> None:
        """Follow a reset of the engine in these lanes."""
        everywhere = bool(lanes.all())
        self._in_step &= everywhere
        for seated in self._seated:
            if everywhere:
                seated.policy.reset()
            else:
                reset_lanes(seated.policy, self._engine.columns(lanes)[seated.columns])

    def streams(self, lanes: Mask) -> list[tuple[Streams, Mask]]:
        """The engine's and each policy's, with the entries that belong to these lanes."""
        columns = self._engine.columns(lanes)
        return [(self._engine.streams, lanes), *((each, columns[own]) for each, own in self._streams)]

    def choose(self) -> None:
        for policy, _, choices, _, due in self._seated:
            if due is None or not self._in_step or due[0]:
                policy.choose(choices)

    def learn(self) -> None:
        for policy, _, _, feedback, due in self._seated:
            if self._has_strided_views:
                feedback = replace(feedback, forgone=feedback.forgone.copy(), others=feedback.others.copy())
            if due is None or (self._in_step and due[0]):
                policy.update(feedback)
            elif not self._in_step:
                update_lanes(policy, feedback, due)
