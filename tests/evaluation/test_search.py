"""The search finds the optimum. All subjects are simulated or invented, unless a test loads a study."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

import limited_info_envs as lie
from baseline_learners import Hints, IndividualDifferences, Inertia, Mixture, PayoffAssessment, Reinforcement
from evaluation import benchmark, fit, read_choices, score, simulate_choices

CASES = Path(__file__).with_name("cases")
QUICK = {"by": "pooled", "intervals": False, "workers": 1}


def reinforcement_likelihood(data, discount, precision):
    """Written without the library, for two actions."""
    people = data.choices.groupby(["session", "subject"], observed=True)
    actions, payoffs = (np.array([each[name] for _, each in people]).T for name in ("action", "payoff"))
    lead, total = 0, 0
    for action, payoff in zip(actions, payoffs, strict=True):
        total += special.log_expit(precision * lead * (2 * action - 1)).sum()
        lead = discount * lead + (2 * action - 1) * payoff
    return total


def test_the_estimate_is_scipys_on_a_likelihood_written_apart():
    data = simulate_choices(lie.chicken(rounds=40), Reinforcement(discount=0.7, precision=0.5), sessions=10)
    theirs = optimize.minimize(lambda at: -reinforcement_likelihood(data, *at), [0.5, 0.3], method="Nelder-Mead")
    ours = fit(data, "reinforcement", **QUICK)
    assert list(ours.parameters.values()) == pytest.approx(theirs.x, abs=2e-3)
    assert ours.log_likelihood == pytest.approx(-theirs.fun, abs=2e-3)
    assert 2 <= ours.searches["reached"].item() <= ours.searches["starts"].item()


@pytest.mark.parametrize("seed", range(5))
def test_a_persons_optimum_on_a_narrow_ridge_is_found(seed):
    data = read_choices(CASES / "three.csv")
    found = fit(data, "payoff-assessment-gumbel", seed=seed, **QUICK | {"by": "person"})
    assert found.log_likelihood > -43.02


@pytest.mark.parametrize(
    ("name", "treatment", "log_loss"),
    [("long_dilemma", "fixed", 0.40844), ("indefinite_dilemma", "delta 0.75, R 40", None)],
)
def test_seeds_agree_where_modified_ewa_has_several_optima(study, name, treatment, log_loss):
    fits = [fit(study(name, treatment), "modified-ewa", seed=seed, **QUICK) for seed in range(5)]
    assert np.ptp([each.log_likelihood for each in fits]) < 0.1
    assert log_loss is None or fits[0].value == pytest.approx(log_loss, abs=1e-4)


def test_an_optimum_that_lies_only_on_a_bound_is_found(study):
    assert fit(study("indefinite_dilemma", "delta 0.75, R 40"), "roth-erev", **QUICK).parameters["forgetting"] == 1


def test_other_parameters_settle_beside_one_that_is_steep_on_its_bound(study):
    assert fit(study("moulin_vial", "own"), "roth-erev", **QUICK).log_likelihood > -17_163.2


def test_a_wide_optimum_that_half_the_starts_reach_does_not_end_the_search(study):
    assert fit(study("patent_race"), "modified-ewa", seed=7, **QUICK).log_likelihood > -59_654.5


def test_travelling_on_a_sample_ends_at_the_optimum_of_all_the_data():
    data = simulate_choices(lie.chicken(rounds=50), "modified-ewa(precision=0.7, initial=3)", sessions=300)
    sampled = fit(data, "modified-ewa", **QUICK)
    on_all = fit(data, "modified-ewa", effort="thorough", **QUICK)
    assert sampled.log_likelihood == pytest.approx(on_all.log_likelihood, abs=0.1)


@pytest.mark.parametrize("learner", ["reinforcement", Mixture(["inertia", "reinforcement"])], ids=["rule", "mixture"])
def test_effort_sets_the_starts_and_a_quick_search_says_so(learner):
    data = simulate_choices(lie.chicken(rounds=10), "reinforcement(precision=0.5)", sessions=4)
    quick, usual, thorough = (fit(data, learner, effort=each, **QUICK) for each in ("quick", "usual", "thorough"))
    assert quick.searches["starts"].item() < usual.searches["starts"].item() <= thorough.searches["starts"].item()
    assert thorough.searches["starts"].item() >= 64
    assert ["quick one" in " ".join(each.notes) for each in (quick, usual)] == [True, False]
    board = benchmark(data, [learner], scores=["log_loss"], effort="quick", folds=2, workers=1)
    assert board.fits["starts"].max() == quick.searches["starts"].item()
    assert "quick one" in " ".join(board.notes)
    with pytest.raises(lie.InputError, match="effort must be one of"):
        fit(data, learner, effort="fast")


def test_the_benchmark_reports_what_fit_finds():
    data = simulate_choices(lie.chicken(rounds=20), "payoff-assessment(noise=4, initial=3)", sessions=8)
    board = benchmark(data, ["payoff-assessment"], scores=["log_loss"], folds=2, workers=1)
    assert (
        board.reported_parameters["value"].tolist()
        == fit(data, "payoff-assessment", **QUICK).estimates["value"].tolist()
    )


def test_ranges_follow_the_level_of_payoffs():
    env, truth = lie.matrix_game([[1001, 1000], [1001, 1000]], rounds=30), Reinforcement(discount=0.6, precision=5e-4)
    data = simulate_choices(env, truth, sessions=40)
    found = fit(data, "reinforcement", **QUICK)
    assert found.log_likelihood >= reinforcement_likelihood(data, 0.6, 5e-4)
    assert found.parameters == pytest.approx({"discount": 0.6, "precision": 5e-4}, rel=0.2)


def test_sums_do_not_drift_over_a_long_history():
    actions = np.arange(200_000) % 2
    table = pd.DataFrame({"subject": 1, "action": actions, "payoff": 1000.25 + 2.5 * actions})
    data, lead = read_choices(table), np.append(0, np.cumsum((2 * actions - 1) * table["payoff"])[:-1])
    exact = -special.log_expit(1e-5 * lead * (2 * actions - 1)).mean()
    assert score(data, Reinforcement(discount=1, precision=1e-5))["log_loss"].item() == pytest.approx(exact, rel=1e-4)


def test_initial_attractions_by_action_can_be_fitted():
    env = lie.minimum_effort(rounds=10, feedback="forgone")
    prior = [0, 20, 40, 60, 40, 20, 0]
    data = simulate_choices(env, f"ewa(precision=0.03, prior={prior})", sessions=400)
    found = fit(data, "ewa(precision=0.03, prior='fit')", **QUICK)
    assert found.learner.prior == pytest.approx(prior, abs=6)
    assert found.estimates["parameter"].str.startswith("prior[").sum() == 6


def test_a_likelihood_of_steps_is_searched_without_slopes():
    data = simulate_choices(lie.chicken(rounds=40), "q-learning", sessions=10)
    found = fit(data, "q-learning", **QUICK)
    assert found.value <= score(data, "q-learning")["log_loss"].mean() + 1e-6


def test_a_rough_floor_is_searched_to_its_lowest_bump():
    env, truth = lie.minimum_effort(rounds=12), PayoffAssessment(rate=0.5, noise=60, initial=80, window=1)
    table = simulate_choices(env, truth, sessions=20).choices.drop(columns="payoff")
    slips = np.random.default_rng(0).integers(7, size=len(table))
    data = read_choices(
        table.assign(action=table["action"].mask(table.index % 25 == 0, slips)), env, actions="positions"
    )
    fits = [fit(data, PayoffAssessment(window=1), seed=seed, **QUICK).log_likelihood for seed in range(4)]
    assert np.ptp(fits) < 0.15


def test_bumps_in_large_data_do_not_restart_the_search(study):
    """Sixty-four starts and four large populations on all of the data reach -34282.4."""
    found = fit(study("ordered_bandit"), "payoff-assessment", **QUICK)
    assert found.log_likelihood > -34282.5
    assert found.searches["starts"].item() < 32


def test_a_learner_with_nothing_open_is_only_scored():
    found = fit(simulate_choices(lie.chicken(), "inertia", sessions=2), Inertia(stay=0.5))
    assert (found.identified, found.value) == (0, pytest.approx(np.log(2)))


def test_a_guided_search_reaches_the_full_searchs_optimum_in_fewer_starts():
    class Guided(IndividualDifferences):
        @property
        def hints(self):
            return Hints(guide=self.centre)

    truth = IndividualDifferences("reinforcement(discount=0.7, precision=0.3)", heterogeneity=0.15)
    data = simulate_choices(lie.chicken(rounds=15), truth, 40)
    full, quick = (
        fit(data, kind("reinforcement"), intervals=False, workers=1) for kind in (IndividualDifferences, Guided)
    )
    assert quick.log_likelihood == pytest.approx(full.log_likelihood, abs=0.2)
    assert quick.searches["starts"].item() == 9 < full.searches["starts"].item()


def test_seeds_agree_on_q_learnings_narrow_steps(study):
    data = study("inspection", "unframed")
    assert np.ptp([fit(data, "q-learning", seed=seed, **QUICK).log_likelihood for seed in range(4)]) < 0.5


def test_an_optimum_that_the_pooled_rule_ranks_far_behind_is_found_when_people_differ(study):
    found = fit(study("long_dilemma", "fixed"), "modified-ewa", seed=3, intervals=False, workers=1)
    assert found.log_likelihood > -3542.7
