"""Parameters that depend on a treatment, a role or a covariate. All subjects are simulated."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Hierarchy, Inertia, Mixture, NoiseLevels, Reinforcement, Varying, parameter
from baseline_learners.populations.varying import Numbers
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
    found = evaluation.fit(data, "reinforcement", vary={"precision": ["age", "role"]}, by="pooled", workers=1)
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


def test_confounded_effects_are_named():
    data = data_of(Inertia(stay=[0.3] * 3 + [0.7] * 3), 6, list("aaabbb"), lab=list("xxxyyy"))
    found = evaluation.fit(data, "inertia", vary={"stay": ["treatment", "lab"]}, workers=1)
    assert found.tests[["effect", "low", "p"]].isna().all(axis=None)
    assert "The effect stay:treatment=b cannot be told apart from 'stay:lab=y'" in " ".join(found.notes)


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
        (lambda: Varying("count-table", {"stay": "role"}), "estimates itself"),
        (lambda: Hierarchy(Mixture(["inertia", "random"])), "fit it first"),
    ],
)
def test_a_model_that_could_not_be_estimated_inside_another_is_refused(model, message):
    with pytest.raises(lie.InputError, match=message):
        model()


@pytest.mark.parametrize(("learner", "name"), [("reinforcement", "window"), ("modified-ewa(delta=0)", "alpha")])
def test_an_effect_that_cannot_matter_is_named(learner, name):
    found = evaluation.fit(data_of("reinforcement(precision=0.2)", 4), learner, vary={name: "role"}, workers=1)
    assert f"The effect {name}:role=1 cannot matter" in " ".join(found.notes)
    assert found.tests[["effect", "p"]].isna().all(axis=None)
    with pytest.raises(lie.InputError, match=f"{name} does not change the score"):
        evaluation.power(ENV, learner, vary={name: [1, 1]}, model=learner, sessions=[8], repeats=2, workers=1)


@pytest.fixture(scope="module")
def sites():
    data = data_of(Inertia(stay=np.repeat([0.5, 0.8, 0.5], 4)), 12, site=np.repeat([9, 10, 11], 4))
    return data, data.choices[["session", "subject", "round", "action", "payoff", "site"]].astype({"site": int})


@pytest.mark.parametrize("how", ["pandas", "option", "baseline", "order"])
def test_numbered_categories_get_a_contrast_each(sites, how):
    data, table = sites
    levels = {"pandas": [9, 10, 11], "order": [10, 11, 9]}.get(how)
    if levels:
        read = evaluation.read_choices(table.astype({"site": pd.CategoricalDtype(levels)}), covariates=["site"])
    else:
        read = evaluation.read_choices(table, categories=["site"])
    baseline = {"site": 10} if how == "baseline" else None
    tests = evaluation.fit(read, "inertia", vary={"stay": "site"}, baseline=baseline, workers=1).tests
    means, first = (
        dict(zip(["9", "10", "11"], stays(data).reshape(3, 4).mean(axis=1), strict=True)),
        tests["baseline"][0],
    )
    assert (first, len(tests)) == ("10" if how in ("baseline", "order") else "9", 2)
    assert tests["effect"].tolist() == pytest.approx([means[each] - means[first] for each in tests["level"]], abs=2e-3)


def test_codes_that_were_not_declared_get_a_note_and_no_baseline(sites):
    data, _ = sites
    assert "'site' was taken as a number" in " ".join(evaluation.fit(data, "inertia", vary={"stay": "site"}).notes)
    with pytest.raises(lie.InputError, match="site holds numbers, which have no baseline"):
        evaluation.fit(data, "inertia", vary={"stay": "site"}, baseline={"site": 9})
    with pytest.raises(lie.InputError, match="the baseline of role must be one of '0', '1'; got '2'"):
        evaluation.fit(data, "inertia", vary={"stay": "role"}, baseline={"role": 2})


def test_the_command_takes_categories_and_a_baseline(sites, command, tmp_path):
    sites[1].to_csv(tmp_path / "mine.csv", index=False)
    options = "--categories", "site", "--vary", "stay=site", "--baseline", "site=11"
    assert "10 against 11" in command("fit", "mine.csv", "--learner", "inertia", *options).stdout


def test_a_covariate_that_changes_governs_the_choice_in_its_own_round():
    data = evaluation.simulate_choices(lie.chicken(rounds=20), "inertia(stay=0.7)", 10)
    late = np.where(data.choices["round"] > 10, "late", "early")
    found = evaluation.fit(data.with_covariates(half=late), "inertia", vary={"stay": "half"}, workers=1)
    repeated = (
        (data.choices["action"].diff() == 0)[data.choices["round"] > 1].groupby(late[data.choices["round"] > 1]).mean()
    )
    assert list(found.parameters.values()) == pytest.approx([repeated["early"], repeated.diff()["late"]], abs=2e-3)


@pytest.mark.parametrize("people", [Reinforcement, NoiseLevels], ids=["pooled", "noise"])
def test_a_changing_rate_and_precision_by_hand(people):
    """Each round's discount applies to the update before its choice. Without a spread, a population is its rule."""
    table = pd.DataFrame({"subject": 1, "action": [0, 1, 1, 0], "payoff": [2, 4, 1, 3], "dose": [0, 1, 1, 0]})
    model = (
        Varying(people(), {"discount": "dose", "precision": "dose"})
        .knowing({"dose": Numbers(0, 1)})
        .replace(**{"discount": 0.5, "precision": 1, "initial": 0, "discount:dose": 0.25, "precision:dose": np.log(2)})
    )
    found = evaluation.forecasts(evaluation.read_choices(table, covariates=["dose"]), model, state=["attractions"])
    assert found[["attractions_0", "attractions_1"]].to_numpy() == pytest.approx(
        np.array([[0, 0], [2, 0], [1.5, 4], [0.75, 3]])
    )
    assert found["p_chosen"].tolist() == pytest.approx(special.expit([0, -4, 5, -2.25]), rel=1e-3)


