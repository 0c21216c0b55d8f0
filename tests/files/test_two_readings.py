"""Values that could mean two things are asked about, the option in the message settles it, and clean files pass."""

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from evaluation import read_choices

SOME = [3, 14, 25, 36]


def marked(table, rows=SOME, **values):
    table = table.astype(object)
    for column, value in values.items():
        table.loc[rows, column] = value
    return table


@pytest.mark.parametrize("code", [99, -999, -99, 999, 9, -9, -1, 88, 97, 255])
def test_an_unpaid_code_is_a_missed_trial(bandit, read, assert_holds, code):
    assert_holds(read(marked(bandit, action=code, payoff="")), bandit.drop(SOME))


@pytest.mark.parametrize(("code", "payoff"), [(99, 0), (-999, -999), (9, 0), (-1, 0), (0, ""), ("timeout", 0)])
def test_a_doubtful_code_is_named_and_missing_settles_it(bandit, read, assert_holds, code, payoff):
    table = marked(bandit, action=code, payoff=payoff)
    with pytest.raises(lie.InputError, match=f"line 5 .*'{code}'.*missing="):
        read(table)
    assert_holds(read(table, missing=[code]), bandit.drop(SOME))


def test_listing_the_actions_keeps_a_value_that_looks_like_a_code(bandit, read, assert_holds):
    table = marked(bandit, action=99)
    for settled in ({"actions": [1, 2, 3, 4, 99]}, {"missing": []}):
        assert_holds(read(table, **settled), table)


@pytest.mark.parametrize(("first", "code"), [(0, -1), (1, 0)])
def test_a_single_unpaid_row_below_the_actions_is_asked_about(bandit, read, first, code):
    with pytest.raises(lie.InputError, match=f"line 5: the action '{code}' is never paid"):
        read(marked(bandit.assign(action=bandit["action"] - 1 + first), [3], action=code, payoff=""))


def test_a_rare_lowest_action_with_a_fixed_payoff(bandit, read):
    assert "--missing 0" in read(marked(bandit, action=0, payoff=0)).notes[0]
    with pytest.raises(lie.InputError, match="the action '-1' is rare and always paid the same"):
        read(marked(bandit.assign(action=bandit["action"] % 2), action=-1, payoff=-5))


def test_a_word_for_missing_that_is_paid_a_fixed_amount(bandit, read, assert_holds):
    table = bandit.assign(action=np.where(bandit["action"] > 2, "l", "r"))
    assert_holds(read(marked(table, action="NA", payoff=0)), table.drop(SOME))
    with pytest.raises(lie.InputError, match="'NA' has payoffs"):
        read(marked(table, action="NA", payoff=50))


def test_an_unquoted_comma_before_an_empty_column(bandit, read):
    text = marked(bandit.assign(remark=""), [3], payoff="1@050").to_csv(index=False).replace("@", ",")
    with pytest.raises(lie.InputError, match="line 5 has more cells"):
        read(text)


def test_99_above_contributions_up_to_50_is_asked_about(bandit, read):
    with pytest.raises(lie.InputError, match="the action '99' lies apart"):
        read(marked(bandit.assign(action=np.arange(11, 51)), action=99))


def test_a_code_among_the_payoffs(bandit, read):
    table = marked(bandit, payoff=-999)
    with pytest.raises(lie.InputError, match="--missing payoff=-999"):
        read(table)
    assert np.flatnonzero(read(table, missing={"payoff": [-999]}).choices["payoff"].isna()).tolist() == SOME
    assert read(table, missing={"payoff": []}).choices["payoff"].min() == -999


def test_a_code_in_a_known_game(simulated_table, read):
    env = lie.chicken(rounds=10)
    table = marked(simulated_table(env, "random", runs=2), action=99)
    with pytest.raises(lie.InputError, match=r"got '99'.*missing="):
        read(table, env)
    assert len(read(table, env, missing=99).choices) == 36


@pytest.mark.parametrize("word", ["NA", "null", "-"])
def test_a_word_for_missing_that_is_paid_like_an_action(bandit, read, assert_holds, word):
    table = bandit.assign(action=np.take(["", "eu", "us", "asia", word], bandit["action"]))
    with pytest.raises(lie.InputError, match=f"'{word}' has payoffs"):
        read(table)
    assert_holds(read(table, actions=["eu", "us", "asia", word]), table)
    assert_holds(read(table, missing=[word]), table[table["action"] != word])


def test_plus_and_minus_are_actions(bandit, read, assert_holds):
    table = bandit.assign(action=np.where(bandit["action"] > 2, "+", "-"))
    assert_holds(read(table), table)


