import numpy as np
import pandas as pd
import pytest

import evaluation
from evaluation.data.dataset import COLUMNS, HISTORY, MEETING, MOMENT
from evaluation.data.meetings import computed_payoffs
from evaluation.data.studies.download import fetch
from evaluation.scores.path import PathMSD
from limited_info_envs import InputError, newsvendor, solutions


def test_chicken_has_its_published_counts(study):
    choices = study("chicken").choices
    by_treatment = choices.groupby("treatment")
    assert len(choices) == 2 * 26_136
    assert by_treatment["unit"].nunique().to_dict() == {"own": 4, "forgone": 4, "full": 2, "full-forgone": 2}
    games = choices.drop_duplicates(["session", "episode", "group"])["treatment"].value_counts()
    assert games.to_dict() == {"own": 166, "forgone": 168, "full": 88, "full-forgone": 104}


def test_payoff_only_chicken(study):
    data = study("chicken", "own")
    assert (len(data.choices), data.choices["subject"].nunique()) == (2 * 8_264, 44)
    assert data.choices["payoff"].value_counts(normalize=True)[[500, 100]].tolist() == pytest.approx(
        [0.382, 0.143], abs=5e-4
    )
    assert data.choices["scored"].equals(data.choices["round"] > 1)
    assert PathMSD.of(data).references()["floor"].mean() == pytest.approx(0.468, abs=0.001)


def test_step_scores_on_chicken_agree_with_independent_rough_fits(study):
    data = study("chicken", "own")
    for learner, rough in {"inertia": 0.288, "reinforcement": 0.251, "payoff-assessment-gumbel": 0.289}.items():
        assert evaluation.fit(data, learner, score="step_msd").value == pytest.approx(rough, abs=0.008)


def test_el_farol_has_its_published_counts(study):
    data = study("el_farol")
    assert len(data.choices) == 2_300
    assert data.choices.groupby("treatment")["unit"].nunique().to_dict() == {"only score": 13, "score + grid": 10}
    assert list(data.select("Only-Score").designs) == ["only score"]


def test_wrong_names_are_refused_with_the_right_ones():
    with pytest.raises(InputError, match=r"'selten_chmura'.*got 'poker'"):
        evaluation.load_dataset("poker")
    with pytest.raises(InputError, match=r"'game 12'; got 'game 13'"):
        evaluation.load_dataset("selten_chmura", "game 13")


def mutual_cooperation(choices):
    return (choices.groupby(MEETING)["action"].sum() == 0).mean()


def test_ordered_bandit_has_step_scores_without_a_game(study):
    data = study("ordered_bandit")
    assert (len(data.units), len(data.choices)) == (119, 119 * 30 * 10)
    favourites = data.choices.groupby("treatment")["action"].agg(lambda actions: actions.mode()[0])
    assert favourites[["neg", "pos"]].tolist() == [0, 7]
    assert evaluation.score(data, "random").mean().to_dict() == pytest.approx(
        {"step_msd": 7 / 8, "log_loss": np.log(8)}
    )


@pytest.mark.parametrize(
    ("treatment", "units", "people", "mutual"), [("fixed", 46, 92, 0.453), ("rematched", 6, 96, 0.084)]
)
def test_long_dilemma_has_its_published_counts(study, treatment, units, people, mutual):
    data = study("long_dilemma", treatment)
    assert (len(data.units), data.choices["subject"].nunique(), len(data.choices)) == (units, people, 100 * people)
    assert mutual_cooperation(data.choices) == pytest.approx(mutual, abs=5e-4)


def test_indefinite_dilemma_has_its_published_counts(study):
    data = study("indefinite_dilemma")
    assert (data.choices["subject"].nunique(), len(data.units), len(data.choices)) == (266, 18, 37_042)
    cooperation = 1 - data.choices.groupby("treatment")["action"].mean()
    assert cooperation.tolist() == pytest.approx([0.098, 0.180, 0.353, 0.203, 0.587, 0.764], abs=5e-4)


