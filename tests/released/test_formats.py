"""Files as each release wrote them, from simulated subjects. They must always open, so they are never edited."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import Player
from baseline_learners.rl import Agent
from evaluation.jobs.pieces import read_piece

FIRST = Path(__file__).with_name("0.1.0")


def test_a_result_opens_with_every_number_that_it_was_stored_with():
    board = evaluation.load_result(FIRST / "simulated-result")
    stored = json.loads((FIRST / "simulated-result/result.json").read_text())
    assert board.parameters["fold"].isna().any()
    loaded = {"leaderboard": board.table, "parameters": board.parameters.fillna({"fold": 0})}
    for name in ("leaderboard", *stored["columns"]):
        written = pd.DataFrame(stored[name]).fillna(np.nan)
        assert len(written)
        found = loaded[name] if name in loaded else getattr(board, name)
        pd.testing.assert_frame_equal(found[list(written)], written, check_dtype=False)
    assert board.tests["difference"].tolist() == pytest.approx([each["difference"] for each in stored["tests"]])
    assert (list(board.notes[:-1]), board.left_out, board.resamples) == (stored["notes"], stored["left_out"], 20)
    assert "stored in format version 1" in board.notes[-1]


def test_an_output_folder_is_still_recognised_and_a_later_format_is_refused(tmp_path):
    folder = shutil.copytree(FIRST / "simulated-result", tmp_path / "result")
    board = evaluation.load_result(folder)
    board.save(folder)
    assert repr(evaluation.load_result(folder)) == repr(board)
    (folder / "result.json").write_text('{"format_version": 99}')
    with pytest.raises(lie.InputError, match="format version 99"):
        evaluation.load_result(folder)


def test_an_agent_forecasts_as_it_did():
    player, forecasts = Player(Agent.load(FIRST / "agent.npz"), lie.chicken(rounds=6), "player_0"), []
    for action, payoff in ((0, 3), (1, 0)):
        player.observe(payoff, {"action": action})
        forecasts.append(player.probabilities()[0])
    assert forecasts == pytest.approx([0.451042, 0.435132], abs=1e-5)


def test_checkpoint_pieces_open():
    counts, (played,) = read_piece((FIRST / "simulation.limited-info-piece.npz").read_bytes())
    assert np.array_equal(counts[0, :, :, 1], played["actions"].sum(axis=-1))
    assert played["payoffs"].shape == (6, 2, 3)
    fold = read_piece((FIRST / "fold.limited-info-piece.npz").read_bytes())
    assert fold["fitted"] == {"stay": 0.8999255732602588}
    assert fold["held_out"]["by_unit"].tolist() == [0.20339386121074443, 0.9355265505361362]


def assert_holds_the_tables(board, stored):
    for name in stored["columns"]:
        written = pd.DataFrame(stored[name]).fillna(np.nan)
        found = getattr(board, name).astype({"fold": float} if "fold" in written else {})
        pd.testing.assert_frame_equal(found[written.columns], written, check_dtype=False)
    assert board.fits["identified"].max() == board.criteria["parameters"].max()


def test_a_result_in_the_second_format_opens_whole_and_makes_a_report(tmp_path):
    path = FIRST.with_name("format-2-result.json")
    board, stored = evaluation.load_result(path), json.loads(path.read_text())
    assert_holds_the_tables(board, stored)
    assert (stored["format_version"], len(board.checks), board.oddities) == (2, 0, ())
    assert tmp_path / "paths.png" in board.save(tmp_path)


def test_a_result_in_the_third_format_opens_whole_and_makes_a_report(tmp_path):
    path = FIRST.with_name("0.2.0") / "simulated-result.json"
    board, stored = evaluation.load_result(path), json.loads(path.read_text())
    assert_holds_the_tables(board, stored)
    assert (stored["format_version"], list(board.oddities)) == (3, stored["oddities"])
    assert len(board.checks)
    assert tmp_path / "paths.png" in board.save(tmp_path)


def test_a_result_in_the_fourth_format_opens_whole_and_makes_a_report(tmp_path):
    path = FIRST.with_name("format-4-result.json")
    board, stored = evaluation.load_result(path), json.loads(path.read_text())
    assert_holds_the_tables(board, stored)
    assert (stored["format_version"], board.could_be_best("log_loss")) == (4, ["inertia"])
    assert tmp_path / "report.html" in board.save(tmp_path)


def test_a_result_in_the_fifth_format_opens_whole():
    path = FIRST.with_name("format-5-result.json")
    board, stored = evaluation.load_result(path), json.loads(path.read_text())
    assert_holds_the_tables(board, stored)
    assert (stored["format_version"], board.treatments["treatment"][0]) == (5, "b")


def test_a_prediction_opens_whole_and_its_people_play():
    path = FIRST.with_name("format-1-prediction.json")
    found = evaluation.load_result(path)
    assert json.loads(found.as_json()) == json.loads(path.read_text())
    assert Player(found.people, lie.chicken(), "player_0").probabilities() == pytest.approx([0.5, 0.5])


def test_a_fit_without_learners_opens_with_all_its_tables(tmp_path):
    file = FIRST.with_name("0.2.0") / "simulated-fit.json"
    stored, found = json.loads(file.read_text()), evaluation.load_result(file)
    found.save(tmp_path)
    for each in (found, evaluation.load_result(tmp_path)):
        for name in ("estimates", "searches", "shares", "people", "types"):
            assert len(stored[name])
            pd.testing.assert_frame_equal(getattr(each, name), pd.DataFrame(stored[name]).fillna(np.nan))
        assert (each.bic, each.model, each.seed) == (stored["bic"], "mixture of inertia, random", 0)
        assert each.parameters["inertia.stay"] == pytest.approx(0.9, abs=0.05)
        with pytest.raises(lie.InputError, match="not its learners"):
            each.learner.start(lie.chicken().design.seat(0), None)


@pytest.mark.parametrize(
    ("name", "log_loss"), [("mixture", 1.24736), ("effects", 1.08418), ("hierarchy", 1.14728), ("generalist", 1.72944)]
)
def test_a_stored_learner_forecasts_as_it_did_when_it_was_fitted(name, log_loss):
    who = {"subject": [1, 2] * 3, "role": [0, 1] * 3, "group": 1}
    rows = pd.DataFrame({**who, "round": [1, 1, 2, 2, 3, 3], "action": [0, 1, 1, 1, 0, 0]})
    data = evaluation.read_choices(rows, lie.prisoners_dilemma(rounds=3, feedback="full"), actions="positions")
    learner = evaluation.load_result(FIRST.with_name("format-4-fits") / f"simulated-{name}.json").learner
    assert evaluation.score(data, learner)["log_loss"].item() == pytest.approx(log_loss, abs=1e-4)
