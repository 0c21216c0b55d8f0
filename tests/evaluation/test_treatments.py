"""Tests of behaviour between treatments, and their power."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie
from evaluation.results.statistics import difference_test


def two_treatments(paired=False, env=None, sessions=6):
    env, parts = env or lie.minimum_effort(rounds=6), []
    for seed, (name, learner) in enumerate({"a": "random", "b": "nash(error=0.5)"}.items()):
        rows = evaluation.simulate_choices(env, learner, sessions, seed=seed).choices
        session = rows["session"] + (0 if paired else 100 * seed)
        parts.append(
            rows.assign(treatment=name, session=session)[
                ["treatment", "session", "group", "subject", "round", "action"]
            ]
        )
    return evaluation.read_choices(pd.concat(parts), env, actions="positions")


@pytest.mark.parametrize("paired", [False, True])
def test_it_agrees_with_scipy_on_means_worked_out_in_pandas(paired):
    data = two_treatments(paired)
    found = evaluation.compare_treatments(data, window=(3, 5)).set_index("outcome")
    rows = data.choices.query("3 <= round <= 5").assign(effort=lambda rows: rows["action"] + 1)
    for outcome, column in {"mean_action": "effort", "mean_payoff": "payoff"}.items():
        means = rows.groupby(["treatment", "unit"], observed=True)[column].mean()
        test = (
            stats.ttest_rel(means["b"], means["a"])
            if paired
            else stats.ttest_ind(means["b"], means["a"], equal_var=False)
        )
        expected = [means["b"].mean() - means["a"].mean(), *test.confidence_interval(), test.pvalue, 6 * paired]
        assert found.loc[outcome, ["difference", "low", "high", "p", "paired_units"]].tolist() == pytest.approx(
            expected
        )
    assert found["p_holm"].tolist() == pytest.approx(evaluation.holm(found["p"]).tolist())


def test_efficiency_and_equilibrium_are_those_of_measure_outcomes():
    data = two_treatments()
    found = evaluation.compare_treatments(data, ["efficiency", "equilibrium_share"], baseline="B")
    means = evaluation.measure_outcomes(data).groupby("treatment")[["efficiency", "equilibrium_share"]].mean()
    assert found["difference"].tolist() == pytest.approx((means.loc["a"] - means.loc["b"]).tolist())


def test_partly_paired_units_keep_the_size_of_the_test():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(2_000):
        first, second = random.normal(size=(2, 16)) * [[1], [2]] + 2 * random.normal(size=16)
        first[:4] = second[-6:] = np.nan
        alarms += difference_test(first, second)[-1] <= 0.05
    assert 0.035 < alarms / 2_000 < 0.065


def test_units_that_all_agree_get_the_p_value_of_their_arrangement():
    blank = [np.nan] * 3
    assert difference_test(np.array([1, 1, 1, *blank]), np.array([*blank, 0, 0, 0]))[-1] == 0.1
    assert difference_test(np.ones(6), np.zeros(6))[-1] == 2 / 64
    assert difference_test(np.ones(6), np.ones(6))[-1] == 1


def test_the_report_opens_with_it_and_stores_it(tmp_path):
    data = two_treatments(sessions=12)
    board = evaluation.benchmark(data, ["random"], scores=["log_loss"], workers=1)
    board.save(tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert page.index("Compared with &#39;a&#39;, &#39;b&#39; has a lower mean action") < page.index("held-out")
    assert str(board).index("Differences between treatments") < str(board).index("Held-out")
    pd.testing.assert_frame_equal(evaluation.load_result(tmp_path).treatments, evaluation.compare_treatments(data))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda data: evaluation.compare_treatments(data.select("a")), "two or more"),
        (lambda data: evaluation.compare_treatments(data, "effort"), "'mean_action'.*got 'effort'"),
        (lambda data: evaluation.compare_treatments(data, baseline="c"), "'a', 'b'; got 'c'"),
        (lambda data: evaluation.compare_treatments(data, window=(4, 9)), "from 4 to 6; got 9"),
        (
            lambda data: evaluation.compare_treatments(
                replace(data, designs={}, seats={name: data.seats_of(name) for name in "ab"}), "efficiency"
            ),
            "gives no efficiency",
        ),
        (lambda _: evaluation.power({"a": lie.chicken()}, "random", outcome="efficiency"), "two or more treatments"),
        (lambda _: evaluation.power({"a": lie.chicken()}, "random", ["inertia"]), "one treatment"),
        (lambda _: evaluation.power(lie.chicken(), "random", ["inertia"], outcome="efficiency"), "exactly one"),
        (lambda _: evaluation.power(lie.bandit([0.1] * 3), "random", outcome="mean_action"), "has no mean_action"),
        (
            lambda _: evaluation.power({"a": lie.chicken(), "b": lie.cournot()}, "random", outcome="mean_action"),
            "a share in one",
        ),
        (
            lambda _: evaluation.power(dict.fromkeys("ab", lie.chicken()), {"a": "random"}, outcome="efficiency"),
            "but the truths are for 'a'",
        ),
    ],
)
def test_a_slip_is_named(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt(two_treatments(sessions=2))


def test_power_follows_the_noncentral_t_distribution():
    """Each group makes 40 independent choices, of which a share 0.5 or 0.6 are to volunteer."""
    games = {"a": lie.volunteer(2, cost=0.4), "b": lie.volunteer(2, cost=0.32)}
    found = evaluation.power(games, "nash", outcome="mean_action", sessions=[3, 12, 30], repeats=1_500, workers=1)
    each = np.array([6, 15])
    expected = stats.nct.sf(stats.t.isf(0.025, 2 * each - 2), 2 * each - 2, 0.1 / np.sqrt((0.25 + 0.24) / 40 / each))
    assert found.table["power"].tolist() == pytest.approx([0, *expected], abs=0.05)
    assert found.table["people"].tolist() == [6, 24, 60]
    assert "two independent pairs in each" in found.notes[0]


def test_the_same_game_twice_gives_the_size_of_the_test():
    found = evaluation.power(
        lie.chicken(rounds=20), "reinforcement", outcome="efficiency", sessions=[16], repeats=1_000
    )
    assert 0.03 < found.table["power"].item() < 0.07


def test_effects_can_be_planned_across_different_games():
    games = {"small": lie.volunteer(2), "large": lie.volunteer(4)}
    found = evaluation.power(games, "inertia", vary={"stay": [0.5, 0.9]}, sessions=[10], repeats=4, workers=1)
    assert found.table[["power", "people"]].values.tolist() == [[1, 30]]


def test_the_commands(command, tmp_path):
    two_treatments().choices.to_csv(tmp_path / "mine.csv")
    done = command(
        "compare", "mine.csv", "--game", "minimum_effort", "--actions", "positions", "--window", "3..5", "--json"
    )
    expected = evaluation.compare_treatments(two_treatments(), window=(3, 5))["p"].dropna().tolist()
    assert [row["p"] for row in json.loads(done.stdout)["treatments"]] == pytest.approx(expected)
    done = command(
        "power",
        "low=volunteer",
        "volunteer(cost=0.7)",
        "--truth",
        "nash",
        "--outcome",
        "mean_action",
        "--sessions",
        "8",
    )
    assert "the mean action differs from that of 'low'" in done.stdout
    assert "100%" in done.stdout
