"""Two small changes to Stable-Baselines3 for many slots."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.ppo_recurrent import MlpLstmPolicy
from stable_baselines3 import DQN


class SlotwiseDQN(DQN):
    """DQN in which each slot decides for itself whether to explore.

    ``DQN`` tosses one coin for all slots. In shared self-play it would then try an action only while its opponents
    play at random, and never learn what that action earns against their real play.

    Parameters
    ----------
    policy, env, policy_kwargs
        The network and the environment, as in ``DQN``.
    learning_rate, batch_size, gamma, n_steps, train_freq, gradient_steps, max_grad_norm
        The settings of the gradient steps, as in ``DQN``.
    buffer_size, learning_starts, replay_buffer_class, replay_buffer_kwargs, optimize_memory_usage
        The settings of the replay buffer, as in ``DQN``.
    tau, target_update_interval
        The settings of the target network, as in ``DQN``.
    exploration_fraction, exploration_initial_eps, exploration_final_eps
        The schedule of exploration, as in ``DQN``.
    stats_window_size, tensorboard_log, verbose, seed, device, _init_setup_model
        The settings for logging and set-up, as in ``DQN``.

    Examples
    --------
    With an exploration rate of 0.5, a quarter of the slots leave the better of two actions in any one round.

    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl.sb3 import SelfPlayVecEnv, SlotwiseDQN
    >>> slots = SelfPlayVecEnv(lie.chicken(), 2000)
    >>> model = SlotwiseDQN("MlpPolicy", slots, buffer_size=4000, seed=0)
    >>> model.exploration_rate = 0.5
    >>> actions, _ = model.predict(slots.reset())
    >>> print(0.2 < np.bincount(actions).min() / len(actions) < 0.3)
    True
    """

    def predict(
        self, observation: Any, state: Any = None, episode_start: Any = None, deterministic: bool = False
    ) -> tuple[Any, Any]:
        """The actions for these observations, as in ``DQN.predict`` but with a separate coin for each slot."""
        greedy, state = super().predict(observation, state, episode_start, deterministic=True)
        if deterministic:
            return greedy, state
        space: Any = self.action_space
        explores = space.np_random.random(greedy.shape) < self.exploration_rate
        return np.where(explores, space.np_random.integers(space.n, size=greedy.shape), greedy), state


class FastLstmPolicy(MlpLstmPolicy):
    """``MlpLstmPolicy`` with one call of the LSTM for a batch of sequences, in place of one call a step.

    RecurrentPPO cuts sequences where episodes start, so only a sequence's first step can clear the memory.

    Pass the class to ``RecurrentPPO``, which constructs it with any ``policy_kwargs``.

    Parameters
    ----------
    observation_space, action_space, lr_schedule
        What the algorithm supplies, as in ``MlpLstmPolicy``.
    lstm_hidden_size, n_lstm_layers, shared_lstm, enable_critic_lstm, lstm_kwargs
        The settings of the LSTM, as in ``MlpLstmPolicy``.
    net_arch, activation_fn, ortho_init
        The settings of the layers after the LSTM, as in ``MlpLstmPolicy``.
    features_extractor_class, features_extractor_kwargs, share_features_extractor, normalize_images
        The settings of the features extractor, as in ``MlpLstmPolicy``.
    optimizer_class, optimizer_kwargs
        The settings of the optimiser, as in ``MlpLstmPolicy``.
    use_sde, log_std_init, full_std, use_expln, squash_output
        The settings for continuous actions, as in ``MlpLstmPolicy``.

    Examples
    --------
    >>> from sb3_contrib import RecurrentPPO
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl.sb3 import FastLstmPolicy, SelfPlayVecEnv
    >>> slots = SelfPlayVecEnv(lie.chicken(), 4)
    >>> small = {"lstm_hidden_size": 8}
    >>> model = RecurrentPPO(FastLstmPolicy, slots, n_steps=16, n_epochs=1, policy_kwargs=small, seed=0)
    >>> model.learn(128).num_timesteps
    128
    """

    @staticmethod
    def _process_sequence(
        features: torch.Tensor, lstm_states: Any, episode_starts: torch.Tensor, lstm: torch.nn.LSTM
    ) -> tuple[torch.Tensor, torch.Tensor]:
        starts = episode_starts.reshape(lstm_states[0].shape[1], -1).clone()
        kept = (1 - starts[:, 0]).view(1, -1, 1)
        starts[:, 0] = 0
        return MlpLstmPolicy._process_sequence(features, (kept * lstm_states[0], kept * lstm_states[1]), starts, lstm)
