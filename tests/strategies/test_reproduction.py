"""The two phases, the distance, rules of behaviour, and the command."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import evaluation
import limited_info_envs as lie
from baseline_learners.strategies import FixedMachine, StrategyGammaBeliefs, name_of
from evaluation.command.app import app
from evaluation.reproductions.ioannou_romero import (
    FirstPhase,
    best_fitting,
    ending,
    held_out_distances,
    paper,
    payoff_distance,
    payoff_shares,
    reproduce,
    two_phases,
)
from evaluation.reproductions.ioannou_romero.held_out import cross_validated
from evaluation.reproductions.ioannou_romero.people import pairs_of


@pytest.fixture
def short_first_phase(monkeypatch):
    monkeypatch.setattr(paper, "PAPER", FirstPhase(matches=1, longest=100))


@pytest.mark.parametrize(
    ("game", "usual"),
    [("prisoners_dilemma", "AA"), ("battle_of_the_sexes", "AB BA"), ("stag_hunt", "AA"), ("chicken", "AA")],
)
def test_self_tuning_ewa_over_strategies_ends_as_published(game, usual):
    played = two_phases(paper.GAMES[game], "strategy-self-tuning-ewa", 90)
    assert payoff_shares(played.payoffs, 0.5).idxmax() == (3, 3)
    assert pd.Series([ending(pair) for pair in np.moveaxis(played.actions, 2, 0)]).mode()[0] == usual
    if game == "prisoners_dilemma":
        assert pd.Series([name_of(first) for first, _ in played.machines]).mode()[0] == "grim-trigger"


def test_pairs_part_once_their_payoffs_have_settled():
    def settled(longest, error=0):
        phase = FirstPhase(matches=2, longest=longest, calm=3)
        return two_phases(lie.chicken(), FixedMachine(error=error), 15, first_phase=phase).settled

    assert (settled(300), settled(400), settled(400, error=0.5)) == (0, 1, 0)


def test_experience_carries_over_and_seats_are_kept_in_an_asymmetric_game():
    env = lie.matrix_game([[0, 0, 0], [1, 1, 1]], [[0, 0, 1], [0, 0, 1]])
    learner = StrategyGammaBeliefs(precision=100, block=1000)
    fresh, versed = (two_phases(env, learner, 40, first_phase=FirstPhase(matches=n, longest=50)) for n in (0, 2))
    assert fresh.payoffs.mean() < 0.7
    assert versed.payoffs.mean() > 0.9


@pytest.mark.parametrize("learner", ["self-tuning-ewa", "i-saw", "reinforcement"])
def test_without_a_first_phase_it_is_an_ordinary_simulation(learner):
    env = lie.matrix_game([[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], rounds=20, feedback="full")
    played = two_phases(env, learner, 50, 3, FirstPhase(population=2, matches=0))
    assert np.array_equal(played.actions, evaluation.simulate(env, learner, runs=50, seed=3, trajectories=True).actions)


def test_the_distance_worked_by_hand():
    model, people = [[3.1, 2.75, 2.0, 1.0], [2.9, 3.2, 2.2, 4.0]], [[3, 4], [3, 1]]
    assert payoff_distance(model, people) == pytest.approx(math.sqrt(0.25**2 + 2 * 0.125**2))
    assert payoff_distance(model, people, symmetric=False) == pytest.approx(math.sqrt(2 * 0.25**2 + 0.5**2))


def test_a_held_out_unit_has_no_say_in_its_own_prediction():
    # Each unit is predicted by the candidate that fits the other, so 3 pairs to 1 are predicted as 1 to 3.
    distance = cross_validated(np.eye(2), np.diag([3.0, 1.0]), [np.array([0]), np.array([1])], np.ones((1, 2)))
    assert distance == pytest.approx([math.sqrt(0.5)])


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        ([(0, 0)] * 28 + [(1, 1)] * 2, "AA"),
        ([(1, 0)] * 30, "AB"),
        ([(1, 0), (0, 1)] * 15, "AB BA"),
        ([(0, 0)] * 15 + [(1, 1)] * 12, "none"),
    ],
)
def test_endings(rounds, expected):
    assert ending(np.array(rounds)) == expected


def test_machines_that_fit_alike_share_the_credit():
    found = dict(best_fitting(np.array([(0, 1), (1, 1), (1, 1)])))
    assert found["tit-for-tat"] == found["grim-trigger"] > 0
    assert "cooperator" not in found
    assert sum(found.values()) == pytest.approx(1)


def test_peoples_pairs_have_the_published_counts(study):
    pairs = pairs_of(study("long_dilemma", "fixed"))
    assert len(pairs.actions) == 46
    assert np.mean([(each == 0).all(axis=1).mean() for each in pairs.actions]) == pytest.approx(0.453, abs=0.001)
    assert len(pairs_of(study("chicken", "full")).actions) == 88
    with pytest.raises(lie.InputError, match="fixed pairs"):
        pairs_of(study("long_dilemma", "rematched"))


@pytest.mark.usefixtures("short_first_phase")
@pytest.mark.parametrize("units", [4, 40])
def test_the_held_out_distance_favours_the_version_that_plays_like_the_data(units, simulated_table):
    env = lie.prisoners_dilemma([[300, 100], [400, 200]], feedback="full")
    data = evaluation.read_choices(simulated_table(env, FixedMachine("defector"), runs=units), env)
    action, _, difference = held_out_distances(data, ["gamma-beliefs"], 60, workers=1).itertuples()
    assert action.held_out == 0
    assert difference.held_out > 0.2
    assert (difference.low > 0.2) if units == 40 else np.isnan(difference.low)


@pytest.mark.usefixtures("short_first_phase")
def test_the_command_computes_the_table_from_a_file(tmp_path, simulated_table):
    tables = {"Prisoners Dilemma": lie.prisoners_dilemma(), "stag_hunt": lie.stag_hunt()}
    rows = [simulated_table(env, FixedMachine("defector")).assign(treatment=name) for name, env in tables.items()]
    pd.concat(rows).to_csv(file := tmp_path / "simulated.csv", index=False)
    arguments = ["--pairs", "30", "--workers", "1", "--choices", str(file), "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(app, ["reproduce", "ioannou-romero", *arguments], catch_exceptions=False)
    assert "published" in result.stdout
    assert "0.228" in result.stdout
    assert repr(evaluation.load_result(tmp_path / "out")) in result.stdout
    assert {"payoffs.png", "checks.png", "machines.png"} <= {path.name for path in (tmp_path / "out").iterdir()}
    outcomes = pd.DataFrame(json.loads((tmp_path / "out" / "result.json").read_text())["outcomes"])
    assert outcomes["published_distance"].count() == 24
    assert set(outcomes.dropna(subset="distance")["game"]) == {"prisoners_dilemma", "stag_hunt"}
    by_case = outcomes.set_index(["check", "game", "model", "version"])["distance"]
    assert by_case["main", "prisoners_dilemma", "gamma-beliefs", "action"] == 0
    assert by_case["main", "prisoners_dilemma", "gamma-beliefs", "strategy"] > 0.3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("session,group,subject,role,round,action,payoff\n1,1,1,0,1,0,3\n", "treatment column"),
        ("treatment,session,group,subject,role,round,action,payoff\npoker,1,1,1,0,1,0,3\n", "got 'poker'"),
        ("treatment,session,group,subject,role,round,action,payoff\nchicken,1,1,1,0,1,0,3\n", "two people"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_before_any_simulation(tmp_path, text, message):
    (file := tmp_path / "choices.csv").write_text(text)
    with pytest.raises(lie.InputError, match=message):
        reproduce(choices=file)
