"""Ways to lay the same decisions out."""

import numpy as np
import pandas as pd
import pytest

import limited_info_envs as lie
from evaluation import read_choices

ENV = lie.prisoners_dilemma(rounds=12, groups=2)
KEPT = ["session", "subject", "round", "action", "payoff"]


def widened(table, pattern):
    wide = table.pivot(index="subject", columns="round", values=["action", "payoff"])
    wide.columns = [pattern.format(*column) for column in wide.columns]
    return wide[sorted(wide.columns)].reset_index()


@pytest.mark.parametrize(
    "pattern", ["{0}_{1}", "{0}{1}", "{0}.{1}", "{0} {1:02}", "r{1}_{0}", "Round {1} {0}", "{0}_t{1}"]
)
def test_wide_tables(bandit, read, assert_holds, pattern):
    assert_holds(read(widened(bandit, pattern)), bandit)


def test_a_wide_table_with_own_names_a_drop_out_and_a_covariate(bandit, read, assert_holds):
    wide = widened(bandit[:-3], "{0}_{1}").rename(columns=lambda name: name.replace("action", "Arm"))
    data = read(wide.assign(age=[20, 21, 22, 23]), columns={"action": "arm"}, covariates=["age"])
    assert_holds(data, bandit[:-3])
    assert data.choices["age"].tolist() == (bandit["subject"][:-3] + 19).tolist()


def test_numbered_actions_beside_a_round_are_not_rounds(bandit, read, assert_holds):
    wide = widened(bandit, "{0}_{1}").assign(round=10)
    with pytest.raises(lie.InputError, match=r"several players' actions.*--columns round="):
        read(wide)
    assert_holds(read(wide, columns={"round": None}), bandit)


def test_a_file_a_person_without_rounds(bandit, tmp_path, assert_holds):
    for subject, rows in bandit.groupby("subject"):
        rows[["action", "payoff"]].to_csv(tmp_path / f"{subject}.csv", index=False)
    assert_holds(read_choices(sorted(tmp_path.iterdir())), bandit)


def test_a_copy_of_a_file_is_no_new_session(bandit, tmp_path):
    for name in "ab":
        bandit.to_csv(tmp_path / f"{name}.csv")
    with pytest.raises(lie.InputError, match=r"b.csv holds the same rows as .*a.csv"):
        read_choices(sorted(tmp_path.iterdir()))


def test_without_rounds_people_may_take_turns(bandit, read, assert_holds):
    assert_holds(read(bandit.sort_values(["round", "subject"]).drop(columns="round")), bandit)


def test_a_round_under_another_name_is_not_ignored(bandit, read, assert_holds):
    table = bandit.rename(columns={"round": "Trial"})[::-1]
    with pytest.raises(lie.InputError, match="--columns round=Trial"):
        read(table)
    assert_holds(read(table, columns={"round": "Trial"}), bandit)


@pytest.mark.parametrize("sign", [1, -1])
def test_gains_and_losses(bandit, read, assert_holds, sign):
    loss = np.where(bandit["round"] % 3, np.nan, 250)
    table = bandit.rename(columns={"payoff": "Win"}).assign(Lose=sign * loss)
    expected = bandit.assign(payoff=bandit["payoff"] - np.nan_to_num(loss))
    assert_holds(read(table, columns={"gain": "Win", "loss": "Lose"}), expected)


@pytest.fixture(scope="module")
def pairs(simulated_table):
    table = simulated_table(ENV, "random", runs=2)
    both = table.groupby(["session", "group", "round"])
    others = {"partner": "subject", "partner_action": "action"}
    return table.assign(**{name: both[own].transform("sum") - table[own] for name, own in others.items()})


@pytest.mark.parametrize("column", ["partner", "partner_action"])
def test_the_partner_in_place_of_a_group(pairs, read, column):
    data = read(pairs[["session", "subject", "round", "action", column]], ENV, actions="positions")
    pd.testing.assert_frame_equal(data.choices[KEPT], read(pairs, ENV).choices[KEPT])
    assert data.describe() == "96 decisions by 8 people in 4 independent pairs"


def test_people_who_played_against_a_program(pairs, read):
    table = pairs[pairs["role"] == 0].drop(columns=["group", "partner", "payoff"])
    assert "--columns group=subject" in read(table, ENV, actions="positions").notes[0]
    data = read(table, ENV, actions="positions", columns={"group": "subject", "partner_action": "partner_action"})
    assert (data.unit, data.choices["payoff"].sum()) == ("subject", pairs["payoff"][table.index].sum())
    alone = read(table, ENV, actions="positions", columns={"group": "subject"})
    pd.testing.assert_frame_equal(alone.choices, data.choices)


def test_a_later_otree_download_completes_an_earlier_one(pairs, tmp_path):
    export = pd.DataFrame(
        {
            "participant.code": "p" + pairs["session"].astype(str) + pairs["subject"].astype(str),
            "player.id_in_group": pairs["role"] + 1,
            "player.choice": pairs["action"],
            "player.points": pairs["payoff"],
            "group.id_in_subsession": pairs["group"] + 1,
            "subsession.round_number": pairs["round"],
            "session.code": pairs["session"],
        }
    )
    early = export.copy()
    early["player.choice"] = early["player.choice"].mask(pairs["round"] > 5)
    early["player.points"] = early["player.points"].mask(pairs["round"] > 4)
    early.to_csv(tmp_path / "early.csv")
    export.to_csv(tmp_path / "late.csv")
    columns = {"action": "choice", "payoff": "points"}
    both = read_choices(sorted(tmp_path.iterdir()), ENV, columns=columns)
    pd.testing.assert_frame_equal(both.choices, read_choices(export, ENV, columns=columns).choices)
    export.assign(**{"player.choice": 1 - pairs["action"]}).to_csv(tmp_path / "early.csv")
    with pytest.raises(lie.InputError, match="duplicate"):
        read_choices(sorted(tmp_path.iterdir()), ENV, columns=columns)
