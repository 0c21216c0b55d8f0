"""The reproduction, against exact p-values, an independent simulation's floors, and simulated subjects."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from evaluation.reproductions import chen_khoroshilov as paper
from evaluation.reproductions.chen_khoroshilov import floors, procedure
from evaluation.reproductions.chen_khoroshilov.convergence import convergence
from evaluation.reproductions.chen_khoroshilov.readings import OURS, READINGS
from evaluation.reproductions.chen_khoroshilov.results import improved_by_similarity, results
from evaluation.reproductions.chen_khoroshilov.study import CASE, TREATMENTS, Case, Treatment, published
from evaluation.reproductions.chen_khoroshilov.subjects import read_subjects, simulated_choices
from evaluation.scores.path import PathMSD

SERIAL, MEDIAN = Treatment("serial", "SYN_f"), Treatment("median", "omega=2.44")


def test_our_cases_are_those_of_the_published_tables():
    scores = published("scores")
    ours = {tuple(case.columns.values()): case for treatment in TREATMENTS for case in treatment.cases()}
    assert set(ours) == set(scores[CASE].itertuples(index=False))
    for row in scores.itertuples():
        assert ours[row.game, row.treatment, row.model, row.window].table(row.split) == row.table


def test_every_published_estimate_lies_on_our_grid():
    for case in (case for treatment in TREATMENTS for case in treatment.cases()):
        grid = case.on_grid()[1]
        assert all(value in grid[case.names[symbol]] for symbol, value in case.published_symbols().items())


def test_three_of_the_papers_claims_do_not_follow_from_its_tables():
    scores = published("scores")
    table = results(scores[~scores["treatment"].str.endswith("_f")]).set_index(["data", "test"])
    assert table.loc[table["agrees"] == "NO", "p"].to_dict() == pytest.approx(
        {("serial ASYN_r", "PA < EWA"): 0.5, ("average ASYN_r", "EWA < PA"): 0.15, ("average SYN_r", "PA_l < PA"): 0.15}
    )
    assert improved_by_similarity(scores) == (48, 48)


@pytest.mark.parametrize(
    ("reading", "model", "expected"),
    [
        ("shocks on [-a, a]", "PA", 0.397),
        ("weight delta + (1 - delta f)", "EWA", 0.674),
        ("rho discounts old attractions", "EWA", 0.89),
    ],
)
def test_floors_match_an_independent_simulation(reading, model, expected):
    reading, case = next(each for each in READINGS if each.name == reading), Case(SERIAL, model, 1)
    assert floors.floor(reading, case, floors.play(reading, case, 10_000, 0)) == pytest.approx(expected, abs=0.012)


def test_a_floor_counts_the_slow_players_decisions_alone():
    shares = np.zeros((150, 2, 12))
    shares[:, 0, 0], shares[:, 1, :2] = 1, 0.5
    assert floors.floor(OURS, Case(Treatment("serial", "ASYN_f"), "PA", 1), shares) == pytest.approx(0.5 * 30 / 180)


def test_cross_learning_is_far_slower_than_payoff_assessment():
    rounds = convergence(16, 0, 1).set_index("learner")["round"].fillna(10**6)
    assert rounds.filter(like="Cross").min() > max(20 * rounds["PA, h=6"], 3 * rounds["PA, h=1"])


def test_the_command_reports_and_draws(command, tmp_path):
    done = command("reproduce", "chen-khoroshilov", "--games", "serial", "--groups", 3000, "--workers", 1)
    assert done.returncode == 0, done.stderr
    assert "are not distributed" in done.stdout
    folder = tmp_path / "chen-khoroshilov"
    assert (folder / "figure-3.png").read_bytes().startswith(b"\x89PNG")
    p = pd.read_csv(folder / "results.csv").set_index(["data", "test"])["p"]
    assert p["serial ASYN_f", "PA < EWA"] == pytest.approx(0.0189, abs=5e-5)
    assert p["serial SYN_f", "PA < EWA"] == pytest.approx(0.0070, abs=0.001)
    scores = pd.read_csv(folder / "floors.csv")
    assert len(scores) == (published("scores")["game"] == "serial").sum()
    assert (
        (scores["ours"] - scores["published"]).max() < floors.MARGIN < (scores["printed"] - scores["published"]).max()
    )


@pytest.mark.parametrize(
    ("case", "near"),
    [
        (Case(SERIAL, "PA", 1), {"r": [0.7, 0.8, 0.9], "a": [1, 3, 5]}),
        (Case(SERIAL, "RL", 1), {"r": [0.9, 1], "lambda": [0.006, 0.008, 0.01]}),
        (Case(SERIAL, "EWA", 1), {"delta": [0.8, 1], "rho": [0.1, 0.3], "lambda": [0.006, 0.007, 0.008]}),
        (Case(MEDIAN, "PA", 6), {"r": [0.7, 0.9], "a": [0.06, 0.1, 0.14]}),
    ],
    ids=["PA", "RL", "EWA", "median"],
)
def test_calibration_tells_simulated_subjects_parameters_from_their_neighbours(simulated_table, case, near):
    env, truth = case.treatment.env, case.published_symbols()
    subjects = simulated_table(env, case.learner(truth), runs=600, seed=7)
    data, grid = (
        evaluation.read_choices(subjects, env, actions="positions"),
        {case.names[k]: v for k, v in near.items()},
    )
    found = evaluation.fit(data, case.on_grid()[0], score="path_msd", grid=grid, workers=1).parameters
    assert found == {case.names[symbol]: value for symbol, value in truth.items()}


def test_the_whole_grid_recovers_nine_simulated_pairs():
    subjects = read_subjects(simulated_choices("PA", [SERIAL], seed=0), ["serial"])
    scorer = replace(PathMSD.of(subjects.data[SERIAL]), groups=300).of_units(np.arange(9))
    found = procedure.calibrate(Case(SERIAL, "PA", 1), scorer, paper.Settings(workers=1))
    assert found == {"r": 0.8, "a": pytest.approx(3, abs=1)}


@pytest.fixture(scope="module")
def choices():
    treatments = [Treatment(game, name) for game in ("serial", "average") for name in ("SYN_f", "SYN_r")]
    return simulated_choices("PA", [*treatments, MEDIAN], seed=0).query("session <= 11")


def test_a_file_of_choices_gives_all_tables_and_says_whose_they_are(choices, tmp_path):
    choices.to_csv(tmp_path / "choices.csv", index=False)
    found = paper.from_choices(tmp_path / "choices.csv", paper.Settings(groups=10, workers=1))
    written = {path.name for path in found.save(tmp_path / "out")}
    assert {"figure-1.png", "figure-2.png", *(f"table-{each}.csv" for each in published("scores")["table"])} <= written
    assert written <= set(paper.FILE_NAMES)
    assert all("simulated PA subjects" in drawing.title for drawing in found.drawings)
    first = pd.read_csv(tmp_path / "out" / "table-I.csv", index_col="unit")
    assert set(first["source"]) == {"simulated PA subjects"}
    assert list(first.index[:10]) == [*"123456789", "mean"]
    assert first.loc["r", "serial SYN_f PA"] == pytest.approx(0.8, abs=0.11)
    held_out = found.tables["scores"].query("table == 'II'").groupby("model")["msd"].mean()
    assert held_out.idxmin() == "PA"


def test_held_out_units_do_not_move_the_estimates(choices):
    cohorts = choices[choices["treatment"] == str(MEDIAN)]
    changed = cohorts.assign(action=cohorts["action"].where(cohorts["session"] <= 2, 0.1))
    one, other = (paper.from_choices(each, paper.Settings(groups=1, workers=1)).tables for each in (cohorts, changed))
    assert one["parameters"].equals(other["parameters"])
    assert not one["scores"].equals(other["scores"])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda table: paper.from_choices(table.drop(columns="treatment")), "column named 'treatment'"),
        (lambda table: paper.from_choices(table.assign(treatment="SYN")), "'serial SYN_f'.*got 'SYN'"),
        (lambda table: paper.from_choices(table.query("treatment == 'serial SYN_r'")), "from serial SYN_f"),
        (lambda table: paper.from_choices(table.assign(action=13)), "serial SYN_f.*got '13'"),
        (
            lambda table: paper.from_choices(table.head(9), paper.Settings(games=["median"])),
            "no choices in the games 'median'",
        ),
        (lambda table: paper.Settings(games=["chess"]), "'median'; got 'chess'"),
        (lambda table: paper.Settings(groups=0), "groups must be .*got 0"),
        (lambda table: paper.from_simulated_subjects("Q"), "'RL'; got 'Q'"),
    ],
)
def test_bad_input_is_named(choices, attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt(choices)


def test_the_command_prints_its_tables_as_json(command, tmp_path):
    done = command("reproduce", "chen-khoroshilov", "--games", "serial", "--groups", 12, "--workers", 1, "--json")
    written = pd.read_csv(tmp_path / "chen-khoroshilov/floors.csv")["ours"].tolist()
    assert [row["ours"] for row in json.loads(done.stdout)["floors"]] == pytest.approx(written, abs=1e-6)
