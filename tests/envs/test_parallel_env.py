import copy
import multiprocessing
import pickle
import random
from collections import Counter
from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test
from scipy import stats

import limited_info_envs as lie

TABLES = {"row_payoffs": [[1, 2, 3], [4, 5, 6]], "column_payoffs": [[7, 8, 9], [10, 11, -12]]}
every_game = pytest.mark.parametrize(
    "make",
    [partial(make, **TABLES) if name == "matrix_game" else make for name, make in lie.GAMES.items()],
    ids=lie.GAMES,
)


def play(env, rounds, offset=0):
    """Scripted actions, so that any difference comes from the environment."""
    script = [
        {
            agent: (step + offset + 3 * n * (n + 1) // 2) % env.action_space(agent).n
            for n, agent in enumerate(env.agents)
        }
        for step in range(rounds)
    ]
    return [env.step(actions) for actions in script]


def rewards(steps):
    return [list(step[1].values()) for step in steps]


@every_game
@pytest.mark.parametrize("slow", [False, True])
@pytest.mark.parametrize("settings", [{}, {"matching": "random", "groups": 3}])
def test_pettingzoo_accepts_it(make, settings, slow):
    pace = (1, 5)[-make().game.role_count :] if slow else ()
    parallel_api_test(make(pace=pace, **settings))
    parallel_seed_test(partial(make, pace=pace, **settings))


@every_game
def test_observations_stay_in_their_space_at_extreme_actions(make):
    env = make(rounds=4)
    observations = [env.reset(seed=0)[0]]
    for ends in [(0, 0), (0, -1), (-1, 0), (-1, -1)]:
        observations.append(env.step({a: ends[n % 2] % env.action_space(a).n for n, a in enumerate(env.agents)})[0])
    assert all(env.observation_space(agent).contains(each[agent]) for each in observations for agent in each)


def test_equal_payoffs_look_the_same_whatever_the_game_and_the_partner():
    games = [
        lie.matrix_game([[5, 5], [0, 1]], [[1, 2], [3, 4]]),
        lie.matrix_game([[5, 5], [900, -7]], [[0, 0], [8, 8]]),
    ]
    seen = []
    for partner, env in enumerate(games):
        first = [part["player_0"] for part in env.reset(seed=partner)]
        later = [part["player_0"] for _ in range(3) for part in env.step({"player_0": 0, "player_1": partner})]
        seen.append(tuple(first + later))
    assert data_equivalence(*seen, exact=True)
    assert games[0].observation_space("player_0") == games[1].observation_space("player_0")


def test_a_slow_player_holds_its_action_and_is_paid_the_sum():
    env = lie.serial_cost(pace=(1, 5), rounds=7)
    env.reset(seed=0)
    moves = [{"player_1": 5}, {}, {"player_1": 0}, {"player_1": "ignored"}, {}, {"player_1": 3}, {}]
    steps = [env.step({"player_0": 3, **move}) for move in moves]
    assert [step[1]["player_0"] for step in steps] == pytest.approx([32.4] * 7)
    assert [step[1]["player_1"] for step in steps] == pytest.approx([0, 0, 0, 0, 5 * 52.6, 0, 2 * 48.4])
    assert [step[4]["player_1"]["can_act"] for step in steps] == [False] * 4 + [True, False, True]


def test_a_slow_player_sees_nothing_of_single_rounds():
    seen = []
    for order in ([0, 1, 1], [1, 1, 0]):
        env = lie.prisoners_dilemma(pace=(1, 3))
        env.reset(seed=0)
        seen.append(tuple(part["player_1"] for first in order for part in env.step({"player_0": first, "player_1": 0})))
    assert data_equivalence(*seen, exact=True)


@every_game
def test_the_known_last_round_terminates_and_pays(make):
    env = make(rounds=3)
    env.reset(seed=0)
    actions = dict.fromkeys(env.agents, 1)
    steps = [env.step(actions) for _ in range(3)]
    assert [(all(step[2].values()), any(step[3].values())) for step in steps] == [(False, False)] * 2 + [(True, False)]
    assert env.agents == []
    assert steps[2][1] == steps[0][1] or env.game.chance


def test_random_matching_makes_every_pairing_across_roles_equally_likely():
    names = np.arange(3)
    env = lie.matrix_game(np.tile(names, (3, 1)), np.tile(names, (3, 1)).T, matching="random", groups=3, rounds=1200)
    env.reset(seed=0)
    pairings = Counter()
    while env.agents:
        # Each player's action is its home group, and its payoff the partner's.
        paid = list(env.step({agent: n // 2 for n, agent in enumerate(env.agents)})[1].values())
        assert [paid[1::2][int(partner)] for partner in paid[::2]] == [0, 1, 2]
        pairings[tuple(paid[::2])] += 1
    assert len(pairings) == 6
    assert stats.chisquare(list(pairings.values())).pvalue > 0.001


def test_fixed_groups_play_apart():
    env = lie.prisoners_dilemma(groups=2)
    env.reset()
    assert list(env.step(dict(zip(env.agents, [0, 0, 1, 0], strict=True)))[1].values()) == [3, 3, 4, 1]


def test_seed_zero_repeats_and_copies_differ():
    def episode(seed):
        env = lie.serial_cost(matching="random", groups=4)
        env.reset(seed=seed)
        return str(rewards(play(env, 10)))

    assert episode(0) == episode(0)
    assert len({episode(seed) for seed in range(8)}) == len({episode(None) for _ in range(8)}) == 8


def test_unseeded_copies_of_one_environment_differ():
    original, episodes = lie.serial_cost(matching="random", groups=4), set()
    for _ in range(8):
        env = copy.deepcopy(original)
        env.reset()
        episodes.add(str(rewards(play(env, 10))))
    assert len(episodes) == 8


def test_global_random_state_is_neither_read_nor_changed():
    episodes = []
    for global_seed in (1, 2):
        env = lie.serial_cost(matching="random", groups=4)
        env.reset(seed=0)
        random.seed(global_seed)
        np.random.seed(global_seed)  # noqa: NPY002
        before = pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
        episodes.append(rewards(play(env, 10)))
        assert pickle.dumps((random.getstate(), np.random.get_state())) == before  # noqa: NPY002
    assert episodes[0] == episodes[1]


@every_game
def test_a_reset_leaves_nothing_behind(make):
    used, fresh = (make(matching="random", groups=2, pace=(3,) * make().game.role_count) for _ in range(2))
    used.reset(seed=5)
    play(used, 7, offset=1)
    assert data_equivalence(used.reset(seed=1), fresh.reset(seed=1), exact=True)
    assert data_equivalence(tuple(play(used, 7)), tuple(play(fresh, 7)), exact=True)


def test_pickles_resume_in_a_spawned_process():
    envs = [
        make(**TABLES if name == "matrix_game" else {}, matching="random", groups=3) for name, make in lie.GAMES.items()
    ]
    envs.append(lie.serial_cost(pace=(1, 5), matching="random", groups=2))
    for env in envs:
        env.reset(seed=0)
        play(env, 3)
    actions = [{agent: n % 3 % 2 for n, agent in enumerate(env.agents)} for env in envs]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        resumed = pool.starmap(lie.LimitedInfoEnv.step, zip(envs, actions, strict=True))
    assert data_equivalence(tuple(resumed), tuple(map(lie.LimitedInfoEnv.step, envs, actions)), exact=True)


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"player_0": 12, "player_1": 0}, "player_0 must be a whole number from 0 to 11; got 12"),
        ({"player_0": 0, "player_1": -1}, "player_1 .* got -1"),
        ({"player_0": 1.5, "player_1": 0}, "got 1.5"),
        ({"player_0": 0}, "player_1 .* got none"),
        ({"player_0": 0, "player_1": 0, "player_2": 0}, "'player_0', 'player_1'; got 'player_2'"),
        ([0, 0], r"must be a dict.*got \[0, 0\]"),
    ],
)
def test_a_wrong_action_is_named_and_costs_no_round(actions, message):
    env = lie.serial_cost(rounds=1)
    env.reset()
    with pytest.raises(lie.InputError, match=message):
        env.step(actions)
    assert env.step({"player_0": np.int64(3), "player_1": np.array(5)})[1]["player_0"] == pytest.approx(32.4)
    with pytest.raises(lie.InputError, match="call reset"):
        env.step({"player_0": 0, "player_1": 0})
