"""What a board calls significant. All subjects are simulated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Inertia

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


@pytest.mark.parametrize("column", ["simulation_error", "in_sample"])
def test_errors_that_all_units_share_widen_a_difference(column):
    board = board_of(6)
    first = board.differences.iloc[0]
    # Either is made to add a variance of 0.01.
    shift = {"simulation_error": 0.1, "in_sample": np.sqrt(0.02)}[column] * (board.fits["learner"] == first["better"])
    wider = replace(board, fits=board.fits.assign(**{column: board.fits[column] + shift})).differences.iloc[0]
    errors = [(row["high"] - row["difference"]) / stats.t.ppf(0.975, 5) for row in (first, wider)]
    assert errors[1] ** 2 - errors[0] ** 2 == pytest.approx(0.01, rel=1e-3)
