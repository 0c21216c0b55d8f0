"""Mixtures of types. All subjects are simulated or invented, unless a test loads a study."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Learner, Mixture, Player, parameter
from baseline_learners.rules.naive.inertia import Inertia
from baseline_learners.testing import check_learner

STRATEGIES = ["defector", "cooperator", "grim-trigger", "tit-for-tat", "win-stay-lose-shift", "t2"]
DILEMMA = lie.prisoners_dilemma(rounds=9, feedback="full")


class Biased(Learner):
    """A user's own learner."""

    bias = parameter(0.5, 0.01, 0.99)

    def reset(self):
        pass

    def probabilities(self):
        return np.stack([1 - self.bias, self.bias])

    def update(self, feedback):
        pass


def coin_tossers(ones, rounds=10, episodes=1):
    """People alone, each with so many 1s in every episode."""
    rows = [
        (person, episode, turn + 1, int(turn < count), 1.0)
        for person, count in enumerate(ones)
        for episode in range(episodes)
        for turn in range(rounds)
    ]
    return evaluation.read_choices(pd.DataFrame(rows, columns=["subject", "episode", "round", "action", "payoff"]))


@pytest.mark.parametrize(
    ("treatment", "shares", "gamma"),
    [
        ("delta 0.5, R 32", [0.920, 0, 0, 0.080, 0, 0], 0.362),
        ("delta 0.5, R 48", [0.533, 0.072, 0, 0.376, 0.019, 0], 0.428),
        ("delta 0.75, R 48", [0, 0.079, 0.116, 0.561, 0, 0.244], 0.287),
    ],
)
def test_strategy_frequencies_equal_those_of_an_independent_em(study, treatment, shares, gamma):
    late = study("indefinite_dilemma").select(after_round=110)
    assert late.choices["scored"].sum() == 7358
    mix = evaluation.fit_mixture(late.select(treatment), STRATEGIES, intervals=False, workers=1)
    assert mix.shares["share"].tolist() == pytest.approx(shares, abs=0.001)
    assert mix.parameters["gamma"] == pytest.approx(gamma, abs=0.001)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("grim-trigger", "CCDDDDD"), ("t2", "CCDDCCD"), ("win-stay-lose-shift", "CCDCDCD"), ("tit-for-tat", "CCCDCCD")],
)
def test_machines_move_on_both_actions_as_played(name, expected):
    """The player slips in the second round, although the other cooperated."""
    player, planned = Player(Mixture([name], error=0), DILEMMA, "player_0"), ""
    for own, other in [(0, 0), (1, 0), (1, 1), (1, 0), (0, 0), (0, 1), (1, 1)]:
        planned += "CD"[player.probabilities().argmax()]
        player.observe(0, {"action": own, "forgone": [0, 0], "others": [other]})
    assert planned == expected


@pytest.mark.parametrize("episodes", [1, 2])
def test_a_mixture_of_coins_is_scipys_and_a_person_keeps_their_type(episodes):
    ones = np.array([0, 1, 1, 2, 2, 3, 4, 6, 8, 8, 9, 1, 2, 9])

    def joint(share, low, high):
        return np.array(
            [weight * (p**ones * (1 - p) ** (10 - ones)) ** episodes for weight, p in ((share, low), (1 - share, high))]
        )

    best = optimize.minimize(lambda x: -np.log(joint(*special.expit(x)).sum(axis=0)).sum(), [0, -1, 1])
    share, low, high = special.expit(best.x)
    mix = evaluation.fit_mixture(coin_tossers(ones, episodes=episodes), {"a": Biased, "b": Biased}, workers=1)
    first, second = sorted("ab", key=lambda name: mix.parameters[f"{name}.bias"])
    assert mix.log_likelihood == pytest.approx(-best.fun, abs=0.01)
    assert [mix.parameters[key] for key in (f"{first}.share", f"{first}.bias", f"{second}.bias")] == pytest.approx(
        [share, low, high], abs=0.005
    )
    by_person = mix.people.set_index(mix.people["subject"].astype(int)).sort_index()[first]
    assert by_person.tolist() == pytest.approx(
        joint(share, low, high)[0] / joint(share, low, high).sum(axis=0), abs=0.02
    )
    assert mix.identified == 3


def test_where_types_are_obvious_a_shares_interval_holds_the_binomials():
    mix = evaluation.fit_mixture(
        coin_tossers([0] * 6 + [30] * 14, 30), [Biased(bias=0.01), Biased(bias=0.99)], workers=1
    )

    def root(share):
        return 2 * (stats.binom.logpmf(6, 20, 0.3) - stats.binom.logpmf(6, 20, share)) - stats.chi2.ppf(0.95, 1)

    share, _, low, high = mix.shares.iloc[0, 1:]
    assert share == pytest.approx(0.3, abs=1e-3)
    assert 0 < low <= optimize.brentq(root, 0.01, 0.3) < optimize.brentq(root, 0.3, 0.99) <= high < 0.65


