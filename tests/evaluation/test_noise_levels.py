"""The default fit, in which people differ in their level of noise. All subjects are simulated."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, special, stats

import evaluation
import limited_info_envs as lie
from baseline_learners import EWA, NoiseLevels, Range, Reinforcement, parameter
from baseline_learners.testing import check_learner

ENV = lie.chicken(rounds=40, groups=3, matching="random")
TRUTH = NoiseLevels("reinforcement", discount=0.7, precision=0.4, precision_spread=0.8)


@pytest.fixture(scope="module")
def data():
    return evaluation.simulate_choices(ENV, TRUTH, 6)


def log_likelihood(data, discount, precision, spread):
    """Written without the library, and summed over a very fine grid."""
    people = data.choices.groupby(["session", "subject"], observed=True)
    actions, payoffs = (np.array([each[name] for _, each in people]).T for name in ("action", "payoff"))
    deviates, lead, total = np.linspace(-7, 7, 701)[:, None], 0, 0
    for sign, payoff in zip(2 * actions - 1, payoffs, strict=True):
        total += special.log_expit(precision * np.exp(spread * deviates) * lead * sign)
        lead = discount * lead + sign * payoff
    return special.logsumexp(total, b=stats.norm.pdf(deviates) * 0.02, axis=0).sum()


def test_the_estimate_is_scipys_on_a_likelihood_written_apart(data):
    theirs = optimize.minimize(lambda at: -log_likelihood(data, *at), [0.6, 0.5, 0.5], method="Nelder-Mead")
    ours = evaluation.fit(data, "reinforcement", workers=1)
    assert list(ours.parameters.values()) == pytest.approx(theirs.x, abs=0.01)
    assert (ours.log_likelihood, ours.identified) == (pytest.approx(-theirs.fun, abs=0.03), 3)
    low = ours.estimates["low"][2]
    at_low = optimize.minimize(lambda at: -log_likelihood(data, *at, low), theirs.x[:2], method="Nelder-Mead")
    assert 2 * (at_low.fun - theirs.fun) > 3.5


def test_the_fitted_learner_is_a_population_that_plays_and_forecasts(data):
    found = evaluation.fit(data, "reinforcement", intervals=False, workers=1)
    check_learner(found.learner)
    assert (found.model, type(found.learner.centre)) == ("reinforcement", Reinforcement)
    assert evaluation.score(data, found.learner)["log_loss"].mean() * len(data.choices) == pytest.approx(
        -found.log_likelihood, abs=1
    )
    ours, rules = (evaluation.forecasts(data, each, state=True) for each in (found.learner, found.learner.centre))
    assert ours["attractions_1"].tolist() == pytest.approx(rules["attractions_1"].tolist(), rel=1e-4)


def test_differences_in_precision_do_not_bias_delta():
    table = [[(0, 0), (3, 1), (1, 4)], [(1, 3), (0, 0), (4, 1)], [(4, 1), (1, 4), (0, 0)]]
    env = lie.matrix_game(table, rounds=40, groups=5, matching="random", feedback="forgone")
    people = NoiseLevels(EWA(phi=0.9, rho=0.9, delta=0.8, experience=1), precision=1.5, precision_spread=1)
    data = evaluation.simulate_choices(env, people, 16)
    default, pooled = (
        evaluation.fit(data, EWA(experience=1), by=by, workers=1).estimates.set_index("parameter").loc["delta"]
        for by in (None, "pooled")
    )
    assert pooled["high"] < 0.8
    assert default["low"] < 0.8 < default["high"]


def test_people_who_are_alike_cost_little_width():
    data = evaluation.simulate_choices(ENV, TRUTH.centre, 10)
    default, pooled = (evaluation.fit(data, "reinforcement", by=by, workers=1).estimates for by in (None, "pooled"))
    assert default["low"][2] == 0
    assert ((default["high"] - default["low"])[:2] / (pooled["high"] - pooled["low"])).max() < 1.2


@pytest.mark.parametrize(
    ("learner", "options", "reason"),
    [
        ("inertia", {}, "inertia has no parameter of noise"),
        ("reinforcement(precision=0.4)", {}, "no parameter of noise"),
        ("reinforcement", {"score": "step_msd"}, "only in a search for the highest likelihood"),
        ("reinforcement", {"grid": {"discount": [0.5]}}, "only in a search for the highest likelihood"),
    ],
)
def test_a_fit_that_stays_pooled_says_why(data, learner, options, reason):
    assert reason in " ".join(evaluation.fit(data, learner, intervals=False, workers=1, **options).notes)
    assert "Everybody" not in " ".join(evaluation.fit(data, learner, by="pooled", intervals=False, **options).notes)
    with pytest.raises(lie.InputError):
        evaluation.fit(data, learner, by="noise", **options)


def test_your_own_parameter_can_be_the_noise(data):
    class Tempered(Reinforcement):
        heat = parameter(1, 0.01, 100, search=Range(0.1, 10, log=True), noise=True)

        def update(self, feedback):
            super().update(replace(feedback, payoff=feedback.payoff / self.heat))

    ours, usual = (evaluation.fit(data, each, intervals=False) for each in (Tempered(precision=1), "reinforcement"))
    assert ours.parameters["heat_spread"] == pytest.approx(usual.parameters["precision_spread"], abs=0.02)
    with pytest.raises(lie.InputError, match="noise=True needs"):
        parameter(0.5, 0, 1, noise=True)


@pytest.mark.parametrize(
    ("by", "names"),
    [(None, ["precision_spread"]), ("hierarchical", ["discount_spread", "precision_spread"]), ("pooled", [])],
)
def test_recovery_takes_a_population_and_a_way_of_fitting(by, names):
    found = evaluation.recover_parameters(ENV, TRUTH, sessions=8, repeats=3, by=by, workers=1)
    assert found["true"].to_dict() == {"discount": 0.7, "precision": 0.4} | {
        name: TRUTH.parameters.get(name, 0) for name in names
    }
    assert found["median"].tolist() == pytest.approx(found["true"].tolist(), abs=0.2)
