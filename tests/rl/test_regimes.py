"""The built-in agents that train: what they learn, what is stored, and how they enter a leaderboard."""

import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
import torch

import evaluation
import limited_info_envs as lie
from baseline_learners import LEARNERS, make_learner
from baseline_learners.core.state import forecast_of
from baseline_learners.rl import storage
from baseline_learners.rl.sb3 import training
from limited_info_envs import Feedback, Seat
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import reset_lanes, update_lanes

TRAINED = [name for name in LEARNERS if "steps" in make_learner(name).declared]
FROZEN = [name for name in TRAINED if name != "meta-rl"]
TINY = {"steps": 300, "seeds": 1}


@pytest.fixture
def trainings(monkeypatch):
    """Grows by one for each model that is trained."""
    models, make = [], training._model
    monkeypatch.setattr(training, "_model", lambda *arguments: models.append(make(*arguments)) or models[-1])
    return models


def play(learner, env, **settings):
    return evaluation.simulate(env, learner, runs=60, trajectories=True, **settings).actions


@pytest.mark.parametrize("name", FROZEN)
def test_seats_learn_opposite_dominant_actions(name):
    env = lie.matrix_game([[1, 1], [0, 0]], [[10, 30], [10, 30]], rounds=10)
    shares = evaluation.simulate(env, make_learner(name, steps=20_000, seeds=1), runs=200).frequencies.mean(axis=0)
    assert min(shares[0, 0], shares[1, 1]) > 0.8


def test_a_meta_trained_agent_finds_the_better_action_of_a_new_game_on_any_scale(trainings):
    learner = make_learner("meta-rl", steps=120_000, seeds=1)
    for best, scale, shift in [(0, 1, 0), (1, 0.001, 0), (0, 1e4, -1e6), (1, 50, 300)]:
        table = np.roll([[9, 10], [1, 2]], best, axis=0) * scale + shift
        assert (
            evaluation.simulate(lie.matrix_game(table, rounds=30), learner, runs=300).frequencies[-5:, 0, best].mean()
            > 0.7
        )
    assert len(trainings) == 1


@pytest.mark.parametrize("name", TRAINED)
def test_play_does_not_depend_on_chunks_workers_or_a_pickle(name):
    settings = {"rounds": 9, "continuation": 0.9, "pace": (1, 2), "groups": 2, "matching": "random"}
    env = lie.serial_cost(demands=[2, 4, 6], feedback="full", types=[{}, {"values": (9, 30)}], **settings)
    learner = make_learner(name, steps=300, seeds=2, temperature=0.05).bound_to(Task(design=env.design))
    copy, copied_env = pickle.loads(pickle.dumps((learner, env)))
    assert np.array_equal(play(learner, env, workers=1), play(copy, copied_env, workers=2, chunk=7))


@pytest.mark.parametrize("name", ["recurrent-ppo", "meta-rl"])
def test_skipped_and_restarted_lanes_leave_the_others_alone(name, start):
    learner = make_learner(name, steps=300, seeds=2, temperature=0.1)
    masked, busy, fresh = (start(learner, lie.chicken(), lanes=8) for _ in range(3))
    even = np.arange(8) % 2 == 0
    for step in range(4):
        feedback = Feedback(np.full(8, step % 2, np.int32), np.full(8, step**2, np.float32), np.zeros(8, bool))
        update_lanes(masked, feedback, even)
        busy.update(feedback)
    assert not np.array_equal(forecast_of(busy), forecast_of(fresh))
    assert np.array_equal(forecast_of(masked), np.where(even, forecast_of(busy), forecast_of(fresh)))
    reset_lanes(busy, ~even)
    for each in masked, busy:
        each.update(feedback)
    assert np.array_equal(forecast_of(masked), forecast_of(busy))


