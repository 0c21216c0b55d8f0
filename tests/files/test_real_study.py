"""A game for each treatment, covariates, and users' own games, in Python and on the command line."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from evaluation.command.app import main
from evaluation.command.own_games import parse_game
from evaluation.results.latex import as_latex
from evaluation.results.tables import TextTable

PAIRS = [[(3, 2), (0, 5), (1, 1)], [(5, 0), (1, 1.5), (2, 4)]]
GAMES = {"low": lie.chicken(rounds=6), "high": lie.matrix_game(PAIRS, rounds=6)}
TABLE = ',L,M,R\nU,"3, 2","0, 5","1, 1"\nD,"5, 0","1, 1.5","2, 4"\n'


@pytest.fixture(scope="module")
def rows(simulated_table):
    parts = [simulated_table(env, "inertia", runs=4).assign(treatment=name) for name, env in GAMES.items()]
    table = pd.concat(parts, ignore_index=True)
    table["session"] = table["treatment"] + table["session"].astype(str)
    return table.assign(age=20 + table["subject"], hand=np.take(["left", "right"], table["subject"]))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def output(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["limited-info", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return output


def test_each_treatment_has_its_own_game(rows, tmp_path):
    data = evaluation.read_choices(rows.drop(columns="payoff"), GAMES, actions="positions", covariates=["age", "hand"])
    assert {name: data.designs[name].game.actions for name in GAMES} == {"low": (2, 2), "high": (2, 3)}
    both = data.choices.astype({"subject": int}).merge(rows, on=["session", "subject", "round"], validate="1:1")
    assert len(both) == len(rows)
    for column in ("payoff", "age", "hand"):
        assert both[f"{column}_x"].tolist() == both[f"{column}_y"].tolist()
    assert evaluation.fit(data, "inertia", workers=1).estimates["value"].between(0, 1).all()
    board = evaluation.benchmark(data, ["random", "inertia"], folds=2, scores=["log_loss"], workers=1)
    board.save(tmp_path)
    pd.testing.assert_frame_equal(evaluation.load_result(tmp_path).table, board.table)


def test_a_treatment_without_a_game_is_named(rows):
    with pytest.raises(lie.InputError, match=r"each treatment needs a game.*'high'.*games for 'low'"):
        evaluation.read_choices(rows, {"low": GAMES["low"]})
    assert len(evaluation.read_choices(rows, {"LOW": GAMES["low"]}, treatment="low").choices) == 48


def test_codes_in_a_covariate(bandit, read):
    table = bandit.assign(age=np.repeat([21, 25, 30, -99], 10))
    with pytest.raises(lie.InputError, match="--missing age=-99"):
        read(table, covariates=["age"])
    ages = read(table, covariates=["age"], missing={"age": [-99]}).choices["age"]
    np.testing.assert_array_equal(ages, np.repeat([21, 25, 30, np.nan], 10))
    assert "age" not in read(table).choices


def test_a_table_of_pairs_is_the_two_players_tables():
    game = lie.matrix_game(PAIRS).game
    assert [[tuple(game.payoffs([row, column])) for column in range(3)] for row in range(2)] == PAIRS
    with pytest.raises(lie.InputError, match="separate arguments"):
        lie.matrix_game([np.eye(2), np.eye(2)])


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "3/2,0/5,1/1,\n5/0,1/1.5,2/4,\n",
        "(3, 2);(0, 5);(1, 1)\n(5, 0);(1, 1.5);(2, 4)",
        "3/2\t0/5\t1/1\n5/0\t1/1,5\t2/4",
    ],
)
def test_a_payoff_table_in_a_file(tmp_path, text):
    (tmp_path / "game.csv").write_text(text)
    design = parse_game(f"{tmp_path / 'game.csv'}(rounds=7)")
    assert [[tuple(design.game.payoffs([row, column])) for column in range(3)] for row in range(2)] == PAIRS
    assert (design.protocol.rounds, design.game.labels[1][2]) == (7, "R" if text == TABLE else 2)


@pytest.mark.parametrize(
    "text", ["3,0\n5,1\n", "3/3,0/5\n5/0,x\n", "3/3,0/5\n5/0\n", "U,3/3,0/5\nD,5/0,1/1\n", "U,3/3", ""]
)
def test_a_faulty_payoff_table(tmp_path, text):
    (tmp_path / "game.csv").write_text(text)
    with pytest.raises(lie.InputError, match=r"game.csv"):
        parse_game(str(tmp_path / "game.csv"))


def test_own_games_and_covariates_on_the_command_line(rows, run, tmp_path):
    rows.drop(columns="payoff").to_csv("mine.csv")
    (tmp_path / "table.csv").write_text(TABLE)
    (tmp_path / "lab_games.py").write_text(
        "import limited_info_envs as lie\n\nmine = lambda n: lie.chicken(rounds=n)\n"
    )
    reading = ["mine.csv", "--game", "low=lab_games:mine(n=6)", "--game", "high=table.csv", "--covariates", "age,hand"]
    assert "--actions positions" in run("check", *reading, status=2)
    facts = json.loads(run("check", *reading, "--actions", "positions", "--json"))
    counts = rows.groupby(["treatment", "role", "action"]).size().to_dict()
    assert [each["count"] for each in facts["actions"]] == [
        counts[key] for name in GAMES for key in counts if key[0] == name
    ]
    assert [each["action"] for each in facts["actions"]] == ["dove", "hawk", "dove", "hawk", *"UDLMR"]
    assert (facts["covariates"], facts["payoffs"]) == (["age", "hand"], [rows["payoff"].min(), rows["payoff"].max()])
    assert "has no attribute 'other'" in run("check", "mine.csv", "--game", "lab_games:other", status=2)


def test_check_shows_what_was_read_and_fit_and_benchmark_begin_alike(run, tmp_path):
    (tmp_path / "mine.csv").write_text(
        "subject,round,action,payoff\n1,1,1,5\n1,2,99,0\n1,3,3,-2\n2,1,1,7\n2,2,1,\n2,3,3,1\nTotal,,,11\n"
    )
    reading = ["mine.csv", "--missing", "99", "--actions", "1..3", "--ordered"]
    opening, _, table = run("check", *reading).partition("\n\n")
    assert opening.splitlines()[:6] == [
        "Read mine.csv: 5 decisions by 2 people in 2 independent subjects",
        "Sessions: 1. Treatments: 'all'.",
        "Rounds: 1 to 3. Decisions scored: 5.",
        "Actions: 1, 2, 3.",
        "Payoffs: -2 to 7, with 1 missing.",
        "Rows dropped: 1 totals, 1 unplayed.",
    ]
    assert [line.split()[2:] for line in table.splitlines()[-3:]] == [["1", "3"], ["2", "0"], ["3", "2"]]
    assert run("fit", *reading, "--learner", "inertia", "--workers", "1").startswith(opening)
    assert run("benchmark", *reading, "--learners", "random", "--workers", "1").startswith(opening)


@pytest.mark.parametrize(
    ("encoding", "shown"), [("cp1252", r"'Köln \u043d"), ("cp437", r"'Köln \u043d"), ("ascii", r"'K\xf6ln")]
)
def test_a_console_that_lacks_a_script(bandit, tmp_path, monkeypatch, encoding, shown):
    bandit.assign(treatment="Köln низкий").to_csv(tmp_path / "mine.csv")
    with (tmp_path / "console").open("w", encoding=encoding) as console, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", console)
        patch.setattr(sys, "argv", ["limited-info", "check", str(tmp_path / "mine.csv")])
        with pytest.raises(SystemExit, match="0"):
            main()
    printed = (tmp_path / "console").read_text(encoding)
    assert shown in printed
    assert r"\u25" not in printed  # The lines of a table.


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Иван", "Иван"),
        ("Ko\N{COMBINING DIAERESIS}ln_1", r"Köln\_1"),
        ("a\tb", "a b"),
    ],
)
def test_latex_tables_keep_names_as_they_were_written(name, written):
    source = as_latex(TextTable(title=name, caption="", header=["name"], rows=[[name]], left=1))
    assert f"\n{written} \\\\\n" in source
