"""Slips in a payoff function are refused when the game is made, and sound habits are not."""

import itertools

import numpy as np
import pytest

import limited_info_envs as lie

RANDOM = np.random.default_rng(0)
CALLS = itertools.count()


def lottery_for_ties(bids):
    order = bids + RANDOM.random(bids.shape) / 2
    return 10.0 * (order == order.max(axis=0)) - bids


def truncated(given):
    payoffs = np.zeros_like(given)
    payoffs[:] = 1.6 * given.mean(axis=0) - given
    return payoffs


@pytest.mark.parametrize(
    ("payoff", "players", "actions", "cause"),
    [
        (lottery_for_ties, 2, 3, "random numbers"),
        (lottery_for_ties, 4, 5_000, "random numbers"),
        (lambda a: a * (RANDOM.random() < 0.7), 2, 2, "random numbers"),
        (lambda a: a + next(CALLS), 2, 2, "random numbers"),
        (lambda a: a * np.random.default_rng(0).random(a.shape[1]), 2, 2, "other cases"),
        (lambda a: 20 - a + 1.6 * a.mean(), 2, 21, "other cases"),
        (lambda a: a - a.min(), 5, 7, "other cases"),
        (lambda a: np.sort(a, axis=-1), 2, 3, "other cases"),
        (lambda a: a * np.array([[1], [-1]]), 2, 2, "declared symmetric"),
        (lambda a: 1.0 * (np.arange(3)[:, None] == a.argmax(axis=0)), 3, 1_000, "where players tie"),
        (lambda a: np.abs((a + 1).prod(axis=0)) ** (1 / 20) - a, 20, 100, "overflow"),
        (truncated, 3, 5, "lose their fractions"),
    ],
)
def test_a_slip_is_refused_with_its_cause(payoff, players, actions, cause):
    with pytest.raises(lie.InputError, match=cause):
        lie.Game(payoff, [range(actions)] * players, symmetric=True)


def test_a_slip_in_a_cost_function_is_refused_too():
    with pytest.raises(lie.InputError, match="other cases"):
        lie.average_cost(cost=lambda total: total * total.max())
    assert lie.serial_cost(cost=lambda total: total**2).game.payoffs([3, 5]) == pytest.approx([32.4, 52.6])


def test_positions_do_not_overflow():
    game = lie.Game(lambda a: a**3 * 1000, [[f"a{each}" for each in range(200)]] * 2)
    assert game.payoffs([199, 0]).tolist() == [199**3 * 1000, 0]


@pytest.mark.parametrize(
    "payoff",
    [
        lambda a: np.arange(9.0).reshape(3, 3)[a, a.min(axis=0)],
        lambda a: (a ^ a.max(axis=0)) + a // 2,
        lambda a: np.ones((4, 4), np.float32) / 3 @ np.sqrt(a, dtype=np.float32) - np.sqrt(a, dtype=np.float32),
        lambda a: 0.1 * a - (0.1 * a).mean(axis=0),
        lambda a: 1.0 * (a == np.roll(a, 1, axis=0)) + (a == np.roll(a, -1, axis=0)),
        lambda a: np.array([[sum(case) - 2 * own for own in case] for case in a.T.tolist()]).T,
    ],
)
def test_sound_habits_pass(payoff):
    game = lie.Game(payoff, [range(3)] * 4, symmetric=True)
    assert game.payoffs([2, 0, 1, 1]).tolist() == payoff(np.array([[2], [0], [1], [1]]))[:, 0].tolist()


@pytest.mark.parametrize("name", [name for name in lie.GAMES if name != "matrix_game"])
def test_the_built_in_games_pass_the_same_check(name):
    game = lie.make(name).game
    copy = lie.Game(lambda a: game.payoffs(a), game.labels, symmetric=game.role_count == 1, positions=True)
    (low, high), (lowest, highest) = copy.payoff_ranges[0], game.payoff_ranges[0]
    assert copy.payoff_ranges == game.payoff_ranges if game.chance is None else lowest < low < high < highest
