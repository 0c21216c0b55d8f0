"""Training near an anchor: an environment that shows the anchor's forecast, and a policy that corrects it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from baseline_learners.core.learner import Learner
from baseline_learners.populations.individual_differences import IndividualDifferences
from baseline_learners.rl.sb3.algorithms import FastLstmPolicy
from baseline_learners.rl.sb3.slots import Outcome, SlotVecEnv
from baseline_learners.rl.views import anchor_seat, anchor_view
from baseline_learners.rules.heuristics.hill_climbing import HillClimbing
from baseline_learners.rules.naive.inertia import Inertia
from baseline_learners.rules.payoff_only.reinforcement import Reinforcement
from limited_info_envs import Design, Feedback, SingleAgentVectorEnv
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.observer import Layout
from limited_info_envs.lanes.some_lanes import reset_lanes, update_lanes


def partners(design: Design, anchor: Learner) -> list[Learner]:
    """Half play as the anchor does. The rules' parameters were fitted to nobody."""
    spread = max(high - low for low, high in (seat.payoff_range for seat in design.role_seats())) or 1
    rules = HillClimbing(sensitivity=3, inertia=1), Reinforcement(discount=0.8, precision=1 / spread), Inertia(stay=0.7)
    return [anchor] * len(rules) + [IndividualDifferences(rule) for rule in rules]


class AnchoredVecEnv(SlotVecEnv):
    """The players at some ``positions``, against each of the `partners`. Observations end in the anchor's forecast."""

    def __init__(self, design: Design, positions: Sequence[int], anchor: Learner, layout: Layout, slots: int) -> None:
        pairs = [(position, partner) for position in positions for partner in partners(design, anchor)]
        self._copies, self._anchor, self._features = -(-slots // len(pairs)), anchor, layout.features
        self._games = [
            SingleAgentVectorEnv(design, self._copies, partner, design.agents[position], autoreset_mode="SameStep")
            for position, partner in pairs
        ]
        self._seat = anchor_seat(design.seat(positions[0]))
        super().__init__(len(pairs) * self._copies, layout.features + self._seat.actions, self._seat.actions)
        self.observation_space = Box(-np.inf, 1, self.observation_space.shape, np.float32)

    def restart(self, seed: int | None) -> Floats:
        seeds = np.random.SeedSequence(seed).generate_state(len(self._games)).tolist()
        self._started = self._anchor.start(self._seat, Streams(0, np.arange(self.num_envs)))
        return self._shown(
            np.concatenate([game.reset(seed=own)[0] for game, own in zip(self._games, seeds, strict=True)])
        )

    def play(self, actions: Any) -> Outcome:
        steps = [game.step(own) for game, own in zip(self._games, np.split(actions, len(self._games)), strict=True)]
        observations, payoffs, terminated, truncated = (
            np.concatenate([step[part] for step in steps]) for part in range(4)
        )
        played, match_over, paid = (
            np.concatenate([step[4].get("final_info", step[4])[key] for step in steps])
            for key in ("action", "match_over", "can_act")
        )
        feedback, ended, endings = Feedback(played.clip(0), payoffs, match_over), terminated | truncated, None
        if paid.all():
            self._started.update(feedback)
        else:
            update_lanes(self._started, feedback, paid)
        if ended.any():
            endings = (
                ended,
                truncated,
                self._shown(np.concatenate([step[4].get("final_obs", step[0]) for step in steps])),
            )
            reset_lanes(self._started, ended)
        low, high = self._seat.payoff_range
        return self._shown(observations), (2 * payoffs - low - high) / (high - low or 1), endings

    def _shown(self, observations: Floats) -> Floats:
        return np.hstack([observations[:, : self._features], anchor_view(self._started).T])


class _WithoutAnchor(BaseFeaturesExtractor):
    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return observations[:, : self.features_dim]


class AnchoredPolicy(FastLstmPolicy):
    """Its outputs are added to the anchor's logarithms. In place of its entropy it reports minus its divergence."""

    def __init__(self, observation_space: Any, action_space: Any, *arguments: Any, **settings: Any) -> None:
        settings["features_extractor_class"] = _WithoutAnchor
        settings["features_extractor_kwargs"] = {"features_dim": observation_space.shape[0] - int(action_space.n)}
        super().__init__(observation_space, action_space, *arguments, **settings)

    def extract_features(self, obs: Any, features_extractor: Any = None) -> Any:
        self._anchor = obs[:, self.features_dim :]
        return super().extract_features(obs, features_extractor)

    def evaluate_actions(self, *arguments: Any) -> Any:
        values, log_probabilities, _ = super().evaluate_actions(*arguments)
        own = self.action_dist.distribution.logits  # type: ignore[union-attr]
        return values, log_probabilities, (own.exp() * (self._anchor - own)).sum(dim=1)

    def _get_action_dist_from_latent(self, latent_pi: torch.Tensor) -> Any:
        return self.action_dist.proba_distribution(self.action_net(latent_pi) + self._anchor)
