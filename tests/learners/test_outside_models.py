"""Policies, language models and forecasts from outside the library."""

import numpy as np
import pandas as pd
import pytest
import torch
from pettingzoo.test import parallel_api_test

import evaluation
import limited_info_envs as lie
from baseline_learners import Hints, Inertia, Player, from_language_model, from_policy

TABLES = {"row_payoffs": [[1, 5, 3], [6, 2, 4], [0, 7, 8]], "column_payoffs": [[9, 7, 12], [8, 11, 10], [1, 2, 3]]}
SETTINGS = [
    {"rounds": 5, "memory": 2, "matches": 2},
    {"rounds": 7, "pace": (1, 3), "feedback": "forgone", "matches": 2},
    {"continuation": 0.8, "matches": 3, "feedback": "full", "groups": 2, "action_error": 0.2},
]


class Recurrent(torch.nn.Module):
    """Its state has lanes on the middle axis, as torch's own layers want."""

    def __init__(self, features):
        super().__init__()
        with torch.random.fork_rng():
            torch.manual_seed(0)
            self.lstm, self.drop, self.out = torch.nn.LSTM(features, 3), torch.nn.Dropout(), torch.nn.Linear(3, 3)

    def forward(self, observations, state):
        hidden, state = self.lstm(5 * observations[None], state)
        return 5 * self.out(self.drop(hidden[0])), state


def blank(lanes):
    return torch.zeros(1, lanes, 3), torch.zeros(1, lanes, 3)


def rows_of(data, subject):
    return data.choices[(data.choices["session"] == 0) & (data.choices["subject"] == subject)]


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_recurrent_module_forecasts_in_play_and_replay_what_it_does_in_the_environment(settings):
    env = lie.matrix_game(**TABLES, **settings)
    module = Recurrent(env.observation_space("player_1").shape[0])
    learner, expected = from_policy(module, state=blank, logits=True), []
    assert module.training
    players = {agent: Player(learner, env, agent, seed=4) for agent in env.possible_agents}
    (observations, infos), state = env.reset(seed=4), blank(1)
    while env.agents:
        logits, state = module.eval()(torch.tensor(observations["player_1"])[None], state)
        if infos["player_1"]["can_act"]:
            expected.append(logits.softmax(1)[0].tolist())
            assert players["player_1"].probabilities() == pytest.approx(expected[-1], abs=1e-6)
        observations, rewards, _, _, infos = env.step({agent: player.act() for agent, player in players.items()})
        for agent, player in players.items():
            player.observe(rewards[agent], infos[agent])
    data = evaluation.simulate_choices(env, learner, 3, seed=4)
    replayed = evaluation.forecasts(data, learner).loc[rows_of(data, 1).index, ["p_0", "p_1", "p_2"]].dropna()
    assert replayed.to_numpy() == pytest.approx(np.array(expected), abs=1e-5)


