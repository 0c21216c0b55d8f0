"""Self-play in a family of random games."""

from typing import Any

import numpy as np

from baseline_learners.rl.family import Family
from baseline_learners.rl.sb3.slots import Outcome, SlotVecEnv
from baseline_learners.rl.views import blank_moments, first_view, next_novice_view
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.lanes.observer import Layout

# Keeps discounted returns near 1.
_REWARD_SCALE = 0.2


class FamilyVecEnv(SlotVecEnv):
    """Each episode is a new game for each of ``pairs`` of neighbouring slots."""

    def __init__(self, family: Family, pairs: int) -> None:
        self.family, self.layout = family, Layout(family.actions)
        self._slots, self._random = np.arange(2 * pairs), np.random.default_rng()
        super().__init__(2 * pairs, self.layout.features, family.actions)

    def restart(self, seed: int | None) -> Floats:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.tables, self._noise = self.family.draw(self._random, self.num_envs)
        self._view, self._moments = first_view(self.layout, self.num_envs), blank_moments(self.num_envs)
        self._round = 0
        return self._view.T.copy()

    def play(self, actions: Any) -> Outcome:
        expected = self.tables[self._slots, actions, actions[self._slots ^ 1]]
        payoffs = (expected + self._noise * self._random.normal(size=self.num_envs)).astype(np.float32)
        self._round += 1
        over = np.full(self.num_envs, self._round == self.family.rounds)
        feedback = Feedback(actions.astype(np.int32), payoffs, over)
        self._view, _ = next_novice_view(self.layout, self._view, feedback, self._moments)
        # The agent sees the noise, but its gradient is spared it.
        observations, rewards = self._view.T.copy(), (_REWARD_SCALE * expected).astype(np.float32)
        return (self.restart(None), rewards, (over, ~over, observations)) if over[0] else (observations, rewards, None)