def with_payoffs(written, separator=";"):
    rows = [["subject", "round", "action", "payoff"], *([1, n + 1, n % 2, cell] for n, cell in enumerate(written))]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("written", "separator", "payoffs"),
    [
        (["1.050", "975"], ";", [1050, 975]),
        (['"1,050"', "975"], ",", [1050, 975]),
        (["1.050,5", "1.200"], ";", [1050.5, 1200]),
        (["1,050.5", "1,200"], "\t", [1050.5, 1200]),
        (["1.250.000", "1.200"], ";", [1250000, 1200]),
        (["1 050", "1'200", "1\N{NO-BREAK SPACE}300,5"], ";", [1050, 1200, 1300.5]),
        (["0,125", "1,375"], ";", [0.125, 1.375]),
        (["0.125", "1.375", "2"], ",", [0.125, 1.375, 2]),
        (["12.345", "1.375", "7"], ",", [12.345, 1.375, 7]),
        (["12.500", "1.375", "0"], ",", [12.5, 1.375, 0]),
        (["$1.50", "(2.25)", "\N{MINUS SIGN}3", "1e2"], ",", [1.5, -2.25, -3, 100]),
    ],
)
def test_a_column_shows_what_its_marks_mean(read, written, separator, payoffs):
    assert read(with_payoffs(written, separator)).choices["payoff"].tolist() == payoffs


@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_three_digits_after_every_mark_need_the_option(read, mark, other):
    text = with_payoffs([f"1{mark}125", f"2{mark}375"])
    with pytest.raises(lie.InputError, match=r"line 2 .*--decimal"):
        read(text)
    assert read(text, decimal=mark).choices["payoff"].tolist() == [1.125, 2.375]
    assert read(text, decimal=other).choices["payoff"].tolist() == [1125, 2375]


@pytest.mark.parametrize(
    "footer",
    ["Total,,,2000", "Mean,5.5,2.5,50", "合计,10,2,77", "Promedio,5,2,50", ",Sum,,2000", "Min,1,1,5\nSD,3,1,25"],
)
def test_a_footer_is_no_person(bandit, read, assert_holds, footer):
    data = read(bandit.to_csv(index=False) + footer + "\n")
    assert_holds(data, bandit)
    assert data.notes[1].startswith("Totals were dropped at line 42")


def test_a_subtotal_after_each_person(bandit, read, assert_holds):
    blocks = [rows.to_csv(index=False) + f"{who} Total,10,2,500\n" for who, rows in bandit.groupby("subject")]
    assert_holds(read("".join(blocks)), bandit)


def test_a_person_may_be_called_sum(bandit, read, assert_holds):
    table = bandit.assign(subject=np.repeat(["Al", "Bo", "Cy", "Sum"], 10))
    assert_holds(read(table), table)


def test_names_that_look_like_numbers_stay_as_written(bandit, read, assert_holds):
    table = bandit.assign(subject=np.repeat(["1.1", "1.10", "007", "7"], 10))
    assert_holds(read(table), table)


@pytest.mark.parametrize("lost", ["NA", "#REF!"])
def test_a_lost_subject_number_is_no_new_person(bandit, read, lost):
    with pytest.raises(lie.InputError, match=f"line 5: subject must be filled in; got '{lost}'"):
        read(marked(bandit, [3], subject=lost))
    assert len(read(bandit.assign(subject=np.repeat(["AB", "CD", "EF", lost], 10))).units) == 4


def test_one_word_in_several_spellings(bandit, read):
    spellings = ["", "caf\u00e9", "Cafe\u0301", "tea", "\uff54\uff45\uff41"]
    table = bandit.assign(action=np.take(spellings, bandit["action"]))
    assert read(table).labels_of("all") == (("café", "tea"),)
    with pytest.raises(lie.InputError, match=r"line 5: action must be spelt like .*'tea.'"):
        read(marked(table, [3], action="tea."))


def test_a_file_that_stops_in_mid_payoff(bandit, read, assert_holds):
    text = bandit.to_csv(index=False, lineterminator="\n")
    assert_holds(read(text[:-1]), bandit)
    with pytest.raises(lie.InputError, match=r"line 41 stops without a line end.*add a line end"):
        read(text[:-2])
    assert len(read(text[:-2] + "\n").choices) == 40


def test_quotes(bandit, read, assert_holds):
    table = bandit.assign(comment="ok")
    assert_holds(read(marked(table, comment='two\nlines, and a "word"')), bandit)
    assert_holds(read(marked(table, comment="5@ wide").to_csv(index=False).replace("@", '"')), bandit)
    with pytest.raises(lie.InputError, match="a quote on line 5 is never closed"):
        read(marked(table, [3], comment="@so").to_csv(index=False).replace("@", '"'))


def test_names_in_another_letter_case(bandit, read):
    table = bandit.assign(treatment=np.repeat(["a", "A", "A", "A "], 10))
    assert read(table).treatments == ["A"]
    assert read(table, match_case=True).treatments == ["A", "a"]


