import numpy as np
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie


def episode(env, actions, seed=0):
    env.reset(seed=seed)
    steps = []
    while env.agents:
        steps.append(env.step(dict(zip(env.agents, actions, strict=True))))
    return steps


@pytest.mark.parametrize(
    "env",
    [
        lie.matrix_game(*np.arange(72).reshape(3, 2, 3, 4), feedback="full"),
        lie.median_game(players=4, feedback="full"),
        lie.serial_cost(values=range(20, 28), feedback="full"),
        lie.average_cost(values=range(20, 28), demands=[0, 0.5, 2, 3, 4, 5, 6, 7.25], feedback="full"),
    ],
    ids=str,
)
def test_forgone_payoffs_and_others_actions_are_those_of_the_game(env):
    actions = np.random.default_rng(0).integers(env.game.actions)
    env.reset()
    _, rewards, _, _, infos = env.step(dict(zip(env.agents, actions, strict=True)))
    assert list(rewards.values()) == pytest.approx(env.game.payoffs(actions), abs=1e-3)
    for seat, info in enumerate(infos.values()):
        changed = [[*actions[:seat], action, *actions[seat + 1 :]] for action in range(env.game.actions[seat])]
        assert info["forgone"] == pytest.approx(env.game.payoffs(np.transpose(changed))[seat], abs=1e-3)
        assert info["others"].tolist() == np.delete(actions, seat).tolist()


def test_rich_feedback_follows_a_player_to_its_new_partner():
    env = lie.serial_cost(feedback="full", matching="random", groups=4, rounds=10)
    tables = [info["payoff_table"] for info in env.reset()[1].values()]
    for _, rewards, _, _, infos in episode(env, range(8)):
        for action, (table, reward, info) in enumerate(zip(tables, rewards.values(), infos.values(), strict=True)):
            assert info["others"][0] % 2 != action % 2
            assert info["forgone"] == pytest.approx(table[:, info["others"][0]])
            assert reward == info["forgone"][action]


def test_a_slow_players_forgone_payoffs_add_up():
    assert episode(lie.prisoners_dilemma(pace=(1, 3), rounds=3, feedback="forgone"), [0, 0])[-1][4]["player_1"][
        "forgone"
    ].tolist() == [9, 12]


def test_random_stops_are_geometric_and_terminate():
    counts = evaluation.simulate(lie.chicken(continuation=0.75), "random", runs=40_000).counts[0, :, 0].sum(axis=1)
    assert counts[:6] / 40_000 == pytest.approx(0.75 ** np.arange(6), abs=0.01)
    _, _, terminations, truncations, _ = episode(lie.chicken(continuation=0.75), [0, 0])[-1]
    assert (terminations["player_0"], truncations["player_0"]) == (True, False)


def test_only_the_cap_truncates_and_an_unknown_horizon_is_not_observed():
    steps = episode(lie.chicken(continuation=1, rounds=4), [0, 0])
    assert (len(steps), steps[-1][2]["player_0"], steps[-1][3]["player_0"]) == (4, False, True)
    assert len({step[0]["player_0"].tobytes() for step in steps}) == 1


def test_partners_change_between_matches_but_not_within_them():
    steps = episode(lie.serial_cost(matches=12, rounds=3, groups=3, feedback="full"), range(6))
    partners = np.reshape([step[4]["player_0"]["others"][0] for step in steps], (12, 3))
    assert (partners == partners[:, :1]).all()
    assert set(partners.ravel()) == {1, 3, 5}
    assert [step[4]["player_0"]["match_over"] for step in steps] == [False, False, True] * 12


def test_a_one_role_game_mixes_the_whole_population():
    steps = episode(lie.median_game(players=2, groups=3, matching="random", rounds=1000, feedback="full"), range(6))
    met = np.bincount([step[4]["player_0"]["others"][0] for step in steps])
    assert met[0] == 0
    assert stats.chisquare(met[1:]).pvalue > 0.001


def test_action_errors_are_uniform_and_paid_as_played():
    steps = episode(lie.matrix_game([[0], [1], [2], [3]], [[0]] * 4, action_error=0.4, rounds=4000), [0, 0])
    played = [step[4]["player_0"]["action"] for step in steps]
    assert played == [step[1]["player_0"] for step in steps]
    assert np.bincount(played) / 4000 == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.025)


def test_payoff_noise_is_normal_and_private():
    steps = episode(lie.prisoners_dilemma(payoff_noise=2, rounds=3000, feedback="forgone"), [0, 0])
    rewards = np.array([list(step[1].values()) for step in steps])
    assert stats.kstest(rewards.ravel(), stats.norm(3, 2).cdf).pvalue > 0.001
    assert abs(np.corrcoef(rewards.T)[0, 1]) < 0.06
    assert [step[4]["player_0"]["forgone"][0] for step in steps] == rewards[:, 0].tolist()


def test_types_are_drawn_privately_and_set_own_payoffs():
    env = lie.serial_cost(types=[{"values": (16.1, 16.1)}, {"values": (20.1, 20.1)}], matching="random", groups=2)
    drawn, seen = set(), {0: set(), 1: set()}
    for seed in range(80):
        types = [info["type"] for info in env.reset(seed=seed)[1].values()]
        observations, rewards, *_ = env.step(dict.fromkeys(env.agents, 0))
        assert list(rewards.values()) == pytest.approx([14.1 + 4 * each for each in types])
        drawn.add(tuple(types[:3]))
        seen[types[0]].add(observations["player_0"].tobytes())
    assert (len(drawn), len(seen[0]), len(seen[1]), len(seen[0] | seen[1])) == (8, 1, 1, 2)


def test_an_observation_by_hand():
    env = lie.prisoners_dilemma(memory=2, rounds=4, feedback="full")
    env.reset()
    env.step({"player_0": 0, "player_1": 1})
    observation = env.step({"player_0": 1, "player_1": 0})[0]["player_0"]

    def code(payoff):
        return [payoff / (payoff + scale) for scale in (1, 30, 1000)]

    latest, earlier = [0, 1, *code(4), *code(3), *code(4), 1, 0], [1, 0, *code(1), *code(1), *code(2), 0, 1]
    assert observation == pytest.approx([*latest, *earlier, 1, 0, 0.5])


def test_the_state_shows_what_players_cannot_see():
    states = []
    for partner in (0, 1):
        env = lie.matrix_game(np.ones((2, 2)))
        env.reset()
        env.step({"player_0": 0, "player_1": partner})
        states.append(env.state().tolist())
    assert states[0] != states[1]


def test_each_agent_may_have_its_own_learner():
    env = lie.prisoners_dilemma(groups=2, rounds=8, feedback="full")
    mixed = evaluation.simulate(
        env, ["inertia", "random", "reinforcement", "inertia"], runs=20, trajectories=True
    ).actions
    for agents, pair in ((slice(2), ["inertia", "random"]), (slice(2, 4), ["reinforcement", "inertia"])):
        assert np.array_equal(
            mixed[:, agents], evaluation.simulate(env, pair, runs=20, trajectories=True).actions[:, agents]
        )


def test_a_slow_player_trembles_only_when_it_decides():
    env = lie.serial_cost(rounds=40, pace=(1, 5), action_error=1)
    played = evaluation.simulate(env, "random", runs=20, trajectories=True).actions[:, 1]
    assert len(np.unique(played)) == 12
    np.testing.assert_array_equal(played, np.repeat(played[::5], 5, axis=0))
