"""All subjects here are simulated."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Hints, Inertia, PayoffAssessment, Reinforcement
from evaluation import benchmark, fit, read_choices, simulate_choices
from limited_info_envs.solutions import pure_equilibria

ENV = lie.chicken(rounds=20)
TRUTH = Reinforcement(discount=0.7, precision=0.5)


@pytest.fixture(scope="module")
def data():
    return simulate_choices(ENV, TRUTH, sessions=12)


def repeats(choices):
    """Whether each decision after the first repeated the one before."""
    before = choices.groupby(["session", "subject"])["action"].shift()
    return (choices["action"] == before)[before.notna()]


def test_the_likelihood_weighs_decisions_not_units(data):
    uneven = read_choices(data.choices.query("session < 2 or round <= 3"), ENV)
    found, repeated = fit(uneven, Inertia, workers=1), repeats(uneven.choices)
    likelihood = stats.bernoulli.logpmf(repeated, repeated.mean()).sum() + 24 * np.log(0.5)
    assert found.parameters["stay"] == pytest.approx(repeated.mean(), abs=2e-3)
    assert found.log_likelihood == pytest.approx(likelihood, abs=0.01)
    assert (found.aic, found.bic) == pytest.approx(-2 * likelihood + np.array([2, np.log(140)]), abs=0.02)


def test_fits_by_role_and_person_and_the_flag_at_a_bound():
    data = simulate_choices(ENV, [Inertia(stay=1), Inertia(stay=0.3)], sessions=4)
    repeated, choices = repeats(data.choices), data.choices
    by_role = fit(data, Inertia, by="role", workers=1).estimates
    assert by_role["value"].tolist() == pytest.approx(repeated.groupby(choices["role"]).mean().tolist(), abs=2e-3)
    assert by_role["at_bound"].tolist() == [True, False]
    each = repeated.groupby([choices["session"], choices["subject"]]).mean()
    by_person = fit(data, Inertia, by="person", bootstrap=20, workers=1)
    assert by_person.estimates["value"].tolist() == pytest.approx([*each, each.median()], abs=2e-3)
    assert "median person" in repr(by_person)


def test_a_path_fit_by_role_on_a_grid():
    env = lie.prisoners_dilemma(rounds=10)
    data = simulate_choices(env, [Reinforcement(precision=0), Reinforcement(precision=0.3)], sessions=200)
    found = fit(data, Reinforcement, score="path_msd", by="role", grid={"precision": [0, 0.3]}, workers=1)
    assert found.estimates["value"].tolist() == [0, 0.3]


def test_the_papers_grid_finds_the_papers_point(data):
    sharing = simulate_choices(lie.serial_cost(rounds=40), PayoffAssessment(rate=0.8, noise=30), sessions=20)
    found = fit(sharing, PayoffAssessment(rate=0.8), grid="paper", workers=1)
    assert (found.parameters["noise"], found.learner.initial) == (pytest.approx(30, abs=2), 200)
    with pytest.raises(lie.InputError, match="give a grid of your own"):
        fit(data, "reinforcement", grid="paper")


def test_later_rounds_are_scored_and_never_fitted(data):
    early = data.choices["round"] <= 10
    stuck = read_choices(
        data.choices.assign(action=data.choices["action"].where(early, 0)).drop(columns="payoff"),
        ENV,
        actions="positions",
    )
    board = benchmark(stuck, ["inertia"], hold_out="rounds", workers=1)
    stay, late = repeats(stuck.choices[early]).mean(), repeats(stuck.choices)[~early]
    assert board.table.loc[0, "log_loss"] == pytest.approx(-stats.bernoulli.logpmf(late, stay).mean(), abs=5e-3)


@pytest.mark.parametrize("same_people", [False, True])
def test_each_treatment_is_predicted_from_the_other(same_people):
    parts = {stay: simulate_choices(ENV, Inertia(stay=stay), sessions=2).choices for stay in (0, 1)}
    rows = [
        part.assign(treatment=stay, session=part["session"] + 2 * stay * (not same_people))
        for stay, part in parts.items()
    ]
    board = benchmark(read_choices(pd.concat(rows), ENV), ["inertia"], hold_out="treatments", workers=1)
    assert board.parameters["fold"].max() == (4 if same_people else 2)
    assert board.table.loc[0, "step_msd"] == pytest.approx((0.5 + 19 * 2) / 20, abs=0.01)


def test_parameters_carry_over_to_a_game_in_other_units(data):
    in_cents = read_choices(data.choices.eval("payoff = 100 * payoff"), lie.chicken([[300, 100], [400, 0]], rounds=20))
    board = benchmark(in_cents, [Reinforcement(discount=0.7)], calibration=data, workers=1)
    assert board.table.loc[0, "log_loss"] == pytest.approx(fit(data, Reinforcement(discount=0.7)).value, abs=1e-4)


class Envious(Inertia):
    needs = "forgone"


def test_a_learner_that_needs_more_feedback_is_left_out_unless_asked_for(data):
    board = benchmark(data, [Envious, "random"], folds=2, workers=1)
    assert board.table["learner"].tolist() == ["random"]
    assert "envious needs forgone feedback, but people had only own" in repr(board)
    asked = benchmark(data, [Envious], folds=2, more_feedback=True, workers=1)
    assert "information that they lacked" in asked.notes[-1]


class Apprentice(Envious):
    """Forecasts nothing useful until it is prepared."""

    needs = "own"

    def update(self, feedback):
        pass

    def bound_to(self, task):
        if task.design is None:
            return self
        prepared = Inertia()
        prepared.hints = Hints(notes=[f"Prepared for {task.design.name}."])
        return prepared


def test_a_prepared_learner_plays_with_the_fitted_parameters(data):
    board = benchmark(data, [Apprentice, Inertia], folds=2, workers=1)
    assert board.table["log_loss"].nunique() == 1
    assert "Prepared for chicken." in board.notes


def test_outcomes_by_hand():
    # Of the eight rounds in Chicken, the second and the last five are equilibria, which pay 5 of a possible 6.
    actions = np.array([[0, 0, 1, 1, 1, 0, 1, 1], [0, 1, 1, 0, 0, 1, 0, 0]])
    role, round_ = np.indices(actions.shape).reshape(2, -1)
    rows = pd.DataFrame({"group": 1, "subject": role, "role": role, "round": round_ + 1, "action": actions.ravel()})
    found = evaluation.measure_outcomes(read_choices(rows, ENV, actions="positions")).iloc[0]
    assert found.tolist()[2:] == pytest.approx([6 / 8, (6 + 0 + 6 * 5) / 48, 1, 4])
    in_losses = lie.chicken([[-7, -9], [-6, -10]], rounds=20)
    assert evaluation.measure_outcomes(read_choices(rows, in_losses, actions="positions"))[
        "efficiency"
    ].item() == pytest.approx(36 / 48)


def test_random_play_hits_equilibria_as_often_as_they_are_listed():
    env = lie.market_entry(players=4, rounds=50, groups=3, matching="random")
    found = evaluation.measure_outcomes(simulate_choices(env, "random", sessions=40))
    assert found["equilibrium_share"].mean() == pytest.approx(len(pure_equilibria(env)) / 16, abs=0.02)


@pytest.mark.parametrize("counts", [[30, 14], [30, 14, 22, 18]])
def test_the_first_round_test_agrees_with_scipy(counts):
    actions = np.repeat(range(len(counts)), counts)
    rows = pd.DataFrame({"subject": range(len(actions)), "round": 1, "action": actions, "payoff": 1})
    theirs = stats.binomtest(30, 44) if len(counts) == 2 else stats.chisquare(counts)
    assert evaluation.first_round_test(read_choices(rows))["p"].item() == pytest.approx(theirs.pvalue, abs=0.01)


def test_peoples_band_is_students_interval_over_units(data):
    band = benchmark(data, ["random"], workers=1).paths.query("source == 'people' and role == 0 and round == 1")
    doves = 1 - data.choices.query("round == 1").groupby("unit", observed=True)["action"].mean()
    assert band[["low", "high"]].to_numpy()[0] == pytest.approx(stats.ttest_1samp(doves, 0).confidence_interval())


def test_recovery():
    found = evaluation.recover_parameters(ENV, TRUTH, repeats=100, hold=["discount"], by="pooled", workers=1)
    assert found.index.tolist() == ["precision"]
    row = found.loc["precision"]
    assert row["median"] == pytest.approx(0.5, rel=0.04)
    assert (row["coverage"] >= 0.9, row["no_interval"]) == (True, 0)
    assert (row["standard_error"], row["width"]) == pytest.approx((row["spread"], 4 * row["spread"]), rel=0.25)
    confusion = evaluation.recover_models(ENV, [TRUTH, Inertia(stay=0.7)], repeats=2, workers=1)
    np.testing.assert_array_equal(confusion, np.eye(2))