@pytest.mark.parametrize("names", [("x=1", "x=-1"), ("+5", "-5"), ("p>1", "p<1"), ("1.5", "15")])
def test_treatments_that_differ_in_a_sign(bandit, read, assert_holds, names):
    table = bandit.assign(treatment=np.repeat(names, 20))
    for name in names:
        assert_holds(read(table, treatment=f"{name.upper()} "), table[table["treatment"] == name])


def test_subject_numbers_that_start_again(bandit, read):
    table = pd.concat([bandit.assign(treatment="low"), bandit.assign(treatment="high")])
    with pytest.raises(lie.InputError, match=r"same_people=False.*same_people=True"):
        read(table)
    assert [len(read(table, same_people=same).units) for same in (False, True)] == [8, 4]


def test_roles_with_actions_of_their_own(read):
    rounds = np.arange(200)
    table = pd.concat(
        pd.DataFrame({"subject": role, "role": role, "round": rounds, "action": rounds % count, "payoff": rounds})
        for role, count in enumerate([11, 2])
    )
    with pytest.raises(lie.InputError, match=r"role 1 .* chose only 0, 1,.*--actions separate"):
        read(table)
    assert [seat.actions for seat in read(table, actions="separate").all_seats()] == [11, 2]
    assert [seat.actions for seat in read(table, actions=range(11)).all_seats()] == [11, 11]


def test_one_for_cooperation(simulated_table, read):
    env = lie.prisoners_dilemma(rounds=10)
    table = simulated_table(env, "random", runs=2)
    flipped = table.assign(action=1 - table["action"])
    with pytest.raises(lie.InputError, match=r"actions=\[1, 0\]"):
        read(flipped, env)
    pd.testing.assert_frame_equal(read(flipped, env, actions=[1, 0]).choices, read(table, env).choices)


def test_numbers_have_an_order_only_if_asked(bandit):
    plain, ordered = read_choices(bandit), read_choices(bandit, ordered=True)
    assert [data.all_seats()[0].ordered for data in (plain, ordered)] == [False, True]
    assert ["ordered=True" in " ".join(data.notes) for data in (plain, ordered)] == [True, False]
    words = bandit.assign(action=np.take(["", "low", "low", "mid", "high"], bandit["action"]))
    with pytest.raises(lie.InputError, match="ordered actions need an order"):
        read_choices(words, ordered=True)
    assert read_choices(words, ordered=True, actions=["low", "mid", "high"]).all_seats()[0].ordered


ACTIONS = {
    "arms": lambda random, n: random.integers(1, 5, n),
    "nine arms": lambda random, n: random.integers(1, 10, n),
    "signs": lambda random, n: random.choice([-1, 1], n),
    "moves": lambda random, n: random.integers(-1, 2, n),
    "efforts": lambda random, n: random.choice(np.arange(1, 8), n, p=[0.6, 0.1, 0.1, 0.1, 0.04, 0.01, 0.05]),
    "to 20": lambda random, n: random.integers(0, 21, n),
    "to 100": lambda random, n: random.integers(0, 101, n),
    "mostly round": lambda random, n: np.where(
        random.random(n) < 0.95, random.integers(0, 5, n) * 25, random.integers(0, 101, n)
    ),
    "prices": lambda random, n: random.integers(2, 20, n) / 4,
}
PAYOFFS = {
    "wins": lambda random, n: random.integers(0, 2, n),
    "points": lambda random, n: random.integers(-100, 101, n),
    "thousands": lambda random, n: random.integers(0, 2000, n),
    "three decimals": lambda random, n: [f"{each:.3f}" for each in random.uniform(1, 200, n)],
    "some unseen": lambda random, n: np.where(random.random(n) < 0.1, np.nan, random.normal(50, 20, n).round(2)),
}


@pytest.mark.parametrize("actions", ACTIONS)
def test_clean_files_are_read_without_a_question(read, actions):
    random = np.random.default_rng(1)
    for payoffs, rows in zip(PAYOFFS.values(), [3000, 40, 400, 100, 1000], strict=True):
        table = pd.DataFrame({"subject": np.arange(rows) // 10, "round": np.arange(rows) % 10 + 1})
        table = table.assign(action=ACTIONS[actions](random, rows), payoff=payoffs(random, rows))
        data = read(table.assign(treatment=table["subject"] * 30 // rows))
        assert {labels for name in data.treatments for labels in data.labels_of(name)} == {
            (*np.unique(table["action"]),)
        }
        np.testing.assert_array_equal(data.choices["payoff"], table["payoff"].astype(float))


def test_the_order_of_rows_does_not_matter(simulated_table):
    env = lie.chicken(rounds=5, groups=2, matching="random")
    table = simulated_table(env, "random", runs=4).assign(treatment=np.repeat(["low", "Low", "b", "a"], 20))
    for game in (env, None):
        first, second = (evaluation.read_choices(rows, game) for rows in (table, table.sample(frac=1, random_state=1)))
        pd.testing.assert_frame_equal(first.choices, second.choices)
        assert (first.treatments, first.units, first.notes) == (second.treatments, second.units, second.notes)