def test_sessions_that_differ_widen_the_interval():
    def width(sessions):
        table = coin_tossers([0] * 20 + [10] * 20).choices.assign(session=np.repeat(sessions, 10))
        data = evaluation.read_choices(table[["session", "subject", "round", "action", "payoff"]])
        shares = evaluation.fit_mixture(data, [Biased(bias=0.01), Biased(bias=0.99)], workers=1).shares
        return (shares["high"] - shares["low"]).iloc[0]

    assert width(np.arange(40) // 10) == 1 > 2.5 * width(np.arange(40) % 4)


def test_types_that_the_data_cannot_tell_apart_are_flagged():
    data = evaluation.simulate_choices(DILEMMA, "fixed-machine(machine=cooperator)", 5)
    found = evaluation.fit_mixture(data, ["cooperator", "tit-for-tat", "defector"], workers=1).estimates
    assert found.set_index("parameter")["identified"].filter(like="share").tolist() == [False, False, True]


def test_it_is_a_sound_learner_and_wins_on_its_own_subjects():
    truth = Mixture(["defector", "t2", "inertia(stay=0.9)"], error=0.05)
    check_learner(truth.replace(**{"t2.share": 0.5}), DILEMMA)
    check_learner(Mixture(["i-saw", "reinforcement"]), DILEMMA)
    data = evaluation.simulate_choices(DILEMMA, truth, 40)
    board = evaluation.benchmark(
        data, ["mixture(types=[defector, t2, inertia])", "inertia"], folds=2, intervals=True, workers=1
    )
    assert board.table["learner"][0].startswith("mixture")
    own = board.reported_parameters.query("learner != 'inertia'").set_index("parameter")
    assert set(own["score"]) == {"log_loss"}
    for name, value in {"error": 0.05, "inertia.stay": 0.9, "t2.share": 1 / 3}.items():
        assert own.loc[name, "low"] < value < own.loc[name, "high"]


@pytest.mark.parametrize(
    ("ones", "types", "message"),
    [
        ([3], ["inertia", "random"], "at least 2 people to fit; got 1"),
        ([3, 4], ["inertia"] * 3, "3 types needs at least 3 people"),
        ([3, 4], ["defector", "Always defect"], "listed twice"),
        ([3, 4], "defector", "a list of 1 to 32 types"),
        ([3, 4], ["tit-for-tat", "random"], "needs full feedback"),
        ([3, 4], ["count-table(depth=2)", "random"], "fit it first"),
        ([3, 4], ["generalist", "random"], "fit it first"),
    ],
)
def test_a_bad_request_is_named(ones, types, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.fit_mixture(coin_tossers(ones), types, workers=1)


def test_select_keeps_units_and_scores_late_matches():
    data = evaluation.simulate_choices(lie.chicken(rounds=4, matches=3), "random", 3)
    late = data.select(units=["0", "2"], after_round=5)
    assert late.units == ["0", "2"]
    assert set(late.choices.query("scored")["match"]) == {3}
    assert set(data.select(after_round=4).choices.query("scored")["match"]) == {2, 3}
    for options, message in [
        ({"after_round": 9}, "the last starts after round 8"),
        ({"units": ["7"]}, "a unit must be"),
        ({"units": []}, "leaves nothing"),
    ]:
        with pytest.raises(lie.InputError, match=message):
            data.select(**options)


def test_the_command(command, study, tmp_path):
    study("indefinite_dilemma")
    options = "--treatment", "delta 0.75, R 48", "--after-round", 110, "--types", "cooperator,tft,t2", "--workers", 1
    done = command("mixture", "indefinite_dilemma", *options, "--choose", "--out", "out")
    assert "How many types?" in done.stdout
    stored = json.loads((tmp_path / "out/fit.json").read_text(), parse_constant=pytest.fail)
    assert [row["chosen"] for row in stored["types"]] == [False, False, True]
    assert len(pd.read_csv(tmp_path / "out/people.csv")) == len(stored["people"]) == 44


def test_in_a_single_match_the_later_rounds_can_be_selected():
    data = evaluation.simulate_choices(lie.chicken(rounds=6), "inertia", sessions=2)
    late = data.select(after_round=4)
    assert (len(late.choices), {*late.choices.query("scored")["round"]}) == (len(data.choices), {5, 6})
    chosen = evaluation.forecasts(data, "inertia").query("round > 4")["p_chosen"]
    assert evaluation.score(late, "inertia")["log_loss"].mean() == pytest.approx(-np.log(chosen).mean(), rel=1e-5)
    assert repr(late).startswith(f"{data.name} (after round 4): ")
    with pytest.raises(lie.InputError, match="the last starts after round 5"):
        data.select(after_round=6)


def test_types_of_one_learner_keep_their_names_in_resamples_folds_and_seeds():
    people = ["inertia(stay=0.15)", "inertia(stay=0.85)"]
    data = evaluation.simulate_choices(lie.chicken(rounds=30), people, 8)
    found = evaluation.fit_mixture(data, ["inertia"] * 2, bootstrap=20, workers=1)
    stays = found.estimates[found.estimates["parameter"].str.endswith("stay")]
    assert ((stays["high"] - stays["low"]) < 0.25).all()
    board = evaluation.benchmark(data, [Mixture(["inertia"] * 2)], scores=["log_loss"], folds=4, workers=1)
    assert board.parameters.groupby("parameter")["value"].agg(np.ptp).max() < 0.1
    uneven = evaluation.simulate_choices(lie.chicken(rounds=30), Inertia(stay=[0.15] * 5 + [0.85] * 3), 8)
    firsts = [
        evaluation.fit_mixture(uneven, ["inertia"] * 2, seed=seed, intervals=False).parameters["inertia 1.stay"]
        for seed in range(4)
    ]
    assert firsts == pytest.approx([0.15] * 4, abs=0.06)
