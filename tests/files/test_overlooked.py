"""Columns under unknown names, cells of odd types, and text that must stay text."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

import evaluation
import limited_info_envs as lie
from evaluation.results.files import as_csv


@pytest.fixture(scope="module")
def cohorts(simulated_table):
    rows = simulated_table(lie.chicken(rounds=8, groups=3, matching="random"), "random", runs=3)
    return rows.assign(subject=10 * rows["session"] + rows["subject"]).rename(columns={"session": "Cohort"})


@pytest.mark.parametrize("dropped", [["group", "role"], []])
def test_sessions_under_another_name_are_asked_about(cohorts, read, dropped):
    table = cohorts.drop(columns=dropped)
    with pytest.raises(lie.InputError, match=r"'Cohort' divides the people into 3 sets.*--columns session=Cohort"):
        read(table)
    assert read(table, columns={"session": "Cohort"}).describe().endswith("3 independent sessions")
    assert len(read(table, columns={"session": None}).units) == (18 if dropped else 1)


def test_so_they_are_in_a_wide_table_and_in_a_file_for_each_person(cohorts, read, tmp_path):
    wide = cohorts.pivot(index=["subject", "Cohort"], columns="round", values=["action", "payoff"])
    wide.columns = [f"{name}_{number}" for name, number in wide.columns]
    for subject, rows in cohorts.groupby("subject"):
        rows[["Cohort", "round", "action", "payoff"]].to_csv(tmp_path / f"person{subject}.csv")
    for source in (wide.reset_index(), sorted(tmp_path.glob("person*"))):
        with pytest.raises(lie.InputError, match="session=Cohort"):
            evaluation.read_choices(source)


def test_nothing_is_asked_where_sessions_cannot_matter(simulated_table, bandit, read):
    pairs = simulated_table(lie.chicken(rounds=4), "random", runs=4)
    pairs = pairs.assign(group=pairs["session"], subject=2 * pairs["session"] + pairs["subject"])
    assert len(read(pairs.assign(day=pairs["session"] // 2).drop(columns="session")).units) == 4
    others = bandit.assign(
        Gender=bandit["subject"] % 2, name=bandit["subject"] * 7, lab="here", hand=bandit["subject"] // 3
    )
    assert len(read(others, covariates=["hand"]).units) == 4


@pytest.mark.parametrize("order", ["oldest first", "newest first", "shuffled"])
def test_a_counter_under_any_name_is_asked_about(bandit, read, assert_holds, order):
    rows = {"oldest first": bandit, "newest first": bandit[::-1], "shuffled": bandit.sample(frac=1, random_state=0)}[
        order
    ]
    table = rows.rename(columns={"round": "Durchgang"})
    with pytest.raises(lie.InputError, match="--columns round=Durchgang"):
        read(table)
    assert_holds(read(table, columns={"round": "Durchgang"}), bandit)


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M", "%H:%M:%S", "seconds"])
def test_times_that_run_backwards_are_asked_about(bandit, read, assert_holds, form):
    seconds = 1_700_000_000 + 97 * bandit["round"]
    times = seconds if form == "seconds" else pd.to_datetime(seconds, unit="s").dt.strftime(form)
    table = bandit.drop(columns="round").assign(when=times, rt=np.random.default_rng(0).integers(200, 900, 40))
    assert_holds(read(table), bandit)
    with pytest.raises(lie.InputError, match="by 'when' the rows may not be in order"):
        read(table[::-1])
    assert len(read(table[::-1], columns={"round": None}).choices) == 40


def test_numbers_that_start_again_do_not_merge_people(bandit, read):
    table = bandit.drop(columns="round").assign(day=bandit["subject"] // 3, subject=bandit["subject"] % 2)
    with pytest.raises(lie.InputError, match="--columns session=day"):
        read(table)
    assert "by 4 people" in read(table, columns={"session": "day"}).describe()


def test_a_last_row_that_lacks_only_unused_cells_is_kept(bandit, read, assert_holds):
    text = bandit.assign(rt=1, remark="").to_csv(index=False, lineterminator="\n")
    for cut in (text[:-2], text[:-2] + "\n", text[:-4] + "\n"):
        assert_holds(read(cut), bandit)
    assert_holds(read(text[:-4]), bandit[:-1])


@pytest.mark.parametrize(
    "payoffs",
    [
        [975, "1.050", 900],
        [975, "1,050", 900],
        [1.5, "1,250", 2.5],
        ["1.050", "975", 1.5],
        [5, "1.250", 3],
        [1, True, 2],
    ],
)
def test_a_cell_of_a_workbook_is_read_as_its_text_in_a_csv_file(read, payoffs):
    rows, book = (
        [["subject", "round", "action", "payoff"], *([1, n, n % 2, each] for n, each in enumerate(payoffs))],
        openpyxl.Workbook(),
    )
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())

    def outcome(*source):
        try:
            return read(*source).choices["payoff"].tolist()
        except lie.InputError as error:
            return str(error).partition("payoff")[2]

    assert outcome(content.getvalue(), None, "mine.xlsx") == outcome(pd.DataFrame(rows[1:], columns=rows[0]))


def test_columns_that_differ_in_case(bandit, read, assert_holds):
    table = bandit.assign(Payoff=bandit["payoff"] / 10)
    with pytest.raises(lie.InputError, match=r"'payoff', 'Payoff'; spell out .* --columns payoff=payoff"):
        read(table)
    assert_holds(read(table, columns={"payoff": "payoff"}), bandit)
    assert_holds(read(table, columns={"payoff": "Payoff"}), bandit.assign(payoff=table["Payoff"]))
    with pytest.raises(lie.InputError, match="rename or delete"):
        read(table.rename(columns=str.lower), columns={"payoff": "payoff"})


def test_an_impossible_date_in_an_unused_column_does_no_harm(bandit, tmp_path, assert_holds):
    table = bandit.assign(born=[1e20, *[1000.0] * 39], session=pd.Timestamp("2020-02-03").date())
    pyreadstat.write_sav(table, tmp_path / "a.sav", variable_format={"born": "DATE11"})
    pyreadstat.write_dta(table, tmp_path / "a.dta", variable_format={"born": "%td"})
    days = pa.array([2**31 - 1] * 40, pa.int32()).cast(pa.date32())
    parquet.write_table(pa.Table.from_pandas(table).set_column(4, "born", days), tmp_path / "a.parquet")
    for file in tmp_path.iterdir():
        assert_holds(data := evaluation.read_choices(file), bandit)
        assert data.choices["session"][0].startswith("2020-02-03")


def test_formulas_stay_text_in_any_column():
    table = pd.DataFrame({"=a": pd.Categorical(["=1", "'=1", None]), "b": [" @x", -1.5, "-"], "c": [-1, 2, 3]})
    assert as_csv(table).decode().splitlines() == ["'=a,b,c", "'=1,' @x,-1", "'=1,-1.5,2", ",'-,3"]


def test_no_escape_code_reaches_the_terminal(bandit, tmp_path, command):
    code = "\x1b]0;x\x07\x9b2J"
    marked = {
        name: code + (bandit[name] % 2 if name == "action" else bandit["subject"]).astype(str)
        for name in ("subject", "action")
    }
    table = bandit.assign(**marked, treatment=code + (bandit["subject"] // 3).astype(str))
    table.to_csv(tmp_path / f"{code}.csv")
    runs = [
        command("check", f"{code}.csv"),
        command("fit", f"{code}.csv", "--learner", "inertia", "--vary", "stay=treatment", "--workers", 1),
        command("check", f"{code}.csv", "--columns", "round=subject"),
    ]
    assert [each.returncode for each in runs] == [0, 0, 2]
    for each in runs:
        assert r"\x1b]0;x" in each.stdout + each.stderr
        assert not {*"\x1b\x07\x9b"} & {*each.stdout, *each.stderr}


def test_advice_works_when_it_is_followed():
    table = pd.DataFrame(
        {"subject": [1, 2], "round": 1, "action": ["hawk", "dove"], "partner_action": ["dove", "hawk"]}
    )
    with pytest.raises(lie.InputError, match="--game or game="):
        evaluation.read_choices(table)
    assert evaluation.read_choices(table, game=lie.chicken()).choices["payoff"].tolist() == [4, 1]

    def power(**settings):
        env = lie.chicken(rounds=5, **settings)
        return evaluation.power(env, "inertia(stay=1)", ["fictitious-play"], [3], repeats=1, workers=1)

    with pytest.raises(lie.InputError, match='plan it with feedback="forgone"'):
        power()
    assert len(power(feedback="forgone").table) == 1


def test_rows_in_order_stay_so_where_a_name_changes_its_case(bandit, read, assert_holds):
    table = bandit.assign(subject="s" + bandit["subject"].astype(str))
    typed = table.assign(subject=table["subject"].mask(table["round"] == 4, table["subject"].str.upper()))
    assert_holds(read(typed.drop(columns="round")), table)
