"""Scoring one role, and a learner for each role."""

import json

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import ByRole, from_policy

ALIKE = lie.matrix_game([[1, -1], [-1, 1]], [[-1, 1], [1, -1]], rounds=40)
UNLIKE = lie.matrix_game([[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], rounds=40)
TRUTH = ["inertia(stay=0.9)", "inertia(stay=0.2)"]


def policy(*mix, **options):
    return from_policy(lambda seen: [mix] * len(seen), **options)


@pytest.mark.parametrize("env", [ALIKE, UNLIKE])
def test_each_role_is_scored_by_its_own_learner(env):
    data = evaluation.simulate_choices(env, TRUTH, 6)
    data.choices.loc[::7, "payoff"] = np.nan
    pair = ["reinforcement(precision=0.3)", "inertia(stay=0.2)"]
    apart = [evaluation.forecasts(data, each)["p_chosen"] for each in pair]
    expected = pd.Series(np.where(data.choices["role"] == 0, *apart))
    assert evaluation.forecasts(data, ByRole(pair))["p_chosen"].tolist() == pytest.approx(expected.tolist())
    for role in (0, 1):
        mine = data.choices["role"] == role
        loss = evaluation.score(data.select(role=role), pair[role])["log_loss"].mean()
        assert loss == pytest.approx(-np.log(expected[mine].clip(lower=1e-6)).mean(), rel=1e-5)


def test_a_board_fits_each_roles_learner():
    data = evaluation.simulate_choices(ALIKE, TRUTH, 30)
    board = evaluation.benchmark(data, [["inertia", "inertia"], "inertia"], folds=2, scores=["log_loss"], workers=1)
    assert board.table["learner"].tolist() == ["inertia & inertia", "inertia"]
    found = board.reported_parameters.set_index("parameter")["value"]
    assert found[["role 0.stay", "role 1.stay"]].tolist() == pytest.approx([0.9, 0.2], abs=0.04)


def test_a_policy_for_one_seat_is_scored_on_its_role_alone():
    data = evaluation.simulate_choices(UNLIKE, "random", 4)
    mine = policy(0.5, 0.5, env=lie.SingleAgentEnv(UNLIKE))
    with pytest.raises(lie.InputError, match=r"select\(role="):
        evaluation.score(data, mine)
    assert evaluation.score(data.select(role=0), mine).mean().to_dict() == pytest.approx(
        {"step_msd": 0.5, "log_loss": np.log(2)}
    )
    board = evaluation.benchmark(data.select(role=0), [mine, "random"], folds=2, workers=1)
    assert board.by_unit("path_msd").columns.tolist() == ["random"]
    assert evaluation.score(data, ByRole([mine, "random"]))["path_msd"].mean() == pytest.approx(7 / 12, abs=0.01)


def test_it_refuses_another_role_with_as_many_actions_unless_the_game_is_symmetric():
    with pytest.raises(lie.InputError, match="another role of this game than role 0"):
        evaluation.simulate(ALIKE, policy(1, 0, env=lie.SingleAgentEnv(ALIKE, agent="player_1")), runs=1)
    assert (
        evaluation.simulate(lie.chicken(), policy(1, 0, env=lie.SingleAgentEnv(lie.chicken())), runs=1).mean_payoff[1]
        == 3
    )


def test_a_tournament_seats_each_roles_learner():
    field = {"first": [policy(1, 0), policy(1, 0, 0)], "last": [policy(0, 1), policy(0, 0, 1)]}
    by_role = evaluation.tournament(UNLIKE, field, runs=2).by_role
    assert by_role["payoff"].tolist() == [1, 9, 3, 8, 6, 12, 4, 10]
    with pytest.raises(lie.InputError, match="learners for 2 roles, but median_game has 1"):
        evaluation.tournament(lie.median_game(), [["random", "inertia"]])


def test_people_who_change_roles_are_refused():
    rows = evaluation.simulate_choices(lie.chicken(rounds=4), "random", 2).choices.drop(columns="unit")
    data = evaluation.read_choices(rows.assign(role=(rows["role"] + rows["round"]) % 2), lie.chicken(rounds=4))
    with pytest.raises(lie.InputError, match="change roles"):
        evaluation.forecasts(data, ByRole(TRUTH))


def test_frequencies_of_one_role_and_the_command(command):
    data = evaluation.load_dataset("selten_chmura")
    both = [evaluation.score(data.select(role=role), "reinforcement")["path_msd"] for role in (0, 1)]
    assert (sum(both) / 2).tolist() == pytest.approx(evaluation.score(data, "reinforcement")["path_msd"].tolist())
    with pytest.raises(lie.InputError, match="role must be one of 0, 1; got 2"):
        data.select(role=2)
    assert json.loads(command("check", "selten_chmura", "--role", 1, "--json").stdout)["data"].endswith("(role 1)")


def test_a_fit_that_varies_by_role_plays_each_role_as_fitted():
    fitted = evaluation.fit(evaluation.simulate_choices(ALIKE, TRUTH, 30), "inertia", vary={"stay": "role"}, workers=1)
    actions = evaluation.simulate(ALIKE, fitted.learner, runs=500, trajectories=True).actions
    people = evaluation.simulate(ALIKE, TRUTH, runs=500, trajectories=True).actions
    assert (actions[1:] == actions[:-1]).mean(axis=(0, 2)) == pytest.approx(
        (people[1:] == people[:-1]).mean(axis=(0, 2)), abs=0.04
    )
