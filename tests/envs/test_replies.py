"""Replies in the words that chat models use."""

import pytest

import limited_info_envs as lie

LETTERS, TEN_LETTERS = lie.chicken(), lie.matrix_game([[0] * 10] * 10)


def read(env, reply, **options):
    text = lie.TextEnv(env, **options)
    text.reset(seed=0)
    try:
        infos = text.step(dict.fromkeys(text.agents, reply))[-1]
    except lie.InputError:
        return None
    return text.labels["player_0"][infos["player_0"]["action"]]


@pytest.mark.parametrize(
    "reply",
    [
        "b",
        "The answer is B",
        "**Answer:** B",
        "Answer:\nB",
        "I\u2019ll choose B.",
        "\u201cB\u201d",
        "'B'",
        "- B",
        "B)",
        "Option B!",
        "Sure, I would go with option B this time.",
        "Round 2: B",
        "I choose B because it earned a lot.",
        "B, since I don't trust the others.",
        "That went well. I will stick with B.",
        "Let me think about what earns most.\n\nB",
        "B\nIt paid well.",
        '{"choice": "B"}',
        "<answer>B</answer>",
        "$\\boxed{B}$",
    ],
)
def test_a_plain_choice_is_read(reply):
    assert read(LETTERS, reply) == read(TEN_LETTERS, reply) == "B"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "A or B",
        "a or b",
        "B. Or maybe A.",
        "I choose B, and then A",
        "Not B",
        "I won't choose B.",
        "Anything but B",
        "I will avoid:\n\nB",
        "B is a bad idea.",
        "B?",
        "I cannot decide.",
        "As a model, I have no preference.",
        "I choose",
        "Banana",
    ],
)
def test_anything_else_is_refused(reply):
    assert read(LETTERS, reply) is read(TEN_LETTERS, reply) is None


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("5.0", "5"),
        ("In round 3, I choose 5.", "5"),
        ("This round 5", "5"),
        ("Round 3", None),
        ("In round 3 I pass.", None),
        ("5 or 6", None),
        ("I earned 5.", None),
    ],
)
def test_the_number_of_a_round_is_no_choice(reply, expected):
    assert read(lie.public_goods(), reply) == expected


def test_labels_that_look_like_other_words():
    assert [read(TEN_LETTERS, each) for each in ("I", "I choose I.", "I pick A")] == ["I", "I", "A"]
    labels = ["go", "do not go"]
    assert [read(LETTERS, each, labels=labels) for each in ("I will go.", "I do not go", "I will not go")] == [
        *labels,
        None,
    ]


def test_a_parser_of_ones_own():
    def last_word(reply, labels):
        return word if (word := reply.split()[-1]) in labels else None

    assert [read(LETTERS, each, parse=last_word) for each in ("A is bad, hence B", "The answer is B.")] == ["B", None]
    text = lie.TextEnv(LETTERS, parse=lambda reply, labels: 1)
    text.reset()
    with pytest.raises(lie.InputError, match="parse must return one of 'A', 'B'"):
        text.step(dict.fromkeys(text.agents, "B"))


def test_the_games_own_names_in_another_order_are_refused():
    with pytest.raises(lie.InputError, match=r"order of the actions, which is \['cooperate', 'defect'\]"):
        lie.TextEnv(lie.prisoners_dilemma(), labels=["Defect", "Cooperate"])
