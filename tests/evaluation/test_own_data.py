"""All subjects here are simulated."""

import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie

ENV = lie.serial_cost(rounds=6, groups=2)


@pytest.fixture(scope="module")
def table(simulated_table):
    return simulated_table(ENV, "random", runs=2)


@pytest.fixture
def read(tmp_path):
    def from_text(text, env=ENV, **options):
        (tmp_path / "mine.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return evaluation.read_choices(tmp_path / "mine.csv", env, **options)

    return from_text


def csv(table, **options):
    return table.to_csv(index=False, **options)


SAVINGS = {
    "semicolons and decimal commas": lambda table: csv(table, sep=";", decimal=","),
    "tabs": lambda table: csv(table, sep="\t"),
    "UTF-16": lambda table: csv(table).encode("utf-16"),
    "from Excel": lambda table: "\ufeff" + csv(table, lineterminator="\r\n") + ",,,,,,\r\n",
    "a title": lambda table: "Session notes, 3 March\n\n" + csv(table),
    "empty rows": lambda table: csv(table).replace("\n", "\n\n"),
    "capitals and spaces": lambda table: csv(table.rename(columns=str.title)).replace(",", ", "),
    "more columns, in another order": lambda table: csv(table.assign(note="a, b").iloc[:, ::-1]),
    "whole numbers as decimals": lambda table: csv(table.astype(float)),
    "rounds from 0, roles from 1": lambda table: csv(table.assign(round=table["round"] - 1, role=table["role"] + 1)),
    "demands": lambda table: csv(table.assign(action=table["action"] + 1)),
    "two files joined": lambda table: csv(table[:9]) + csv(table[9:]),
    "shuffled": lambda table: csv(table.sample(frac=1, random_state=0)),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_ordinary_ways_of_saving_give_the_same_choices(table, read, saving):
    clean = read(csv(table)).choices
    assert sorted(clean["payoff"]) == sorted(table["payoff"])
    pd.testing.assert_frame_equal(read(SAVINGS[saving](table)).choices, clean)


def test_payoffs_tell_demands_from_positions_when_both_would_fit(table, read):
    middle = table.assign(action=3 + 2 * table["role"], payoff=[32.4, 52.6][0] + 20.2 * table["role"])
    for written in (middle["action"], middle["action"] + 1):
        assert set(read(csv(middle.assign(action=written))).choices["action"]) == {3, 5}


def test_actions_may_be_words(table, read):
    data = read(csv(table.assign(action=table["role"].map({0: "Dove", 1: "HAWK"}))), lie.chicken())
    assert data.choices["action"].equals(data.choices["role"])
    assert "differ from those of chicken, first at line 2" in data.notes[0]


def test_fixed_pairs_are_units_but_rematched_people_share_their_session(table, read):
    assert (read(csv(table)).unit, len(read(csv(table)).units)) == ("pair", 4)
    swapped = table["group"].where((table["role"] == 0) | (table["round"] % 2 == 1), 1 - table["group"])
    data = read(csv(table.assign(group=swapped)), lie.serial_cost(rounds=6))
    assert (data.unit, data.units) == ("session", ["0", "1"])
    assert (data.designs["all"].protocol.matching, data.designs["all"].protocol.groups) == ("random", 2)


def edited(table, column, value):
    return csv(table.astype(object).assign(**{column: lambda rows: rows[column].mask(rows.index == 3, value)}))


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda table: "", "is empty"),
        (lambda table: csv(table[:0]), "no row holds a decision"),
        (lambda table: csv(table.rename(columns={"action": "choice"})), "no column named 'action'.*'choice'"),
        (lambda table: csv(table.assign(Payoff=1)), "more than one column named 'payoff'"),
        (lambda table: edited(table, "action", 12), "line 5: action must be a whole number from 0 to 11.*got '12'"),
        (lambda table: edited(table, "action", 1.5), "line 5: action .*got '1.5'"),
        (lambda table: edited(table, "payoff", "lots"), "line 5: payoff must be a number.*got 'lots'"),
        (lambda table: edited(table, "payoff", "1,5"), "line 5: payoff .*decimals or thousands"),
        (lambda table: edited(table, "round", 7), "line 5: round .*rounds=6; got '7'"),
        (lambda table: edited(table, "role", 5), "line 5: role .*got '5'"),
        (lambda table: edited(table, "subject", ""), "line 5: subject must be filled in"),
        (lambda table: csv(pd.concat([table, table[:1]])), "line 50: .*duplicate"),
        (lambda table: csv(table).replace(".", ","), "line 2 .*more cells"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(table, read, write, message):
    with pytest.raises(lie.InputError, match=message):
        read(write(table))


def test_a_slow_player_cannot_change_its_action_in_mid_hold(table, read):
    with pytest.raises(lie.InputError, match=r"slow player holds it.*pace=\(1, 3\)"):
        read(csv(table), lie.serial_cost(pace=(1, 3)))


def test_a_formula_error_in_a_workbook_is_no_missing_payoff(table, tmp_path):
    table.assign(payoff=table["payoff"].astype(object).mask(table.index == 3, "#DIV/0!")).to_excel(
        tmp_path / "mine.xlsx", index=False
    )
    with pytest.raises(lie.InputError, match=r"row 5: payoff .*#DIV/0!"):
        evaluation.read_choices(tmp_path / "mine.xlsx", ENV)
