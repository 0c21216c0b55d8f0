"""Forecasts of single decisions, predictive checks, and the report's answer. All subjects are simulated or invented."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import evaluation
import limited_info_envs as lie
from evaluation.results.summary import answer, methods


def invented(actions, payoffs, **columns):
    return evaluation.read_choices(
        pd.DataFrame(
            {"subject": 1, "round": np.arange(len(actions)) + 1, "action": actions, "payoff": payoffs} | columns
        )
    )


def test_forecasts_and_attractions_by_hand():
    table = evaluation.forecasts(
        invented([0, 1, 1, 0], [2, np.nan, 4, 1]), "reinforcement(discount=0.5, precision=1, initial=0)", state=True
    )
    assert table[["attractions_0", "attractions_1"]].to_numpy() == pytest.approx(
        np.array([[0, 0], [2, 0], [2, 0], [1, 4]])
    )
    assert table["p_chosen"].tolist() == pytest.approx([0.5, *[1 / (1 + np.exp(2))] * 2, 1 / (1 + np.exp(3))], rel=1e-4)
    with pytest.raises(lie.InputError, match="no state called 'beliefs'; it shows 'attractions'"):
        evaluation.forecasts(invented([0, 1], [1, 1]), "reinforcement", state=["beliefs"])


@pytest.mark.parametrize("learner", ["ewa", "generalist", "hierarchical-inertia(stay_spread=0.2)"])
def test_forecasts_give_the_scores_with_slow_players_uneven_roles_and_random_stops(learner):
    env = lie.matrix_game(
        [[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], pace=(1, 2), continuation=0.8, matches=3, feedback="full"
    )
    data = evaluation.simulate_choices(env, "inertia", 5).select(after_round=1)
    table = evaluation.forecasts(data, learner)
    assert table["p_chosen"].isna().equals((table["role"] == 1) & (table["round"] % 2 == 0))
    assert table.query("role == 0")["p_2"].isna().all()
    by_unit = (-np.log(table.query("scored")["p_chosen"])).groupby(table["unit"], observed=True).mean()
    assert by_unit.tolist() == pytest.approx(evaluation.score(data, learner)["log_loss"].tolist(), rel=1e-4)


def test_peoples_behaviour_by_hand():
    data = invented(
        [0, 0, 1, 1, 1, 1, 0, 0, 1], [3, 1, 1, 5, 2, 9, 4, 4, 4], match=[1] * 7 + [2, 3], round=[*range(1, 8), 1, 1]
    )
    people = evaluation.predictive_checks(data, "random", workers=1).query("source == 'people'")
    found = {check: dict(zip(rows["label"], rows["value"], strict=True)) for check, rows in people.groupby("check")}
    assert found["switching"] == {"a fall": 0.5, "no change": 0, "a rise": 0.5}
    assert found["runs"] == pytest.approx({"1": 3 / 9, "2": 2 / 9, "3-4": 4 / 9, "5-8": 0, "9-16": 0, "17+": 0})
    assert found["spread"]["0.4-0.6"] == 1
    assert found["matches"] == {"1": 1, "2": 1, "3": 0}


def test_the_true_model_passes_the_checks_and_a_wrong_one_fails():
    truth = "reinforcement(discount=0.7, precision=0.5)"
    data = evaluation.simulate_choices(lie.chicken(rounds=12, matches=3), truth, 150, seed=5)
    checks = evaluation.predictive_checks(data, {"true": truth, "wrong": "inertia(stay=0.3)"}, workers=1)
    play = checks.query("check != 'calibration'").pivot(index=["check", "x"], columns="source", values="value")
    assert (play["true"] - play["people"]).abs().max() < 0.08 < 0.3 < (play["wrong"] - play["people"]).abs().max()
    gaps = checks.query("check == 'calibration'").eval("gap = abs(value - x)").groupby("source")["gap"].max()
    assert gaps["true"] < 0.08 < 0.15 < gaps["wrong"]


@pytest.fixture(scope="module")
def board():
    data = evaluation.simulate_choices(lie.chicken(rounds=20, matches=3), "inertia(stay=0.97)", 8)
    rivals = {"<b>habit</b>": "inertia", "near $x$": "inertia(stay=0.965)", "chance": "random"}
    return evaluation.benchmark(data, rivals, folds=2, workers=1)


def test_the_answer_states_what_the_tests_found(board):
    best, second, _ = board.table["learner"]
    text = " ".join(answer(board))
    assert text.startswith(f"The lowest held-out step MSD is that of {best}: {board.table['step_msd'][0]:.3f}")
    assert f"The data cannot tell whether the best model is {best} or {second}." in text
    assert "never changed their action" in board.oddities[0]
    assert "960 decisions by 16 people in 8 independent pairs" in methods(board)


def test_the_page_leads_with_the_answer_and_the_result_loads_whole(board, tmp_path):
    assert {"differences.pdf", "checks.png", "checks.csv"} <= {path.name for path in board.save(tmp_path)}
    page = (tmp_path / "report.html").read_text()
    marks = [
        "The lowest held-out",
        "Differences from the lowest",
        "Learning across matches",
        ">Estimates<",
        ">Methods<",
        "Pairwise tests",
    ]
    assert sorted(marks, key=page.index) == marks
    assert "<b>" not in page
    loaded = evaluation.load_result(tmp_path)
    pd.testing.assert_frame_equal(loaded.checks, board.checks, check_dtype=False)
    assert loaded.oddities == board.oddities


def test_only_a_symmetric_games_roles_are_pooled():
    for env, roles in [
        (lie.chicken(rounds=3), [0]),
        (lie.matrix_game([[1, 0], [0, 1]], [[0, 1], [1, 0]], rounds=3), [0, 1]),
    ]:
        data = evaluation.simulate_choices(env, "random", 9)
        people = evaluation.benchmark(data, ["random"], folds=2, workers=1).paths.query("source == 'people'")
        assert people["role"].unique().tolist() == roles
        keys = ["role", "round"][2 - len(roles) :]
        assert people["value"].tolist() == pytest.approx((1 - data.choices.groupby(keys)["action"].mean()).tolist())


def test_plots_draw_the_boards_numbers_on_the_given_axes(board):
    ax = Figure().subplots()
    assert evaluation.plot_check(board, "runs", learners=["chance"], ax=ax) is ax
    assert [line.get_gid() for line in ax.lines] == ["people", "chance"]
    assert (
        list(ax.lines[1].get_ydata()) == board.checks.query("check == 'runs' and source == 'chance'")["value"].tolist()
    )
    dots = evaluation.plot_differences(board, "log_loss", Figure().subplots()).collections[1].get_offsets()[:, 0]
    assert dots.tolist() == pytest.approx(np.sort(board.table["log_loss"])[1:] - board.table["log_loss"].min())
    with pytest.raises(lie.InputError, match="the check must be one of"):
        evaluation.plot_check(board, "streaks", ax=ax)


def test_the_command(command, simulated_table, tmp_path):
    simulated_table(lie.chicken(rounds=10), "inertia").to_csv(tmp_path / "mine.csv", index=False)
    done = command("forecasts", "mine.csv", "--game", "chicken(rounds=10)", "--state", "--workers", 1, "--json")
    assert done.returncode == 0, done.stderr
    assert {"p_chosen", "p_1", "attractions_0"} <= {*pd.read_csv(tmp_path / "forecasts/forecasts.csv")}
    printed = [row["p_chosen"] for row in json.loads(done.stdout)["forecasts"]]
    assert printed == pytest.approx(pd.read_csv(tmp_path / "forecasts/forecasts.csv")["p_chosen"].tolist())
    assert (tmp_path / "forecasts/checks.png").read_bytes().startswith(b"\x89PNG")
