"""Real oTree and z-Tree exports, and simulated subjects in other kinds of file."""

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from evaluation import read_choices
from evaluation.data.dataset import COLUMNS

ENV = lie.serial_cost(rounds=6, groups=2)
OFFERS = {"action": "player.accepted_offer", "payoff": "payoff_this_round"}


@pytest.fixture(scope="module")
def table(simulated_table):
    return simulated_table(ENV, "random", runs=2)


def test_the_two_otree_exports_give_the_same_table(lab_export):
    app, wide = (read_choices(lab_export(name), columns=OFFERS) for name in ("otree_app.csv", "otree_wide.csv"))
    pd.testing.assert_frame_equal(app.choices, wide.choices)
    assert (list(app.choices), app.describe()) == (COLUMNS, "864 decisions by 144 people in 4 independent sessions")
    assert app.notes[0] == wide.notes[0] == "Rows dropped: 90 demo, 0 bot, 0 unplayed."


def test_bots_and_unplayed_rounds_are_counted(lab_export):
    rows = pd.read_csv(lab_export("otree_app.csv"))
    real = rows.index[rows["session.is_demo"] == 0]
    rows.loc[real[:2], "participant._is_bot"] = 1
    rows["player.accepted_offer"] = rows["player.accepted_offer"].mask(rows.index.isin(real[-3:]))
    assert read_choices(rows, columns=OFFERS).notes[0] == "Rows dropped: 90 demo, 2 bot, 3 unplayed."


def test_a_wide_export_of_efforts_is_checked_against_its_game():
    env = lie.minimum_effort(rounds=11)
    played = evaluation.simulate_choices(env, "random", sessions=2).choices
    fields = {
        "player.id_in_group": played["subject"] + 1,
        "player.effort": played["action"] + 1,
        "player.points": played["payoff"].mask(played.index == 0, 0),
        "group.id_in_subsession": 1,
        "subsession.round_number": played["round"],
    }
    wide = played.assign(**fields).pivot(index=["session", "subject"], columns="round", values=list(fields))
    wide.columns = [f"effort.{number}.{field}".upper() for field, number in wide.columns]
    wide = wide.rename_axis(["session.code", "participant.code"]).reset_index()
    data = read_choices(wide, env, columns={"action": "effort", "payoff": "points"}, payoffs="computed")
    kept = ["round", "action", "payoff"]
    pd.testing.assert_frame_equal(data.choices[kept], played[kept])
    assert (data.unit, data.payoff_disagreements.index.tolist()) == ("group", [0])


def test_ztree_exports(lab_export):
    old = read_choices(lab_export("ztree_2017.xls"), columns={"action": "Action", "payoff": "EarningGame"})
    assert (old.treatments, len(old.choices), old.choices["subject"].nunique()) == (["2"], 22 * 14, 22)
    assert old.choices.loc[0, ["action", "payoff"]].tolist() == [2, 150]
    new = read_choices(lab_export("ztree_2022.xls"), columns={"action": "Contribution", "payoff": "Profit"})
    assert (len(new.choices), new.choices.loc[0, "payoff"]) == (4 * 5, 26.6)


@pytest.mark.parametrize(("name", "field"), [("otree_wide.csv", "accepted_offer"), ("ztree_2022.xls", "Contribution")])
def test_lab_software_needs_the_action_named(lab_export, name, field):
    with pytest.raises(lie.InputError, match=f"no standard name for the action.*{field}"):
        read_choices(lab_export(name))


def test_workbooks_stata_and_several_files_give_what_one_table_does(table, tmp_path):
    with pd.ExcelWriter(tmp_path / "mine.xlsx") as book:
        pd.DataFrame({"about": ["a pilot"]}).to_excel(book, sheet_name="notes")
        table.to_excel(book, sheet_name="choices", startrow=2)
    narrow = table.astype({"action": "int8", "payoff": "float32"})
    narrow.to_stata(tmp_path / "mine.dta", value_labels={"role": {0: "low", 1: "high"}})
    for session, rows in table.groupby("session"):
        rows.to_csv(tmp_path / f"{session}.csv")
    for source in (tmp_path / "mine.xlsx", tmp_path / "mine.dta", [tmp_path / "0.csv", tmp_path / "1.csv"]):
        pd.testing.assert_frame_equal(read_choices(source, ENV).choices, read_choices(table, ENV).choices)
    (tmp_path / "1.csv").write_text((tmp_path / "0.csv").read_text())
    with pytest.raises(lie.InputError, match=r"line 2 of .*1.csv.*duplicate"):
        read_choices([tmp_path / "0.csv", tmp_path / "1.csv"], ENV)


@pytest.mark.parametrize("name", ["mine.xlsx", "mine.dta", "mine.xls"])
def test_a_file_that_is_not_what_its_name_says_is_refused(tmp_path, name):
    (tmp_path / name).write_text("a,b\n1,2\n")
    with pytest.raises(lie.InputError, match=name):
        read_choices(tmp_path / name)


def test_own_names_for_columns_roles_and_actions(table):
    letters = list("abcdefghijkl")
    mine = table.assign(role=np.take(["slow", "fast"], table["role"]), action=np.take(letters, table["action"]))
    mine = mine.rename(columns={"action": "Demand", "round": "Period"})
    names = {"columns": {"action": "demand", "round": "Period"}, "roles": ["slow", "fast"], "actions": letters}
    pd.testing.assert_frame_equal(read_choices(mine, ENV, **names).choices, read_choices(table, ENV).choices)


def test_payoffs_are_recomputed_and_disagreements_located(table):
    data = read_choices(table.assign(payoff=table["payoff"].mask(table.index == 7, 999)), ENV, payoffs="computed")
    np.testing.assert_allclose(data.choices["payoff"], read_choices(table, ENV).choices["payoff"], atol=1e-3)
    assert data.payoff_disagreements["recorded"].to_dict() == {7: 999}


def test_without_payoffs_actions_that_fit_both_readings_are_refused(table):
    with pytest.raises(lie.InputError, match="positions from 0 or the game's own values"):
        read_choices(table.drop(columns="payoff").assign(action=4), ENV)


def test_a_bare_log_gets_the_step_scores_of_the_known_game(table):
    bare = read_choices(table.drop(columns="role"), actions=range(12), unscored_rounds=1)
    known = evaluation.score(read_choices(table, ENV, unscored_rounds=1), "reinforcement")
    assert bare.choices["scored"].equals(bare.choices["round"] > 1)
    pd.testing.assert_frame_equal(evaluation.score(bare, "reinforcement"), known.drop(columns=["path_msd", "path_rps"]))


def test_drop_outs_and_missing_rounds_are_noted(table):
    gone = (table["session"] == 0) & (table["subject"] == 0) & (table["round"] > 3)
    skipped = (table["session"] == 1) & (table["subject"] == 1) & (table["round"] == 2)
    assert "Of 8 histories, 1 end early and 1 skip rounds" in read_choices(table[~gone & ~skipped], ENV).notes[0]


def test_matches_and_partners_are_read_off_the_rows():
    env = lie.prisoners_dilemma(continuation=0.6, matches=5, groups=3)
    played = evaluation.simulate_choices(env, "random", sessions=2).choices
    data = read_choices(played.drop(columns="role"), lie.prisoners_dilemma(continuation=0.6))
    assert (data.unit, data.designs["all"].protocol) == ("session", env.protocol)
    assert data.payoff_disagreements.empty
