"""What is saved loads back as it was."""

import json
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import (
    LEARNERS,
    ByRole,
    IndividualDifferences,
    Inertia,
    Mixture,
    from_policy,
    make_learner,
    parameter,
)
from baseline_learners.storage import as_stored, from_stored
from baseline_learners.strategies import Machine
from evaluation.reproductions import calvano, chen_khoroshilov

ENV = lie.prisoners_dilemma(rounds=12, feedback="full")


class Mine(Inertia):
    spare = parameter(0.5, 0, 1, search=False)


class WithSecret(Inertia):
    def __init__(self, secret=0, **given):
        super().__init__(**given)
        self.secret = secret


@pytest.fixture(scope="module")
def data():
    return evaluation.simulate_choices(lie.chicken(rounds=20), ["reinforcement", "inertia(stay=0.8)"], sessions=5)


def assert_same_fields(loaded, saved, but=()):
    assert type(loaded) is type(saved)
    for name in {field.name for field in fields(saved)} - {*but}:
        one, other = getattr(loaded, name), getattr(saved, name)
        if isinstance(other, pd.DataFrame):
            assert list(one) == list(other)
            assert one.astype(object).fillna("").values.tolist() == other.astype(object).fillna("").values.tolist()
        else:
            assert one == other or (np.isnan(one) and np.isnan(other))
    assert repr(loaded) == repr(saved)


FITS = {
    "nothing to fit": ("random", {}),
    "an assumed range": ("roth-erev", {"score": "step_msd"}),
    "by person": ("inertia", {"by": "person"}),
    "effects": ("inertia", {"vary": {"stay": "role"}}),
    "a hierarchy": ("inertia", {"by": "hierarchical"}),
    "individual differences": (IndividualDifferences("inertia", types=8), {}),
    "a mixture": (Mixture(["inertia", "cooperator", Machine([1], [[0, 0]])]), {}),
    "a learner for each role": (ByRole(["reinforcement(discount=0.9)", "inertia"]), {}),
    "a table": ("count-table", {}),
    "an adapted generalist": ("generalist(left_out=chicken)", {}),
    "a class of one's own": (Mine(spare=0.2), {}),
}


@pytest.mark.parametrize("case", FITS)
def test_a_saved_fit_gives_back_its_tables_and_learners_that_forecast_alike(case, data, tmp_path):
    learner, options = FITS[case]
    saved = evaluation.fit(data, learner, intervals=case == "effects", workers=1, **options)
    saved.save(tmp_path)
    loaded = evaluation.load_result(tmp_path)
    assert_same_fields(loaded, saved, but=["learners"])
    assert list(loaded.learners) == list(saved.learners)
    for group in list(saved.learners)[:2]:
        one, other = loaded.learners[group], saved.learners[group]
        assert (one.given, one.label, one.assumed_range) == (other.given, other.label, other.assumed_range)
        pd.testing.assert_frame_equal(evaluation.forecasts(data, one), evaluation.forecasts(data, other))


@pytest.mark.parametrize(
    "learner", [*LEARNERS, Mixture(["grim-trigger", "t2", "tit-for-tat"]), "ewa(prior=[0, 2])"], ids=str
)
def test_each_of_the_librarys_learners_can_be_stored_under_a_name_that_is_no_module(learner):
    text = json.dumps(as_stored(original := make_learner(learner)))
    assert "baseline_learners" not in text
    loaded = from_stored(json.loads(text))
    assert (type(loaded), loaded.label) == (type(original), original.label)
    np.testing.assert_equal(loaded.parameters, original.parameters)


@pytest.mark.parametrize("learner", [WithSecret(3), from_policy(lambda seen: np.full((len(seen), 2), 0.5))])
def test_a_learner_that_would_come_back_changed_does_not_come_back(learner, data, tmp_path):
    (saved := evaluation.fit(data, learner, intervals=False, workers=1)).save(tmp_path)
    loaded = evaluation.load_result(tmp_path)
    assert loaded.parameters == saved.parameters
    with pytest.raises(lie.InputError, match="only its estimates were saved"):
        evaluation.score(data, loaded.learner)


