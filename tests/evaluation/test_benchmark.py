"""All subjects here are simulated."""

import json

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import PayoffAssessment, Reinforcement

ENV = lie.chicken(rounds=30, groups=4)
TRUTH = Reinforcement(discount=0.7, precision=0.5)
QUICK = {"learners": ["reinforcement", "inertia", "random"], "folds": 2, "workers": 1}


@pytest.fixture(scope="module")
def table(simulated_table):
    return simulated_table(ENV, TRUTH, runs=3)


@pytest.fixture(scope="module")
def board(table):
    return evaluation.benchmark(evaluation.read_choices(table, ENV), **QUICK)


@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_fitting_recovers_parameters_on_any_payoff_scale(simulated_table, scale):
    env = lie.matrix_game(np.multiply([[3, 1], [4, 0]], scale), rounds=60)
    truth = PayoffAssessment(rate=0.4, noise=4 * scale, initial=3 * scale)
    found = evaluation.fit(evaluation.read_choices(simulated_table(env, truth, runs=150), env), "payoff-assessment")
    estimates = found.parameters
    assert estimates.pop("noise_spread") < 0.15
    assert estimates == pytest.approx({name: truth.parameters[name] for name in ("rate", "noise", "initial")}, rel=0.12)


def test_windows_are_fitted_on_ordered_games_and_given_parameters_are_held(simulated_table):
    env = lie.serial_cost(rounds=40)
    data = evaluation.read_choices(simulated_table(env, Reinforcement(precision=0.02, window=4), runs=60), env)
    found = evaluation.fit(data, Reinforcement(discount=1), by="pooled")
    assert found.parameters == pytest.approx({"precision": 0.02, "window": 4}, rel=0.1)


def test_a_path_fit_does_as_well_as_the_truth(simulated_table):
    data = evaluation.read_choices(simulated_table(ENV, TRUTH, runs=30), ENV)
    assert (
        evaluation.fit(data, Reinforcement, score="path_msd").value
        < evaluation.score(data, TRUTH)["path_msd"].mean() + 5e-4
    )


def test_the_generating_learner_wins(board):
    assert board.table["learner"].tolist() == ["reinforcement", "inertia", "random"]
    tests = board.tests.set_index(["score", "better", "worse"])
    assert tests.loc["log_loss", "reinforcement", "random"]["significant"]
    assert board.table.iloc[-1][["path_msd", "step_msd", "log_loss"]].tolist() == pytest.approx([0.5, 0.5, np.log(2)])


def test_neither_row_order_nor_workers_matter(table, board):
    shuffled = evaluation.read_choices(table.sample(frac=1, random_state=0), ENV)
    other = evaluation.benchmark(shuffled, **{**QUICK, "workers": 2})
    pd.testing.assert_frame_equal(other.units, board.units, check_exact=True)
    pd.testing.assert_frame_equal(other.parameters, board.parameters, check_exact=True)


def test_odd_subjects_do_not_break_a_fit(table):
    odd = table[(table["session"] > 0) | (table["round"] == 1)]
    odd = odd.assign(payoff=(odd["payoff"] - 9).where(odd["round"] > 1, 0))
    board = evaluation.benchmark(evaluation.read_choices(odd, ENV, actions="positions"), folds=2, workers=1)
    assert np.isfinite(board.table.drop(columns="learner")).all(axis=None)


def test_a_named_validation_set_is_all_that_is_scored(table):
    data = evaluation.read_choices(table, ENV)
    board = evaluation.benchmark(data, ["inertia"], validation=data.units[:3], workers=1)
    assert board.units["unit"].unique().tolist() == data.units[:3]


def test_one_unit_cannot_be_cross_validated(table):
    with pytest.raises(lie.InputError, match=r"at least two independent units.*one pair"):
        evaluation.benchmark(evaluation.read_choices(table.query("session == 0 and group == 0"), ENV))


def test_saving_twice_works_but_other_files_are_safe(board, tmp_path):
    board.save(tmp_path)
    assert {path.name for path in board.save(tmp_path)} >= {"leaderboard.csv", "paths.png", "result.json"}
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "leaderboard.csv"), board.table)
    assert json.loads((tmp_path / "result.json").read_text())["format_version"] == 5
    (tmp_path / "units.csv").write_text("my own notes")
    with pytest.raises(lie.InputError, match=r"units.csv was not written by limited-info"):
        board.save(tmp_path)
    assert (tmp_path / "units.csv").read_text() == "my own notes"


def test_users_text_stays_text(table, tmp_path):
    marked = table.assign(session="=1+" + table["session"].astype(str), treatment=r"$\oops{$ [/bold]<script>")
    board = evaluation.benchmark(
        evaluation.read_choices(marked.query("group == 0"), ENV), {"[/red]$^$": "random"}, workers=1
    )
    board.save(tmp_path)
    assert pd.read_csv(tmp_path / "units.csv")["unit"].str.startswith("'=1+").all()
    assert "[/red]$^$" in repr(board)
    assert r"{[}/red{]}\$\textasciicircum{}\$" in (tmp_path / "leaderboard.tex").read_text()
    assert "<script>" not in (page := (tmp_path / "report.html").read_text())
    assert "&lt;script&gt;" in page


@pytest.mark.parametrize("score", ["path_msd", "log_loss"])
def test_one_score_alone_is_what_it_is_among_all(table, board, score, tmp_path):
    alone = evaluation.benchmark(evaluation.read_choices(table, ENV), **QUICK, scores=[score])
    assert alone.scores == [score]
    pd.testing.assert_frame_equal(alone.by_unit(score), board.by_unit(score))
    assert alone.save(tmp_path)


def test_the_default_learners_follow_what_the_data_allow(monkeypatch):
    monkeypatch.setattr("evaluation.comparison.entrants._DEFAULT_RULES", ("random",))
    data, other = (evaluation.simulate_choices(game(rounds=4), "inertia", 2) for game in (lie.chicken, lie.serial_cost))

    def entrants(data, **options):
        return set(evaluation.benchmark(data, workers=1, scores=["log_loss"], **options).table["learner"])

    assert entrants(data) == {"random", "nash", "qre", "generalist", "count-table"}
    assert entrants(other, calibration=data) == {"random", "nash", "qre", "generalist"}


def test_a_fit_that_collapses_to_chance_is_marked():
    def notes(truth):
        data = evaluation.simulate_choices(lie.chicken(rounds=50), truth, 20)
        board = evaluation.benchmark(data, ["inertia", "random"], scores=["step_msd"], folds=2, workers=1)
        return [note for note in board.notes if "collapsed to chance" in note]

    assert notes("inertia(stay=0.7)") == []
    (note,) = notes("random")
    assert note.startswith("The fit of inertia")