def test_a_missing_payoff_does_not_stop_the_clock():
    data = evaluation.simulate_choices(lie.chicken(rounds=4), "random", 1)
    data.choices.loc[data.choices["round"] == 2, "payoff"] = np.nan
    clock = from_policy(lambda seen: np.c_[seen[:, -1], 1 - seen[:, -1]])
    assert evaluation.forecasts(data, clock)["p_0"].tolist() == [0, 0.25, 0.5, 0.75] * 2
    prompts = []
    evaluation.forecasts(data, from_language_model(lambda asked, _: prompts.extend(asked) or [[1, 0]] * len(asked)))
    assert "Round 4. The options" in prompts[-1]
    assert "nan" not in prompts[-1]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda seen: np.ones((len(seen), 2)), "logits=True"),
        (lambda seen: np.full((len(seen), 3), 1 / 3), r"\(lane, action\)"),
        (lambda seen: np.full((len(seen), 2), np.nan), "sum to 1"),
        (lambda seen: np.random.default_rng().dirichlet([1, 1], len(seen)), "no random draw"),
        (lambda seen: [[1 / len(seen), 1 - 1 / len(seen)]] * len(seen), "own observation"),
        (lambda seen: (seen, None), "state="),
        (torch.nn.Linear(99, 2), "8 features"),
    ],
)
def test_a_faulty_policy_is_refused(policy, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.simulate(lie.chicken(), from_policy(policy), runs=4)


def test_a_policy_keeps_the_observations_of_its_own_environment_on_data_without_a_game(simulated_table):
    data = evaluation.read_choices(simulated_table(lie.chicken(rounds=5), "inertia"))
    older = lambda seen: np.c_[0.1 + 0.8 * seen[:, 5], 0.9 - 0.8 * seen[:, 5]]  # noqa: E731
    table = evaluation.forecasts(data, from_policy(older, lie.chicken(memory=2)))
    two_back = table.groupby(["session", "subject"])["action"].shift(2)
    assert table["p_0"].to_numpy() == pytest.approx(np.where(two_back == 0, 0.9, 0.1))
    assert "env=" in evaluation.benchmark(data, [from_policy(older), "random"], workers=1).left_out["policy"]


@pytest.fixture(scope="module")
def uneven():
    return evaluation.simulate_choices(lie.chicken(continuation=0.8, matches=2), "inertia", 8)


@pytest.mark.parametrize("options", [{}, {"folds": 2, "intervals": True}])
def test_an_expensive_model_is_asked_once_a_decision_and_scores_as_a_cheap_one(uneven, options, tmp_path):
    asked = []

    def stay(seen):
        asked.append(len(seen))
        return (1 + 8 * seen[:, :2]) / (2 + 8 * seen[:, :2].sum(axis=1, keepdims=True))

    board = evaluation.benchmark(uneven, [from_policy(stay, expensive=True), "random"], workers=1, **options)
    probe = 12
    assert sum(asked) == len(uneven.choices) + probe
    scores = evaluation.score(uneven, from_policy(stay, expensive=True))
    assert sum(asked) == 2 * (len(uneven.choices) + probe)
    cheap = evaluation.score(uneven, from_policy(stay))
    pd.testing.assert_frame_equal(scores, cheap.drop(columns="path_msd"), rtol=1e-6)
    assert board.by_unit("log_loss")["policy"].to_numpy() == pytest.approx(cheap["log_loss"].to_numpy())
    assert board.by_unit("path_msd").columns.tolist() == ["random"]
    if options:
        board.save(tmp_path)
        assert repr(evaluation.load_result(tmp_path)) == repr(board)
    else:
        asked_for = evaluation.benchmark(
            uneven, [from_policy(stay, expensive=True)], scores=["path_msd"], folds=2, workers=1
        )
        assert asked_for.table["path_msd"].notna().all()


def test_an_expensive_rule_with_open_parameters_is_still_fitted(uneven):
    costly = type("Costly", (Inertia,), {"hints": Hints(expensive=True)})
    table = evaluation.benchmark(uneven, [costly, Inertia], folds=2, workers=1).table
    assert table["log_loss"][0] == pytest.approx(table["log_loss"][1])


def test_forecasts_held_out_by_hand_score_as_the_benchmark_does(uneven, tmp_path):
    parts = []
    for units in evaluation.folds(uneven, 2):
        rest = uneven.select(units=[unit for unit in uneven.units if unit not in units])
        parts.append(
            evaluation.forecasts(uneven.select(units=units), evaluation.fit(rest, "inertia", workers=1).learner)
        )
    pd.concat(parts).sample(frac=1, random_state=0).drop(columns=["treatment", "episode"]).to_csv(tmp_path / "mine.csv")
    mine = evaluation.Forecasts("mine", pd.read_csv(tmp_path / "mine.csv"))
    board = evaluation.benchmark(uneven, [mine, "inertia"], folds=2, workers=1)
    assert board.by_unit("log_loss")["mine"].to_numpy() == pytest.approx(board.by_unit("log_loss")["inertia"], abs=1e-4)
    assert board.criteria["learner"].tolist() == ["inertia"]
    assert "made elsewhere" in board.save(tmp_path / "out")[0].read_text()
    with pytest.raises(lie.InputError, match="cannot play"):
        evaluation.simulate(lie.chicken(), mine, runs=2)


def test_forecasts_need_cover_only_what_is_held_out(study):
    data = study("el_farol")
    table = evaluation.forecasts(data, "inertia")
    for options, rows in [
        ({"hold_out": "rounds"}, table["round"] > 25),
        ({"validation": data.units[:3]}, table["unit"].isin(data.units[:3])),
        ({"hold_out": "treatments"}, table["round"] > 0),
    ]:
        learners = [evaluation.Forecasts("mine", table[rows]), "inertia(stay=0.8)"]
        scores = evaluation.benchmark(data, learners, scores=["step_msd"], workers=1, **options).by_unit("step_msd")
        assert scores.iloc[:, 0].to_numpy() == pytest.approx(scores.iloc[:, 1].to_numpy())


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table[1:], "miss 1 of"),
        (lambda table: table.assign(p_1=table["p_1"].where(table.index != 3)), "miss 1 decisions: p_1"),
        (lambda table: table.drop(columns="p_1"), "p_1 is no number"),
        (lambda table: table.assign(p_0=0.6), "sum to 1"),
        (lambda table: table.assign(p_0=-1, p_1=2), "at least 0"),
        (lambda table: pd.concat([table, table[:1]]), "twice"),
        (lambda table: table.drop(columns="round"), "tell the decisions apart"),
        (lambda table: table.assign(action=1 - table["action"]), "another action"),
    ],
)
def test_faulty_forecasts_are_refused(uneven, spoil, message):
    table = spoil(uneven.choices.assign(p_0=0.5, p_1=0.5))
    with pytest.raises(lie.InputError, match=message):
        evaluation.benchmark(uneven, [evaluation.Forecasts("mine", table), "random"], workers=1)


