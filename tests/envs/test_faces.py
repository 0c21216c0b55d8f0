import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import evaluation
import limited_info_envs as lie
from baseline_learners import PayoffAssessment, Player, Reinforcement
from evaluation.simulation.recorded import recorded_people

BUSY = {
    "matching": "random",
    "groups": 2,
    "pace": (1, 3),
    "action_error": 0.2,
    "payoff_noise": 1,
    "feedback": "full",
    "memory": 2,
    "rounds": 7,
}


def test_the_first_copy_of_a_batch_is_the_parallel_environment():
    env = lie.serial_cost(**BUSY)
    batch = lie.BatchedEnv(env, 19)
    assert np.array_equal(batch.reset(seed=1)[0][0], list(env.reset(seed=1)[0].values()))
    while env.agents:
        actions = batch.action_space.sample()
        observations, rewards, terminated, _, infos = batch.step(actions)
        single = env.step(dict(zip(env.agents, actions[0], strict=True)))
        assert np.array_equal(infos.get("final_obs", observations)[0], list(single[0].values()))
        assert (rewards[0].tolist(), terminated[0]) == (list(single[1].values()), single[2]["player_0"])
        assert infos["action"][0].tolist() == [info.get("action", -1) for info in single[4].values()]
        assert infos["others"][0, :, 0].tolist() == [info.get("others", [-1])[0] for info in single[4].values()]
    assert batch.state().shape == (19, *env.state_space.shape)


@pytest.mark.parametrize("agent", ["player_0", "player_3"])
def test_single_agent_and_vector_faces_equal_a_loop_with_players(agent):
    env, learner = lie.serial_cost(**BUSY), Reinforcement(precision=0.1)
    single, vector = lie.SingleAgentEnv(env, learner, agent), lie.SingleAgentVectorEnv(env, 5, learner, agent)
    players = {name: Player(learner, env, name, seed=2) for name in env.possible_agents if name != agent}
    for each in (env, single, vector):
        each.reset(seed=2)
    for action in range(7):
        looped = env.step({agent: action} | {name: player.act() for name, player in players.items()})
        for name, player in players.items():
            player.observe(looped[1][name], looped[4][name])
        alone, batched = single.step(action), vector.step(np.full(5, action))
        for part in range(4):
            assert np.array_equal(alone[part], looped[part][agent])
            assert np.array_equal(batched[part][0], looped[part][agent])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_autoreset_matches_gymnasiums_own_vector_environment(mode):
    arguments = {"id": "limited_info/prisoners_dilemma-v0", "num_envs": 3, "rounds": 3, "opponents": 1}
    ours = gymnasium.make_vec(**arguments, autoreset_mode=mode)
    theirs = gymnasium.make_vec(**arguments, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    assert isinstance(ours, lie.SingleAgentVectorEnv)
    assert np.array_equal(ours.reset(seed=0)[0], theirs.reset(seed=0)[0])
    for _ in range(10):
        actions = ours.action_space.sample()
        mine, reference = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, mine[:4], reference[:4]))
        assert np.array_equal(mine[4].get("final_obs", []), list(reference[4].get("final_obs", [])))


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_copies_stop_and_restart_on_their_own_and_keep_their_last_payoff(mode):
    env = lie.prisoners_dilemma(continuation=0.7, pace=(3, 2))
    vector = lie.SingleAgentVectorEnv(env, 50, lie.Recorded([[0, 1]]), autoreset_mode=mode)
    wrapped, lengths, returns = RecordEpisodeStatistics(vector), np.zeros(50, int), np.zeros(50)
    wrapped.reset(seed=0)
    ended, seen = np.zeros(50, bool), set()
    for _ in range(40):
        _, rewards, terminated, truncated, _ = wrapped.step(np.zeros(50, int))
        lengths, returns = lengths + (~ended | (mode == "SameStep")), returns + rewards
        ended = terminated | truncated
        # The opponent starts over with each episode: two rounds of cooperation, then defection.
        assert returns[ended].tolist() == (lengths + 2 * np.minimum(lengths, 2))[ended].tolist()
        seen.update(lengths[ended])
        lengths[ended], returns[ended] = 0, 0
    assert seen >= set(range(1, 8))


def test_learning_opponents_restart_only_in_copies_that_ended():
    opponent = PayoffAssessment(rate=1, noise=0, initial=9)
    vector = lie.SingleAgentVectorEnv(
        lie.prisoners_dilemma(continuation=0.8, feedback="full"), 200, opponent, autoreset_mode="SameStep"
    )
    vector.reset(seed=0)
    age = np.zeros(200, int)
    late = []
    for _ in range(12):
        _, _, terminated, _, infos = vector.step(np.zeros(200, int))
        late.append((age.copy(), infos.get("final_info", infos)["others"][:, 0]))
        age = np.where(terminated, 0, age + 1)
    ages, played = np.concatenate(late[3:], axis=1)
    assert played[ages >= 2].all()
    assert played[ages == 0].mean() == pytest.approx(0.5, abs=0.1)


def test_vector_infos_unpack_into_those_of_single_environments():
    envs = DictInfoToList(lie.SingleAgentVectorEnv(lie.chicken(), 2))
    envs.reset(seed=0)
    assert envs.step([0, 1])[4] == [{"can_act": True, "action": action, "match_over": False} for action in (0, 1)]


