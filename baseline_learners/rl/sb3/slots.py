"""Stable-Baselines3's ``VecEnv`` contract, for environments that step all their slots at once."""

from abc import abstractmethod
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from limited_info_envs.core.compiled import Floats, Mask

Endings = tuple[Mask, Mask, Floats]
"""For each slot: whether its episode ended, whether that was a cut-off, and its last observation."""
Outcome = tuple[Floats, Floats, Endings | None]
"""Observations, after any restart, and rewards. The endings are ``None`` if there were none."""


class SlotVecEnv(VecEnv):
    """A *slot* is one player in one copy of a game: what Stable-Baselines3 counts in ``num_envs``.

    A seed applies at the next reset. An ended slot restarts at once, and its info holds ``terminal_observation`` and
    ``TimeLimit.truncated``. Other infos are empty. Attributes and methods are those of this one object.
    """

    render_mode = None

    def __init__(self, slots: int, features: int, actions: int) -> None:
        super().__init__(slots, Box(-1, 1, (features,), np.float32), Discrete(actions))
        self._actions: Any = None

    @abstractmethod
    def restart(self, seed: int | None) -> Floats:
        """The first observations (slot, feature)."""

    @abstractmethod
    def play(self, actions: Any) -> Outcome:
        """One round."""

    def reset(self) -> Floats:
        observations = self.restart(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, endings = self.play(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if endings is None:
            return observations, rewards, np.zeros(self.num_envs, np.bool_), infos
        ended, cut_off, last = endings
        for slot, truncated, observation in zip(
            np.flatnonzero(ended), cut_off[ended].tolist(), last[ended], strict=True
        ):
            infos[slot] = {"terminal_observation": observation, "TimeLimit.truncated": truncated}
        return observations, rewards, ended, infos

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._for_each(getattr(self, attr_name), indices)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **keywords: Any) -> list[Any]:
        return self._for_each(getattr(self, method_name)(*args, **keywords), indices)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: Any = None
    ) -> list[bool]:
        return self._for_each(False, indices)

    def _for_each(self, value: Any, indices: VecEnvIndices) -> list[Any]:
        return [value for _ in self._get_indices(indices)]
