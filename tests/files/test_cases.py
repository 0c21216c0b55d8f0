"""Each folder of ``cases`` holds invented decisions in a form that labs really bring."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie

CASES = Path(__file__).with_name("cases")
ZTREE = {"columns": {"action": "Choice", "payoff": "Profit"}}
# Most cases were made from these 40 decisions.
PLAIN = pd.read_csv(CASES / "totals-row/a.csv")[:-1].astype(int)


def read_case(name, game=None, **options):
    return evaluation.read_choices(sorted((CASES / name).iterdir()), game, **options)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("totals-row", "Totals were dropped at line 42"),
        ("treatment-letter-case", "were read as one treatment"),
        ("no-round-column", "in order of play"),
        ("wide-table", "a row a person"),
        ("r-row-names", ""),
        ("parquet", ""),
        ("r-data", ""),
        ("spss", ""),
    ],
)
def test_forty_decisions(name, note, assert_holds):
    data = read_case(name)
    assert_holds(data, PLAIN)
    assert len(data.treatments) == 1
    assert note in " ".join(data.notes)


def test_people_are_named_by_their_files(assert_holds):
    assert_holds(read_case("one-file-a-person"), PLAIN.assign(subject="person_" + PLAIN["subject"].astype(str)))


@pytest.mark.parametrize("name", ["windows-encoding", "excel-unicode-text"])
def test_names_keep_their_accents(name):
    payoffs = read_case(name).choices.groupby("subject", observed=True)["payoff"].agg(tuple)
    assert [payoffs["Köln 1"], payoffs["Besançon 4"]] == PLAIN.groupby("subject")["payoff"].agg(tuple)[[1, 4]].tolist()
    assert payoffs.map(len).tolist() == [10] * 4


def test_99_marks_a_missed_trial(assert_holds):
    data = read_case("missed-trial-code")
    assert_holds(data, pd.read_csv(CASES / "missed-trial-code/a.csv").query("action != 99"))
    assert data.labels_of("all") == ((1, 2, 3, 4),)
    assert "The action 99 was read as a missed trial" in data.notes[1]


def test_none_with_payoffs_is_a_choice():
    data = read_case("action-called-none")
    assert (len(data.choices), data.labels_of("all")) == (40, (("high", "low", "mid", "none"),))


def test_a_point_beside_hundreds_marks_thousands():
    payoffs = read_case("thousands-mark").choices["payoff"]
    assert (payoffs[0], payoffs.min(), payoffs.max()) == (1125, 675, 2750)
    assert read_case("thousands-mark", decimal=".").choices["payoff"][0] == 1.125


def test_a_half_written_payoff_is_not_used(assert_holds):
    data = read_case("cut-off-last-line")
    assert_holds(data, PLAIN[:-1])
    assert "line 41" in data.notes[0]


def test_treatments_may_differ_in_a_sign(assert_holds):
    rows = pd.read_csv(CASES / "treatments-alike/a.csv")
    for name in ("A+", "A-"):
        assert_holds(read_case("treatments-alike", treatment=name.lower()), rows[rows["treatment"] == name])


def test_each_persons_first_round_is_unscored_whatever_its_match_number():
    choices = read_case("late-match-numbers", lie.prisoners_dilemma(rounds=6), unscored_rounds=1).choices
    assert choices["scored"].equals(choices.duplicated(["session", "subject"]))


@pytest.mark.parametrize(
    ("name", "game", "message"),
    [
        ("stray-quotes", None, "a quote on line 6 swallows the rows down to line 26"),
        ("formulas-without-values", None, "120 cells, first D122, hold formulas with no saved value"),
        (
            "payoffs-in-other-units",
            lie.serial_cost(rounds=5),
            "payoffs fit neither.*--actions positions or --actions l",
        ),
        ("wrong-group-size", lie.prisoners_dilemma(rounds=6), "group has 4 people.*a game for 2.*--columns group="),
    ],
)
def test_the_message_names_the_cause(name, game, message):
    with pytest.raises(lie.InputError, match=message):
        read_case(name, game)


def test_the_options_in_those_messages_settle_it():
    game = lie.serial_cost(rounds=5)
    first = [
        read_case("payoffs-in-other-units", game, actions=form).choices["action"][0] for form in ("positions", "labels")
    ]
    assert first == [6, 5]
    assert read_case("wrong-group-size", lie.prisoners_dilemma(rounds=6), columns={"group": None}).unit == "session"


def test_an_uneven_grid_is_not_filled_in():
    assert read_case("uneven-grid").labels_of("all") == ((0, 5, 10, 25),)
    assert read_case("uneven-grid", actions=range(0, 26, 5)).labels_of("all") == ((0, 5, 10, 15, 20, 25),)


def test_all_seats_share_their_actions():
    columns = {"action": "effort", "payoff": "points"}
    data = read_case("actions-per-seat", columns=columns)
    np.testing.assert_allclose(evaluation.score(data, "random")["log_loss"], np.log(7), rtol=1e-6)
    assert sorted(
        seat.actions for seat in read_case("actions-per-seat", columns=columns, actions="separate").all_seats()
    ) == [5, 7, 7]


def test_ztree_practice_periods_are_dropped_unless_asked_for():
    data, whole = (read_case("ztree-practice-periods", **ZTREE, keep_practice=keep) for keep in (False, True))
    later = whole.choices[whole.choices["round"] > 2].reset_index(drop=True)
    pd.testing.assert_frame_equal(data.choices, later.assign(round=later["round"] - 2))
    assert (len(data.choices), data.notes[0]) == (32, "Rows dropped: 16 practice.")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ztree-own-table-first", ZTREE),
        ("ztree-old-stamp", ZTREE),
        ("overlapping-downloads", {"columns": {"action": "choice", "payoff": "points"}}),
    ],
)
def test_forty_eight_decisions(name, options):
    data = read_case(name, lie.prisoners_dilemma(rounds=6), **options)
    assert data.describe() == "48 decisions by 8 people in 4 independent pairs"
    assert (data.choices["payoff"].sum(), len(data.payoff_disagreements)) == (118, 0)


def test_a_merged_cell_holds_for_its_whole_range():
    choices = read_case("merged-cells").choices
    assert choices.groupby(["session", "subject"], observed=True).size().tolist() == [40] * 6
    assert choices["session"].nunique() == 2
