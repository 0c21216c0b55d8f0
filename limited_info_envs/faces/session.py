"""What every face is built on: an engine, its observations, its renderers and any built-in opponents."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from limited_info_envs.core.checks import InputError, one_of, whole_number
from limited_info_envs.core.compiled import Indices, Ints, Mask, kernel
from limited_info_envs.core.loop import Loop
from limited_info_envs.core.streams import Seeds, Streams, resolve_seed
from limited_info_envs.faces.rendering import RENDER_MODES, Frame, Renderer
from limited_info_envs.games.design import Design
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup, Place
from limited_info_envs.lanes.observer import Observer
from limited_info_envs.lanes.policy import Policy
from limited_info_envs.lanes.some_lanes import require_lanes

MAX_LANES = 2**24
Info = dict[str, Any]
_MOST_REPEATED = 10_000


class Session:
    """Fill in ``engine.choices`` or, if opponents play all but the ``own`` place, ``own_choices``. Then call `step`."""

    def __init__(
        self,
        design: Design,
        lanes: int,
        render_mode: str | None = None,
        opponents: Mapping[Place, Policy] | None = None,
        own: tuple[int, int] | None = None,
    ) -> None:
        self._lane_ids = np.arange(whole_number("num_envs", lanes, 1, MAX_LANES))
        self._opponents = opponents or {}
        for opponent in self._opponents.values():
            require_lanes(opponent, lanes)
        self.engine = Engine(design, Streams(0, self._lane_ids))
        self.observer = Observer(self.engine)
        self.lineup = Lineup(self.engine, self._opponents, 0, self._lane_ids)
        one_of("render_mode", render_mode, [None, *RENDER_MODES])
        self._renderers = [Renderer(design, render_mode) for _ in range(lanes)] if render_mode else []
        self.begun, self._is_unused_copy = False, False
        self.own_choices, self._own = np.zeros(lanes, np.int32), own and self.lineup.locate(own)
        self._loop: Loop | None = None
        shown = design.protocol.feedback == "full" and bool(design.protocol.knows_game) and design.game.is_small
        seats = range(design.game.players) if shown else ()
        self.tables = [[game.own_table(seat) for game in design.games] for seat in seats]
        """The payoff tables that players see, by seat and type."""
        self.repeats_table = shown and design.game.profiles <= _MOST_REPEATED
        """A table that would be slow to copy in every step is shown only in the first info."""

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_loop": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _is_unused_copy=True)

    def reset(self, seed: int | Sequence[int | None] | None = None, lanes: Mask | None = None) -> None:
        """Start new episodes in these lanes, or in all. With a list of seeds, each lane plays as it would alone."""
        if lanes is not None and (seed is not None or not self.begun):
            raise InputError("a seed, or the first reset, applies to all environments; leave out the reset_mask")
        # Vectorising wrappers copy one environment and then reset the copies, which must not all draw alike.
        if seed is not None or not self.begun or (self._is_unused_copy and lanes is None):
            seeds, lane_ids = self._seeds(seed)
            self.engine.streams.state[:] = Streams(seeds, lane_ids).state
            self.lineup = Lineup(self.engine, self._opponents, seeds, lane_ids)
        elif self._opponents:
            self.lineup.reset(np.ones(self.engine.lanes, np.bool_) if lanes is None else lanes)
        if self._opponents:  # Their state has moved to new arrays.
            self._loop = None
        self.begun, self._is_unused_copy = True, False
        self.engine.reset(lanes)
        self.observer.reset(lanes)
        for lane, renderer in enumerate(self._renderers):
            if lanes is None or lanes[lane]:
                renderer.reset()

    def step(self) -> bool:
        """Play one round, and say whether a match ended in any lane."""
        engine, self._is_unused_copy = self.engine, False
        if self._loop is None:
            repeats = not self._opponents or (self.lineup.in_kernels and self.lineup.period == 1)
            self._loop = Loop(self._round, repeats and engine.in_kernels)
        self._loop.once()
        if match_ended := engine.clock.any_over.item():
            self.observer.finish(engine.clock.finished)
        if self._renderers:
            actions, rewards = engine.by_agent(engine.actions), engine.by_agent(engine.payoffs)
            for lane, renderer in enumerate(self._renderers):
                renderer.record(actions[:, lane], rewards[:, lane])
        return match_ended

    def _round(self) -> None:
        self.lineup.choose()
        if self._own:
            _copy(self.own_choices, self.engine.choices[self._own])
        self.engine.step()
        self.observer.update()
        self.lineup.learn()

    def render(self) -> list[Frame]:
        if not self._renderers:
            raise InputError(f"to render, make the environment with a render_mode of {', '.join(RENDER_MODES)}")
        return [renderer.render() for renderer in self._renderers]

    def info(self, seat: int, column: int, paid: bool, match_over: bool = False, first: bool = False) -> Info:
        """One player's. Clients such as TorchRL need the same keys every time, so what is not ``paid`` for is blank."""
        engine, design = self.engine, self.engine.design
        action = engine.actions.item(seat, column) if paid else -1
        info: Info = {"can_act": engine.due.item(seat, column), "action": action, "match_over": match_over}
        if design.protocol.feedback != "own":
            forgone = engine.forgone[seat, : design.game.actions[seat], column]
            info["forgone"] = forgone.copy() if paid else np.zeros_like(forgone)
        if design.protocol.feedback == "full":
            others = engine.others[seat, :, column]
            info["others"] = others.copy() if paid else np.full_like(others, -1)
            if design.game.draw_name:
                info["draw"] = float(engine.drawn_numbers()[seat, column]) if paid else 0.0
        own_type = engine.types.item(seat, column)
        if len(design.games) > 1:
            info["type"] = own_type
        if self.repeats_table or (first and self.tables):
            info["payoff_table"] = self.tables[seat][own_type].copy()
        return info

    def _seeds(self, seed: Any) -> tuple[Seeds, Indices]:
        if not isinstance(seed, list | tuple):
            return resolve_seed(seed), self._lane_ids
        if len(seed) != self.engine.lanes:
            raise InputError(f"a list of seeds needs one for each of {self.engine.lanes} environments; got {len(seed)}")
        return list(map(resolve_seed, seed)), 0 * self._lane_ids


@kernel
def _copy(source: Ints, target: Ints) -> None:
    for lane in range(source.size):
        target[lane] = source[lane]
