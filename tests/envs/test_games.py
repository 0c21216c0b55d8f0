import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import limited_info_envs as lie


def rewards(env, *actions):
    env.reset(seed=0)
    return list(env.step(dict(zip(env.agents, actions, strict=True)))[1].values())


@pytest.mark.parametrize(
    ("make", "demands", "payoffs"),
    [
        (lie.serial_cost, (4, 6), (32.4, 52.6)),
        (lie.serial_cost, (6, 4), (28.6, 48.4)),
        (lie.average_cost, (4, 8), (16.4, 64.8)),
        (lie.average_cost, (2, 12), (4.2, 73.2)),
    ],
)
def test_cost_sharing_pays_what_chen_and_khoroshilov_state(make, demands, payoffs):
    assert rewards(make(), *(demand - 1 for demand in demands)) == pytest.approx(payoffs)


@pytest.mark.parametrize(
    ("make", "own"),
    [
        (lie.prisoners_dilemma, (3, 1, 4, 2)),
        (lie.battle_of_the_sexes, (1, 2, 4, 1)),
        (lie.stag_hunt, (3, 0, 2, 1)),
        (lie.chicken, (3, 1, 4, 0)),
    ],
)
def test_symmetric_games_cell_by_cell(make, own):
    for row, column in itertools.product(range(2), repeat=2):
        assert rewards(make(), row, column) == [own[2 * row + column], own[2 * column + row]]


def test_no_table_is_transposed():
    rows, columns = np.arange(6).reshape(2, 3), np.arange(10, 16).reshape(2, 3)
    env = lie.matrix_game(rows, columns)
    assert [env.action_space(agent).n for agent in env.possible_agents] == [2, 3]
    for cell in np.ndindex(2, 3):
        assert rewards(env, *cell) == [rows[cell], columns[cell]]


@given(st.lists(st.integers(0, 100), min_size=1, max_size=12), st.sampled_from([2.44, 3.87]))
def test_the_median_game_follows_its_formula(actions, omega):
    efforts = np.array(actions) / 100
    expected = 0.5 - np.abs(efforts - omega * np.median(efforts) * (1 - np.median(efforts)))
    assert rewards(lie.median_game(omega=omega, players=len(actions)), *actions) == pytest.approx(expected, abs=1e-6)


@given(
    st.sampled_from([lie.median_game, lie.minimum_effort, lie.market_entry, lie.public_goods]),
    st.integers(1, 6),
    st.integers(0, 99),
)
def test_shortcuts_for_forgone_payoffs_equal_replaying_the_game(make, players, seed):
    game = make(players=players).game
    count, random = game.actions[0], np.random.default_rng(seed)
    actions = random.choice([0, count - 1, *random.integers(count, size=3)], (players, 21)).astype(np.int32)
    shortcut, replayed = np.empty((2, players, count, 21), np.float32)
    game.pay_forgone(actions, shortcut)
    lie.Game.pay_forgone(game, actions, replayed)
    assert np.array_equal(shortcut, replayed)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: lie.serial_cost(rounds=0), "rounds must be a whole number from 1 .* got 0"),
        (lambda: lie.serial_cost(matching="stranger"), "'fixed', 'random'; got 'stranger'"),
        (lambda: lie.serial_cost(feedback="all"), "'own', 'forgone', 'full'; got 'all'"),
        (lambda: lie.serial_cost(pace=5), r"one whole number a role.*got 5"),
        (lambda: lie.serial_cost(pace=(1, 2, 3)), r"one number a role, 2 in serial_cost; got \(1, 2, 3\)"),
        (lambda: lie.serial_cost(round=3), "does not take 'round'; it takes .*'rounds'"),
        (lambda: lie.serial_cost(groups=10**9), "groups must be .* got 1000000000"),
        (lambda: lie.median_game(omega=float("nan")), "omega must be a finite number.*got nan"),
        (lambda: lie.matrix_game([[1, 2], [3]]), "rows of equal length"),
        (lambda: lie.matrix_game([[1, 2]], [[1], [2]]), r"one shape.*\(1, 2\) and \(2, 1\)"),
        (lambda: lie.matrix_game([[1, np.inf], [0, 0]]), "finite numbers.*got inf"),
        (lambda: lie.matrix_game(), "row_payoffs"),
        (lambda: lie.make("poker"), "'serial_cost'.*got 'poker'"),
    ],
)
def test_a_wrong_argument_is_named_beside_what_is_allowed(make, message):
    with pytest.raises(lie.InputError, match=message):
        make()
