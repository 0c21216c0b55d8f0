import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Inertia, Reinforcement, make_learner
from evaluation.comparison.power import rivals
from evaluation.fitting.objective import Objective
from evaluation.fitting.search import landmarks
from evaluation.results.statistics import share_interval
from evaluation.scores.catalog import SCORES

ENV = lie.chicken(rounds=20)


@pytest.mark.parametrize(
    ("name", "score"), [("reinforcement", "step_msd"), ("inertia", "log_loss"), ("memory-one", "step_msd")]
)
def test_experiments_side_by_side_get_the_benchmarks_held_out_scores(name, score):
    truth, learner = Reinforcement(discount=0.7, precision=0.6), make_learner(name)
    data, pilot = (evaluation.simulate_choices(ENV, truth, count, seed=seed) for seed, count in enumerate((15, 100)))
    starts = landmarks(Objective.of(SCORES[score].of(pilot), learner, 0), 0) if name != "memory-one" else None
    held_out = rivals.cross_validated(SCORES[score].of(data), learner, 3, starts, 0)[1]
    board = evaluation.benchmark(data.select(units=data.units[5:10]), [name], scores=[score], workers=1)
    assert held_out.by_unit == pytest.approx(board.by_unit(score)[name].to_numpy(), abs=3e-3)
    assert held_out.parameters == board.fits["identified"].max()
    assert held_out.optimism == pytest.approx(board.table[score][0] - board.fits["in_sample"].dropna().item(), abs=2e-3)


def test_power_is_that_of_a_t_test_where_nothing_is_fitted():
    """Per decision the truth gains 0.18 or loses 0.22 against chance, and a pair makes 38 such decisions."""
    found = evaluation.power(
        ENV, Inertia(stay=0.6), ["random"], [10, 30], model=Inertia(stay=0.6), repeats=300, workers=1
    )
    shift = 0.02 / (0.4 * np.sqrt(0.6 * 0.4 / 38))
    for row in found.table.itertuples():
        expected = stats.nct.sf(stats.t.ppf(0.975, row.sessions - 1), row.sessions - 1, shift * np.sqrt(row.sessions))
        assert row.low - 0.02 < expected < row.high + 0.02


def test_without_a_true_difference_power_is_at_most_the_size():
    assert evaluation.power(ENV, "inertia(stay=0.5)", ["random"], [8], repeats=200, workers=1).table["power"][0] <= 0.05
    assert evaluation.power(ENV, "inertia", ["inertia"], [8], repeats=20, workers=1).table["power"][0] == 0
    found = evaluation.power(ENV, "inertia", vary={"stay": "treatment"}, sessions=[8], repeats=60, workers=1)
    assert found.table["low"][0] < 0.05


def test_an_effect_is_found_however_it_is_stated():
    low, high = Inertia(stay=0.3), Inertia(stay=0.9)
    fitted = evaluation.fit(
        evaluation.simulate_choices(ENV, [low, high], 20), "inertia", vary={"stay": "role"}, workers=1
    )
    for truth, vary in [
        ("inertia", [0.3, 0.9]),
        ({"a": low, "b": high}, "treatment"),
        ([low, high], "role"),
        (fitted, "role"),
    ]:
        assert (
            evaluation.power(ENV, truth, vary={"stay": vary}, sessions=[10], repeats=3, workers=1).table["power"][0]
            == 1
        )


def test_individual_differences_cost_power():
    found = [
        evaluation.power(
            ENV, truth, vary={"stay": [0.55, 0.75]}, sessions=[12], model="inertia", repeats=20, workers=1
        ).table["power"][0]
        for truth in ("inertia", "individual-inertia(heterogeneity=0.3)")
    ]
    assert found[0] > found[1] + 0.25


def test_too_few_sessions_are_named():
    found = evaluation.power(ENV, "inertia", vary={"stay": [0.1, 0.9]}, sessions=[1, 3])
    assert found.table[["power", "high"]].eq(0).all(axis=None)
    assert ["needs 3 independent pairs" in found.notes[0], "two independent pairs in each" in found.notes[1]] == [
        True
    ] * 2
    assert not evaluation.power(lie.chicken(rounds=5, groups=3), "inertia", ["random"], [1], repeats=1, workers=1).notes


def test_the_interval_is_clopper_and_pearsons():
    expected = [stats.binomtest(hits, 20).proportion_ci() for hits in (0, 7, 20)]
    assert np.transpose(share_interval(np.array([0, 7, 20]), 20)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "exactly one"),
        ({"rivals": ["ewa"]}, "needs forgone"),
        ({"rivals": ["random"], "sessions": [0]}, "each number of sessions"),
        ({"vary": {"stay": [0.5]}}, "two or more treatments"),
        ({"vary": {"stay": "age"}}, "'treatment', 'role'"),
        ({"vary": {"rate": "role"}}, "cannot vary"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(options, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.power(ENV, "inertia", **options)


def test_the_command_equals_the_function_and_draws(command, tmp_path):
    asked = "--truth", "inertia(stay=0.65)", "--rivals", "random,reinforcement", "--sessions", "2,6", "--repeats", 9
    done = command("power", "chicken(rounds=20)", *asked, "--out", "out", "--json", "--workers", 1)
    here = evaluation.power(ENV, "inertia(stay=0.65)", ["random", "reinforcement"], [2, 6], repeats=9, workers=1)
    pd.testing.assert_frame_equal(pd.DataFrame(json.loads(done.stdout)["by_test"]), here.by_test, check_dtype=False)
    assert "Simulating experiments" in done.stderr
    assert (tmp_path / "out/power.png").stat().st_size > 5_000
