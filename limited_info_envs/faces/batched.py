"""Many copies of a game at once, with every agent in your hands."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from limited_info_envs.core.checks import InputError, one_of, whole_number
from limited_info_envs.core.compiled import Floats, Mask
from limited_info_envs.faces.actions import NOT_RUNNING, action_array
from limited_info_envs.faces.rendering import Frame
from limited_info_envs.faces.session import Info, Session
from limited_info_envs.games.design import design_of
from limited_info_envs.games.game import Game
from limited_info_envs.lanes.state import full_state, state_space

Step = tuple[Floats, Floats, Mask, Mask, Info]


class BatchedEnv:
    """Many independent copies of an environment, in which you control every agent.

    Observations, actions and rewards are arrays (copy, agent, ...). Each copy ends and restarts on its own.

    Parameters
    ----------
    env
        An environment of this library, or its `Design`. Only its design and render mode are used.
    num_envs
        The number of copies.
    autoreset_mode
        What happens to a copy that ends. Under ``"SameStep"`` it restarts at once: the reward and the infos still
        belong to the old episode, whose last observation is in ``infos["final_obs"]``. Under ``"NextStep"`` it spends
        the next step on restarting. Under ``"Disabled"`` you must `reset` it before the next step.
    max_episode_steps
        If given, an episode is cut off after this many steps.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> batch = lie.BatchedEnv(lie.prisoners_dilemma(), 3)
    >>> observations, infos = batch.reset(seed=0)
    >>> observations, rewards, terminated, truncated, infos = batch.step([[0, 0], [0, 1], [1, 1]])
    >>> rewards.tolist()
    [[3.0, 3.0], [1.0, 4.0], [2.0, 2.0]]
    """

    def __init__(
        self,
        env: object,
        num_envs: int,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        max_episode_steps: int | None = None,
    ) -> None:
        self.design, self.num_envs = design_of(env), num_envs
        self.render_mode: str | None = getattr(env, "render_mode", None)
        modes = [mode.value for mode in AutoresetMode]
        self.autoreset_mode = AutoresetMode(
            one_of("autoreset_mode", getattr(autoreset_mode, "value", autoreset_mode), modes)
        )
        self.session = self._new_session()
        self.agents = self.design.agents
        counts = self.design.game.actions * self.design.protocol.groups
        self.single_observation_space = self.session.observer.space()
        self.single_action_spaces = {agent: Discrete(count) for agent, count in zip(self.agents, counts, strict=True)}
        self.action_space = MultiDiscrete(np.tile(counts, (num_envs, 1)))
        self.single_state_space = state_space(self.session.engine)
        self._has_slow_players = max(self.design.pace) > 1
        self._ended: Mask | None = None
        self._limit = None if max_episode_steps is None else whole_number("max_episode_steps", max_episode_steps, 1)
        self._steps = np.zeros(num_envs, np.int64)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Floats, Info]:
        """Start new episodes in all copies, or in some.

        Parameters
        ----------
        seed
            Fixes all later random draws. With a list of one seed for each copy, a copy plays as a single environment
            with that seed would. A seed cannot be combined with a mask.
        options
            May hold a ``"reset_mask"`` of one boolean for each copy, to restart only those copies. The first reset
            must apply to all.

        Returns
        -------
        observations : ndarray
            An array (copy, agent, feature).
        infos : dict
            The same arrays as after a step, with nothing to tell.
        """
        lanes = (options or {}).get("reset_mask")
        if lanes is not None and ((lanes := np.asarray(lanes)).shape != (self.num_envs,) or lanes.dtype != np.bool_):
            raise InputError(f"reset_mask must hold {self.num_envs} booleans; got {lanes.dtype} of shape {lanes.shape}")
        self._restart(lanes, seed)
        still_ended = None if lanes is None or self._ended is None else self._ended & ~lanes
        self._ended = still_ended if still_ended is not None and still_ended.any() else None
        return self._outward(self.session.observer.observations), self._infos(np.ones(self.num_envs, np.bool_))

    def step(self, actions: Any) -> Step:
        """Play one round in every copy.

        Parameters
        ----------
        actions
            Whole numbers, as an array (copy, agent). The entry of a slow player who is holding its action is ignored.

        Returns
        -------
        observations : ndarray
            An array (copy, agent, feature).
        rewards : ndarray
            An array (copy, agent).
        terminated : ndarray
            For each copy, whether its episode came to a true end.
        truncated : ndarray
            For each copy, whether its episode was cut off by the cap on a match of random length.
        infos : dict
            An array for each kind of info, with the copy as the first axis.
        """
        session, engine, waiting = self.session, self.session.engine, self._ended
        if not session.begun or (waiting is not None and self.autoreset_mode is AutoresetMode.DISABLED):
            raise InputError(NOT_RUNNING)
        # The copies that spend this step on restarting must draw nothing in it.
        idle = (
            []
            if waiting is None
            else [(each.state, own, each.state.copy()) for each, own in session.lineup.streams(waiting)]
        )
        self._take(actions, waiting)
        may_end = session.step()
        if self._limit is not None:
            self._steps += 1
        if waiting is not None:
            for state, own, before in idle:
                np.copyto(state, before, where=own)
            self._restart(waiting)
            engine.payoffs[:, engine.columns(waiting)] = 0

        infos, rewards = self._infos(waiting), self._outward(engine.payoffs)
        observations = self._outward(session.observer.observations)
        terminated, truncated = np.zeros(self.num_envs, np.bool_), np.zeros(self.num_envs, np.bool_)
        self._ended = None
        if may_end or self._limit is not None:
            terminated = engine.clock.finished & ~engine.clock.truncated
            truncated = engine.clock.truncated | (self._steps >= (self._limit or np.inf))
            if (ended := terminated | truncated).any():
                if self.autoreset_mode is AutoresetMode.SAME_STEP:
                    self._restart(ended)
                    infos = self._after_restart(infos, ended) | {"final_obs": observations, "_final_obs": ended}
                    observations = self._outward(session.observer.observations)
                else:
                    self._ended = ended
        return observations, rewards, terminated, truncated, infos

    def state(self) -> Floats:
        """Everything about every player, as an array (copy, feature), for centralised critics."""
        return full_state(self.session.engine)

    def game_of(self, copy: int) -> Game:
        """The stage game that this copy is playing. Under `random_games` it changes when the copy restarts."""
        whole_number("copy", copy, 0, self.num_envs - 1)
        if not self.session.begun:
            raise InputError(NOT_RUNNING)
        return self.design.game.in_episode(self.session.engine.draws[copy : copy + 1])

    def render(self) -> tuple[Frame, ...]:
        """The recent rounds of each copy, in the environment's render mode."""
        return tuple(self.session.render())

    def _restart(self, lanes: Mask | None, seed: int | Sequence[int | None] | None = None) -> None:
        self.session.reset(seed, lanes)
        self._steps[slice(None) if lanes is None else lanes] = 0

    def _after_restart(self, infos: Info, ended: Mask) -> Info:
        return infos

    def _new_session(self) -> Session:
        return Session(self.design, self.num_envs, self.render_mode)

    def _take(self, actions: Any, ignored: Mask | None) -> None:
        engine = self.session.engine
        given = action_array(actions, (self.num_envs, len(self.agents)))
        engine.choices.reshape(-1, engine.groups, self.num_envs)[:] = given.reshape(self.num_envs, engine.groups, -1).T
        # Callers may pass anything for a slow player in mid-hold, or for a copy that is restarting.
        if self._has_slow_players:
            engine.choices *= engine.due
        if ignored is not None:
            engine.choices[:, engine.columns(ignored)] = 0

    def _outward(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        """A new array (copy, agent, ...) from the engine's (seat, group x lane, ...)."""
        return self.session.engine.by_agent(by_seat).swapaxes(0, 1)

    def _infos(self, restarted: Mask | None) -> Info:
        """``action`` is -1, as are ``others``, and the rest is 0, where there is nothing to tell."""
        engine = self.session.engine
        infos = {
            "can_act": self._outward(engine.due),
            "action": self._outward(engine.actions),
            "match_over": engine.clock.match_over.copy(),
        }
        if engine.forgone.size:
            infos["forgone"] = self._outward(engine.forgone.swapaxes(1, 2))
        if self.design.protocol.feedback == "full":
            infos["others"] = self._outward(engine.others.swapaxes(1, 2))
            if self.design.game.draw_name:
                infos["draw"] = self._outward(engine.drawn_numbers().astype(np.float64))
        if self._has_slow_players or restarted is not None:
            silent = ~infos["can_act"]
            if restarted is not None:
                silent[restarted], infos["match_over"][restarted] = True, False
            for name, blank in (("action", -1), ("forgone", 0), ("others", -1), ("draw", 0)):
                if name in infos:
                    infos[name][silent] = blank
        return infos
