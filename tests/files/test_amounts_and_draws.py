"""Bids on a grid, and files from games with chance."""

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from evaluation.scores.histories import histories_of

BIDS = pd.DataFrame(
    {
        "subject": [1, 2] * 3,
        "group": 1,
        "round": [1, 1, 2, 2, 3, 3],
        "action": [12.5, 31.2, 17.5, 0, 40, 20],
        "payoff": [87.5, 168.8, 182.5, 100, 160, 80],
    }
)


def test_amounts_are_rounded_and_the_note_says_how_far():
    data = evaluation.read_choices(BIDS, step=5)
    assert data.labels_of("all") == (tuple(range(0, 45, 5)),)
    assert data.seats["all"][0].ordered
    assert (5 * data.choices["action"]).tolist() == [10, 20, 40, 30, 0, 20]
    assert any("Of 6, 3 moved, by 2.07 on average and by 2.5 at most" in note for note in data.notes)


def test_with_a_game_only_unrounded_groups_have_their_payoffs_checked():
    data = evaluation.read_choices(BIDS, lie.contest(step=5), step=5)
    assert (5 * data.choices["action"]).tolist() == [10, 20, 40, 30, 0, 20]
    assert data.payoff_disagreements.empty
    wrong = evaluation.read_choices(BIDS.replace(160, 150), lie.contest(step=5), step=5).payoff_disagreements
    assert wrong.values.tolist() == [[150, 160]]


def test_fractional_steps_and_decimal_commas(tmp_path):
    BIDS.assign(action=[0.31, 0.1, 0.69, 0.7, 0.26, 0.2]).to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    data = evaluation.read_choices(tmp_path / "a.csv", step=0.1)
    assert data.labels_of("all") == ((0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7),)
    assert data.choices["action"].tolist() == [2, 6, 2, 0, 6, 1]


def test_the_real_contest_needs_a_step(study):
    study("contest")
    rows = pd.read_stata(evaluation.study_files("contest")[0], convert_categoricals=False).query("part in (3, 4)")
    columns = {"session": "sessionid", "subject": "subjectid", "round": "Period", "action": "x", "payoff": "Profit"}
    with pytest.raises(lie.InputError, match=r"420 different numbers.*--step"):
        evaluation.read_choices(rows, columns=columns)
    data = evaluation.read_choices(rows, columns=columns, step=5)
    assert np.bincount(data.choices["action"]).tolist() == np.bincount(study("contest").choices["action"]).tolist()
    assert data.recognised == ("contest",)


def forgone_of(data):
    return np.vstack([each.forgone for each in histories_of(data, "forgone")])


@pytest.mark.parametrize("env", [lie.newsvendor(feedback="full"), lie.contest(step=10, feedback="full")])
def test_simulated_subjects_come_back_with_their_draws(env, tmp_path):
    data = evaluation.simulate_choices(env, "random", 3)
    data.choices.to_csv(tmp_path / "a.csv")
    back = evaluation.read_choices(tmp_path / "a.csv", env, actions="positions")
    assert back.payoff_disagreements.empty
    assert np.array_equal(forgone_of(back), forgone_of(data))
    assert (
        forgone_of(data)[np.arange(len(data.choices)), data.choices["action"]].tolist()
        == data.choices["payoff"].tolist()
    )


ORDERS = pd.DataFrame({"subject": 1, "round": [1, 2], "action": [60, 30], "Demand": [40, 80], "payoff": [300, 270]})


def test_payoffs_are_computed_from_a_column_of_draws():
    data = evaluation.read_choices(ORDERS.drop(columns="payoff"), lie.newsvendor(), columns={"draw": "Demand"})
    assert data.choices["payoff"].tolist() == [300, 270]
    assert forgone_of(data)[:, 100].tolist() == [180, 660]


def test_without_draws_those_who_knew_the_game_get_expected_forgone_payoffs():
    data = evaluation.read_choices(ORDERS, lie.newsvendor(feedback="full"))
    assert forgone_of(data)[:, [30, 100]].tolist() == [pytest.approx([217.8, 306]), [270, 306]]
    assert any("expected payoffs" in note for note in data.notes)


def test_a_column_called_draw_means_nothing_without_chance():
    table = ORDERS.assign(draw=["red", "blue"])
    assert evaluation.read_choices(table, covariates=["draw"]).choices["draw"].tolist() == ["red", "blue"]
    assert "draw" not in evaluation.read_choices(table).choices
    data = evaluation.read_choices(BIDS.assign(draw=np.arange(6) // 2), lie.contest(step=0.1), actions="labels")
    assert any("left unused" in note for note in data.notes)


@pytest.mark.parametrize(
    ("table", "game", "options", "message"),
    [
        (BIDS, lie.contest(), {}, "12.5.*--step"),
        (BIDS, None, {"step": 0}, "above 0"),
        (BIDS, None, {"step": 1e-6}, "larger step"),
        (BIDS, lie.chicken(), {"step": 5}, "no order"),
        (BIDS, lie.contest(), {"step": 5, "actions": "positions"}, "cannot go with"),
        (BIDS.assign(action="high"), None, {"step": 5}, "a number, to be rounded"),
        (ORDERS.drop(columns="payoff").assign(draw=np.nan), lie.newsvendor(), {}, "depend on chance"),
        (ORDERS.drop(columns="payoff"), lie.newsvendor(), {}, "depend on chance.*draw="),
        (ORDERS, lie.newsvendor(feedback="forgone"), {}, "forgone payoffs that people saw"),
        (ORDERS.assign(draw=[40, 101]), lie.newsvendor(), {}, "101"),
        (ORDERS, None, {"columns": {"draw": "Demand"}}, "game with chance"),
    ],
)
def test_a_slip_is_named(table, game, options, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.read_choices(table, game, **options)