def test_battle_of_the_exes_has_its_published_counts(study):
    data = study("battle_of_the_exes")
    rounds = data.choices.groupby(["treatment", "unit"])["round"].max()
    assert rounds["high"].value_counts().to_dict() == {50: 56}
    assert rounds["low"].value_counts().to_dict() == {60: 51, 58: 1}
    efficiency = 2 * data.choices.groupby("treatment")["payoff"].mean() / [5, 3]
    assert efficiency.tolist() == pytest.approx([0.69, 0.70], abs=5e-3)
    assert "differ in 15 rounds" in data.notes[-1]


def test_inspection_has_its_published_counts(study):
    data = study("inspection")
    assert (len(data.units), len(data.choices)) == (50, 2 * 3_500)
    first_action = 1 - data.choices.groupby(["treatment", "role"])["action"].mean()
    assert first_action.tolist() == pytest.approx([0.461, 0.136, 0.341, 0.108], abs=5e-4)


def test_minimum_effort_has_its_published_counts(study):
    data = study("minimum_effort")
    assert (len(data.units), len(data.choices)) == (18, 1_440)
    assert (data.choices.groupby("round")["action"].mean() + 1)[[1, 20]].tolist() == pytest.approx(
        [4.49, 4.07], abs=5e-3
    )


@pytest.mark.parametrize("name", ["el_farol", "long_dilemma", "inspection", "stag_hunt"])
def test_recorded_payoffs_are_those_of_the_game(study, name):
    data = study(name)
    for treatment, rows in data.choices.groupby("treatment"):
        np.testing.assert_array_equal(rows["payoff"], computed_payoffs(rows, data.designs[treatment].game))


def test_moulin_vial_has_its_published_counts(study):
    choices = study("moulin_vial").choices
    assert "100 rounds of pairs stand in two files" in study("moulin_vial").notes[-1]
    counts = {"own": 9_962, "forgone": 8_346 - 100, "full": 4_800, "full-forgone": 4_400}
    assert (choices["treatment"].value_counts() / 2).to_dict() == counts
    assert choices.query("treatment == 'own'")[["subject", "unit"]].nunique().tolist() == [50, 4]


def test_both_versions_of_moulin_vial_pay_what_their_own_tables_say(study):
    paid = study("moulin_vial").choices.set_index(["subject", "episode", "round"])["payoff"].sort_index()
    rows = pd.concat(pd.read_csv(path, index_col=False) for path in fetch("moulin_vial"))
    rows = rows.query("round > 2 and game == 'MV2'")
    first, second = (rows[f"p{player}_strategy"].to_numpy(int) for player in (1, 2))
    tables = {
        1: np.array([[200, 100, 0], [0, 200, 100], [100, 0, 200]])[first, second],
        2: np.array([[100, 0, 200], [200, 100, 0], [0, 200, 100]])[second, first],
    }
    for player, expected in tables.items():
        where = pd.MultiIndex.from_arrays([rows[f"p{player}_code"], rows["round"], rows["tick"] + 1])
        np.testing.assert_array_equal(paid[where], expected)


def test_stag_hunt_has_its_published_counts(study):
    data = study("stag_hunt")
    assert data.describe() == "27,840 decisions by 290 people in 27 independent sessions"
    adults = data.select("adults, stag hunt", "adults, battle")
    assert adults.describe() == "6,720 decisions by 70 people in 6 independent sessions"
    assert (data.select("adults, stag hunt").choices["action"] == 0).mean() == pytest.approx(0.932, abs=5e-4)


def test_public_goods_has_its_published_counts(study):
    data = study("public_goods")
    assert data.describe() == "1,400 decisions by 140 people in 6 independent sessions"
    assert data.choices.groupby("round")["action"].mean()[[1, 10]].tolist() == pytest.approx([7.89, 2.24], abs=5e-3)
    assert data.choices["payoff"].mean() == pytest.approx(20 + 0.6 * data.choices["action"].mean())


@pytest.mark.parametrize(
    ("name", "people", "decisions", "actions"), [("patent_race", 743, 59_440, 5), ("restless_bandit", 965, 139_816, 4)]
)
def test_people_who_played_alone_have_their_published_counts(study, name, people, decisions, actions):
    data = study(name)
    assert (len(data.units), len(data.choices)) == (people, decisions)
    assert data.choices["payoff"].agg(["min", "max"]).tolist() == list(data.seats["all"][0].payoff_range)
    assert evaluation.score(data, "random").mean().tolist() == pytest.approx([1 - 1 / actions, np.log(actions)])


