"""A learner in one seat of an ordinary ``env.step`` loop."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from baseline_learners.core.names import LearnerLike, make_learner
from limited_info_envs import Feedback, design_of
from limited_info_envs.core.checks import MAX_PAYOFF, real_number, whole_number
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.streams import Streams


class Player:
    """Plays ``agent``'s seat in ``env``: call `act` before each step and `observe` after it.

    With equal seeds, players make the same draws as the first run of ``evaluation.simulate``.
    """

    def __init__(self, learner: LearnerLike, env: object, agent: str, seed: int | None = None) -> None:
        design = design_of(env)
        seat, group = design.place_of(agent)
        prepared = make_learner(learner).prepared_for(design)
        self.learner = prepared.start(design.seat(seat), Streams(seed, np.array([group]), 1 + seat))
        self._action = np.zeros(1, np.int32)
        self._can_act = True

    def reset(self) -> None:
        """Forget everything, for a new episode."""
        self.learner.reset()
        self._can_act = True

    def probabilities(self) -> Floats:
        """The probability of each action in the next decision."""
        return self.learner.forecast()[:, 0].copy()

    def act(self) -> int:
        if self._can_act:
            self.learner.choose(self._action)
        return int(self._action[0])

    def observe(self, reward: float, info: Mapping[str, Any]) -> None:
        """Learn from this agent's reward and info. A reward of NaN is a payoff that was not seen."""
        self._can_act = info.get("can_act", True)
        if not self._can_act or (math.isnan(reward) and not self.learner.blind):
            return
        action = whole_number("the action", info.get("action", self._action[0]), 0, self.learner.seat.actions - 1)
        payoff = 0.0 if math.isnan(reward) else real_number("the reward", reward, -MAX_PAYOFF, MAX_PAYOFF)
        match_over = np.array([info.get("match_over", False)])
        feedback = Feedback(np.array([action], np.int32), np.array([payoff], np.float32), match_over)
        if self.learner.needs != "own":
            feedback.forgone = np.array(info["forgone"], np.float32).reshape(self.learner.seat.actions, 1)
        if self.learner.needs == "full":
            feedback.others = np.array(info["others"], np.int32).reshape(len(self.learner.seat.others), 1)
        self.learner.update(feedback)
