"""All subjects here are simulated or invented."""

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import CountTable, IndividualDifferences, Inertia, MemoryOne
from baseline_learners.strategies import FixedMachine
from baseline_learners.testing import check_learner

QUICK = {"intervals": False, "workers": 1}


def person(actions, matches=1):
    return evaluation.read_choices(pd.DataFrame({"subject": 1, "match": matches, "action": actions, "payoff": 1}))


def test_the_pooled_table_by_hand():
    # Action 0 has 3 of 5 choices. After a 0 come 0, 0 and 1, and after a 1 comes 1.
    table = evaluation.fit(person([0, 0, 0, 1, 1]), MemoryOne(smoothing=2), **QUICK).learner.table
    overall = (3 + 2 * 0.5) / (5 + 2)
    assert table[:, 0] == pytest.approx([(1 + 2 * overall) / 3, (2 + 2 * overall) / 5, (0 + 2 * overall) / 3])


def test_a_persons_own_counts_by_hand_and_a_new_match_starts_a_new_context():
    # The forecasts are for: a first round, after 0, after 0 again, a first round again, and after 1.
    scores = evaluation.score(person([0, 0, 0, 1, 1], [1, 1, 1, 2, 2]), CountTable(trust=2))
    assert scores["log_loss"].item() == pytest.approx(-np.log([1 / 2, 1 / 2, 2 / 3, 1 / 3, 1 / 2]).mean())


def test_memory_one_recovers_tit_for_tat_from_own_payoffs():
    env = lie.prisoners_dilemma(rounds=50)
    choices = evaluation.simulate_choices(env, [FixedMachine("tit-for-tat"), "random"], sessions=20).choices
    data = evaluation.read_choices(choices.query("role == 0")[["session", "subject", "round", "action", "payoff"]])
    assert evaluation.benchmark(data, [MemoryOne], scores=["log_loss"], workers=1).table["log_loss"].item() < 0.02


def test_depth_is_chosen_where_it_pays_and_a_given_one_is_held():
    random = np.random.default_rng(0)
    rows = [
        (each, action, 1) for each in range(12) for action in np.resize(np.roll([0, 0, 0, 1], random.integers(4)), 24)
    ]
    data = evaluation.read_choices(pd.DataFrame(rows, columns=["subject", "action", "payoff"]))
    assert evaluation.fit(data, CountTable(own_depth=0), **QUICK).learner.depth >= 3
    assert evaluation.fit(data, CountTable(depth=2), **QUICK).learner.table.shape == (9, 2)


def test_own_counts_tell_people_apart():
    data = evaluation.simulate_choices(lie.chicken(rounds=60), Inertia(stay=np.resize([0.1, 0.9], 12)), sessions=12)
    scores = evaluation.benchmark(data, [CountTable(depth=1), MemoryOne], scores=["log_loss"], workers=1).table
    assert scores["log_loss"].tolist() == pytest.approx([0.4, np.log(2)], abs=0.08)
    assert scores["learner"].tolist() == ["count-table", "memory-one"]


def test_a_fitted_table_passes_the_check_and_plays_like_its_subjects():
    env = lie.matrix_game([[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], rounds=20)
    data = evaluation.simulate_choices(env, Inertia(stay=0.9), sessions=100)
    fitted = evaluation.fit(data, CountTable, **QUICK).learner
    check_learner(fitted, env)
    actions = evaluation.simulate(env, fitted, runs=500, trajectories=True).actions
    assert (actions[1:] == actions[:-1]).mean() == pytest.approx(0.9, abs=0.03)


def test_overall_frequencies_are_refused():
    with pytest.raises(lie.InputError, match="counts people's choices"):
        evaluation.fit(evaluation.load_dataset("selten_chmura"), "count-table")


def test_individual_differences_cannot_hide_that_a_table_was_never_counted():
    with pytest.raises(lie.InputError, match="fit it first"):
        IndividualDifferences(MemoryOne())