def test_without_autoreset_copies_wait_for_their_mask():
    batch = lie.BatchedEnv(lie.chicken(rounds=1), 2, autoreset_mode="Disabled")
    batch.reset(seed=0)
    batch.step([[0, 0], [0, 1]])
    batch.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(lie.InputError, match="call reset"):
        batch.step([[0, 0], [0, 1]])
    batch.reset(options={"reset_mask": np.array([False, True])})
    assert batch.step([[0, 0], [0, 1]])[1].tolist() == [[3, 3], [1, 4]]


def test_a_pickled_vector_environment_continues_alike():
    vector = lie.SingleAgentVectorEnv(lie.serial_cost(**BUSY), 3, Reinforcement())
    vector.reset(seed=0)
    vector.step([1, 2, 3])
    twin = pickle.loads(pickle.dumps(vector))
    assert all(np.array_equal(twin.step([1, 2, 3])[0], vector.step([1, 2, 3])[0]) for _ in range(12))


def test_recorded_people_play_back_whole_histories(simulated_table):
    env = lie.serial_cost(rounds=6, pace=(1, 2), feedback="full")
    table = simulated_table(env, "random", runs=3)
    vector = lie.SingleAgentVectorEnv(env, 60, recorded_people(evaluation.read_choices(table, env), role=1))
    vector.reset(seed=0)
    played = np.transpose([vector.step(np.zeros(60, int))[4]["others"][:, 0] for _ in range(6)])
    assert set(map(tuple, played)) == set(table[table["role"] == 1].groupby("session")["action"].agg(tuple))


def test_recorded_people_play_their_matches_in_order():
    env = lie.serial_cost(rounds=3, matches=2, feedback="full")
    data = evaluation.simulate_choices(env, "random", sessions=1)
    single = lie.SingleAgentEnv(env, recorded_people(data, role=1))
    single.reset(seed=0)
    played = [single.step(0)[4]["others"][0] for _ in range(6)]
    assert played == data.choices.query("role == 1").sort_values(["match", "round"])["action"].tolist()


def test_rendering(capsys):
    frames = {}
    for mode in ("ansi", "rgb_array", "human"):
        env = lie.serial_cost(render_mode=mode)
        env.reset()
        empty = env.render()
        env.step({"player_0": 3, "player_1": 5})
        frames[mode] = env.render()
        assert mode == "human" or not np.array_equal(empty, frames[mode])
    assert frames["ansi"].split()[-6:] == ["4", "->", "32.4", "6", "->", "52.6"]
    assert capsys.readouterr().out.strip() == frames["ansi"]
    assert (frames["rgb_array"].shape, frames["rgb_array"].dtype) == ((400, 640, 3), np.uint8)


def stepped(env, actions):
    env.reset(seed=0)
    env.step(actions)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: stepped(lie.BatchedEnv(lie.chicken(), 2), [[0, 1], [0, 2]]), "player_1 .* from 0 to 1; got 2"),
        (lambda: stepped(lie.BatchedEnv(lie.chicken(), 1), [[0, 2**32]]), "player_1 .* from 0 to 1"),
        (lambda: stepped(lie.BatchedEnv(lie.chicken(), 2), [0, 1]), r"shape \(2, 2\); got int64 of shape \(2,\)"),
        (lambda: stepped(lie.SingleAgentVectorEnv(lie.chicken(), 2), [0.5, 1]), "whole numbers.*got float64"),
        (lambda: stepped(lie.SingleAgentVectorEnv(lie.chicken(), 2), [0, -1]), "player_0 .*got -1"),
        (lambda: stepped(lie.SingleAgentEnv(lie.chicken()), 2), "player_0 .*got 2"),
        (lambda: lie.SingleAgentEnv(lie.chicken()).step(0), "call reset"),
        (lambda: lie.SingleAgentEnv(lie.chicken(), 5), "from 0 to 1; got 5"),
        (lambda: lie.SingleAgentEnv(lie.chicken(), [1, 2, 3]), "a list of 2; got 3"),
        (lambda: lie.BatchedEnv(lie.chicken(), 0), "num_envs must be"),
        (lambda: lie.chicken(render_mode="film"), "'ansi'.*got 'film'"),
        (lambda: lie.chicken(types=[{"omega": 1}]), "does not take 'omega'; it takes 'payoffs'"),
        (lambda: lie.minimum_effort(types=[{}, {"levels": 3}]), "differ only in payoffs"),
    ],
)
def test_a_wrong_argument_is_named_beside_what_is_allowed(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt()


def test_a_name_or_a_class_is_the_same_opponent_as_the_learner():
    def payoffs(opponent):
        env = lie.SingleAgentEnv(lie.serial_cost(rounds=20), opponent)
        env.reset(seed=0)
        return [env.step(3)[1] for _ in range(20)]

    assert payoffs("reinforcement(precision=0.5)") == payoffs(Reinforcement(precision=0.5))
    assert payoffs(Reinforcement) == payoffs([None, "reinforcement"]) != payoffs("payoff-assessment")
    with pytest.raises(lie.InputError, match="reinforcement"):
        payoffs("reinforcment")
