"""Every id under every setting, through each library's checker and ours. Warnings are errors."""

import random
from functools import partial

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env as gymnasium_check
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils.wrappers import BaseParallelWrapper

import limited_info_envs as lie
from baseline_learners import Learner
from baseline_learners.testing import check_learner
from limited_info_envs.testing import ConformanceError, check_env

TYPES = {
    "serial_cost": {"values": (5, 9)},
    "average_cost": {"values": (5, 9)},
    "median_game": {"omega": 3.85},
    "minimum_effort": {"cost": 1},
    "market_entry": {"outside": 0.5},
    "public_goods": {"share": 0.7},
    "bertrand": {"cost": 1.2, "prices": [1.5, 1.7, 1.9]},
    "cournot": {"cost": 3},
    "contest": {"prize": 50},
    "volunteer": {"cost": 0.5},
    "newsvendor": {"cost": 9},
    "bandit": {"prize": 10},
    "matrix_game": {"row_payoffs": np.eye(3)},
}
SETTINGS = {
    "default": {},
    "forgone": {"feedback": "forgone"},
    "full": {"feedback": "full"},
    "rematched": {"matching": "random", "groups": 2},
    "slow": {"pace": (1, 3)},
    "continuation": {"continuation": 0.9},
    "matches": {"matches": 2, "groups": 2, "rounds": 4},
    "errors": {"action_error": 0.3},
    "noise": {"payoff_noise": 1e4},
    "types": {"types": True},
    "memory": {"memory": 3},
    "no memory": {"memory": 0},
}
SETTINGS["all at once"] = {key: value for each in list(SETTINGS.values())[:-1] for key, value in each.items()}


def settings_for(name, setting):
    settings = {"rounds": 7, **SETTINGS[setting]}
    if "pace" in settings and name != "matrix_game" and lie.make(name).game.role_count == 1:
        settings["pace"] = (3,)
    if "types" in settings:
        settings["types"] = [{}, TYPES.get(name, {"payoffs": np.eye(2)})]
        settings |= {"prices": TYPES[name]["prices"]} if name == "bertrand" else {}
    return settings


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("name", list(lie.GAMES))
def test_every_id_passes_every_checker(name, setting):
    versioned, settings = f"limited_info/{name}-v0", settings_for(name, setting)
    make = partial(pettingzoo.make, "parallel", versioned, **settings)
    parallel_api_test(make())
    parallel_seed_test(make)
    api_test(pettingzoo.make("aec", versioned, **settings), num_cycles=30)
    gymnasium_check(gymnasium.make(versioned, **settings).unwrapped, skip_render_check=setting != "all at once")
    check_env(make)
    env = make()
    env.reset(seed=0)
    while env.agents:
        env.step({agent: env.action_space(agent).sample() for agent in env.agents})
        assert env.state_space.contains(env.state())


@pytest.mark.filterwarnings("ignore:Agents have different action space sizes")
def test_an_asymmetric_three_player_game():
    make = partial(lie.matrix_game, *np.arange(72).reshape(3, 2, 3, 4), rounds=5, feedback="full")
    parallel_api_test(make())
    api_test(make().as_aec())
    check_env(make)


class Planted(BaseParallelWrapper):
    """``fault`` may edit what a step returns."""

    def __init__(self, fault):
        super().__init__(lie.prisoners_dilemma(rounds=8))
        self.fault, self.steps_ever, self.kept = fault, 0, np.zeros(8, np.float32)

    def reset(self, seed=None, options=None):
        self.round = 0
        return super().reset(seed=seed)

    def step(self, actions):
        observations, rewards, terminations, truncations, infos = super().step(actions)
        self.round, self.steps_ever, self.actions = self.round + 1, self.steps_ever + 1, actions
        self.fault(self, observations, rewards, infos)
        return observations, rewards, terminations, truncations, infos


def leak_in_info(env, observations, rewards, infos):
    infos["player_0"]["debug"] = env.actions["player_1"]


def leak_in_observation(env, observations, rewards, infos):
    observations["player_1"][-1] = env.actions["player_0"]


def out_of_bounds(env, observations, rewards, infos):
    observations["player_0"][2] *= 1.3  # Only the highest payoff passes 1.


def unseeded_draw(env, observations, rewards, infos):
    rewards["player_0"] += np.random.default_rng().random() * (env.round == 5)


def global_draw(env, observations, rewards, infos):
    rewards["player_0"] += random.random() if env.round == 5 else 0


def stale_state(env, observations, rewards, infos):
    rewards["player_0"] += env.steps_ever


def reused_array(env, observations, rewards, infos):
    env.kept[:] = observations["player_0"]
    observations["player_0"] = env.kept


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (leak_in_info, "a leak.*player_0's infos"),
        (leak_in_observation, "a leak.*player_1's observations"),
        (out_of_bounds, "out of bounds"),
        (unseeded_draw, "unseeded draw.*round 5"),
        (global_draw, "unseeded draw.*global"),
        (stale_state, "survives a reset"),
        (reused_array, "changed by a later step"),
    ],
)
def test_planted_faults_pass_pettingzoo_but_not_our_checker(fault, message):
    parallel_api_test(Planted(fault))
    with pytest.raises(ConformanceError, match=message):
        check_env(partial(Planted, fault))


def test_a_harmless_wrapper_passes():
    check_env(partial(Planted, lambda *returned: None))


@pytest.mark.parametrize(
    ("payoff", "message"),
    [
        (lambda given: given - given.mean(), "depend on the other cases"),
        (lambda given: given * [[1], [2]], "symmetric"),
    ],
)
def test_faulty_payoff_functions_are_caught(payoff, message):
    with pytest.raises(ConformanceError, match=message):
        check_env(lie.environment(rounds=5)(lambda: lie.Game(payoff, [range(3)] * 2, symmetric=True)))


class Counting(Learner):
    def reset(self):
        self.totals = self.per_action(1)

    def probabilities(self):
        return self.totals / self.totals.sum(axis=0)

    def update(self, feedback):
        self.totals[feedback.action, np.arange(self.lanes)] += feedback.payoff


class Unseeded(Counting):
    def update(self, feedback):
        self.totals += np.random.default_rng().random(self.totals.shape) * 9


class Gossiping(Counting):
    def update(self, feedback):
        self.totals[0] += feedback.payoff.sum()


class Greedy(Counting):
    def choose(self, actions):
        actions[:] = self.totals.argmax(axis=0)


class Unforgetting(Counting):
    def reset(self):
        self.totals = getattr(self, "totals", self.per_action(1))


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (Unseeded, "unseeded"),
        (Gossiping, "lanes affect"),
        (Greedy, "does not follow"),
        (Unforgetting, "survives reset"),
    ],
)
def test_planted_faults_in_learners_are_caught(learner, message):
    with pytest.raises(ConformanceError, match=message):
        check_learner(learner)


@pytest.mark.parametrize("learner", [Counting, "modified-ewa"])
def test_sound_learners_pass(learner):
    check_learner(learner)
    check_learner(learner, lie.minimum_effort(matching="random", groups=2))
