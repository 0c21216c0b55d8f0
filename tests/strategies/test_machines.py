"""Machines as data, and their long-run payoffs."""

import io
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evaluation
import limited_info_envs as lie
from baseline_learners.strategies import (
    MACHINES,
    FixedMachine,
    Machine,
    all_machines,
    cutoff_machine,
    cutoff_machines,
    draw_machines,
    long_run_payoffs,
    make_machine,
    name_of,
)

ASYMMETRIC = lie.matrix_game([[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], feedback="full")


@st.composite
def machines(draw):
    states = draw(st.integers(1, 4))
    rows = st.lists(st.integers(0, states - 1), min_size=2, max_size=2)
    return Machine(*(draw(st.lists(each, min_size=states, max_size=states)) for each in (st.integers(0, 1), rows)))


def behaviour(machine, rounds):
    return tuple(tuple(machine.respond(others)) for others in product(range(machine.inputs), repeat=rounds))


def test_the_sets_have_the_known_sizes_and_no_two_machines_behave_alike():
    # 2, 24 and 1,028 minimal binary automata have 1, 2 and 3 states.
    assert [len(all_machines(states)) for states in (1, 2, 3)] == [2, 26, 1054]
    assert len({behaviour(machine, 6) for machine in all_machines(3)}) == 1054
    # Three constants, and 3 x 2 pairs of actions with 12 tables that reach the second state.
    assert len(all_machines(2, actions=3, other_actions=2)) == 3 + 6 * 12
    assert len({behaviour(machine, 3) for machine in cutoff_machines(4)}) == len(cutoff_machines(4)) == 4 + 2 * 12 * 3


def test_named_machines_are_among_those_generated():
    assert set(MACHINES.values()) <= set(all_machines(3))
    assert make_machine("Win-Stay Lose-Shift") == make_machine("pavlov")
    assert name_of(Machine([0, 1, 0], [[2, 1], [0, 1], [0, 1]])) == "tit-for-tat"
    assert name_of(Machine([0, 1], [[1, 1], [0, 1]])) == "A(1,1) B(0,1)"


@given(machines())
def test_minimising_keeps_the_behaviour_and_gives_a_standard_form(machine):
    smallest = machine.minimised()
    assert behaviour(smallest, 7) == behaviour(machine, 7)
    assert smallest.states == 4 or smallest in all_machines(3)


def test_a_cutoff_is_crossed_on_the_side_of_the_punishment():
    demands = cutoff_machine("tit-for-tat", (3, 11), cutoff=6, other_actions=12)
    assert demands.respond([5, 6, 11, 0, 0]) == [3, 3, 11, 11, 3]
    efforts = cutoff_machine("grim-trigger", (6, 0), cutoff=5, other_actions=7)
    assert efforts.respond([6, 5, 4, 6, 6]) == [6, 6, 6, 0, 0]


@pytest.mark.parametrize(
    ("row", "column", "error", "payoffs"),
    [
        ("tit-for-tat", "defector", 0, (2, 2)),
        ("tit-for-tat", "suspicious-tit-for-tat", 0, (2.5, 2.5)),
        ("win-stay-lose-shift", "defector", 0, (1.5, 3)),
        ("grim-trigger", "alternator", 0, (3, 1.5)),
        # Errors echo, so that all four outcomes are equally common, however rare the errors are.
        ("tit-for-tat", "tit-for-tat", 1e-9, (2.5, 2.5)),
        # Both are triggered in the end, and cooperate by error in a tenth of the rounds.
        ("grim-trigger", "grim-trigger", 0.2, (2.1, 2.1)),
        # A periodic chain: the two never fall into step.
        ("alternator", "suspicious-alternator", 1e-9, (2.5, 2.5)),
        # Two closed classes: the other's first action, right with probability 0.9, decides for ever.
        (Machine([0, 0, 1], [[1, 2], [1, 1], [2, 2]]), "cooperator", 0.2, (2.8 + 0.18, 3.1 - 2 * 0.18)),
    ],
)
def test_long_run_payoffs_worked_by_hand(row, column, error, payoffs):
    assert long_run_payoffs(lie.prisoners_dilemma(), row, column, error=error).ravel() == pytest.approx(payoffs)


@pytest.mark.parametrize("error", [0, 0.3])
def test_long_run_payoffs_are_what_the_engine_pays_in_an_asymmetric_game(error):
    env = ASYMMETRIC.design.with_protocol(action_error=error, rounds=180)
    exact, random = long_run_payoffs(env), np.random.default_rng(0)
    rows, columns = all_machines(2, 2, 3), all_machines(2, 3, 2)
    assert exact.shape == (2, len(rows), len(columns))
    for row, column in random.integers(exact.shape[1:], size=(12, 2)):
        seated = [FixedMachine(rows[row]), FixedMachine(columns[column])]
        paid = evaluation.simulate(env, seated, runs=300, workers=1, trajectories=True).payoffs[60:].mean(axis=(0, 2))
        assert paid == pytest.approx(exact[:, row, column], abs=0.04 if error else 1e-3)


def test_a_diagram_has_a_circle_a_state_and_an_arrow_a_target():
    figure = draw_machines(["grim-trigger", "tit-for-two-tats"], labels=["C", "$D"])
    grim = figure.axes[0]
    assert grim.get_title() == "grim-trigger"
    assert sorted(type(patch).__name__ for patch in grim.patches) == 2 * ["Circle"] + 3 * ["FancyArrowPatch"]
    assert [text.get_text() for text in grim.texts] == ["C", "C", "$D", "$D", "C,$D"]
    figure.savefig(io.BytesIO(), format="png")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Machine([0, 1], [[0, 2], [0, 1]]), "from 0 to 1; got 2"),
        (lambda: Machine([0, 1], [[0, 1]]), "a row for each of 2 states"),
        (lambda: Machine([0], [0, 0]), "list of lists"),
        (lambda: Machine([], []), "number of states"),
        (lambda: make_machine("tat"), "'tit-for-tat'.*got 'tat'"),
        (lambda: all_machines(2, 10_000), "cut-off"),
        (lambda: cutoff_machines(101), "above the limit"),
        (lambda: cutoff_machine("tit-for-tat", (0, 1), 12, 12), "cutoff must be .* to 11; got 12"),
        (lambda: long_run_payoffs(lie.median_game()), "two players"),
        (lambda: long_run_payoffs(ASYMMETRIC, "tit-for-tat"), "moves for 2 actions, but the other player has 3"),
        (lambda: draw_machines("tit-for-tat", ["C"]), "name 2 actions"),
    ],
)
def test_a_wrong_argument_is_named_beside_what_is_allowed(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt()
