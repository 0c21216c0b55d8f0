"""Fitness, the three rules over machines, blocks, and forecasts with the machine hidden."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import evaluation
import limited_info_envs as lie
from baseline_learners.core.state import forecast_of
from baseline_learners.strategies import (
    FixedMachine,
    StrategyGammaBeliefs,
    StrategyISAW,
    StrategySelfTuningEWA,
    all_machines,
    fitness,
)
from baseline_learners.strategies.blocks import LENGTH, ROUNDS
from limited_info_envs.core.streams import Streams

DILEMMA = lie.prisoners_dilemma(feedback="full")
THREE = {"machines": ["cooperator", "defector", "tit-for-tat"], "timing": "synchronous", "block": 2}


def start(learner, lanes=1, env=DILEMMA):
    return learner.start(env.design.seat(0), Streams(0, np.arange(lanes)))


def feed(learner, own, other, over=False):
    own, other = (np.full(learner.lanes, each, np.int32) for each in (own, other))
    payoff = np.float32(learner.seat.payoff_table)[own, other]
    learner.update(lie.Feedback(own, payoff, np.full(learner.lanes, over), others=other[None]))


def play(learner, others):
    actions = np.zeros((len(others), learner.lanes), np.int32)
    for own, other in zip(actions, others, strict=True):
        learner.choose(own)
        feed(learner, own, other)
    return actions


def fits(machine, state, rounds):
    for action, reply in rounds:
        if machine.plays[state] != action:
            return False
        state = machine.moves[state][reply]
    return True


@pytest.mark.parametrize("matched_from", ["start", "any"])
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), min_size=1, max_size=9))
def test_fitness_is_the_longest_stretch_that_a_search_finds(matched_from, rounds):
    expected = [
        max(
            length
            for length in range(len(rounds) + 1)
            for state in range(machine.states if matched_from == "any" else 1)
            if fits(machine, state, rounds[len(rounds) - length :])
        )
        for machine in all_machines(2, 3, 2)
    ]
    assert fitness(*zip(*rounds, strict=True), matched_from=matched_from, action_counts=(3, 2)).tolist() == expected


# Long-run payoffs of cooperator, defector and tit-for-tat are (3, 4, 3), (1, 2, 2) and (3, 2, 3) against the same.
# A defector meets C, D: fitness is (0, 1, 2), so E = (7/3, 2, 8/3) and R = 3. It then meets D, D: fitness in this block
# is (0, 2, 0), so E = (1, 2, 2) and R = 2.
def test_self_tuning_ewa_worked_by_hand():
    learner = start(StrategySelfTuningEWA(**THREE, precision=1000))
    feed(learner, 1, 0)
    feed(learner, 1, 1)
    first = (1.5 + np.array([0, 3, 0])) / 2
    assert learner.attractions[:, 0] == pytest.approx(first)
    feed(learner, 1, 1)
    feed(learner, 1, 1)
    phi = 1 - ((1 / 3) ** 2 + (1 / 3) ** 2) / 2
    assert learner.attractions[:, 0] == pytest.approx((2 * phi * first + [0, 2, 2]) / (2 * phi + 1))


@pytest.mark.parametrize(
    ("reading", "first", "second"),
    [
        ({}, [7 / 3, 2, 8 / 3], [1, 2, 2]),
        # Over all history fitness is (0, 3, 4); from any state it is (0, 2, 2) in the second block.
        ({"fitness": "history"}, [7 / 3, 2, 8 / 3], [15 / 7, 2, 18 / 7]),
        ({"matched_from": "any"}, [7 / 3, 2, 8 / 3], [2, 2, 2.5]),
        # Tit-for-Tat is about to defect, and would alternate with another.
        ({"valued_from": "inferred"}, [7 / 3, 2, 7 / 3], [1, 2, 2]),
    ],
)
def test_gamma_beliefs_worked_by_hand_under_each_reading(reading, first, second):
    learner = start(StrategyGammaBeliefs(**THREE, gamma=0.5, **reading))
    for other in (0, 1, 1, 1):
        feed(learner, 1, other)
    assert learner.attractions[:, 0] == pytest.approx((0.5 * np.array(first) + second) / 1.5)


def test_i_saw_explores_or_takes_the_best_machine_of_past_blocks():
    learner = start(StrategyISAW(**THREE, epsilon=0.3, traits="shared", opponents=["cooperator"]), 20_000)
    play(learner, [0] * 40)
    assert np.bincount(learner.in_use) / 20_000 == pytest.approx([0.1, 0.8, 0.1], abs=0.01)


def test_blocks_end_with_probability_one_over_their_length():
    learner = start(StrategyGammaBeliefs(block=5, shortest_block=5), 20_000)
    play(learner, [0] * 3)
    assert np.mean(learner.blocks[ROUNDS] == 3) == pytest.approx(0.8**3, abs=0.01)


def test_surprise_shortens_blocks_down_to_a_floor_until_partners_change():
    learner = start(StrategyGammaBeliefs(machines="defector", opponents="cooperator", block=4, shortest_block=2))
    play(learner, [1])
    assert learner.blocks[LENGTH, 0] == pytest.approx(4 - abs(2 - 4) / (4 * 3))
    play(learner, [1] * 30)
    assert learner.blocks[LENGTH, 0] == 2
    feed(learner, 1, 1, over=True)
    assert learner.blocks[LENGTH, 0] == 4


@pytest.mark.parametrize(
    ("entry", "actions"), [("start", [0, 1, 0, 0]), ("kept", [0, 1, 1, 1]), ("history", [0, 1, 1, 1])]
)
def test_where_a_machine_begins_its_block(entry, actions):
    learner = start(StrategyGammaBeliefs(machines="grim-trigger", timing="synchronous", block=2, entry=entry))
    assert play(learner, [1, 0, 0, 0]).ravel().tolist() == actions


@pytest.mark.parametrize(
    "learner",
    [
        *(StrategyGammaBeliefs(precision=0, block=3, shortest_block=3, entry=e) for e in ("start", "kept", "history")),
        StrategyGammaBeliefs(precision=2, block=2, timing="synchronous"),
    ],
    ids=lambda learner: learner.label,
)
def test_the_hidden_forecast_is_what_players_with_that_history_go_on_to_do(learner):
    # The filter is exact where picks do not depend on when blocks ended, or where that is known.
    learner, others, own = learner.replace(error=0.1), [0, 1, 1, 0, 0], [0, 0, 1, 1, 0]
    crowd, watcher = play(start(learner, 60_000), others), start(learner)
    for round_ in range(5):
        alike = (own[:round_] == crowd[:round_].T).all(axis=1)
        assert forecast_of(watcher)[1, 0] == pytest.approx(crowd[round_, alike].mean(), abs=2 / np.sqrt(alike.sum()))
        feed(watcher, own[round_], others[round_])


def test_a_new_partner_meets_a_machine_picked_by_attraction():
    learner = start(StrategyGammaBeliefs(**THREE, precision=2))
    feed(learner, 1, 0)
    feed(learner, 1, 1, over=True)
    assert forecast_of(learner)[1, 0] == pytest.approx(softmax(2 * np.array([7 / 3, 2, 8 / 3]))[1], abs=1e-4)


@pytest.mark.parametrize("rule", [StrategySelfTuningEWA, StrategyGammaBeliefs, StrategyISAW])
def test_forecasts_find_the_turn_taking_that_inertia_misses(rule, simulated_table):
    env = lie.battle_of_the_sexes(rounds=40, feedback="full")
    takers = [FixedMachine(each, error=0.05) for each in ("alternator", "suspicious-alternator")]
    data = evaluation.read_choices(simulated_table(env, takers), env)
    assert evaluation.score(data, rule(error=0.05))["log_loss"].mean() < 0.25


def test_they_stand_on_a_leaderboard(simulated_table):
    env = lie.prisoners_dilemma(rounds=12, feedback="full")
    truth = StrategyGammaBeliefs(precision=2, block=10, gamma=0.9)
    data = evaluation.read_choices(simulated_table(env, truth.replace(error=0.05), runs=16), env)
    table = evaluation.benchmark(data, [truth, "inertia"], folds=2, workers=1).table.set_index("learner")
    assert table.loc["strategy-gamma-beliefs", "log_loss"] < table.loc["inertia", "log_loss"] - 0.1


@pytest.mark.parametrize(
    ("env", "machines"),
    [(DILEMMA, "three-state"), (lie.matrix_game(np.arange(16).reshape(4, 4), feedback="full"), "cut-off")],
)
def test_larger_sets_find_the_dominant_action(env, machines):
    learner = StrategyGammaBeliefs(machines=machines, block=5, precision=50)
    assert evaluation.simulate(env, [learner, "random"], runs=32, workers=1).frequencies[50:, 0, -1].mean() > 0.6


@pytest.mark.parametrize(
    ("env", "message"),
    [(lie.median_game(feedback="full"), "needs two players"), (lie.serial_cost(feedback="full"), "cut-off")],
)
def test_a_seat_that_they_cannot_take_is_refused(env, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.simulate(env, "strategy-i-saw", runs=2)
