"""Standard errors, intervals, and what the data do not identify. All subjects are simulated or invented."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import limited_info_envs as lie
from baseline_learners import Inertia, ModifiedEWA, Reinforcement, parameter
from evaluation import fit, read_choices, simulate_choices
from evaluation.fitting.jackknife import samples_of

CASES = Path(__file__).with_name("cases")


def stayers(stays, rounds=101):
    """A person for each entry, who repeats the last action that many times and switches otherwise."""
    rows = [
        (person, place + 1, action, action)
        for person, count in enumerate(stays)
        for place, action in enumerate(np.cumsum(np.arange(rounds) > count) % 2)
    ]
    return read_choices(pd.DataFrame(rows, columns=["subject", "round", "action", "payoff"]), actions=[0, 1])


def estimate(data, learner=Inertia, **options):
    return fit(data, learner, workers=1, **options).estimates.iloc[0]


def binomial_profile(hits, trials):
    def rise(share):
        return stats.binom.logpmf(hits, trials, hits / trials) - stats.binom.logpmf(hits, trials, share) - 3.8415 / 2

    if hits == trials:
        return 0.05 ** (1 / trials), 1
    return optimize.brentq(rise, 1e-12, hits / trials), optimize.brentq(rise, hits / trials, 1 - 1e-12)


@pytest.mark.parametrize("stays", [70, 99, 100])
def test_units_that_agree_get_the_interval_of_the_likelihood_also_at_a_bound(stays):
    found, (low, high) = estimate(stayers([stays] * 4)), binomial_profile(4 * stays, 400)
    assert (found["low"], found["high"]) == pytest.approx((low, high), abs=0.03 * (high - low))


@pytest.mark.parametrize("stays", [[45, 50, 58], [40, 46, 50, 52, 57, 61]])
def test_units_that_differ_get_students_interval_over_units(stays):
    found, theirs = estimate(stayers(stays)), stats.ttest_1samp(np.divide(stays, 100), 0)
    assert (found["low"], found["high"]) == pytest.approx(theirs.confidence_interval(), abs=0.012)
    assert found["standard_error"] == pytest.approx(stats.sem(stays) / 100, rel=0.05)


def test_intervals_cover_with_three_sessions_that_differ():
    env, covered, widths = lie.chicken(rounds=30, groups=5, matching="random"), [], []
    for seed in range(150):
        found = estimate(simulate_choices(env, Inertia(stay=np.random.default_rng(seed).beta(8, 2, 3)), 3, seed=seed))
        covered.append(found["low"] <= 0.8 <= found["high"])
        widths.append(found["high"] - found["low"])
    assert np.mean(covered) >= 0.88
    assert np.median(widths) < 0.6


@pytest.mark.parametrize("grid", [None, {"stay": np.linspace(0, 1, 1001)}])
def test_the_bootstrap_really_refits(grid):
    stays = np.array([40, 46, 50, 52, 57, 61, 80, 90])
    exact = stays[np.array(samples_of(8, False, 40, 0)[1])].mean(axis=1).std(ddof=1) / 100 * np.sqrt(8 / 7)
    found = estimate(stayers(stays), grid=grid, bootstrap=40)
    assert found["standard_error"] == pytest.approx(exact, rel=0.02)
    assert found["low"] < found["value"] - 2 * exact


class Counted(Inertia):
    def fit_to(self, calibration):
        repeats = [(batch.action[1:] == batch.action[:-1])[batch.scored[1:]] for batch in calibration.batches]
        return {"stay": np.concatenate(repeats).mean()}


def test_the_jackknife_of_a_mean_is_students_interval():
    stays = [40, 46, 50, 52, 57, 61]
    theirs = stats.ttest_1samp(np.divide(stays, 100), 0).confidence_interval()
    assert estimate(stayers(stays), Counted)[["low", "high"]].tolist() == pytest.approx(theirs)


def test_the_median_persons_interval_is_close_to_the_sign_tests():
    stays = np.arange(30, 71)
    median = fit(stayers(stays), Inertia, by="person", workers=1).estimates.iloc[-1]
    theirs = stats.quantile_test(stays / 100).confidence_interval()
    assert median[["value", "low", "high"]].tolist() == pytest.approx([0.5, *theirs], abs=0.008)


def test_intervals_can_be_turned_off():
    assert estimate(stayers([40, 60]), intervals=False)[["standard_error", "low", "high"]].isna().all()


@pytest.mark.parametrize("bootstrap", [0, 20])
def test_parameters_without_effect_are_flagged_and_not_counted(bootstrap):
    found = fit(read_choices(CASES / "twelve.csv"), ModifiedEWA(delta=0), by="pooled", bootstrap=bootstrap, workers=1)
    rows = found.estimates.set_index("parameter")
    assert rows["identified"].to_dict() == {"rho": True, "precision": True, "alpha": False, "initial": False}
    assert rows["standard_error"].notna().equals(rows["identified"])
    assert found.aic == pytest.approx(344.1, abs=0.05)
    assert "not identified" in repr(found)


class Twice(Reinforcement):
    boost = parameter(1, 0.5, 2)

    def update(self, feedback):
        super().update(replace(feedback, payoff=feedback.payoff * self.boost))


def test_parameters_that_act_only_through_their_product_count_once():
    data = simulate_choices(lie.chicken(rounds=40), Reinforcement(discount=0.7, precision=0.5), sessions=10)
    twice, plain = fit(data, Twice, workers=1), fit(data, Reinforcement, workers=1)
    assert twice.estimates.query("identified")["parameter"].tolist() == ["discount", "precision_spread"]
    assert twice.aic == pytest.approx(plain.aic, abs=0.02)


def test_payoffs_that_are_all_zero_identify_nothing():
    table = stayers([40, 60, 70]).choices[["subject", "round", "action"]].assign(payoff=0)
    found = fit(read_choices(table), "reinforcement", workers=1)
    assert (found.identified, found.estimates["low"].count()) == (0, 0)


def test_a_person_who_never_switches_has_no_say_in_the_median():
    table = simulate_choices(lie.chicken(rounds=60), Reinforcement(discount=0.7, precision=0.4), sessions=4).choices
    table = table[["session", "subject", "round", "action", "payoff"]]
    stuck = (table["session"] == 0) & (table["subject"] == 0)
    table = table.assign(action=table["action"].mask(stuck, 0), payoff=table["payoff"].mask(stuck, 3))
    rows = fit(read_choices(table), "reinforcement", by="person", workers=1).estimates.query("parameter == 'discount'")
    people, median = rows.iloc[:-1], rows.iloc[-1]
    assert not people["identified"].iloc[0]
    assert median["value"] == pytest.approx(people.query("identified")["value"].median())


def test_fit_shows_the_notes_from_reading():
    env = lie.chicken(rounds=10)
    table = simulate_choices(env, "random", sessions=3).choices
    data = read_choices(table.assign(payoff=table["payoff"].mask(table.index == 5, 2.5)), env)
    assert "1 of 60 recorded payoffs differ" in repr(fit(data, Inertia, workers=1))
