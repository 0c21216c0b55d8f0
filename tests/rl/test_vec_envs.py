"""Our vector environments against Stable-Baselines3's own, and under its algorithms."""

import threading

import numpy as np
import pytest
import torch
from sb3_contrib import RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize

import evaluation
import limited_info_envs as lie
from baseline_learners import Reinforcement
from baseline_learners.rl.sb3 import (
    FastLstmPolicy,
    SeatVecEnv,
    SelfPlayVecEnv,
    SlotwiseDQN,
    as_learner,
    independent_envs,
    learn_together,
)

QUICK = {"n_steps": 16, "batch_size": 512, "n_epochs": 4, "gamma": 0.5, "learning_rate": 0.003}
# The row player's first action is dominant, and the column player's second.
OPPOSITE = [[1, 1], [0, 0]], [[0, 1], [0, 1]]


def weights(model):
    return torch.cat([each.flatten() for each in model.policy.parameters()])


@pytest.mark.parametrize("name", lie.GAMES)
def test_check_env_passes(name):
    env = lie.matrix_game([[1, 2], [3, 4]]) if name == "matrix_game" else lie.make(name)
    check_env(lie.SingleAgentEnv(env, Reinforcement()))


@pytest.mark.parametrize("settings", [{}, {"continuation": 1.0}, {"pace": (2, 1), "matches": 2, "feedback": "full"}])
def test_steps_equal_those_of_dummy_vec_env(settings):
    env = lie.serial_cost(rounds=3, **settings)
    ours, theirs = SeatVecEnv(env, 4, opponents=5), DummyVecEnv([lambda: lie.SingleAgentEnv(env, 5)] * 4)
    assert np.array_equal(ours.reset(), theirs.reset())
    endings = 0
    for actions in np.random.default_rng(0).integers(12, size=(13, 4)):
        (*arrays, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        for array, other in zip(arrays, expected, strict=True):
            assert array.dtype == other.dtype
            assert np.array_equal(array, other)
        for done, info, other in zip(arrays[2], infos, expected_infos, strict=True):
            assert info.get("TimeLimit.truncated", False) == other["TimeLimit.truncated"]
            assert np.array_equal(info.get("terminal_observation"), other.get("terminal_observation"))
            assert not done or info["TimeLimit.truncated"] == ("continuation" in settings)
            endings += done
    assert endings >= 8


def test_self_play_slots_are_the_agents_of_each_copy():
    env = lie.prisoners_dilemma(rounds=4, continuation=0.7, groups=2, matching="random")
    ours, batch = SelfPlayVecEnv(env, 5), lie.BatchedEnv(env, 5)
    ours.seed(3)
    copy, agent = np.tile(np.arange(5), 4), np.repeat([0, 2, 1, 3], 5)
    assert np.array_equal(ours.reset(), batch.reset(seed=3)[0][copy, agent])
    cut_offs = set()
    for actions in np.random.default_rng(0).integers(2, size=(30, 5, 4)):
        observations, rewards, done, infos = ours.step(actions[copy, agent])
        shown, paid, terminated, truncated, expected = batch.step(actions)
        assert np.array_equal(observations, shown[copy, agent])
        assert np.array_equal(rewards, paid[copy, agent])
        assert np.array_equal(done, (terminated | truncated)[copy])
        for slot in np.flatnonzero(done):
            assert infos[slot]["TimeLimit.truncated"] == truncated[copy[slot]]
            assert np.array_equal(infos[slot]["terminal_observation"], expected["final_obs"][copy[slot], agent[slot]])
            cut_offs.add(infos[slot]["TimeLimit.truncated"])
    assert cut_offs == {True, False}


def test_a_seed_applies_to_the_next_reset_alone():
    def episode(env):
        env.reset()
        return np.array([env.step(np.zeros(8, int))[1] for _ in range(20)])

    one, other = (SeatVecEnv(lie.chicken(), 8) for _ in range(2))
    assert not np.array_equal(episode(one), episode(other))
    for env in one, other:
        env.seed(0)
    first = episode(one)
    assert np.array_equal(first, episode(other))
    assert np.unique(first, axis=1).shape[1] == 8
    assert not np.array_equal(first, episode(one))


def test_scaled_rewards_run_from_minus_one_to_one():
    env = SelfPlayVecEnv(lie.matrix_game([[30, 10], [50, 20]]), 2, scale_rewards=True)
    env.reset()
    assert env.step(np.array([0, 0, 1, 0]))[1] == pytest.approx([-1, 0, 1, 0])


@pytest.mark.parametrize(
    "make",
    [
        lambda env: SeatVecEnv(env, 8, Reinforcement()),
        lambda env: SelfPlayVecEnv(env, 4),
    ],
    ids=["seat", "self-play"],
)
def test_ppo_with_one_seed_gives_equal_weights(make):
    env = lie.serial_cost(rounds=10, continuation=0.9, payoff_noise=1)
    first, again, other = (
        weights(PPO("MlpPolicy", make(env), n_steps=16, n_epochs=1, seed=seed).learn(256)) for seed in (0, 0, 1)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


@pytest.mark.parametrize(("agent", "opponent", "demand"), [("player_0", 6, 4), ("player_1", 4, 6)])
def test_ppo_finds_the_equilibrium_demand_against_an_equilibrium_opponent(agent, opponent, demand):
    env = lie.serial_cost()
    seat = SeatVecEnv(env, 64, opponent - 1, agent, scale_rewards=True)
    model = PPO("MlpPolicy", seat, seed=0, **QUICK).learn(50_000)
    observations, played = seat.reset(), []
    for _ in range(150):
        played.append(model.predict(observations)[0])
        observations = seat.step(played[-1])[0]
    assert np.bincount(np.ravel(played)).argmax() + 1 == demand


def test_the_usual_wrappers_and_evaluation_work():
    env = VecNormalize(VecMonitor(SeatVecEnv(lie.matrix_game([[2, 2], [2, 2]], rounds=5), 4)))
    assert evaluate_policy(A2C("MlpPolicy", env, seed=0).learn(60), env, 6) == (10, 0)


def test_independent_seats_each_learn_their_own_dominant_action():
    env = lie.matrix_game(*OPPOSITE, rounds=10, memory=0)
    rows, columns = independent_envs(env, 32)
    models = [PPO("MlpPolicy", rows, seed=0, **QUICK), DQN("MlpPolicy", columns, 0.01, 2_000, gamma=0, seed=1)]
    learn_together(models, [6_000, 4_000])
    learners = [as_learner(model, env, agent) for model, agent in zip(models, env.possible_agents, strict=True)]
    shares = evaluation.simulate(env, learners, runs=200).frequencies.mean(axis=0)
    assert min(shares[0, 0], shares[1, 1]) > 0.85


def test_independent_training_repeats_and_takes_unequal_seats():
    def train():
        env = lie.matrix_game([[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], rounds=5, groups=2, payoff_noise=1)
        rows, columns = independent_envs(env, 2)
        settings = {"n_steps": 4, "batch_size": 16, "n_epochs": 1, "policy_kwargs": {"lstm_hidden_size": 4}}
        models = [RecurrentPPO("MlpLstmPolicy", rows, seed=0, **settings), A2C("MlpPolicy", columns, seed=1)]
        learn_together(models, [32, 100])
        assert [model.num_timesteps for model in models] == [32, 100]
        return torch.cat([weights(model) for model in models])

    assert torch.equal(train(), train())


def test_a_failure_in_one_model_ends_them_all():
    class Failing(BaseCallback):
        def _on_step(self):
            return 1 / (3 - self.n_calls)

    threads = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        learn_together([A2C("MlpPolicy", env) for env in independent_envs(lie.chicken(), 2)], 10**9, Failing())
    assert threading.active_count() == threads


def test_slotwise_dqn_explores_in_each_slot_separately():
    env = SelfPlayVecEnv(lie.chicken(), 2_000)
    model, observations = SlotwiseDQN("MlpPolicy", env, buffer_size=4_000, seed=0), env.reset()
    model.exploration_rate = 0.4
    greedy = model.predict(observations, deterministic=True)[0]
    assert (model.predict(observations)[0] != greedy).mean() == pytest.approx(0.2, abs=0.03)


def test_the_fast_lstm_policy_trains_as_the_stock_one():
    def train(policy):
        env = SelfPlayVecEnv(lie.chicken(continuation=0.8), 4, scale_rewards=True)
        settings = {"n_steps": 12, "batch_size": 48, "n_epochs": 2, "policy_kwargs": {"lstm_hidden_size": 8}}
        return weights(RecurrentPPO(policy, env, seed=0, **settings).learn(192))

    assert torch.allclose(train(FastLstmPolicy), train("MlpLstmPolicy"), atol=1e-5)


def step_after_reset(actions):
    env = SelfPlayVecEnv(lie.chicken(), 2)
    env.reset()
    env.step(actions)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: SelfPlayVecEnv(lie.matrix_game([[1, 2]], [[3, 4]]), 2), r"got \[1, 2\]. Use independent_envs"),
        (lambda: SeatVecEnv(lie.chicken(), 0), "whole number from 1 .*got 0"),
        (lambda: SeatVecEnv(lie.chicken(), 2).step(np.zeros(2, int)), r"call reset\(\) first"),
        (lambda: SelfPlayVecEnv(lie.chicken(), 2).step(np.zeros(4, int)), r"call reset\(\) first"),
        (lambda: step_after_reset([0, 0, 0]), r"of shape \(4,\)"),
        (lambda: step_after_reset([0, 0, 2, 0]), "player_1 must be .* 0 to 1; got 2"),
        (lambda: independent_envs(lie.chicken(), 2, teams=[0, 2]), "without gaps"),
        (lambda: independent_envs(lie.chicken(), 2)[0].reset(), "train with learn_together"),
        (lambda: learn_together([A2C("MlpPolicy", independent_envs(lie.chicken(), 2)[0])], 9), "one model for each"),
        (lambda: learn_together([], 9), "one model for each"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt()
