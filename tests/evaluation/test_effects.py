"""Parameters that depend on a treatment, a role or a covariate. All subjects are simulated."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Hierarchy, Inertia, Mixture, Reinforcement, Varying
from evaluation.fitting.objective import Objective
from evaluation.fitting.profiles import clustering_of
from evaluation.scores.admission import admit
from evaluation.scores.step import LogLoss

ENV = lie.chicken(rounds=60)


def data_of(learner, sessions, treatments=None, game=ENV, **covariates):
    table = evaluation.simulate_choices(ENV, learner, sessions).choices
    table = table[["session", "group", "subject", "role", "round", "action", "payoff"]]
    by_session = {"treatment": treatments or ["a"] * sessions, **covariates}
    table = table.assign(**{name: np.asarray(each)[table["session"]] for name, each in by_session.items()})
    return evaluation.read_choices(table, game, covariates=list(covariates))


def stays(data):
    """Each session's share of repeats, which is inertia's estimate."""
    by_person = data.choices.groupby(["session", "subject"], observed=True)["action"].agg(
        lambda each: (np.diff(each) == 0).mean()
    )
    return by_person.groupby("session", observed=True).mean().rename(int).sort_index().to_numpy()


def test_an_effect_is_the_difference_of_means_and_is_tested_over_sessions():
    data = data_of(
        Inertia(stay=np.tile([0.3, 0.4, 0.5, 0.6, 0.7], 2) + np.repeat([0, 0.15], 5)), 10, ["a"] * 5 + ["b"] * 5
    )
    (test,) = evaluation.fit(data, "inertia", vary={"stay": "treatment"}, workers=1).tests.itertuples()
    first, second = stays(data).reshape(2, 5)
    student = stats.ttest_ind(second, first)
    assert (test.level, test.baseline, test.scale) == ("b", "a", "difference")
    assert test.effect == pytest.approx(second.mean() - first.mean(), abs=1e-3)
    # Decisions taken as independent would give a p below 1e-5. The jackknife is a little more cautious than Student.
    assert student.pvalue < test.p < 1.6 * student.pvalue
    assert test.low < student.confidence_interval().low < 0 < student.confidence_interval().high < test.high


@pytest.mark.parametrize(("treated", "others"), [(2, 8), (5, 5), (3, 4)])
def test_the_degrees_of_freedom_are_about_welchs(treated, others):
    data = data_of("inertia(stay=0.5)", treated + others, ["a"] * others + ["b"] * treated)
    model = admit(Varying("inertia", {"stay": "treatment"}), data).learner
    objective = Objective.of(LogLoss.of(data), model, 0)
    freedom = clustering_of(objective, np.array([0.5, 0.5]), True).freedom
    parts = [1 / (count - 1) for count in (treated, others)]
    assert freedom == pytest.approx([others - 1, sum(parts) ** 2 / sum(each**3 for each in parts)], rel=0.02)


def test_a_numeric_covariate_moves_the_logarithm_of_a_precision():
    age = np.linspace(20, 60, 40)
    data = data_of(Reinforcement(discount=0.6, precision=0.3 * np.exp(0.04 * (age - 40))), 40, game=None, age=age)
    found = evaluation.fit(data, "reinforcement", vary={"precision": ["age", "role"]}, workers=1)
    by_age, by_role = found.tests.itertuples()
    assert (by_age.scale, by_age.level) == ("log ratio", "")
    assert 0.02 < by_age.low < 0.04 < by_age.high < 0.06
    assert by_age.p_holm == pytest.approx(2 * by_age.p)
    assert by_role.low < 0 < by_role.high
    assert found.learner.for_people({"age": 40}).precision == pytest.approx(0.3, rel=0.25)
    assert found.learner.for_people({"age": 50}).precision / found.learner.precision == pytest.approx(
        np.exp(10 * by_age.effect)
    )


def test_an_effect_that_ends_on_a_limit_still_has_a_test():
    data = data_of(Inertia(stay=[0.5] * 4 + [1] * 4), 8, ["a"] * 4 + ["b"] * 4)
    (test,) = evaluation.fit(data, "inertia", vary={"stay": "treatment"}, workers=1).tests.itertuples()
    assert test.effect == pytest.approx(1 - stays(data)[:4].mean(), abs=2e-3)
    assert test.low > 0.3
    assert test.p < 0.05


def test_a_treatment_with_one_session_gets_no_test():
    found = evaluation.fit(
        data_of(Inertia(stay=[0.3] * 4 + [0.9]), 5, list("aaaab")), "inertia", vary={"stay": "treatment"}, workers=1
    )
    assert found.tests[["low", "p", "p_holm"]].isna().all(axis=None)
    assert "only one independent unit has the treatment b" in found.notes[-1]


def test_on_a_board_each_treatment_plays_and_forecasts_with_its_own_value():
    data = data_of(Inertia(stay=[0.2] * 3 + [0.9] * 3), 6, list("aaabbb"))
    model = "varying(learner=inertia, vary={stay: treatment})"
    board = evaluation.benchmark(data, {"varying": model, "pooled": "inertia"}, folds=3, workers=1)
    assert board.table["learner"].tolist() == ["varying", "pooled"]
    own = board.checks.query("source == 'varying' and check == 'switching'").groupby("treatment")["value"].mean()
    assert own.tolist() == pytest.approx([0.8, 0.1], abs=0.05)
    for treatment in "ab":
        options = {"scores": ["log_loss"], "validation": data.select(treatment).units, "workers": 1}
        assert np.ptp(evaluation.benchmark(data, [model, "inertia"], **options).table["log_loss"]) < 1e-3


def test_a_number_in_which_one_session_differs_gets_no_test():
    data = data_of(Inertia(stay=[0.9] + [0.3] * 4), 5, dose=[1, 0, 0, 0, 0])
    found = evaluation.fit(data, "inertia", vary={"stay": "dose"}, workers=1)
    assert found.tests["p"].isna().all()
    assert "only one independent unit differs from the rest in dose" in found.notes[-1]


def test_confounded_effects_are_not_significant():
    data = data_of(Inertia(stay=[0.3] * 3 + [0.7] * 3), 6, list("aaabbb"), lab=list("xxxyyy"))
    found = evaluation.fit(data, "inertia", vary={"stay": ["treatment", "lab"]}, workers=1)
    assert (found.tests["p"] > 0.5).all()
    assert (found.tests["high"] - found.tests["low"] > 1).all()


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"stay": "treatment"}, "treatment does not vary in .*always a"),
        ({"stay": "year"}, "year does not vary"),
        ({"stay": "height"}, "but not with 'height'"),
        ({"stay": "age"}, "age is missing in 120 rows"),
        ({"rate": "role"}, "'rate' cannot vary; the fitted parameters of inertia are 'stay'"),
        ("treatment", "vary must say"),
    ],
)
def test_a_bad_request_is_named(vary, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.fit(data_of("random", 3, year=[1999] * 3, age=[20, 30, np.nan]), "inertia", vary=vary, workers=1)


def test_the_command(command, tmp_path):
    data = data_of(Inertia(stay=[0.3, 0.8] * 3), 6, major=["=law", "art [x]"] * 3)
    data.choices[["session", "subject", "round", "action", "payoff", "major"]].to_csv(
        tmp_path / "mine.csv", index=False
    )
    done = command(
        "fit", "mine.csv", "--covariates", "major", "--learner", "inertia", "--vary", "stay=major", "--out", "out"
    )
    assert "art [x] against =law" in done.stdout
    assert pd.read_csv(tmp_path / "out/tests.csv")["baseline"].item() == "'=law"
    assert json.loads((tmp_path / "out/fit.json").read_text())["tests"][0]["effect"] == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda: Hierarchy(Varying("inertia", {"stay": "role"})), "cannot be a part of another model"),
        (lambda: Mixture([Varying("inertia", {"stay": "role"}), "random"]), "cannot be a part of another model"),
        (lambda: Varying(Hierarchy("inertia"), {"stay": "role"}), "fit it first"),
        (lambda: Hierarchy(Mixture(["inertia", "random"])), "fit it first"),
    ],
)
def test_a_model_that_could_not_be_estimated_inside_another_is_refused(model, message):
    with pytest.raises(lie.InputError, match=message):
        model()
