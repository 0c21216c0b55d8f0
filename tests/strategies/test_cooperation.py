"""Named machines cooperate with the action that the game calls cooperation, wherever it is listed."""

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import Player
from baseline_learners.strategies import MACHINES, FixedMachine, Machine, StrategyGammaBeliefs

USUAL = np.array([[3, 0], [5, 1]])
REVERSED = USUAL[::-1, ::-1]


@pytest.mark.parametrize("feedback", ["own", "full"])
@pytest.mark.parametrize("labels", [None, [["D", "C"]] * 2, [["Defect", "help"]] * 2])
def test_a_tournament_does_not_depend_on_the_order_of_the_actions(labels, feedback):
    field = [*MACHINES, *["t2"] * (feedback == "full")]
    usual, reversed_ = (
        evaluation.tournament(env, field, runs=1, workers=1).payoffs
        for env in (
            lie.matrix_game(USUAL, rounds=7, feedback=feedback),
            lie.matrix_game(REVERSED, labels=labels, rounds=7, feedback=feedback),
        )
    )
    pd.testing.assert_frame_equal(usual, reversed_)
    assert usual.loc["defector", "cooperator"] == 5


def test_strategy_shares_do_not_either():
    types, settings = ["defector", "tit-for-tat", "grim", "wsls"], {"rounds": 6, "matches": 3, "feedback": "full"}
    people = [FixedMachine("tit-for-tat", error=0.2), FixedMachine("defector", error=0.2)]
    data = evaluation.simulate_choices(lie.matrix_game(USUAL, **settings), people, 8)
    flipped = data.choices.assign(action=1 - data.choices["action"]).drop(columns="unit")
    usual, reversed_ = (
        evaluation.fit_mixture(each, types, intervals=False, workers=1)
        for each in (data, evaluation.read_choices(flipped, lie.matrix_game(REVERSED, **settings)))
    )
    assert reversed_.shares["share"].tolist() == pytest.approx(usual.shares["share"].tolist(), abs=1e-3)
    assert reversed_.log_likelihood == pytest.approx(usual.log_likelihood, abs=1e-3)


def test_in_a_group_one_defector_triggers_it():
    game = lie.Game(lambda given: 2 * given.mean(axis=0) - given, [range(2)] * 3, symmetric=True)
    env = lie.environment(rounds=2)(lambda: game)(feedback="full")
    players = [FixedMachine(each) for each in ("grim-trigger", "cooperator", "defector")]
    assert evaluation.simulate(env, players, runs=1, trajectories=True).actions[..., 0].tolist() == [
        [1, 1, 0],
        [0, 1, 0],
    ]


def test_a_machine_that_is_written_out_keeps_its_positions_and_borrows_no_wrong_name():
    env, zeros = lie.matrix_game(REVERSED, rounds=3, feedback="full"), Machine([0], [[0, 0]])
    first = [Player(FixedMachine(each), env, "player_0").act() for each in (zeros, MACHINES["cooperator"])]
    assert first == [0, 1]
    assert evaluation.tournament(env, [zeros, "cooperator"], runs=1).payoffs.loc["defector", "cooperator"] == 5
    data = evaluation.simulate_choices(env, FixedMachine(zeros), 3)
    with pytest.raises(lie.InputError, match="is not cooperator"):
        evaluation.fit_mixture(data, [zeros, "tit-for-tat"])
    assert evaluation.fit_mixture(data, {"mine": zeros, "c": "cooperator"}).shares["share"].round(2).tolist() == [1, 0]


def test_learners_over_named_machines_follow_the_game():
    env = lie.matrix_game(REVERSED, feedback="full")
    assert Player(StrategyGammaBeliefs(machines=["cooperator"]), env, "player_0").probabilities().tolist() == [0, 1]


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        (lie.matrix_game([[1, 0], [0, 1]]), "neither the names of the actions nor the payoffs"),
        (lie.matrix_game(USUAL[:, ::-1], USUAL.T[:, ::-1]), "neither the names of the actions nor the payoffs"),
        (lie.public_goods(), "everybody has two actions"),
    ],
)
def test_a_game_that_does_not_settle_it_is_refused(env, cause):
    with pytest.raises(lie.InputError, match=cause):
        evaluation.simulate(env, FixedMachine("cooperator"), runs=1)


def test_a_file_settles_it_by_names_or_by_payoffs_and_is_otherwise_asked_about():
    def cooperators(table, *game, **options):
        data = evaluation.read_choices(table, *game, **options)
        return round(evaluation.fit_mixture(data, ["cooperator", "defector"], intervals=False).shares["share"][0], 2)

    ones = pd.DataFrame({"group": [1, 1, 2, 2], "subject": range(4), "round": 1, "action": [1, 1, 1, 0]})
    env, paid = lie.prisoners_dilemma(), ones.assign(payoff=[3, 3, 1, 4])
    assert cooperators(paid.replace({"action": {1: "cooperate", 0: "betray"}})) == 0.75
    assert cooperators(ones, env, actions=[1, 0]) == cooperators(paid, env, actions=[1, 0]) == 0.75
    assert cooperators(paid.assign(action=1 - paid["action"]), env, columns={"group": None}) == 0.75
    for call, question in (
        (lambda: cooperators(paid), "which of 0, 1 is cooperation"),
        (lambda: cooperators(ones, env), "--actions 1,0"),
        (lambda: cooperators(paid, env), "--actions 1,0"),
        (lambda: cooperators(paid, env, columns={"group": None}), "--actions 1,0"),
    ):
        with pytest.raises(lie.InputError, match=question):
            call()
