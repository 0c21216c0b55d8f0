"""Predictions from a design, the measures behind them, and what the generalist must show."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import Generalist, make_learner
from baseline_learners.networks.generalist.dispositions import PRIORS
from baseline_learners.networks.generalist.shipped import shipped
from evaluation.prediction import rehearsal
from evaluation.prediction.evidence import distance, evidence_in, shares
from evaluation.prediction.likeness import nearest_study
from evaluation.prediction.moments import of_people, of_play
from evaluation.prediction.rehearsal import Estimates
from evaluation.prediction.track_record import TrackRecord
from evaluation.prediction.yardstick import distances
from evaluation.reproductions.chen_khoroshilov.implied import gaps
from evaluation.scores.outcomes import unit_means

SMALL, LARGE = (lie.volunteer(players=size, rounds=10, knows_game=True) for size in (2, 9))


@pytest.fixture(scope="module")
def found():
    return evaluation.predict({"=small": SMALL, "<b>large": LARGE})


def test_the_distance_by_hand():
    """Half of the people are two steps of two away in one block, and the other block has thrice the decisions."""
    predicted, chosen = np.array([[[1.0, 0, 0]]] * 2), np.array([[[1.0, 0, 1]], [[3, 3, 0]]])
    assert distance(predicted, chosen, True) == pytest.approx(0.5 / 4 + 0.25 * 3 / 4)
    assert distance(predicted, chosen, False) == pytest.approx(0.5)


def test_people_and_play_are_counted_alike():
    design = lie.prisoners_dilemma(continuation=0.7, matches=6, groups=2).design
    learner = Generalist()
    chosen = of_people(evaluation.simulate_choices(design, learner, 20, seed=4).choices, design)
    for recorded, played in zip(chosen, of_play(design, learner, np.zeros(20, int), 4), strict=True):
        assert played == pytest.approx(recorded)


def test_a_pilot_that_stopped_early_is_compared_only_in_its_own_rounds():
    design = lie.prisoners_dilemma(rounds=40).design
    data = evaluation.simulate_choices(design, "inertia", 20, seed=4)
    (evidence,) = evidence_in(replace(data, choices=data.choices[data.choices["round"] <= 3]))
    played = evidence.summary(of_play(design, make_learner("inertia"), np.zeros(20, int), 4))[0]
    assert played[:4] == pytest.approx(evidence.observed[:4])


def test_intervals_by_hand():
    one = Estimates(pd.Series([0.9]), pd.DataFrame([[0.8, 1.0]]), pd.Series([0.0]), pd.Series([1.0]))
    other = one._replace(value=one.value - 0.5, possible=pd.DataFrame([[0.32, 0.48]]))
    assert one.interval(2).to_numpy()[0] == pytest.approx([0.9, 0.7, 1])
    assert one.less(other).interval(2).to_numpy()[0] == pytest.approx([0.5, 0.46, 0.54])


def test_a_study_has_no_part_in_its_own_intervals():
    record = TrackRecord.of({"outcomes": {"calm": [1.0], "wild": [9.0]}}, {"calm": [], "wild": []})
    assert (record.without("wild").factor("outcomes"), record.without("calm").factor("outcomes")) == (1, 9)
    assert [*record.without("wild").designs] == ["calm"]


def test_outcomes_are_those_of_the_generalists_play(found):
    assert [*found.outcomes] == ["treatment", "outcome", "value", "low", "high"]
    played = unit_means(evaluation.simulate_choices(LARGE, found.people, 400, seed=9), "all").mean()
    own = found.outcomes[found.outcomes["treatment"] == "<b>large"].set_index("outcome")
    assert own["value"].to_dict() == pytest.approx(played.to_dict(), abs=0.02)
    assert (own["low"] < own["value"]).all()
    assert (own["value"] < own["high"]).all()
    path = found.paths[found.paths["treatment"] == "<b>large"]
    assert (path["time"].tolist(), path["value"].mean()) == (
        [*range(1, 11)],
        pytest.approx(own["value"]["mean_action"]),
    )


def test_fewer_volunteer_in_larger_groups_and_equal_treatments_do_not_differ(found):
    assert found.differences.set_index("outcome")["high"]["mean_action"] < 0
    assert "'<b>large' is predicted to have lower mean action" in repr(found)
    same = evaluation.predict({"a": SMALL, "b": SMALL}, window=(6, 10))
    assert ((same.differences["low"] < 0) & (same.differences["high"] > 0)).all()
    assert "could go either way" in repr(same)


def test_the_seed_decides_the_result(found):
    again, other = (evaluation.predict({"=small": SMALL, "<b>large": LARGE}, seed=seed) for seed in (0, 1))
    assert again.as_json() == found.as_json() != other.as_json()


def test_a_saved_prediction_opens_whole_and_names_stay_text(found, tmp_path):
    found.save(tmp_path)
    opened = evaluation.load_result(tmp_path)
    assert (opened.as_json(), repr(opened)) == (found.as_json(), repr(found))
    assert "<b>large" not in (tmp_path / "prediction.html").read_text()
    assert "\n'=small," in (tmp_path / "predicted_outcomes.csv").read_text()


def test_actions_without_an_order_get_shares_and_a_share_is_not_compared_with_an_amount(monkeypatch):
    monkeypatch.setattr(rehearsal, "_MOST_PEOPLE", 300)
    games = {"two": SMALL, "row": lie.minimum_effort(rounds=4), "three": lie.matrix_game(np.eye(3), rounds=4)}
    found = evaluation.predict(games)
    assert "mean_action" not in {*found.differences["outcome"]}
    assert found.paths.query("treatment == 'three'").groupby(["role", "time"])["value"].sum().tolist() == pytest.approx(
        [1] * 8
    )
    assert len(found.plot().axes) == 8


def test_a_design_unlike_all_studies_is_named(found):
    studies = TrackRecord.shipped().designs
    assert nearest_study(lie.public_goods(feedback="forgone", knows_game=True).design, studies) == ("public_goods", [])
    crowd = lie.public_goods(players=40, feedback="forgone", knows_game=True, rounds=4)
    assert not found.unlike
    assert "is unlike all the studies" in repr(evaluation.predict(crowd))


def test_a_pilot_moves_the_people_towards_its_own_in_another_game():
    """Its subjects mind the others far more than is usual."""
    kind = Generalist(reasoner=shipped(None).position + 2 * np.isin([*PRIORS], ["care", "trust"]))
    played, planned = (lie.public_goods(players=size, feedback="forgone", knows_game=True) for size in (4, 3))
    truth = unit_means(evaluation.simulate_choices(planned, kind, 300), "all")["mean_action"].mean()
    unaided, aided = (
        abs(evaluation.predict(planned, pilot=pilot).outcomes["value"][0] - truth)
        for pilot in (None, evaluation.simulate_choices(played, kind, 40))
    )
    assert aided < unaided / 2


def test_power_takes_its_people_from_a_prediction(found):
    one, other = (
        evaluation.power(
            {"small": SMALL, "large": LARGE}, each, sessions=[8], outcome="mean_action", repeats=20, workers=1
        )
        for each in (found, "generalist")
    )
    pd.testing.assert_frame_equal(one.table, other.table)


@pytest.mark.parametrize(
    ("designs", "options", "message"),
    [
        ([SMALL, LARGE], {}, "a dict with one for each treatment"),
        ({}, {}, "the number of treatments"),
        ({"a": "chicken"}, {}, "expected an environment"),
        (lie.chicken(rounds=5000), {}, "5,000 rounds, and a prediction takes at most 2,000"),
        (SMALL, {"window": (5, 11)}, "last round"),
        (SMALL, {"left_out": "chess"}, "left_out"),
        (SMALL, {"pilot": "pilot.csv"}, "read_choices"),
        (SMALL, {"pilot": evaluation.load_dataset("selten_chmura")}, "only their overall frequencies"),
    ],
)
def test_slips_are_named(designs, options, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.predict(designs, **options)


def test_from_a_pilot_to_a_report_and_a_sample_size_by_command(command, simulated_table, tmp_path):
    simulated_table(lie.chicken(rounds=8), "inertia", runs=10).to_csv(tmp_path / "pilot.csv", index=False)
    games, pilot = ["a=chicken(rounds=8)", "b=stag_hunt(rounds=8)"], ["--pilot", "pilot.csv"]
    assert "give game=" in command("predict", *games, *pilot).stderr
    done = command("predict", *games, *pilot, "--game", "chicken(rounds=8)", "--out", "out", "--json")
    assert (
        evaluation.load_result(tmp_path / "out").people.reasoner.tolist()
        == json.loads(done.stdout)["people"]["reasoner"]
    )
    options = ["--outcome", "mean_action", "--sessions", 8, "--repeats", 5, "--workers", 1]
    assert "The chance of finding" in command("power", *games, "--truth", "out/prediction.json", *options).stdout


def test_the_yardsticks_give_the_known_figures_for_uniform_play(study):
    """These were worked out by a separate program."""
    assert distances(study("public_goods"), "random").item() == pytest.approx(0.261, abs=0.005)


@pytest.mark.release
def test_the_shipped_people_earn_the_papers_scores():
    assert gaps("random")["gap"].mean() == pytest.approx(0.204, abs=0.003)
    assert gaps("generalist")["gap"].mean() < 0.035


@pytest.mark.parametrize("protocol", [{}, {"groups": 6, "matching": "random"}])
def test_serial_beats_average_cost_and_asynchrony_lowers_equilibrium_play(protocol):
    def means(game, **pace):
        played = evaluation.simulate_choices(game(**protocol, **pace), "generalist", 300 // protocol.get("groups", 1))
        return unit_means(played, "all", ["equilibrium_share", "efficiency"]).mean()

    serial, slow = means(lie.serial_cost), means(lie.serial_cost, pace=(1, 5))
    assert (serial > means(lie.average_cost)).all()
    assert (slow > means(lie.average_cost, pace=(1, 5))).all()
    assert slow["equilibrium_share"] < serial["equilibrium_share"]


def test_late_cooperation_follows_the_shadow_of_the_future_as_peoples_does(study):
    designs = study("indefinite_dilemma").designs.values()
    late = [shares(of_play(each, Generalist(), np.zeros(30, int), 0).openings)[0, 1, :, 0].mean() for each in designs]
    assert (min(late), max(late)) == pytest.approx((0.07, 0.97), abs=0.15)
