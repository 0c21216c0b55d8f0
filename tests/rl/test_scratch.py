"""The networks that learn in every lane, against Stable-Baselines3 learning in one."""

import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import A2C, DQN, PPO

import evaluation
import limited_info_envs as lie
from baseline_learners import make_learner
from limited_info_envs import Feedback
from limited_info_envs.lanes.observer import Layout

RATE, GAMMA, STEPS = 0.05, 0.7, 40
RMSPROP = {"net_arch": [], "optimizer_class": torch.optim.RMSprop, "optimizer_kwargs": {"alpha": 0.99, "eps": 1e-5}}
SHARED = {"learning_rate": RATE, "gamma": GAMMA, "seed": 0}
ONLINE = {"buffer_size": 1, "batch_size": 1, "learning_starts": 0, "train_freq": 1, "target_update_interval": 1}
MODELS = {
    "a2c-scratch": lambda env: A2C("MlpPolicy", env, n_steps=1, policy_kwargs={"net_arch": []}, **SHARED),
    "ppo-scratch": lambda env: PPO(
        "MlpPolicy",
        env,
        n_steps=1,
        batch_size=1,
        n_epochs=4,
        normalize_advantage=False,
        policy_kwargs=RMSPROP,
        **SHARED,
    ),
    "dqn-scratch": lambda env: DQN(
        "MlpPolicy", env, exploration_final_eps=0.6, policy_kwargs=RMSPROP, **ONLINE, **SHARED
    ),
}


class Bandit(gymnasium.Env):
    """Three noisy arms, with observations and standard scores worked out by hand."""

    observation_space, action_space = gymnasium.spaces.Box(-1, 1, (9,)), gymnasium.spaces.Discrete(3)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.actions, self.payoffs = [], []
        return Layout(3).first(), {}

    def step(self, action):
        self.actions.append(action)
        self.payoffs.append(float(np.float32(self.np_random.normal(100 + 20 * action, 15))))
        score = (self.payoffs[-1] - np.mean(self.payoffs)) / (np.std(self.payoffs) or 1)
        codes = score / (abs(score) + np.array([1, 30, 1000]))
        return np.float32([*np.eye(3)[action], *codes, 1, 0, 0]), score, False, False, {}


@pytest.mark.parametrize("name", MODELS)
def test_the_update_is_that_of_stable_baselines(name, start):
    bandit = Bandit()
    model = MODELS[name](bandit)
    for each in model.policy.parameters():
        torch.nn.init.zeros_(each)
    model.learn(STEPS)
    layers = model.q_net.q_net if isinstance(model, DQN) else [model.policy.action_net, model.policy.value_net]
    expected = torch.cat([torch.column_stack([each.weight, each.bias]) for each in layers]).detach().numpy()

    rates = [RATE, 0] * 10
    ours = start(make_learner(name, learning_rate=rates, gamma=GAMMA), lie.matrix_game(np.eye(3)), lanes=20)
    for action, payoff in zip(bandit.actions, bandit.payoffs, strict=True):
        ours.update(Feedback(np.full(20, action, np.int32), np.full(20, payoff, np.float32), np.zeros(20, bool)))
    assert np.abs(expected).max() > 0.5
    assert ours.weights[..., 18] == pytest.approx(expected, abs=2e-3)
    assert not ours.weights[..., 19].any()


@pytest.mark.parametrize("name", MODELS)
def test_the_scale_and_level_of_payoffs_do_not_matter(name):
    table = np.array([[3, 0], [5, 1]])
    one, other = (
        evaluation.simulate(lie.matrix_game(each, rounds=40), name, runs=500) for each in (table, 64 * table - 999)
    )
    assert one.frequencies == pytest.approx(other.frequencies, abs=0.005)
    assert one.frequencies[-1, 0, 1] > 0.7
