"""Fits to the path MSD. All subjects are simulated, unless a test loads a study."""

from dataclasses import replace

import numpy as np
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import Reinforcement
from evaluation.scores.path import PathMSD

TRUTH = Reinforcement(discount=0.7, precision=0.3)


def test_every_seed_fits_as_well_as_the_truth_among_three_optima():
    data = evaluation.simulate_choices(lie.prisoners_dilemma(rounds=20), TRUTH, 2000)
    fits = [evaluation.fit(data, "reinforcement", score="path_msd", seed=seed, workers=1) for seed in range(3)]
    closely = replace(PathMSD.of(data), groups=300_000)
    truth, *found = (closely.evaluate([each], 0)["by_unit"].mean() for each in (TRUTH, *(fit.learner for fit in fits)))
    assert max(found) < truth + 1e-5
    assert fits[0].estimates["low"][0] < 0.7 < fits[0].estimates["high"][0]


def test_the_held_out_score_is_the_same_on_every_seed():
    data, games = evaluation.load_dataset("selten_chmura"), ["game 6", "game 7", "game 10"]
    boards = [evaluation.benchmark(data, ["modified-ewa"], seed=seed, validation=games, workers=1) for seed in range(3)]
    assert np.ptp([board.table["path_msd"].item() for board in boards]) < 0.003


def test_residuals_add_up_to_the_score_less_its_floor():
    env = lie.matrix_game([[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], continuation=0.7, rounds=8)
    score = replace(PathMSD.of(evaluation.simulate_choices(env, "inertia", 9)), groups=200)
    gap = score.by_unit([TRUTH], 1, 3).mean() - score.references()["floor"].mean()
    assert (score.residuals([TRUTH], 1, 3) ** 2).sum() == pytest.approx(gap)


def test_what_the_data_cannot_settle_gets_a_wide_interval():
    found = evaluation.recover_parameters(
        lie.prisoners_dilemma(rounds=5), TRUTH, sessions=5, repeats=2, score="path_msd", workers=1
    )
    assert found.loc["discount", "width"] > 0.9
