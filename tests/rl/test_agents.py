"""A model as a learner must give the probabilities that Stable-Baselines3 gives."""

import json

import numpy as np
import pytest
import torch
from sb3_contrib import RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.vec_env import VecNormalize

import evaluation
import limited_info_envs as lie
from baseline_learners import Player
from baseline_learners.core.state import forecast_of
from baseline_learners.rl import Agent
from baseline_learners.rl.sb3 import SeatVecEnv, as_learner
from limited_info_envs import Feedback

ROWS, COLUMNS = [[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]]
MODELS = {
    "ppo": lambda env: PPO("MlpPolicy", env, seed=0, policy_kwargs={"net_arch": [9, 6]}),
    "a2c": lambda env: A2C("MlpPolicy", env, seed=0, policy_kwargs={"net_arch": []}),
    "dqn": lambda env: DQN("MlpPolicy", env, buffer_size=10, seed=0, policy_kwargs={"net_arch": [7]}),
    "recurrent": lambda env: RecurrentPPO(
        "MlpLstmPolicy", env, seed=0, policy_kwargs={"lstm_hidden_size": 5, "n_lstm_layers": 2, "net_arch": [6]}
    ),
}


def scrambled(kind, env, agent="player_0"):
    """A model with large random weights, so that every feature matters."""
    model = MODELS[kind](SeatVecEnv(env, 1, agent=agent))
    for each in model.policy.parameters():
        torch.nn.init.normal_(each, std=0.7)
    if kind == "dqn":
        model.exploration_rate = 0.1
    return model


def fixed(shares, env):
    model = MODELS["a2c"](SeatVecEnv(env, 1))
    model.policy.action_net.weight.data.zero_()
    model.policy.action_net.bias.data = torch.tensor(shares).log()
    return model


@torch.no_grad()
def stated(model, observation, memory):
    """Stable-Baselines3's probabilities, and the next memory."""
    tensor = torch.as_tensor(observation)[None]
    if isinstance(model, DQN):
        count = model.action_space.n
        return 0.9 * np.eye(count)[model.predict(observation, deterministic=True)[0]] + 0.1 / count, None
    if isinstance(model, RecurrentPPO):
        memory = memory or (torch.zeros(model.policy.lstm_hidden_state_shape),) * 2
        distribution, memory = model.policy.get_distribution(tensor, memory, torch.zeros(1))
    else:
        distribution = model.policy.get_distribution(tensor)
    return distribution.distribution.probs[0].numpy(), memory


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize(
    ("agent", "settings"),
    [
        ("player_0", {}),
        ("player_0", {"memory": 3, "feedback": "full", "matches": 2}),
        ("player_1", {"memory": 2, "feedback": "forgone", "pace": (1, 3), "matches": 3}),
        ("player_1", {"memory": 0, "continuation": 0.7, "matches": 4, "action_error": 0.3}),
    ],
)
def test_a_learner_states_the_probabilities_of_its_model(kind, agent, settings):
    env = lie.matrix_game(ROWS, COLUMNS, rounds=7, **settings)
    model, seat = scrambled(kind, env, agent), lie.SingleAgentEnv(env, agent=agent)
    player = Player(as_learner(model, env, agent), env, agent, seed=0)
    (observation, info), memory, over = seat.reset(seed=0), None, False
    while not over:
        expected, memory = stated(model, observation, memory)
        if info["can_act"]:
            assert player.probabilities() == pytest.approx(expected, abs=2e-4)
        observation, reward, terminated, truncated, info = seat.step(player.act())
        player.observe(reward, info)
        over = terminated or truncated


def test_a_60_40_network_is_scored_as_60_40(simulated_table):
    env = lie.chicken(rounds=10)
    agent = as_learner(fixed([0.6, 0.4], env), env)
    assert evaluation.simulate(env, agent, runs=5_000).frequencies[..., 0].mean() == pytest.approx(0.6, abs=0.005)
    table = simulated_table(env, "random")
    scores = evaluation.score(evaluation.read_choices(table, env, actions="positions"), agent)
    assert scores["log_loss"].mean() == pytest.approx(-np.log([0.6, 0.4])[table["action"]].mean(), abs=1e-4)


def test_a_fit_recovers_the_temperature(simulated_table):
    env = lie.chicken(rounds=40)
    agent = as_learner(fixed([0.9, 0.1], env), env)
    data = evaluation.read_choices(simulated_table(env, agent.replace(temperature=2), 60), env, actions="positions")
    assert evaluation.fit(data, agent).learner.temperature == pytest.approx(2, rel=0.1)


