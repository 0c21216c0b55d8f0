import random
from pathlib import Path

import pytest

import limited_info_envs as lie

COLUMNS = {"action": "Choice", "payoff": "Profit"}
SAMPLE = (Path(__file__).with_name("cases") / "ztree-own-table-first/a.xls").read_text()
JUNK = [
    "",
    "-",
    "Period",
    "subjects",
    "Choice",
    "-1",
    "0",
    "1e999",
    "nan",
    "1,5",
    "9" * 30,
    '"',
    "\0",
    "²",
    "٣",
    "\r",
    "\t",
]


def export(*lines):
    return "".join("240305_0915\t" + line.replace(" ", "\t") + "\n" for line in lines)


def test_each_line_follows_the_latest_header_of_its_treatment_and_table(read):
    text = export(
        "1 subjects Period Subject Profit Choice",
        "2 subjects Period Subject Choice Profit",
        "1 globals Period Choice",
        "1 globals 1 7",
        "1 subjects 1 1 10 2",
        "2 subjects 1 1 1 30 ",
        "1 subjects Period Subject Belief Profit Choice",
        "1 subjects 2 1 5 20 1",
        "1 subjects 3 1 5 - -",
    )
    choices = read(text, columns=COLUMNS).choices[["treatment", "round", "action", "payoff"]]
    assert choices.to_numpy().tolist() == [["1", 1, 1, 10], ["1", 2, 0, 20], ["2", 1, 0, 30]]


def test_a_table_of_the_users_own(read):
    own = export("1 draws Who Try Choice Profit", "1 draws 1 1 2 10", "1 draws 1 2 1 20")
    data = read(own + SAMPLE, columns={**COLUMNS, "subject": "Who", "round": "Try"}, table="draws")
    assert data.choices[["round", "action", "payoff"]].to_numpy().tolist() == [[1, 1, 10], [2, 0, 20]]


def test_a_cut_off_last_line(read):
    data = read(
        export("1 subjects Period Subject Choice Profit Time", "1 subjects 1 1 1 25 3", "1 subjects 2 1 2 2"),
        columns=COLUMNS,
    )
    assert data.choices["payoff"].tolist() == [25]
    assert "line 3" in data.notes[1]


@pytest.mark.parametrize("separator", [";", ",", '"\t"', '","'])
def test_an_export_that_a_spreadsheet_saved_again(read, separator):
    quote = '"' * (len(separator) > 1)
    text = "".join(quote + line.replace("\t", separator) + quote + "\n" for line in SAMPLE.splitlines())
    assert read(text, columns=COLUMNS).choices.equals(read(SAMPLE, columns=COLUMNS).choices)


def test_lines_under_a_lost_or_damaged_header_do_not_vanish(read):
    header = "subjects\tPeriod\tSubject\tGroup\tProfit\tChoice"
    with pytest.raises(lie.InputError, match=r"line 4 .*no header comes before it"):
        read(SAMPLE.replace(header, "", 1), columns=COLUMNS)
    data = read(SAMPLE.replace(header, header[:-3], 1), columns=COLUMNS)
    assert data.notes[0] == "Rows dropped: 8 under a header without the action."


def damaged(draw):
    lines = [line.split("\t") for line in SAMPLE.splitlines()[: draw.choice([4, 12, 60])]]
    for _ in range(draw.choice([1, 1, 2, 5])):
        row = draw.randrange(len(lines))
        place = draw.randrange(len(lines[row]))
        match draw.randrange(6):
            case 0:
                lines.insert(row, list(draw.choice(lines)))
            case 1:
                lines[row] = lines[row][: place + 1]
            case 2:
                del lines[row][place + 1 : place + 2]
            case 3:
                junk = draw.choice(JUNK)
                lines = [line if "Period" in line else [*line[:place], junk, *line[place + 1 :]] for line in lines]
            case _:
                lines[row][place] = draw.choice(JUNK)
    content = "\n".join(map("\t".join, lines)).encode(draw.choice(["utf-8", "latin-1", "utf-16"]), "replace")
    return content[: draw.choice([None, None, draw.randrange(len(content) + 1)])]


def test_any_damage_gives_data_or_an_input_error(read):
    draw, outcomes = random.Random(0), set()
    for _ in range(200):
        game, table = draw.choice([None, lie.prisoners_dilemma()]), draw.choice([None] * 9 + ["settings"])
        try:
            data = read(damaged(draw), game, columns=COLUMNS, table=table, keep_practice=draw.random() < 0.2)
        except lie.InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert data.choices[["round", "action"]].min().ge([1, 0]).all()
    assert outcomes == {"read", "refused"}


def test_an_unknown_table_is_named(read):
    with pytest.raises(lie.InputError, match=r"'settings', 'subjects'.*'contracts'"):
        read(SAMPLE, columns=COLUMNS, table="contracts")
