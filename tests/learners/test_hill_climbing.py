import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import evaluation
import limited_info_envs as lie
from baseline_learners.core.state import forecast_of
from baseline_learners.rules.heuristics.hill_climbing import HillClimbing

NOTHING = dict.fromkeys(("sensitivity", "habit", "inertia", "reaction", "momentum", "climb"), 0)
EVERYTHING = {
    "forgetting": 0.5,
    "sensitivity": 1,
    "habit": 0.2,
    "inertia": 0.3,
    "reaction": 0.4,
    "momentum": 0.5,
    "climb": 0.1,
    "window": 2,
}
histories = st.lists(st.tuples(st.integers(0, 4), st.integers(-9, 9)), min_size=1, max_size=12)


def only(**parameters):
    return HillClimbing(**{**NOTHING, **parameters})


def by_the_equations(history, ordered, forgetting, sensitivity, habit, inertia, reaction, momentum, climb, window):
    """As sums over the whole history, where the learner keeps running totals. Payoffs range from 0 to 10."""
    played, paid = np.array(history, float).T
    j, k, weights = np.arange(5), played[-1], (1 - forgetting) ** np.arange(len(paid))[::-1]
    f = np.maximum(0, 1 - abs(j - played[:, None]) / (window if ordered else 1))
    n, y = weights @ f, weights * paid @ f
    x = habit * n + inertia * (j == k)
    imagined = [1.25, 3.75, 6.25, 8.75]
    aspirations = np.array([np.mean([*imagined, *paid[:seen]]) for seen in range(len(paid) + 1)])
    surprises = paid - aspirations[:-1]
    s = np.average([2.5, *abs(surprises)], weights=[4 * (1 - forgetting) ** len(paid), *weights])
    x += sensitivity * (y - aspirations[-1] * n) / (s * (n + 1)) + reaction * f[-1] * surprises[-1] / s
    if len(paid) > 1 and played[-2] != k:
        e = np.sign(k - played[-2]) / np.where(j == k, np.inf, j - k) if ordered else -1.0 * (j == played[-2])
        x += (momentum + climb * np.sign(paid[-1] - paid[-2])) * e
    return softmax(x)


def test_two_rounds_by_hand(taught):
    # From a = 5 and s = 2.5, action 0 pays 0: a = 4. Then action 1 pays 10: a = 5, s = (2.5 + 5 / 2 + 6) / 2.5 = 4.4.
    # N = (1, 1.25, 0.5) and Y = (5, 10, 5).
    payoffs, reaction = np.array([0, 3.75 / 2.25, 2.5 / 1.5]) / 4.4, 0.4 * np.array([0.5, 1, 0.5]) * 6 / 4.4
    habit, inertia, onward = [0.2, 0.25, 0.1], [0, 0.3, 0], [-0.6, 0, 0.6]
    forecast = forecast_of(taught(HillClimbing(**EVERYTHING), [(0, 0), (1, 10)]))[:, 0]
    assert forecast == pytest.approx(softmax(payoffs + habit + inertia + reaction + onward), abs=1e-4)


@given(history=histories, ordered=st.booleans())
def test_any_history_follows_the_equations(taught, history, ordered):
    forecast = forecast_of(taught(HillClimbing(**EVERYTHING), history, actions=5, ordered=ordered))[:, 0]
    assert forecast == pytest.approx(by_the_equations(history, ordered, **EVERYTHING), abs=2e-4)


@given(history=histories, unit=st.sampled_from([1e-6, 1e9]), zero=st.sampled_from([-100, 0, 100]))
def test_the_unit_and_the_zero_of_payoffs_change_nothing(taught, history, unit, zero):
    moved = [(action, unit * (payoff + zero)) for action, payoff in history]
    rescaled = taught(HillClimbing(**EVERYTHING), moved, actions=5, payoff_range=(unit * zero, unit * (10 + zero)))
    assert forecast_of(rescaled) == pytest.approx(forecast_of(taught(HillClimbing(**EVERYTHING), history, 5)), abs=1e-3)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("payoff", "goes_on"), [(6, True), (4, False)])
def test_experiments_go_on_after_a_gain_and_turn_back_after_a_loss(taught, step, payoff, goes_on):
    forecast = forecast_of(taught(only(climb=1), [(3 - step, 5), (3, payoff)], actions=7))[:, 0]
    assert (forecast[3 + step] > forecast[3 - step]) == goes_on


def test_experiments_are_larger_after_a_loss(taught):
    distances = abs(np.arange(21) - 10)
    sizes = []
    for payoff in (8, 2):
        forecast = forecast_of(taught(only(reaction=2, window=5), [(10, 5), (10, payoff)], actions=21))[:, 0]
        sizes.append(np.average(distances, weights=forecast * (distances > 0)))
    assert sizes[1] > sizes[0] + 2


def test_a_peak_among_101_actions_is_found():
    env = lie.matrix_game(-abs(np.arange(101.0)[:, None] - 70), np.zeros((101, 1)), ordered=True, rounds=100)
    shares = evaluation.simulate(env, HillClimbing(window=10), runs=300).frequencies[-1, 0]
    assert shares[65:76].sum() > 0.9


def test_play_converges_under_serial_cost_sharing_and_stays_volatile_under_average_cost():
    serial, average = (
        evaluation.simulate(env, HillClimbing(), runs=1000, trajectories=True).actions[-30:] + 1
        for env in (lie.serial_cost(), lie.average_cost())
    )
    assert (serial == np.array([[4], [6]])).mean() > 0.75
    assert (average == np.array([[4], [8]])).mean() < 0.45
    assert (average.std(axis=2).mean(axis=0) > 2 * serial.std(axis=2).mean(axis=0)).all()
    # Players keep moving: the spread is not that of pairs which settled in different places.
    assert average.std(axis=0).mean() > 1.5 * serial.std(axis=0).mean()