def prompts_of(env, replies):
    text = lie.TextEnv(env)
    seen = [text.reset(seed=0)[0]["player_0"]]
    for round_ in replies:
        seen.append(text.step(dict(zip(text.possible_agents, round_, strict=True)))[0]["player_0"])
    return seen


@pytest.mark.parametrize(("feedback", "hidden"), [("own", 3), ("forgone", 2), ("full", 0)])
def test_text_tells_no_more_than_the_feedback_allows(feedback, hidden):
    """In all of these the first player chooses A and earns 1."""
    usual = prompts_of(lie.matrix_game([[1, 1], [2, 2]], rounds=2, feedback=feedback), ["AA", "AA"])
    others = [
        prompts_of(lie.matrix_game([[1, 1], [2, 2]], rounds=2, feedback=feedback), ["AB", "AB"]),
        prompts_of(lie.matrix_game([[1, 7], [2, 9]], [[5, 6], [7, 8]], rounds=2, feedback=feedback), ["AA", "AA"]),
        prompts_of(lie.matrix_game([[1, 1], [3, 3]], rounds=2, feedback=feedback), ["AA", "AA"]),
    ]
    assert [each == usual for each in others] == [True] * hidden + [False] * (3 - hidden)


@pytest.mark.parametrize("name", lie.GAMES)
def test_every_game_reads_as_text_and_its_first_prompt_names_no_game(name):
    env = lie.make(name, rounds=3, **({"row_payoffs": TABLES["row_payoffs"]} if name == "matrix_game" else {}))
    text = lie.TextEnv(env)
    parallel_api_test(text, 5)
    prompt = text.reset()[0]["player_0"]
    assert text.observation_space("player_0").contains(prompt)
    # Nothing but the labels tells one game from another.
    plain = lie.TextEnv((lie.chicken if env.game.players > 1 else lie.bandit)(rounds=3)).reset()[0]["player_0"]
    assert prompt.replace(", ".join(text.labels["player_0"]), "A, B") == plain


@pytest.mark.parametrize("reply", ["", "C", "A or B", "not A", "A good choice would be B", "maybe", 0, None, "AB"])
def test_a_reply_that_names_no_action_is_refused_and_nothing_is_played(reply):
    text = lie.TextEnv(lie.chicken())
    text.reset(seed=0)
    with pytest.raises(lie.InputError, match="reply of player_1"):
        text.step({"player_0": "A", "player_1": reply})
    prompts, *_, infos = text.step({"player_0": ' "b". ', "player_1": "I choose option **A**!"})
    assert [info["action"] for info in infos.values()] == [1, 0]
    assert "Round 2. " in prompts["player_0"]


def test_numbers_are_not_confused():
    text = lie.TextEnv(lie.bertrand(prices=[-1, 0.5, 1, 5, 1000.01, 1000.02]))
    assert text.labels["player_0"] == ("-1", "0.5", "1", "5", "1000.01", "1000.02")
    text.reset()
    assert [info["action"] for info in text.step({"player_0": "-1", "player_1": "1."})[-1].values()] == [0, 2]
    assert [info["action"] for info in text.step({"player_0": ".5", "player_1": "5.0"})[-1].values()] == [1, 3]
    for reply in ("-5", "0,5", "1.5", "5%", "1000", "1-5", "1/5", "- 1"):
        with pytest.raises(lie.InputError):
            text.step({"player_0": reply, "player_1": "1"})


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_language_model_reads_in_replay_what_the_text_environment_shows(settings):
    env, asked = lie.matrix_game(**TABLES, **settings), []
    data = evaluation.simulate_choices(env.design.with_protocol(action_error=0, groups=1), "random", 1)
    learner = from_language_model(
        lambda prompts, _: asked.extend(prompts) or np.zeros((len(prompts), 3)), logits=True, shuffle=False, history=3
    )
    evaluation.forecasts(data, learner)
    text, shown = lie.TextEnv(data.designs["all"], history=3), set()
    prompts, infos = text.reset(seed=0)
    for pair in zip(rows_of(data, 0)["action"], rows_of(data, 1)["action"], strict=True):
        shown |= {prompts[agent] for agent in prompts if infos[agent]["can_act"]}
        prompts, *_, infos = text.step({agent: "ABC"[action] for agent, action in zip(prompts, pair, strict=True)})
    assert {*asked} == shown


def test_shuffled_labels_are_mapped_back_and_batches_keep_their_size(uneven):
    sizes = []

    def repeat(prompts, labels):
        sizes.append(len(prompts))
        last = [each.rpartition("you chose ")[2][0] for each in prompts]
        return [[0.5, 0.5] if own not in labels else [0.8 if own == label else 0.2 for label in labels] for own in last]

    scores = evaluation.score(uneven, from_language_model(repeat, batch=1))
    assert scores["log_loss"].to_numpy() == pytest.approx(evaluation.score(uneven, "inertia(stay=0.8)")["log_loss"])
    assert {*sizes} == {1}
    assert len(sizes) <= len(uneven.choices)