def test_stored_networks_are_reused_only_for_the_same_game_settings_seed_and_versions(trainings, monkeypatch):
    def trains(env, name="a2c", **settings):
        before = len(trainings)
        make_learner(name, **TINY | settings).bound_to(Task(design=env.design))
        return len(trainings) - before

    def game(corner=1, **settings):
        return lie.matrix_game([[3, 0], [5, corner]], **settings)

    assert [trains(game()), trains(game()), trains(game(feedback="full")), trains(game(), temperature=3)] == [
        1,
        0,
        0,
        0,
    ]
    assert [trains(game(2)), trains(game(rounds=7)), trains(game(payoff_noise=1)), trains(game(), "dqn")] == [1] * 4
    assert [trains(game(), steps=301), trains(game(), memory=2), trains(game(), seeds=3)] == [1, 1, 2]
    assert trains(game(), seed=2) == 0
    monkeypatch.setattr(storage, "versions", lambda: {"torch": "99"})
    assert trains(game()) == 1


def test_a_damaged_or_unwritable_store_changes_no_result(agents_folder, monkeypatch):
    env, learner = lie.chicken(rounds=5), make_learner("ppo", temperature=0.01, **TINY)
    expected = play(learner, env)
    (stored,) = agents_folder.iterdir()
    assert np.array_equal(play(learner, env), expected)
    stored.write_bytes(stored.read_bytes()[:200])
    assert np.array_equal(play(learner, env), expected)
    monkeypatch.setenv(storage.FOLDER_VARIABLE, str(stored / "below a file"))
    assert np.array_equal(play(learner, env), expected)


@pytest.mark.parametrize("name", ["dqn", "meta-rl"])
def test_training_leaves_global_state_alone(name):
    def state():
        return pickle.dumps((random.getstate(), np.random.get_state(), torch.get_rng_state().numpy()))  # noqa: NPY002

    before = state(), torch.get_num_threads()
    make_learner(name, **TINY).bound_to(Task(design=lie.chicken().design))
    assert (state(), torch.get_num_threads()) == before


def test_without_a_game_only_the_frozen_regime_refuses(trainings):
    seat = Seat(3, (0, 1), 10)
    assert "not known" in make_learner("ppo").bound_to(Task(game_is_unknown=True)).objection(seat)
    meta = make_learner("meta-rl", **TINY).bound_to(Task(game_is_unknown=True))
    assert (meta.objection(seat), len(trainings)) == (None, 1)
    assert "at most 128 actions" in meta.objection(Seat(129, (0, 1), 10))


def test_a_leaderboard_names_each_regime_and_a_second_one_trains_nothing(simulated_table, trainings):
    env = lie.chicken(rounds=4)
    data = evaluation.read_choices(simulated_table(env, "inertia", runs=2), env, actions="positions")
    learners = [make_learner("dqn", **TINY), make_learner("meta-rl", **TINY), make_learner("a2c-scratch", gamma=0)]
    first, second = (evaluation.benchmark(data, learners, validation=data.units[:1], workers=1) for _ in range(2))
    assert len(trainings) == 2
    assert first.table.equals(second.table)
    assert set(first.parameters["parameter"]) == {"temperature", "learning_rate"}
    for regime in "dqn: trained on the game, then frozen", "meta-rl: meta-trained", "a2c-scratch: learns from scratch":
        assert any(note.startswith(regime) for note in first.notes)


def test_progress_is_shown_on_request(capsys):
    make_learner("a2c", **TINY).bound_to(Task(design=lie.chicken().design))
    assert capsys.readouterr() == ("", "")
    make_learner("a2c", seed=1, **TINY).bound_to(Task(design=lie.chicken().design, progress=True))
    assert "Training a2c on chicken, seed 1" in capsys.readouterr().err


def test_without_the_extra_all_but_training_works_and_the_message_gives_the_command():
    script = """
import sys
sys.modules["stable_baselines3"] = None
import evaluation, limited_info_envs as lie
from baseline_learners import rl
evaluation.simulate(lie.chicken(), rl.ScratchPPO(), runs=16)
for learner in rl.FrozenPPO(), rl.MetaTrained():
    try:
        evaluation.simulate(lie.chicken(), learner)
    except lie.InputError as error:
        print(error)
try:
    import baseline_learners.rl.sb3
except ImportError as error:
    print(error)
assert "torch" not in sys.modules
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.count('pip install ".[rl]"') == 3