def test_loading_imports_nothing(data, tmp_path, monkeypatch):
    evaluation.fit(data, Mine(), intervals=False, workers=1).save(tmp_path)
    (tmp_path / "trap.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    file = tmp_path / "fit.json"
    file.write_text(file.read_text().replace(Mine.__module__, "trap"))
    with pytest.raises(lie.InputError, match="trap:Mine; import or define"):
        evaluation.score(data, evaluation.load_result(file).learner)


def test_a_later_fit_leaves_no_table_of_an_earlier_one(data, tmp_path):
    evaluation.fit(data, "inertia", vary={"stay": "role"}, workers=1).save(tmp_path)
    assert (tmp_path / "tests.csv").exists()
    evaluation.fit(data, "random", workers=1).save(tmp_path)
    assert not (tmp_path / "tests.csv").exists()


def test_a_power_study_and_a_tournament_load_and_a_folder_with_both_is_asked_about(tmp_path):
    study = evaluation.power(lie.chicken(rounds=10), "inertia", ["random"], [2, 4], repeats=5, workers=1)
    contest = evaluation.tournament(ENV, ["random", "defector"], runs=10, workers=1)
    study.save(tmp_path), contest.save(tmp_path)
    assert_same_fields(evaluation.load_result(tmp_path / "power.json"), study)
    assert_same_fields(evaluation.load_result((tmp_path / "tournament.json").rename(tmp_path / "mine.json")), contest)
    contest.save(tmp_path)
    with pytest.raises(lie.InputError, match="name the file"):
        evaluation.load_result(tmp_path)


@pytest.mark.parametrize("runs", [1, 30])
def test_a_simulation_comes_back_with_what_had_been_worked_out(tmp_path, runs):
    env = lie.chicken(rounds=8, continuation=0.7)
    played = evaluation.simulate(env, ["inertia", "random"], runs=runs, trajectories=True, window=(1, 5), workers=1)
    played.save(tmp_path)
    assert evaluation.load_result(tmp_path).regret is None
    regret = played.regret
    played.save(tmp_path)
    loaded = evaluation.load_result(tmp_path)
    for name in ("counts", "frequencies", "actions", "payoffs", "mean_payoff", "equilibrium_distance", "rounds"):
        np.testing.assert_equal(getattr(loaded, name), getattr(played, name))
    np.testing.assert_equal((loaded.regret, loaded.standard_errors), (regret, dict(played.standard_errors)))
    assert (repr(loaded), loaded.window, loaded.learners[1]) == (repr(played), [1, 5], "Random()")
    (tmp_path / "simulation.npz").write_bytes(b"PK\x03\x04")
    with pytest.raises(lie.InputError, match="damaged"):
        evaluation.load_result(tmp_path)


def test_reproductions_come_back(tmp_path):
    pricing = calvano.reproduce(4, other_runs=0, speed=1000, workers=1)
    pricing.save(tmp_path / "pricing")
    assert repr(evaluation.load_result(tmp_path / "pricing")) == repr(pricing)
    stored = json.loads((file := tmp_path / "pricing/result.json").read_text())
    del stored["runs"]
    file.write_text(json.dumps(stored | {"format_version": 1}))
    assert repr(evaluation.load_result(file)) == repr(pricing)

    sharing = chen_khoroshilov.from_published(chen_khoroshilov.Settings(games=["serial"], groups=12, workers=1))
    sharing.save(tmp_path / "sharing")
    loaded = evaluation.load_result(tmp_path / "sharing")
    assert repr(loaded) == sharing.text
    pd.testing.assert_frame_equal(loaded.tables["floors"], sharing.tables["floors"], check_dtype=False)
    pd.testing.assert_frame_equal(loaded.drawings[0].table(), sharing.drawings[0].table())
