"""Self-play in random games."""

from typing import Any

import numpy as np

from baseline_learners.rl.sb3.slots import Outcome, SlotVecEnv
from baseline_learners.rl.views import blank_moments, first_view, next_novice_view
from limited_info_envs import random_games
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.lanes.observer import Layout

# Keeps discounted returns near 1.
_REWARD_SCALE = 0.2


class FamilyVecEnv(SlotVecEnv):
    """Each episode is a new game for each of ``pairs`` of neighbouring slots.

    A player's payoffs are rescaled to have mean 0 and variance 1 over its table, so that all games teach alike. It sees
    them with normal noise, whose standard deviation is the square of a uniform draw.
    """

    def __init__(self, actions: int, ordered: bool, pairs: int) -> None:
        self._games, self.layout = random_games(actions, pairs, ordered=ordered, memory=0), Layout(actions)
        self._random = np.random.default_rng()
        super().__init__(2 * pairs, self.layout.features, actions)

    def restart(self, seed: int | None) -> Floats:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._games.reset(seed=int(self._random.integers(2**63)))
        tables = np.vstack([self._games.game_of(pair).table for pair in range(self._games.num_envs)])
        self._means, self._spreads = tables.mean(axis=(1, 2)), tables.std(axis=(1, 2)) + 1e-12
        self._noise = self._random.random(self.num_envs) ** 2
        self._view, self._moments = first_view(self.layout, self.num_envs), blank_moments(self.num_envs)
        return self._view.T.copy()

    def play(self, actions: Any) -> Outcome:
        _, paid, ended, _, _ = self._games.step(actions.reshape(-1, 2))
        expected, over = (paid.ravel() - self._means) / self._spreads, ended.repeat(2)
        payoffs = (expected + self._noise * self._random.normal(size=self.num_envs)).astype(np.float32)
        feedback = Feedback(actions.astype(np.int32), payoffs, over)
        self._view, _ = next_novice_view(self.layout, self._view, feedback, self._moments)
        # The agent sees the noise, but its gradient is spared it.
        observations, rewards = self._view.T.copy(), (_REWARD_SCALE * expected).astype(np.float32)
        return (self.restart(None), rewards, (over, ~over, observations)) if over[0] else (observations, rewards, None)
