"""Many copies of one seat as a native Gymnasium vector environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from limited_info_envs.core.compiled import Floats, Mask
from limited_info_envs.faces.actions import action_array, wrong_action
from limited_info_envs.faces.batched import BatchedEnv, Step
from limited_info_envs.faces.opponents import Opponent, seat_opponents
from limited_info_envs.faces.rendering import RENDER_FPS, RENDER_MODES
from limited_info_envs.faces.session import Info
from limited_info_envs.games.design import design_of
from limited_info_envs.lanes.lineup import Place, Policy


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
        What happens to a copy that ends: ``"NextStep"``, ``"SameStep"`` or ``"Disabled"``, as for `BatchedEnv`.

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
    ) -> None:
        self._batch = _OneSeat(env, num_envs, opponents, agent, autoreset_mode)
        self.design, self.agent, self.num_envs = self._batch.design, agent, num_envs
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

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, Info]:
        """Start new episodes in all copies, or in some.

        Parameters
        ----------
        seed
            Fixes all later random draws, including those of the opponents. It cannot be combined with a mask.
        options
            May hold a ``"reset_mask"``, as in `BatchedEnv.reset`.

        Returns
        -------
        observations : ndarray
            An array (copy, feature).
        infos : dict
            Holds ``"can_act"`` for each copy.
        """
        observations, infos = self._batch.reset(seed=seed, options=options)
        super().reset(seed=None if seed is None else int(seed))
        return observations, self._with_masks(infos)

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
        if "final_obs" in infos:
            infos["final_info"], infos["_final_info"] = {}, infos["_final_obs"]
        return observations, rewards, terminated, truncated, self._with_masks(infos)

    def render(self) -> tuple[Any, ...]:
        """The recent rounds of each copy, in the environment's render mode."""
        return self._batch.render()

    def _with_masks(self, infos: Info) -> Info:
        """Gymnasium's wrappers expect ``_key`` to mark the copies for which ``key`` holds something."""
        everywhere = np.ones(self.num_envs, np.bool_)
        return {f"_{name}": everywhere for name in infos if name[0] != "_"} | infos


class _OneSeat(BatchedEnv):
    """A batch whose arrays are one agent's: (copy, ...)."""

    def __init__(
        self,
        env: object,
        num_envs: int,
        opponents: Opponent | Sequence[Opponent],
        agent: str,
        mode: AutoresetMode | str,
    ) -> None:
        self._agent, self._seated = agent, seat_opponents(design_of(env), opponents, agent)
        super().__init__(env, num_envs, autoreset_mode=mode)
        seat, group = self.design.place_of(agent)
        self._own = seat, slice(group * num_envs, (group + 1) * num_envs)

    def _opponents(self) -> Mapping[Place, Policy]:
        return self._seated

    def _take(self, actions: Any, ignored: Mask | None) -> None:
        engine, count = self.session.engine, self.design.game.actions[self._own[0]]
        given = action_array(actions, (self.num_envs,))
        # Checked before the opponents draw, so that a refused call changes nothing.
        if given.min() < 0 or given.max() >= count:
            given = given * engine.due[self._own] * (True if ignored is None else ~ignored)
            if (wrong := given[(given < 0) | (given >= count)]).size:
                raise wrong_action(self._agent, count, str(wrong[0]))
        self.session.lineup.choose()
        engine.choices[self._own] = given

    def _outward(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        own: NDArray[Any] = by_seat[self._own].copy()
        return own
