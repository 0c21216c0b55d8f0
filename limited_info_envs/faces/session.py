"""What every face is built on: an engine, its observations, its renderers and any built-in opponents."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from limited_info_envs.core.checks import InputError, one_of, whole_number
from limited_info_envs.core.compiled import Mask
from limited_info_envs.core.streams import Streams, resolve_seed
from limited_info_envs.faces.rendering import RENDER_MODES, Frame, Renderer
from limited_info_envs.games.design import Design
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup, Place, Policy
from limited_info_envs.lanes.observer import Observer

MAX_LANES = 2**24
Info = dict[str, Any]


class Session:
    """Call ``lineup.choose()`` if there are opponents, fill in the other ``engine.choices``, and then `step`."""

    def __init__(
        self,
        design: Design,
        lanes: int,
        render_mode: str | None = None,
        opponents: Mapping[Place, Policy] | None = None,
    ) -> None:
        self._lane_ids = np.arange(whole_number("num_envs", lanes, 1, MAX_LANES))
        self._opponents = opponents or {}
        for opponent in self._opponents.values():
            opponent.check_lanes(lanes)
        for game in design.games:
            game.payoffs([0] * game.players)  # A faulty payoff function fails here, not in mid-episode.
        self.engine = Engine(design, Streams(0, self._lane_ids))
        self.observer = Observer(self.engine)
        self.lineup = Lineup(self.engine, self._opponents, 0, self._lane_ids)
        one_of("render_mode", render_mode, [None, *RENDER_MODES])
        self._renderers = [Renderer(design, render_mode) for _ in range(lanes)] if render_mode else []
        self.begun = False

    def reset(self, seed: int | None = None, lanes: Mask | None = None) -> None:
        """Start new episodes in these lanes, or in all."""
        if lanes is not None and (seed is not None or not self.begun):
            raise InputError("a seed, or the first reset, applies to all environments; leave out the reset_mask")
        # Fresh entropy is drawn here, not on construction, so that copies of a new environment differ.
        if seed is not None or not self.begun:
            seed = resolve_seed(seed)
            self.engine.streams.state[:] = Streams(seed, self._lane_ids).state
            self.lineup = Lineup(self.engine, self._opponents, seed, self._lane_ids)
        elif self._opponents:
            self.lineup.reset(np.ones(self.engine.lanes, np.bool_) if lanes is None else lanes)
        self.begun = True
        self.engine.reset(lanes)
        self.observer.reset(lanes)
        for lane, renderer in enumerate(self._renderers):
            if lanes is None or lanes[lane]:
                renderer.reset()

    def step(self) -> bool:
        """Play one round, and say whether a match ended in any lane."""
        engine = self.engine
        match_ended = engine.step()
        self.observer.update()
        if match_ended:
            self.observer.finish(engine.clock.finished)
        if self._opponents:
            self.lineup.learn()
        if self._renderers:
            actions, rewards = engine.by_agent(engine.actions), engine.by_agent(engine.payoffs)
            for lane, renderer in enumerate(self._renderers):
                renderer.record(actions[:, lane], rewards[:, lane])
        return match_ended

    def render(self) -> list[Frame]:
        if not self._renderers:
            raise InputError(f"to render, make the environment with a render_mode of {', '.join(RENDER_MODES)}")
        return [renderer.render() for renderer in self._renderers]

    def first_info(self, seat: int, column: int) -> Info:
        """One player's info at the start of an episode."""
        design, own_type = self.engine.design, int(self.engine.types[seat, column])
        info: Info = {"can_act": True}
        if len(design.games) > 1:
            info["type"] = own_type
        if design.protocol.feedback == "full" and design.game.is_small:
            info["payoff_table"] = design.games[own_type].own_table(seat).copy()
        return info

    def add_richer_feedback(self, info: Info, seat: int, column: int) -> None:
        """What a player who has just been paid sees beyond its own action and payoff."""
        engine = self.engine
        info["forgone"] = engine.forgone[seat, : engine.design.game.actions[seat], column].copy()
        if engine.design.protocol.feedback == "full":
            info["others"] = engine.others[seat, :, column].copy()
