"""What a board calls significant. All subjects are simulated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Hierarchy, Inertia
from evaluation.results import tables
from evaluation.results.statistics import HeldOut, paired_test

FIXED = {str(stay): Inertia(stay=stay) for stay in (0.55, 0.7, 0.8, 0.95)}


def board_of(sessions):
    data = evaluation.simulate_choices(lie.chicken(rounds=60), Inertia(stay=0.75), sessions)
    return evaluation.benchmark(data, FIXED, scores=["log_loss"], workers=1)


def test_differences_are_scipys_paired_t_tests():
    board = board_of(6)
    wide = board.by_unit("log_loss")
    assert len(board.differences) == 6
    for row in board.differences.itertuples():
        theirs = stats.ttest_rel(wide[row.worse], wide[row.better])
        assert (row.low, row.high, row.p) == pytest.approx((*theirs.confidence_interval(), theirs.pvalue), rel=1e-4)
        assert row.difference > 0
    assert board.differences["p_holm"].min() == pytest.approx(6 * board.differences["p"].min())


def test_equal_learners_are_told_apart_once_in_twenty_over_all_pairs():
    board, random = board_of(4), np.random.default_rng(0)
    fits = board.fits.assign(in_sample=np.nan)
    drawn = (board.units.assign(value=random.normal(size=len(board.units))) for _ in range(300))
    wrong = [replace(board, units=units, fits=fits).tests["significant"].any() for units in drawn]
    assert 0.01 < np.mean(wrong) < 0.07


def test_four_units_can_show_a_large_gap_and_two_cannot():
    data = evaluation.simulate_choices(lie.chicken(rounds=200), Inertia(stay=0.9), 4)
    assert evaluation.benchmark(data, ["inertia", "random"], scores=["log_loss"], workers=1).tests["significant"].item()
    two = board_of(2)
    assert two.differences["p"].isna().all()
    assert "too few" in repr(two)


def test_a_unit_in_several_treatments_is_scored_over_all_its_decisions():
    parts = [
        evaluation.simulate_choices(lie.chicken(rounds=n), Inertia(stay=s), 4).choices for n, s in ((5, 0), (20, 1))
    ]
    table = pd.concat([part.assign(treatment=name) for name, part in zip("ab", parts, strict=True)])
    data = evaluation.read_choices(table, lie.chicken(rounds=20))
    board = evaluation.benchmark(data, [FIXED["0.8"]], scores=["log_loss"], hold_out="treatments", workers=1)
    by_hand = -np.log([0.5] * 2 + [0.2] * 4 + [0.8] * 19).mean()
    assert board.units["value"].tolist() == pytest.approx([by_hand] * 4)


def test_the_noise_of_simulation_widens_a_difference():
    board = board_of(6)
    first = board.differences.iloc[0]
    noise = 0.1 * (board.fits["learner"] == first["better"])
    wider = replace(board, fits=board.fits.assign(simulation_error=noise)).differences.iloc[0]
    errors = [(row["high"] - row["difference"]) / stats.t.ppf(0.975, 5) for row in (first, wider)]
    assert errors[1] ** 2 - errors[0] ** 2 == pytest.approx(0.01, rel=1e-3)


@pytest.mark.parametrize(("parameters", "is_students"), [(2, False), (5_000, True)])
def test_overfitting_counts_as_noise_only_as_far_as_a_chi_square_varies(parameters, is_students):
    gaps = np.array([0.09, 0.1, 0.12, 0.09])
    low, high, p = paired_test(HeldOut(0 * gaps, 0, 0.2, parameters), HeldOut(gaps))
    if is_students:
        assert p == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue)
    else:
        assert (low, high, p) == pytest.approx((*stats.norm.interval(0.95, 0.1, 0.1), 2 * stats.norm.sf(1)))


def test_a_network_that_overfits_is_still_found_better():
    people = Hierarchy("reinforcement", discount=0.5, precision=0.4, precision_spread=0.7)
    data = evaluation.simulate_choices(lie.chicken(rounds=15, groups=4, matching="random"), people, 6)
    board = evaluation.benchmark(data, ["generalist", "inertia"], scores=["step_msd"], folds=3, workers=1)
    assert board.could_be_best("step_msd") == ["generalist"]
    assert board.tests["p"].item() == pytest.approx(stats.ttest_rel(*board.by_unit("step_msd").to_numpy().T).pvalue)


def test_poor_rivals_change_nothing_for_the_contenders():
    data = evaluation.simulate_choices(lie.chicken(rounds=60), Inertia(stay=0.75), 8)
    poor = {f"poor {stay}": Inertia(stay=stay) for stay in (0.05, 0.1, 0.15, 0.2, 0.25)}
    few, many = (evaluation.benchmark(data, each, scores=["log_loss"], workers=1) for each in (FIXED, FIXED | poor))
    pd.testing.assert_frame_equal(many.contenders[:4], few.contenders)
    assert {*few.could_be_best("log_loss")} == {"0.7", "0.8"}
    assert [row[1].endswith("*") for row in tables.scores(few).rows] == [True, True, False, False, False]


def test_the_best_of_equal_learners_is_ruled_out_once_in_twenty():
    board, random = board_of(5), np.random.default_rng(0)
    drawn = (board.units.assign(value=random.normal(size=len(board.units))) for _ in range(300))
    fits = board.fits.assign(in_sample=np.nan)
    kept = ["0.7" in replace(board, units=units, fits=fits).could_be_best("log_loss") for units in drawn]
    assert 0.93 < np.mean(kept) < 1
