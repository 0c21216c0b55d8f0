"""A report says only what was done. All subjects are simulated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import evaluation
import limited_info_envs as lie
from baseline_learners import Inertia
from evaluation.results.figures import panels_of
from evaluation.results.summary import answer, methods
from evaluation.results.tables import report_tables

ENV = lie.chicken(rounds=20)
STEPS = {"scores": ["step_msd"], "workers": 1}


@pytest.fixture(scope="module")
def data():
    return evaluation.simulate_choices(ENV, "inertia(stay=0.85)", 6)


@pytest.mark.parametrize("seed", range(5))
def test_no_model_is_called_best_on_noise(seed):
    noise = evaluation.simulate_choices(ENV, "random", 8, seed=seed)
    text = " ".join(answer(evaluation.benchmark(noise, ["inertia", "reinforcement", "random"], **STEPS)))
    assert text.startswith("No model is shown to predict better than chance.")
    assert "predicts best" not in text


def test_a_clear_winner_is_named(data):
    text = " ".join(answer(evaluation.benchmark(data, ["inertia", "random"], **STEPS)))
    assert text.startswith("The model that predicts best is inertia.")


@pytest.mark.parametrize(
    ("learners", "options", "said", "unsaid"),
    [
        (
            ["inertia(stay=0.8)", "random"],
            {},
            ["No parameter was estimated"],
            ["fold", "simulation", "optimism", "Holm"],
        ),
        (
            ["inertia", "random"],
            {},
            ["parameters of inertia were estimated anew in each fold", "optimism"],
            ["simulation"],
        ),
        (
            ["inertia", "random"],
            {"validation": ["0", "1", "2"]},
            ["estimated once", "over 3 independent"],
            ["fold", "optimism"],
        ),
        (["inertia"], {"hold_out": "rounds"}, ["The free parameters were estimated once"], ["fold", "compared"]),
        (["inertia", "random"], {"validation": ["0"]}, [], ["compared", "mean over"]),
        (
            ["inertia", "random", "reinforcement(discount=1, precision=1)"],
            {"scores": ["path_msd"]},
            ["noise of simulation", "Holm", "No parameter"],
            ["step MSD"],
        ),
    ],
)
def test_the_methods_follow_what_was_done(data, learners, options, said, unsaid):
    text = methods(evaluation.benchmark(data, learners, **STEPS | options))
    assert [each for each in said if each not in text] == [each for each in unsaid if each in text] == []


def test_without_simulation_no_panel_or_caption_pretends_that_models_played(data, tmp_path):
    board = evaluation.benchmark(data, ["inertia", "random"], **STEPS)
    assert [panel.title for panel in panels_of(board)["checks"]] == ["Calibration of forecasts"]
    board.save(tmp_path)
    assert "play each other" not in (tmp_path / "report.html").read_text()
    assert "same parameters for everybody" in report_tables(board)["parameters"].caption


def test_a_game_without_a_pure_equilibrium_has_no_share_of_it():
    pennies = lie.matrix_game([[1, 0], [0, 1]], [[0, 1], [1, 0]], rounds=5)
    found = evaluation.measure_outcomes(evaluation.simulate_choices(pennies, "random", 2))
    assert found[["equilibrium_share", "converged", "time_to_converge"]].isna().all(axis=None)
    never = evaluation.simulate_choices(lie.prisoners_dilemma(rounds=5), "fixed-machine(machine=cooperator)", 2)
    assert evaluation.measure_outcomes(never)["equilibrium_share"].tolist() == [0, 0]


def test_treatments_share_their_axes():
    games = {"long": lie.serial_cost(rounds=12), "short": lie.serial_cost(rounds=6)}
    parts = [
        evaluation.simulate_choices(env, people, 4).choices.assign(
            treatment=name, session=lambda rows, name=name: name + rows["session"].astype(str)
        )
        for (name, env), people in zip(games.items(), ("inertia(stay=0.99)", "random"), strict=True)
    ]
    board = evaluation.benchmark(
        evaluation.read_choices(pd.concat(parts), games, actions="positions"), "random", workers=1
    )
    for draw in (evaluation.plot_paths, lambda board, name, ax: evaluation.plot_check(board, "switching", name, ax=ax)):
        one, other = (draw(board, name, ax=Figure().subplots()) for name in games)
        assert (*one.get_xlim(), *one.get_ylim()) == pytest.approx((*other.get_xlim(), *other.get_ylim()))


@pytest.mark.parametrize("protocol", [{"rounds": 30}, {"continuation": 0.85, "matches": 5}], ids=["fixed", "random"])
def test_a_true_model_passes_although_people_miss_rounds_and_leave_early(protocol):
    env, truth, random = lie.chicken(**protocol), Inertia(stay=0.85), np.random.default_rng(0)
    rows = evaluation.simulate_choices(env, truth, 500).choices
    step = rows.groupby(["session", "subject"]).cumcount()
    kept = (step < np.where(rows["session"] % 2, 8, 1000)) & ((step == 0) | (random.random(len(rows)) > 0.3))
    data = replace(evaluation.simulate_choices(env, truth, 1), choices=rows[kept].reset_index(drop=True))
    checks = evaluation.predictive_checks(data, {"true": truth}, workers=1).query(
        "check in ('switching', 'runs', 'spread')"
    )
    people, model = (checks[checks["source"] == each].set_index(["check", "x"]) for each in ("people", "true"))
    assert ((model["value"] - people["value"]).abs() <= 0.005 + 1.7 * (people["high"] - people["value"])).all()
