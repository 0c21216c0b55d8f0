"""The agent that is held near the generalist. The checks that all trained agents get are in test_regimes.py."""

import numpy as np
import pytest
import torch

import evaluation
import limited_info_envs as lie
from baseline_learners import Generalist, Player
from baseline_learners.rl import AnchoredPPO
from baseline_learners.rl.sb3 import training
from baseline_learners.rl.sb3.anchoring import AnchoredVecEnv
from limited_info_envs.lanes.observer import Layout


def test_it_finds_the_known_best_trade_between_reward_and_divergence():
    """In one round that is g_j exp(reward_j / anchoring), normalised. Here g is even, and rewards are 1 and -1."""
    env = lie.matrix_game([[1, 1], [0, 0]], rounds=1)
    player = Player(AnchoredPPO(anchoring=1, steps=12_000, seeds=1), env, "player_0")
    assert player.probabilities()[0] == pytest.approx(1 / (1 + np.exp(-2)), abs=0.04)


def test_the_learner_forecasts_what_the_trained_policy_would_play(monkeypatch):
    env, models, make = lie.chicken(rounds=6, matches=2), [], training._model
    monkeypatch.setattr(training, "_model", lambda *arguments: models.append(make(*arguments)) or models[-1])
    player = Player(AnchoredPPO(steps=5000, seeds=1, anchoring=0.03), env, "player_0")
    slots = AnchoredVecEnv(env.design, [0], Generalist(), Layout.of(env.design), 1)
    slots.seed(0)
    observations, (model,) = slots.reset(), models
    states = type(model._last_lstm_states)(*[(torch.zeros(1, 6, 16),) * 2] * 2)
    for step in range(11):
        with torch.no_grad():
            actions, _, logarithms, states = model.policy(torch.tensor(observations), states, torch.zeros(6))
        assert player.probabilities()[actions[0]] == pytest.approx(logarithms[0].exp().item(), abs=1e-3)
        observations, rewards, _, _ = slots.step(actions.numpy())
        player.observe(2 * rewards[0] + 2, {"action": int(actions[0]), "match_over": step == 5})


def test_each_anchor_and_price_is_trained_and_stored_apart(agents_folder):
    for settings in ({}, {"left_out": "chicken"}, {"anchoring": 1}, {}):
        evaluation.simulate(lie.chicken(rounds=3), AnchoredPPO(steps=1, seeds=1, **settings), runs=2)
    assert len(list(agents_folder.iterdir())) == 3
