"""The recurrent rival. All subjects are simulated, except in the test against the reference network."""

import numpy as np
import pytest
import torch

import evaluation
import limited_info_envs as lie
from baseline_learners import RecurrentNetwork
from baseline_learners.networks import recurrent, recurrent_training
from baseline_learners.testing import check_learner
from evaluation.scores.step import LogLoss

ENV = lie.matrix_game([[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], rounds=20, feedback="full")


@pytest.fixture(scope="module")
def data():
    return evaluation.simulate_choices(ENV, "inertia(stay=0.8)", 40)


@pytest.fixture(scope="module")
def fitted(data):
    return evaluation.fit(data, RecurrentNetwork(networks=1), workers=1).learner


def test_it_comes_close_to_the_true_rule_on_new_subjects(fitted):
    fresh = evaluation.simulate_choices(ENV, "inertia(stay=0.8)", 100, seed=1)
    own, truth = (evaluation.score(fresh, each)["log_loss"].mean() for each in (fitted, "inertia(stay=0.8)"))
    assert truth - 0.01 < own < truth + 0.04
    check_learner(fitted, ENV)


def test_play_equals_the_network_that_torch_trained(data, fitted):
    (gates,), (outputs,), units = fitted.gates, fitted.outputs, fitted.units
    network = recurrent_training._Network(gates.shape[1] - units - 1, units, 3)
    values = (
        gates[:, : -units - 1],
        gates[:, -units - 1 : -1],
        gates[:, -1],
        0 * gates[:, -1],
        outputs[:, :-1],
        outputs[:, -1],
    )
    network.load_state_dict(dict(zip(network.state_dict(), map(torch.tensor, values), strict=True)))
    score = LogLoss.of(data, "own", "full")
    sequences = [
        recurrent_training._Sequences(
            *map(torch.tensor, (fitted._sequence(b, 3), b.action.astype(int), b.scored)), b.seat.actions
        )
        for b in score.batches
    ]
    assert network.loss(sequences).item() == pytest.approx(score.evaluate([fitted], 0)["by_unit"].mean(), abs=1e-4)


def test_a_seed_fixes_the_fit_and_torchs_own_generator_is_left_alone(data, fitted):
    before = torch.random.get_rng_state()
    assert np.array_equal(evaluation.fit(data, RecurrentNetwork(networks=1), workers=1).learner.gates, fitted.gates)
    assert torch.equal(before, torch.random.get_rng_state())


def test_what_it_cannot_do_is_named(data, fitted, monkeypatch):
    with pytest.raises(lie.InputError, match="fitted to 3 actions, and cannot play 12"):
        evaluation.simulate(lie.serial_cost(), fitted, runs=2)
    with pytest.raises(lie.InputError, match="sizes of one fit"):
        evaluation.simulate(ENV, fitted.replace(units=3), runs=2)
    with pytest.raises(lie.InputError, match="overall frequencies"):
        evaluation.fit(evaluation.load_dataset("selten_chmura"), "recurrent-network", workers=1)
    monkeypatch.setattr(recurrent, "find_spec", lambda name: None)
    with pytest.raises(lie.InputError, match=r'pip install "\.\[torch\]"'):
        evaluation.fit(data, "recurrent-network")


def test_it_beats_a_plain_gru_on_el_farol(study):
    board = evaluation.benchmark(
        study("el_farol", "only score"), ["recurrent-network"], scores=["step_msd"], folds=4, workers=1
    )
    assert board.table["step_msd"].item() < 0.388
