"""A learner in one seat of an ordinary ``env.step`` loop."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.core.state import checked_forecast, level_at
from limited_info_envs import Feedback, design_of
from limited_info_envs.core.checks import MAX_PAYOFF, real_number, whole_number
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.policy import Task


class Player:
    """A learner in one seat of an ordinary ``env.step`` loop.

    Call `act` before each step and `observe` after it. With equal seeds, players make the same draws as the first run
    of ``evaluation.simulate``.

    Parameters
    ----------
    learner
        A learner, its class or its short name.
    env
        The environment that it plays in.
    agent
        The name of the agent whose seat it takes, such as ``"player_0"``.
    seed
        The seed of the learner's random numbers. By default they differ from run to run.

    Examples
    --------
    Fictitious play learns to defect against a partner who always cooperates.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player
    >>> env = lie.prisoners_dilemma(rounds=5, feedback="forgone")
    >>> player = Player("fictitious-play", env, "player_0", seed=0)
    >>> _ = env.reset(seed=0)
    >>> while env.agents:
    ...     _, rewards, _, _, infos = env.step({"player_0": player.act(), "player_1": 0})
    ...     player.observe(rewards["player_0"], infos["player_0"])
    >>> print(player.probabilities())
    [0. 1.]
    """

    def __init__(self, learner: LearnerLike, env: object, agent: str, seed: int | None = None) -> None:
        design = design_of(env)
        seat, group = design.place_of(agent)
        prepared = make_learner(learner).bound_to(Task(design=design))
        self.learner = prepared.start(design.seat(seat), Streams(seed, np.array([group]), 1 + seat))
        self._action = np.zeros(1, np.int32)
        self._can_act = True

    def reset(self) -> None:
        """Forget everything, for a new episode."""
        self.learner.reset()
        self._can_act = True

    def probabilities(self) -> Floats:
        """The probability of each action in the next decision."""
        return checked_forecast(self.learner)[:, 0].copy()

    def act(self) -> int:
        """Draw the next action, counted from 0. A slow player that must hold its action returns it again."""
        if self._can_act:
            self.learner.choose(self._action)
        return int(self._action[0])

    def observe(self, reward: float, info: Mapping[str, Any]) -> None:
        """Learn from the step that has just been played.

        Parameters
        ----------
        reward
            This agent's reward. NaN stands for a payoff that was not seen, and the decision is then skipped.
        info
            This agent's info from the same step. If it names an ``"action"``, the learner takes that as the one played.
            A learner that needs more feedback also reads ``"forgone"`` and ``"others"``.
        """
        self._can_act = info.get("can_act", True)
        if not self._can_act or (math.isnan(reward) and not self.learner.hints.blind):
            return
        action = whole_number("the action", info.get("action", self._action[0]), 0, self.learner.seat.actions - 1)
        payoff = 0.0 if math.isnan(reward) else real_number("the reward", reward, -MAX_PAYOFF, MAX_PAYOFF)
        match_over = np.array([info.get("match_over", False)])
        feedback = Feedback(np.array([action], np.int32), np.array([payoff], np.float32), match_over)
        level = level_at(self.learner, "full" if "others" in info else "forgone" if "forgone" in info else "own")
        if level != "own":
            feedback.forgone = np.array(info["forgone"], np.float32).reshape(self.learner.seat.actions, 1)
        if level == "full":
            feedback.others = np.array(info["others"], np.int32).reshape(len(self.learner.seat.others), 1)
        self.learner.update(feedback)
