"""One lane as a PettingZoo parallel environment."""

from collections.abc import Mapping
from operator import index
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from pettingzoo.utils.conversions import parallel_to_aec
from pettingzoo.utils.env import AECEnv, ParallelEnv

from limited_info_envs.core.checks import InputError, listed, one_of
from limited_info_envs.core.compiled import Floats
from limited_info_envs.faces.actions import NOT_RUNNING, wrong_action
from limited_info_envs.faces.rendering import RENDER_FPS, RENDER_MODES, Frame
from limited_info_envs.faces.session import Info, Session
from limited_info_envs.games.design import Design
from limited_info_envs.games.game import Game
from limited_info_envs.games.protocol import Protocol
from limited_info_envs.lanes.state import full_state, state_space

Step = tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]


class LimitedInfoEnv(ParallelEnv[str, Any, Any]):
    """A repeated game as a PettingZoo parallel environment.

    Each player learns only what the protocol's feedback allows, and its reward is its payoff. You usually get this
    class from a game's function, such as `chicken`, and not from its constructor.

    Parameters
    ----------
    design
        The game and the protocol under which it is played.
    render_mode
        ``"ansi"`` for a table of recent rounds, ``"rgb_array"`` for a plot, or ``"human"`` to print each round.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> env = lie.chicken()
    >>> observations, infos = env.reset(seed=0)
    >>> observations, rewards, terminations, truncations, infos = env.step({"player_0": 1, "player_1": 0})
    >>> rewards
    {'player_0': 4.0, 'player_1': 1.0}
    >>> infos["player_0"]
    {'can_act': True, 'action': 1, 'match_over': False}
    """

    def __init__(self, design: Design, render_mode: str | None = None) -> None:
        self.design, self.render_mode = design, render_mode
        self.metadata = {"name": f"{design.name}_v0", "render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
        self.possible_agents, self.agents = design.agents, []
        self.session = Session(design, 1, render_mode)
        players, groups = design.game.players, design.protocol.groups
        # Each agent's row in the engine's flattened (seat, group) arrays, and its number of actions.
        self._places = [
            (agent, number % players * groups + number // players, design.game.actions[number % players])
            for number, agent in enumerate(self.possible_agents)
        ]
        self._due = [True] * len(self._places)
        self._has_slow_players = max(design.pace) > 1
        self._has_plain_infos = design.protocol.feedback == "own" and len(design.games) == 1
        self._nobody = dict.fromkeys(self.possible_agents, False)
        self.observation_spaces = {agent: self.session.observer.space() for agent in self.possible_agents}
        self.action_spaces = {agent: Discrete(count) for agent, _, count in self._places}
        self.state_space = state_space(self.session.engine)
        self._bind()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_views"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()

    def _bind(self) -> None:
        """Memory views read and write single numbers several times faster than arrays, but cannot be pickled."""
        engine, observations = self.session.engine, self.session.observer.observations
        flat = [array.ravel().data for array in (engine.choices, engine.actions, engine.payoffs)]
        self._views: tuple[Any, ...] = (*flat, list(observations.reshape(len(self._places), -1)))

    @property
    def game(self) -> Game:
        """The stage game. With several payoff types, it is the game of the first."""
        return self.design.game

    @property
    def protocol(self) -> Protocol:
        """The rules under which the game is repeated."""
        return self.design.protocol

    def observation_space(self, agent: str) -> Box:
        """The space of an agent's observations: float32 vectors in [-1, 1], of the same length for all agents."""
        space: Box = self._of_agent(self.observation_spaces, agent)
        return space

    def action_space(self, agent: str) -> "Discrete[np.int64]":
        """The space of an agent's actions, which count from 0."""
        space: Discrete[np.int64] = self._of_agent(self.action_spaces, agent)
        return space

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Floats], dict[str, Info]]:
        """Start a new episode.

        Parameters
        ----------
        seed
            Fixes all later random draws. Without it, the draws go on from the previous episode or, in the first
            episode, start from fresh entropy.
        options
            Accepted for PettingZoo's sake, and ignored.

        Returns
        -------
        observations : dict
            Each agent's first observation.
        infos : dict
            Each agent's info, with the same keys as after a step. Nothing has been paid yet, so ``"action"`` is -1.
        """
        self.session.reset(seed)
        self.agents, self._due = self.possible_agents.copy(), [True] * len(self._places)
        rows, groups = self._views[-1], self.protocol.groups
        observations = {agent: rows[row].copy() for agent, row, _ in self._places}
        return observations, {
            agent: self.session.info(*divmod(row, groups), False, first=True) for agent, row, _ in self._places
        }

    def step(self, actions: dict[str, int]) -> Step:
        """Play one round.

        Parameters
        ----------
        actions
            Each agent's action. A slow player who is holding its action may be left out, and is ignored if given.

        Returns
        -------
        observations : dict
            Each agent's next observation.
        rewards : dict
            Each agent's payoff. A slow player gets 0 while it holds its action, and the sum when the hold ends.
        terminations : dict
            For each agent, whether the episode came to a true end.
        truncations : dict
            For each agent, whether the episode was cut off by the cap on a match of random length.
        infos : dict
            Each agent's info. ``"can_act"`` is false while a slow player holds its action. Otherwise ``"action"`` is
            the action just paid for, with ``"forgone"`` and ``"others"`` beside it under richer feedback.
            ``"match_over"`` is true in the last round of a match.
        """
        session, places, due = self.session, self._places, self._due
        choices, played, paid, rows = self._views
        if not self.agents or type(actions) is not dict or not actions.keys() <= self._nobody.keys():
            self._check_call(actions)
        for agent, row, count in places:
            if due[row]:
                try:
                    action = index(actions[agent])
                except (KeyError, TypeError):
                    action = -1
                if not 0 <= action < count:
                    raise wrong_action(agent, count, repr(actions[agent]) if agent in actions else "none")
                choices[row] = action

        match_ended = session.step()

        if self._has_slow_players:
            due = self._due = session.engine.due.ravel().tolist()
        observations, rewards = {}, {}
        infos: dict[str, Info] = {}
        for agent, row, _ in places:
            observations[agent], rewards[agent] = rows[row].copy(), paid[row]
            if self._has_plain_infos and due[row]:  # The usual case, without the cost of a call.
                infos[agent] = {"can_act": True, "action": played[row], "match_over": match_ended}
            else:
                infos[agent] = session.info(*divmod(row, session.engine.groups), due[row], match_ended)
        terminations, truncations = self._nobody.copy(), self._nobody.copy()
        if match_ended:
            clock = session.engine.clock
            if clock.finished[0]:
                (truncations if clock.truncated[0] else terminations).update(dict.fromkeys(self.agents, True))
                self.agents = []
        return observations, rewards, terminations, truncations, infos

    def state(self) -> Floats:
        """Everything about every player, as one vector in ``state_space``, for centralised critics."""
        state: Floats = full_state(self.session.engine)[0]
        return state

    def render(self) -> Frame:
        """The recent rounds as text or as an RGB array. In the ``"human"`` mode this returns ``None``."""
        return self.session.render()[0]

    def as_aec(self) -> AECEnv[str, Any, Any]:
        """This environment in PettingZoo's turn-taking interface."""
        return parallel_to_aec(self)

    def _check_call(self, actions: object) -> None:
        if not self.agents:
            raise InputError(NOT_RUNNING)
        if not isinstance(actions, Mapping):
            raise InputError(f"actions must be a dict from agents ({listed(self.agents)}) to actions; got {actions!r}")
        for agent in actions:
            self._of_agent(self._nobody, agent)

    def _of_agent(self, by_agent: Mapping[str, Any], agent: str) -> Any:
        if agent not in by_agent:
            one_of("the agent", agent, self.possible_agents)
        return by_agent[agent]