@pytest.mark.parametrize("name", [name for name in evaluation.DATASETS if name != "selten_chmura"])
def test_nobody_decides_twice_in_one_round(study, name):
    assert not study(name).choices.duplicated([*HISTORY, *MOMENT]).any()


def test_interior_public_goods_has_its_published_counts(study):
    data = study("interior_public_goods")
    assert data.describe() == "3,000 decisions by 120 people in 30 independent groups"
    assert data.choices.groupby("round")["action"].mean()[[1, 25]].tolist() == pytest.approx([58.0, 27.5], abs=0.05)
    assert computed_payoffs(data.choices, data.designs["base"].game) == pytest.approx(data.choices["payoff"].to_numpy())
    assert solutions.pure_equilibria(data.designs["base"]) == [(15,) * 4]


def test_long_public_goods_has_its_published_counts(study):
    data = study("long_public_goods")
    assert data.select("rematched").describe() == "6,912 decisions by 256 people in 16 independent units"
    assert data.select("fixed").describe() == "4,320 decisions by 160 people in 40 independent units"
    means = data.choices.query("round in (1, 27)").groupby(["treatment", "round"])["action"].mean()
    assert means.tolist() == pytest.approx([8.6, 3.0, 6.5, 1.1], abs=0.05)


def test_contest_has_its_published_counts(study):
    data = study("contest")
    assert data.describe() == "5,120 decisions by 128 people in 16 independent pools"
    found = evaluation.compare_treatments(data, "mean_action").iloc[0]
    assert [found["baseline_mean"], found["mean"]] == pytest.approx([44.2, 36.5], abs=0.2)


def test_newsvendor_has_its_published_counts_and_the_authors_best_orders(study):
    data = study("newsvendor")
    assert (data.describe(), len(data.treatments)) == ("16,710 decisions by 422 people in 422 independent subjects", 21)
    plain = data.select("plain").choices.groupby("round")["action"].mean()
    assert plain[[1, 30]].tolist() == pytest.approx([48.6, 57.2], abs=0.05)
    theirs = pd.read_csv(fetch("newsvendor")[0]).groupby("treatment_id")["optimum"].first()
    assert [each.game.table.argmax() for each in data.designs.values()] == pytest.approx(theirs.tolist(), abs=1)
    assert data.designs["plain"].game.table == pytest.approx(newsvendor().game.table)


def test_volunteer_has_its_published_counts_and_whole_groups(study):
    data = study("volunteer")
    assert data.describe() == "4,040 decisions by 202 people in 11 independent sessions"
    rates = data.choices.groupby("treatment")["action"].mean()[data.treatments]
    assert rates.tolist() == pytest.approx([0.52, 0.40, 0.27, 0.19, 0.19], abs=0.005)
    recorded = pd.read_csv(fetch("volunteer")[0]).set_index(["SessionID", "ID", "Round"])["Number Volunteers"]
    counted = data.choices.set_index(["session", "subject", "round"]).groupby("group")["action"].transform("sum")
    assert counted.sort_index().tolist() == recorded.sort_index().tolist()


def test_the_bandits_have_their_published_counts(study):
    assert study("volatile_bandit").describe() == "16,000 decisions by 80 people in 80 independent subjects"
    data = study("range_bandit")
    assert data.describe() == "47,990 decisions by 400 people in 400 independent subjects"
    better = 1 - data.choices.groupby(data.choices["treatment"].str.startswith("forgone"))["action"].mean()
    assert better.tolist() == pytest.approx([0.69, 0.79], abs=0.005)
    for treatment, rows in data.choices.groupby("treatment"):
        assert computed_payoffs(rows, data.designs[treatment].game).tolist() == rows["payoff"].tolist()


@pytest.mark.parametrize("name", evaluation.DATASETS)
def test_a_study_says_who_knew_the_game_and_keeps_no_personal_column(study, name):
    data = study(name)
    ignorant = {treatment for treatment in data.treatments if not data.seats_of(treatment)[0].knows_game}
    expected = (
        {"own", "forgone"} if name in ("chicken", "moulin_vial") else {*data.treatments} if "bandit" in name else set()
    )
    assert ignorant == expected
    assert {*data.choices} <= {*COLUMNS, "draw", "frame", "may_revise", "revision_counts"}
