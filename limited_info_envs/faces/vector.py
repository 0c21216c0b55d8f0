"""Many copies of one seat as a native Gymnasium vector environment."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask, kernel
from limited_info_envs.faces.actions import action_array, wrong_action
from limited_info_envs.faces.batched import BatchedEnv, Step
from limited_info_envs.faces.opponents import Opponent, seat_opponents
from limited_info_envs.faces.rendering import RENDER_FPS, RENDER_MODES
from limited_info_envs.faces.session import Info, Session
from limited_info_envs.games.design import design_of
from limited_info_envs.games.game import Game

_USUAL = (np.dtype(np.int64), np.dtype(np.int32))


class SingleAgentVectorEnv(VectorEnv[Any, Any, Any]):
    """Many copies of a `SingleAgentEnv` as a Gymnasium vector environment.

    All copies are stepped together in compiled loops, in one process. Each copy has opponents of its own.

    Parameters
    ----------
    env
        An environment of this library, or its `Design`. Only its design and render mode are used.
    num_envs
        The number of copies.
    opponents
        Who plays the other seats, as for `SingleAgentEnv`.
    agent
        The name of the agent that you play.
    autoreset_mode
        What happens to a copy that ends: ``"NextStep"``, ``"SameStep"`` or ``"Disabled"``, as for `BatchedEnv`. Under
        ``"SameStep"``, its infos are those of the new episode, and those of the old one are in ``"final_info"``.
    max_episode_steps
        If given, an episode is cut off after this many steps.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> envs = lie.SingleAgentVectorEnv(lie.prisoners_dilemma(), 3, opponents=0)
    >>> observations, infos = envs.reset(seed=0)
    >>> observations, rewards, terminated, truncated, infos = envs.step([0, 1, 1])
    >>> rewards.tolist()
    [3.0, 4.0, 4.0]
    """

    def __init__(
        self,
        env: object,
        num_envs: int,
        opponents: Opponent | Sequence[Opponent] = None,
        agent: str = "player_0",
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
    ) -> None:
        self._batch = _OneSeat(env, num_envs, opponents, agent, autoreset_mode, max_episode_steps)
        self.design, self.agent, self.num_envs = self._batch.design, agent, num_envs
        self._everywhere = np.ones(num_envs, np.bool_)
        self.render_mode = self._batch.render_mode
        self.metadata = {
            "autoreset_mode": self._batch.autoreset_mode,
            "render_modes": RENDER_MODES,
            "render_fps": RENDER_FPS,
        }
        self.single_observation_space = self._batch.single_observation_space
        self.single_action_space = self._batch.single_action_spaces[agent]
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, Info]:
        """Start new episodes in all copies, or in some.

        Parameters
        ----------
        seed
            Fixes all later random draws, including those of the opponents. It may be a list with one for each copy.
        options
            May hold a ``"reset_mask"``, as in `BatchedEnv.reset`.

        Returns
        -------
        observations : ndarray
            An array (copy, feature).
        infos : dict
            The same arrays as after a step, with nothing to tell.
        """
        observations, infos = self._batch.reset(seed=seed, options=options)
        super().reset(seed=None if seed is None or isinstance(seed, Sequence) else int(seed))
        return observations, _marked(infos, (options or {}).get("reset_mask", self._everywhere.copy()))

    def step(self, actions: Any) -> Step:
        """Play one round in every copy.

        Parameters
        ----------
        actions
            Your action in each copy, as whole numbers.

        Returns
        -------
        tuple
            Observations, rewards, terminations, truncations and infos, as in `BatchedEnv.step` but without the axis
            for agents.
        """
        observations, rewards, terminated, truncated, infos = self._batch.step(actions)
        return observations, rewards, terminated, truncated, _marked(infos, self._everywhere.copy())

    def game_of(self, copy: int) -> Game:
        """The stage game that this copy is playing, as in `BatchedEnv.game_of`."""
        return self._batch.game_of(copy)

    def render(self) -> tuple[Any, ...]:
        """The recent rounds of each copy, in the environment's render mode."""
        return self._batch.render()


def _marked(infos: Info, copies: Mask) -> Info:
    """Gymnasium's wrappers expect ``_key`` to mark the copies for which ``key`` holds something."""
    return dict.fromkeys(_marks(*infos), copies) | infos


@cache
def _marks(*names: str) -> list[str]:
    return [f"_{name}" for name in names if name[0] != "_"]


@kernel
def _accept(given: Indices, count: int, choices: Ints) -> bool:
    """Copy the actions, and say whether all are valid."""
    valid = True
    for lane in range(given.size):
        choices[lane] = given[lane]
        valid &= (given[lane] >= 0) & (given[lane] < count)
    return valid


class _OneSeat(BatchedEnv):
    """A batch whose arrays are one agent's: (copy, ...)."""

    def __init__(
        self,
        env: object,
        num_envs: int,
        opponents: Opponent | Sequence[Opponent],
        agent: str,
        mode: AutoresetMode | str,
        limit: int | None,
    ) -> None:
        self._agent, self._seated = agent, seat_opponents(design_of(env), opponents, agent)
        super().__init__(env, num_envs, autoreset_mode=mode, max_episode_steps=limit)
        seat, group = self.design.place_of(agent)
        self._own = seat, slice(group * num_envs, (group + 1) * num_envs)
        self._count = self.design.game.actions[seat]
        self._tables = np.array(self.session.tables[seat] if self.session.repeats_table else [])

    def _infos(self, restarted: Mask | None) -> Info:
        infos = super()._infos(restarted)
        if "forgone" in infos:
            infos["forgone"] = infos["forgone"][:, : self._count]
        if len(self.design.games) > 1:
            infos["type"] = self._outward(self.session.engine.types)
        if len(tables := self._tables):
            shape = (self.num_envs, *tables.shape[1:])
            infos["payoff_table"] = tables[infos["type"]] if len(tables) > 1 else np.broadcast_to(tables, shape)
        return infos

    def _after_restart(self, infos: Info, ended: Mask) -> Info:
        return self._infos(ended) | {"final_info": _marked(infos, ended), "_final_info": ended}

    def _new_session(self) -> Session:
        return Session(self.design, self.num_envs, self.render_mode, self._seated, self.design.place_of(self._agent))

    def _take(self, actions: Any, ignored: Mask | None) -> None:
        """Checked before the opponents draw, so that a refused call changes nothing."""
        session, given = self.session, np.asarray(actions)
        if (
            given.shape == (self.num_envs,)
            and given.dtype in _USUAL
            and _accept(given, self._count, session.own_choices)
        ):
            return
        given = (
            action_array(actions, (self.num_envs,))
            * session.engine.due[self._own]
            * (True if ignored is None else ~ignored)
        )
        if (wrong := given[(given < 0) | (given >= self._count)]).size:
            raise wrong_action(self._agent, self._count, str(wrong[0]))
        session.own_choices[:] = given

    def _outward(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        own: NDArray[Any] = by_seat[self._own].copy()
        return own
