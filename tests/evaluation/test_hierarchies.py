"""Hierarchical fits. All subjects are simulated."""

import numpy as np
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Hierarchy, Inertia, Reinforcement
from baseline_learners.testing import check_learner
from evaluation.fitting.hierarchy import estimate

ENV = lie.chicken(rounds=25)


@pytest.fixture(params=["grid", "chains"])
def method(request, monkeypatch):
    if request.param == "chains":
        monkeypatch.setattr(estimate, "by_quadrature", lambda *arguments: None)
    else:
        monkeypatch.setattr(estimate, "Chains", None)


def test_the_posterior_is_that_of_a_brute_force_sum(method):
    """Under inertia a person's likelihood is binomial in their repeats. The grid here is even and very fine."""
    stays = np.random.default_rng(0).normal(0.6, 0.25, (2, 8)).clip(0, 1)
    data = evaluation.simulate_choices(ENV, [Inertia(stay=each) for each in stays], 8)
    found = evaluation.fit(data, "inertia", by="hierarchical", workers=1)

    repeats = data.choices.groupby(["session", "subject"])["action"].agg(lambda each: (np.diff(each) == 0).sum())
    edges = np.concatenate([[-np.inf], np.linspace(0, 1, 201), [np.inf]])
    values, centres, spreads = (
        ((edges[1:] + edges[:-1]) / 2).clip(0, 1),
        np.arange(0.005, 1, 0.01),
        np.arange(0.005, 1, 0.01),
    )
    table = stats.binom.pmf(repeats.to_numpy(), 24, values[:, None])
    masses = np.diff(stats.norm.cdf(edges, centres[:, None, None], spreads[:, None]))
    means = masses @ table
    posterior = means.prod(axis=-1) * stats.halfnorm.pdf(spreads, scale=0.25)
    posterior /= posterior.sum()
    people = np.einsum("cs,csp->p", posterior, masses * values @ table / means)

    assert found.parameters == pytest.approx(
        {"stay": posterior.sum(axis=1) @ centres, "stay_spread": posterior.sum(axis=0) @ spreads}, abs=0.012
    )
    assert found.people.set_index(["session", "subject"])["value"][repeats.index].tolist() == pytest.approx(
        people, abs=0.015
    )
    below = np.cumsum(posterior.sum(axis=1))
    assert found.estimates["low"][0] < centres[np.searchsorted(below, 0.05)]
    assert found.estimates["high"][0] > centres[np.searchsorted(below, 0.95)]


def test_people_are_recovered_far_better_than_by_separate_fits(method):
    true = np.random.default_rng(1).lognormal(np.log(0.5), 0.6, (2, 15))
    data = evaluation.simulate_choices(ENV, [Reinforcement(discount=0.65, precision=each) for each in true], 15)
    found = evaluation.fit(data, "reinforcement", by="hierarchical", workers=1)
    people = found.people.query("parameter == 'precision'")
    true = true[people["subject"], people["session"]]
    alone = evaluation.fit(data, "reinforcement", by="person", intervals=False, workers=1).learners
    apart = [alone[f"{row.session}, {row.subject}"].precision for row in people.itertuples()]
    assert np.mean(np.log(people["value"] / true) ** 2) < 0.5 * np.mean(np.log(apart / true) ** 2)
    assert ((people["low"] < true) & (true < people["high"])).mean() > 0.85
    estimates = found.estimates.set_index("parameter")
    for name, value in {"precision": 0.5, "precision_spread": 0.6, "discount": 0.65}.items():
        assert estimates.loc[name, "low"] < value < estimates.loc[name, "high"]


def test_sessions_that_differ_widen_the_populations_interval(method):
    env, stays = lie.chicken(rounds=25, groups=4, matching="random"), np.array([0.2, 0.4, 0.6, 0.8])

    def width(people):
        found = evaluation.fit(evaluation.simulate_choices(env, people, 4), "inertia", by="hierarchical", workers=1)
        return (found.estimates["high"] - found.estimates["low"])[0]

    assert width(Inertia(stay=stays)) > 2.5 * width([Inertia(stay=each) for each in np.tile(stays, 2)])


def test_people_whom_a_grid_cannot_resolve_go_to_the_chains(monkeypatch):
    data = evaluation.simulate_choices(lie.chicken(rounds=300), Inertia(stay=[0.1, 0.5, 0.9]), 3)
    monkeypatch.setattr("evaluation.fitting.hierarchy.quadrature._NODES", {1: (6, 8, 10)})
    monkeypatch.setattr(estimate, "_BLOCKS", (4, 4))
    found = evaluation.fit(data, "inertia", by="hierarchical", workers=1)
    assert "did not settle:" in found.notes[-2]
    assert "no standard error and no interval for 'stay', 'stay_spread'" in found.notes[-1]
    assert found.estimates[["standard_error", "low", "high"]].isna().all(axis=None)


def test_it_is_a_sound_learner_and_beats_the_pooled_rule_on_a_board():
    truth = Hierarchy("inertia", stay=0.5, stay_spread=0.3)
    check_learner(truth)
    data = evaluation.simulate_choices(ENV, truth, 20)
    board = evaluation.benchmark(data, ["inertia", "hierarchical-inertia"], scores=["log_loss"], folds=2, workers=1)
    assert board.tests.loc[0, ["better", "significant"]].tolist() == ["hierarchical-inertia", True]


@pytest.mark.parametrize(
    ("learner", "options", "message"),
    [
        ("inertia", {}, "at least 3 people; got 2"),
        ("inertia(stay=0.5)", {}, "no parameter left"),
        ("count-table", {}, "estimates itself"),
        ("inertia", {"score": "step_msd"}, "needs log_loss"),
        ("inertia", {"grid": {"stay": [0.5]}}, "without by= or grid="),
    ],
)
def test_a_bad_request_is_named(learner, options, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.fit(evaluation.simulate_choices(ENV, "random", 1), learner, by="hierarchical", workers=1, **options)


def test_it_is_estimated_by_its_likelihood_also_for_a_path_score():
    data = evaluation.simulate_choices(ENV, "inertia(stay=0.9)", 6)
    board = evaluation.benchmark(data, ["hierarchical-inertia"], scores=["path_msd"], folds=2, workers=1)
    assert board.reported_parameters["value"].iloc[0] == pytest.approx(0.9, abs=0.07)
    with pytest.raises(lie.InputError, match="cannot be fitted to overall frequencies"):
        evaluation.benchmark(evaluation.load_dataset("selten_chmura"), ["hierarchical-inertia"], workers=1)
