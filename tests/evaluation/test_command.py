import json
import re
from pathlib import Path

import pytest

import limited_info_envs as lie

README = (Path(__file__).parents[2] / "README.md").read_text()


def test_the_built_in_benchmark_needs_no_data_folder(command, tmp_path):
    result = command("benchmark", "--json", "--folds", 2, LIMITED_INFO_DATA=str(tmp_path / "absent"))
    board = {row["learner"]: row for row in json.loads(result.stdout)["leaderboard"]}
    assert set(board) == {"reinforcement", "modified-ewa", "payoff-assessment", "inertia", "random", "nash", "qre"}
    assert 0.4034 < board["reinforcement"]["path_msd"] < 0.42 < board["random"]["path_msd"]
    assert board["reinforcement"]["step_msd"] is board["reinforcement"]["log_loss"] is None
    assert not list(tmp_path.iterdir())


def test_the_version_is_the_one_to_cite(command):
    assert f"\nversion: {command('--version').stdout}" in (Path(__file__).parents[2] / "CITATION.cff").read_text()


@pytest.mark.release
def test_the_readme_shows_the_chicken_leaderboard(command, study, tmp_path):
    study("chicken")
    result = command("benchmark", "chicken", "--treatment", "own", "--out", "results")
    assert "no difference is significant" in result.stdout
    assert (tmp_path / "results/paths.png").read_bytes().startswith(b"\x89PNG")
    for name in ("generalist", "count-table", "reinforcement", "modified-ewa", "payoff-assessment", "inertia"):
        printed, shown = (
            re.findall(r"([\d.]+) ±", next(line for line in text.splitlines() if line.startswith(name) and "±" in line))
            for text in (result.stdout, README)
        )
        assert list(map(float, printed)) == pytest.approx(list(map(float, shown)), abs=0.003)


def test_a_users_file_with_settings_for_game_and_learners(command, simulated_table, tmp_path):
    simulated_table(lie.serial_cost(rounds=10, pace=(1, 5)), "reinforcement", runs=3).to_csv(tmp_path / "mine.csv")
    learners = ["reinforcement(discount=1, window=2)", "random"]
    options = ["--game", "serial-cost(rounds=10, pace=(1,5))", "--learners", ",".join(learners), "--workers", 1]
    result = json.loads(command("benchmark", "mine.csv", *options, "--json").stdout)
    assert {row["learner"] for row in result["leaderboard"]} == set(learners)
    assert {row["parameter"] for row in result["parameters"]} == {"precision"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["poker"], "'poker' is neither a file nor one of the data sets 'selten_chmura'"),
        (["--learners", "oracle"], "got 'oracle'"),
        (["--learners", "inertia(stay=2)"], "stay must be a finite number from 0 to 1; got 2"),
        (["--learners", "inertia(open('x'))"], "expected a name"),
        (["mine.csv", "--columns", "action"], "--columns takes pairs"),
        (["mine.csv", "--game", "chicken"], "no column named"),
        (["--out", "mine.csv/results"], "cannot write to mine.csv/results"),
        (["--seed", "-1"], "seed must be a whole number of at least 0; got -1"),
    ],
)
def test_bad_input_gets_a_message_and_no_traceback(command, tmp_path, arguments, message):
    (tmp_path / "mine.csv").write_text("a,b\n1,2\n")
    result = command("benchmark", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_from_an_otree_export_to_a_report_and_a_fit(command, lab_export, tmp_path):
    reading = [
        lab_export("otree_wide.csv"),
        "--columns",
        "action=accepted_offer,payoff=payoff_this_round",
        "--workers",
        1,
    ]
    assert command("benchmark", *reading, "--learners", "inertia,random", "--out", "results").returncode == 0
    page = (tmp_path / "results/report.html").read_text()
    assert "Rows dropped: 90 demo" in page
    assert "limited-info benchmark" in page
    (estimate,) = json.loads(command("fit", *reading, "--learner", "inertia", "--json").stdout)["estimates"]
    assert estimate["low"] < estimate["value"] < estimate["high"]


def test_datasets_are_listed_without_a_download(command, tmp_path):
    listed = json.loads(command("datasets", "--json", LIMITED_INFO_DATA=str(tmp_path)).stdout)["datasets"]
    assert sum(row["files"].endswith("MB to get") for row in listed) == 20


@pytest.mark.parametrize("words", [(), ("benchmark",), ("reproduce", "calvano")], ids=str)
def test_help_shows_no_type_for_a_flag(command, words):
    shown = command(*words, "--help").stdout
    assert "--help" in shown
    assert "bool" not in shown
