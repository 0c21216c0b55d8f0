"""What a seat holds, and what follows from it in words."""

import pickle
from dataclasses import fields

import numpy as np
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners.strategies import FixedMachine, Machine

ROWS = [[1, 5], [6, 2]]


def prompt(env, agent="player_0"):
    return lie.TextEnv(env).reset(seed=0)[0][agent]


def test_the_game_is_known_by_default_only_under_full_feedback():
    known = [lie.chicken(feedback=level).protocol.knows_game for level in ("own", "forgone", "full")]
    assert known == [False, False, True]
    assert lie.chicken().design.with_protocol(feedback="full").seat(0).payoff_table is not None
    assert not lie.chicken(feedback="full").design.with_protocol(feedback="own").seat(0).knows_game
    assert lie.chicken(knows_game=True).design.with_protocol(feedback="forgone").seat(0).knows_game


@pytest.mark.parametrize("feedback", ["own", "forgone", "full"])
def test_a_seat_without_knowledge_shows_only_the_range_of_payoffs(feedback):
    settings = {"feedback": feedback, "knows_game": False}
    one, other = lie.matrix_game(ROWS, **settings), lie.matrix_game([[6, 3], [4, 1]], [[70, 80], [90, 0]], **settings)
    seats = [env.design.seat(0) for env in (one, other)]
    assert pickle.dumps(seats[0]) == pickle.dumps(seats[1])
    assert prompt(one) == prompt(other)
    assert one.reset()[1]["player_0"].keys() == other.reset()[1]["player_0"].keys() - {"payoff_table"}


def test_a_seat_without_knowledge_does_not_show_the_groups_size():
    small, large = (lie.volunteer(players).design.seat(0) for players in (2, 12))
    assert [getattr(small, each.name) for each in fields(small)] == [
        getattr(large, each.name) for each in fields(large)
    ]


def test_every_seat_holds_the_protocol():
    seat = lie.chicken(rounds=40, continuation=0.75, matches=5, groups=3).design.seat(1)
    assert (seat.rounds, seat.continuation, seat.matches, seat.new_partners) == (40, 0.75, 5, "each match")
    assert lie.chicken(groups=2, matching="random").design.seat(0).new_partners == "each round"
    assert lie.chicken(groups=2).design.seat(0).new_partners == "never"
    assert lie.bandit(groups=2, matching="random").design.seat(0).new_partners == "never"


def test_knowledge_holds_everybodys_payoffs_for_any_number_of_players():
    known = lie.public_goods(players=200, knows_game=True).design.seat(7).knowledge
    assert (known.players, known.position) == (200, 7)
    assert known.games[0].payoffs([20] + [0] * 199)[:2].tolist() == [8, 28]


def test_seats_are_equal_if_the_game_looks_the_same_from_both():
    assert len({*lie.chicken(knows_game=True).design.role_seats()}) == 1
    assert len({*lie.matrix_game(ROWS, [[6, 2], [1, 5]], knows_game=True).design.role_seats()}) == 2
    design = lie.median_game(knows_game=True).design
    assert (
        pickle.loads(pickle.dumps(design)).seat(3)
        == design.seat(0)
        != lie.median_game(3.85, knows_game=True).design.seat(0)
    )


def test_knowledge_changes_no_observation():
    seen = []
    for knows_game in (False, True):
        env = lie.serial_cost(knows_game=knows_game)
        seen.append([env.reset(seed=0)[0]["player_0"], env.step({"player_0": 3, "player_1": 5})[0]["player_0"]])
    assert np.array_equal(*seen)


def test_the_generalist_reads_only_its_seat():
    """The two games pay it the same against the first action, and have the same range."""
    games = lie.matrix_game([[1, 9], [5, 0]], rounds=10), lie.matrix_game([[1, 0], [5, 9]], [[7, 7], [8, 0]], rounds=10)
    played = [evaluation.simulate(env, ["generalist", FixedMachine(Machine([0], [[0, 0]]))], runs=50) for env in games]
    assert np.array_equal(played[0].counts, played[1].counts)


def test_the_words_follow_what_is_known():
    told = prompt(lie.matrix_game(ROWS, [[9, 7], [8, 11]], knows_game=True), "player_1")
    assert "If you choose A, you earn 9 if the other chooses A, 8 if the other chooses B." in told
    assert "If you choose A, the other earns 1 if the other chooses A, 6 if the other chooses B." in told
    assert "You are not told what anybody else chose" in told
    told = prompt(lie.volunteer(6, knows_game=True))
    assert "There are 6 participants" in told
    assert "Everybody's points are worked out alike." in told
    assert "A | 0.2 | 1 | 1 | 1 | 1 | 1" in told
    assert "not told how points are worked out" in prompt(lie.chicken(feedback="full", knows_game=False))


def test_the_words_explain_chance_only_to_those_who_know_the_game(tmp_path):
    assert "your number divided by the sum" in prompt(lie.contest(step=50, knows_game=True))
    assert "chance of winning" not in prompt(lie.contest(step=50))
    game = lie.Game(lambda a, d: a * d, [[0, 1]], chance={-1: 0.25, 3: 0.75})
    told = prompt(lie.Design("bet", (game,), lie.Protocol(rounds=2, knows_game=True)))
    assert "-1 with a chance of 25%, 3 with a chance of 75%" in told
    assert "on average" in told
    game = lie.Game(lambda a, d: a * d, [[0, 1]], chance=[1, 2], rule="<b>{{ secret }}</b>")
    evaluation.write_otree(lie.Design("bet", (game,), lie.Protocol(rounds=2, knows_game=True)), tmp_path)
    assert "&lt;b&gt;&#123;&#123; secret }}" in (tmp_path / "game/instructions.html").read_text()