def test_several_models_are_weighted_by_how_well_they_explain_the_player(start):
    env = lie.chicken()
    player = start(as_learner([fixed([0.9, 0.1], env), fixed([0.3, 0.7], env)], env), env)
    assert forecast_of(player)[0] == pytest.approx(0.6, abs=1e-4)
    player.update(Feedback(np.zeros(1, np.int32), np.ones(1, np.float32), np.zeros(1, bool)))
    assert forecast_of(player)[0] == pytest.approx(0.75 * 0.9 + 0.25 * 0.3, abs=1e-4)


@pytest.mark.parametrize("kind", MODELS)
def test_saved_agents_and_loaded_models_play_alike(kind, tmp_path):
    env = lie.chicken(rounds=8, feedback="forgone")
    model = scrambled(kind, env)
    model.save(tmp_path / "model.zip")
    as_learner(model, env).save(tmp_path / "agent.npz")
    agents = as_learner(type(model).load(tmp_path / "model.zip"), env), Agent.load(tmp_path / "agent.npz")
    expected = evaluation.simulate(env, as_learner(model, env), runs=100).counts
    for agent in agents:
        assert np.array_equal(evaluation.simulate(env, agent, runs=100).counts, expected)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda header, arrays: header.update(format=2), "format must be one of 1; got 2"),
        (lambda header, arrays: header["networks"][0]["layout"].update(memory=2), "layer 0 must hold"),
        (lambda header, arrays: arrays["0.dense.1"].fill(np.nan), "layer 1 must hold"),
        (lambda header, arrays: arrays.pop("0.dense.2"), "cannot read"),
    ],
)
def test_a_damaged_file_is_refused(damage, message, tmp_path):
    path, env = tmp_path / "agent.npz", lie.chicken()
    as_learner(scrambled("ppo", env), env).save(path)
    with np.load(path) as file:
        arrays = dict(file)
    header = json.loads(str(arrays.pop("header")))
    damage(header, arrays)
    np.savez(path, header=json.dumps(header), **arrays)
    with pytest.raises(lie.InputError, match=message):
        Agent.load(path)


CHICKEN = lie.chicken()


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda model: as_learner(model, lie.chicken(memory=2)), r"observes \(8,\), but this environment shows"),
        (lambda model: as_learner("model.zip", CHICKEN), "expected a PPO, .*got 'model.zip'"),
        (lambda model: as_learner([], CHICKEN), "one or more models"),
        (lambda model: as_learner([model, scrambled("dqn", CHICKEN)], CHICKEN), "got 2 kinds"),
        (lambda model: as_learner(A2C("MlpPolicy", VecNormalize(model.env)), CHICKEN), "norm_obs=False"),
        (
            lambda model: as_learner(
                A2C("MlpPolicy", model.env, policy_kwargs={"activation_fn": torch.nn.GELU}), CHICKEN
            ),
            "'Tanh', 'ReLU' between them; got .*GELU",
        ),
        (
            lambda model: evaluation.simulate(lie.serial_cost(), as_learner(model, CHICKEN)),
            "2 actions; this seat has 12",
        ),
        (lambda model: evaluation.simulate(CHICKEN, Agent()), "has no networks"),
        (lambda model: as_learner(model, CHICKEN).save("absent/agent.npz"), "cannot write absent/agent.npz"),
        (lambda model: Agent.load(__file__), "cannot read .* as an agent"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt(scrambled("ppo", CHICKEN))


@pytest.mark.parametrize("algorithm", [A2C, DQN])
@pytest.mark.parametrize("normalised", [True, False])
def test_a_loaded_model_is_refused_just_if_it_saw_normalised_observations(algorithm, normalised, tmp_path):
    env = lie.chicken(rounds=7)
    slots = VecNormalize(SeatVecEnv(env, 2), norm_obs=normalised)
    algorithm("MlpPolicy", slots, seed=0).learn(40).save(tmp_path / "model")
    with pytest.raises(lie.InputError, match="load it without env="):
        as_learner(algorithm.load(tmp_path / "model", env=SeatVecEnv(env, 2)), env)
    if normalised:
        with pytest.raises(lie.InputError, match=r"VecNormalize\(norm_obs=False\)"):
            as_learner(algorithm.load(tmp_path / "model"), env)
    else:
        assert as_learner(algorithm.load(tmp_path / "model"), env).networks[0].actions == 2