def test_a_parameter_that_acts_at_the_start_cannot_change_later():
    class Cached(Reinforcement):
        gain = parameter(1, 0.5, 2)

        def reset(self):
            super().reset()
            self.twice = 2 * self.gain

        def update(self, feedback):
            super().update(replace(feedback, payoff=feedback.payoff * self.twice))

    data = evaluation.simulate_choices(lie.chicken(rounds=6), "random", 4)
    data = data.with_covariates(experience=data.choices["round"])
    for learner, name in [(Cached, "gain"), ("payoff-assessment", "initial")]:
        with pytest.raises(lie.InputError, match=f"uses {name} when an episode starts"):
            evaluation.fit(data, learner, vary={name: "experience"}, workers=1)


def test_an_effect_in_a_hierarchy_is_the_difference_of_its_peoples_means(tmp_path):
    true = np.random.default_rng(0).normal(np.repeat([0.4, 0.6], 8), 0.1, (2, 16))
    data = data_of([Inertia(stay=each) for each in true], 16, list("a" * 8 + "b" * 8))
    found = evaluation.fit(data, "inertia", by="hierarchical", vary={"stay": "treatment"}, workers=1)
    (test,), (first, second) = found.tests.itertuples(), stays(data).reshape(2, 8)
    student = stats.ttest_ind(second, first)
    assert test.effect == pytest.approx(second.mean() - first.mean(), abs=0.01)
    assert (test.low, test.high) == pytest.approx(student.confidence_interval(), abs=0.025)
    assert test.p < 0.01
    assert found.parameters["stay_spread"] == pytest.approx(0.1, abs=0.04)
    found.save(tmp_path)
    treated = evaluation.load_result(tmp_path).learner.for_people({"treatment": "b"})
    assert (treated.stay, treated.stay_spread) == pytest.approx(
        (second.mean(), found.parameters["stay_spread"]), abs=0.01
    )


def test_covariates_of_your_own_may_be_truth_values_and_must_fit_the_rows():
    data = data_of(Inertia(stay=[0.5] * 4 + [1] * 4), 8)
    treated = data.choices["session"].astype(int) >= 4
    found = evaluation.fit(data.with_covariates(treated=treated), "inertia", vary={"stay": "treated"}, intervals=False)
    assert found.tests[["level", "baseline"]].values.tolist() == [["True", "False"]]
    assert found.tests["effect"].item() == pytest.approx(1 - stays(data)[:4].mean(), abs=2e-3)
    for wrong in ({"age": [1, 2]}, {"age": treated[::-1]}, {"round": treated}):
        with pytest.raises(lie.InputError, match=r"one value for each|standard column"):
            data.with_covariates(**wrong)


@pytest.mark.parametrize("name", ["baseline", "traits", "shared"])
def test_a_users_parameter_may_have_the_name_of_an_option(name):
    data = data_of([Reinforcement(discount=0.3), Reinforcement(discount=0.9)], 4)
    own = type("Own", (Reinforcement,), {name: parameter(0.25, 0, 1)})(**{name: 0.5})
    found, plain = (evaluation.fit(data, each, vary={"discount": "role"}, workers=1) for each in (own, "reinforcement"))
    assert getattr(found.learner, name) == 0.5
    assert found.tests["p"].tolist() == pytest.approx(plain.tests["p"].tolist(), rel=0.01)


def test_a_parameter_that_would_replace_a_part_of_the_model_is_refused():
    with pytest.raises(ValueError, match="Varying needs the name 'effects'"):
        Varying(type("Own", (Reinforcement,), {"effects": parameter(0.25, 0, 1)})(), {"discount": "role"})
