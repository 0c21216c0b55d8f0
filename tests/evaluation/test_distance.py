"""The distance from equilibrium, windows of rounds, and what counts as converged."""

import numpy as np
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import from_policy
from baseline_learners.strategies import FixedMachine, Machine

PENNIES = [[1, -1], [-1, 1]], [[-1, 1], [1, -1]]


def mixing(*mix):
    return from_policy(lambda seen: [mix] * len(seen))


def entry(players):
    """Entering pays 1 less 2 for the share of the others who enter, so the equilibrium is to enter half the time."""
    game = lie.Game(lambda a: a * (1 - 2 * (a.sum(axis=0) - a) / (players - 1)), [range(2)] * players, symmetric=True)
    return lie.environment(rounds=30)(lambda: game)


@pytest.mark.parametrize(
    "settings",
    [{}, {"rounds": 1}, {"continuation": 0.8, "matches": 2, "groups": 3}, {"pace": (1, 3)}, {"payoff_noise": 2}],
)
def test_the_distance_of_two_players_is_exact(settings):
    env = lie.matrix_game(*PENNIES, **settings)
    assert evaluation.simulate(env, "random", runs=50).equilibrium_distance == 0
    # Against 60% heads, the matcher's 50% loses 0.2, and the other player has nothing to gain.
    assert evaluation.simulate(env, ["random", mixing(0.6, 0.4)], runs=50).equilibrium_distance == pytest.approx(
        0.1, 1e-5
    )


def test_errors_of_action_count_as_play():
    env, heads = lie.matrix_game(*PENNIES, action_error=0.5), FixedMachine(Machine([0], [[0, 0]]))
    assert (
        evaluation.simulate(env.design.with_protocol(feedback="full"), heads, runs=5).equilibrium_distance
        == (0.25 + 0.75) / 2
    )


@pytest.mark.parametrize("settings", [{}, {"groups": 2, "matching": "random"}])
def test_a_larger_group_is_at_no_distance_in_equilibrium_and_near_the_true_one_elsewhere(settings):
    env = entry(5)(**settings)
    result = evaluation.simulate(env, "random", runs=2_000)
    assert result.equilibrium_distance <= 3 * result.standard_errors["equilibrium_distance"] < 0.002
    assert evaluation.simulate(env, mixing(0.4, 0.6), runs=500).equilibrium_distance == pytest.approx(
        0.6 * 0.2, abs=0.003
    )


def test_a_cycle_with_an_equilibriums_frequencies_is_at_no_distance_but_runs_that_miscoordinate_are():
    alternator = FixedMachine(Machine([0, 1], [[1, 1], [0, 0]]))
    assert evaluation.simulate(lie.matrix_game(*PENNIES), alternator, runs=2).equilibrium_distance == 0
    stuck = evaluation.simulate(lie.matrix_game(np.eye(2)), "inertia(stay=1)", runs=2_000, window=(2, 100))
    assert stuck.frequencies.mean(axis=(0, 1)) == pytest.approx(0.5, abs=0.03)
    assert stuck.equilibrium_distance == pytest.approx(0.5, abs=0.04)


def test_a_window_measures_its_own_rounds_under_the_policys_true_clock():
    endgame = from_policy(lambda seen: np.eye(2)[1 * (seen[:, -1] > 0.85)])
    env = lie.prisoners_dilemma(rounds=20, matches=2)
    late, last = (evaluation.simulate(env, endgame, runs=3, window=each) for each in ((11, 18), (19, 20)))
    assert (late.mean_payoff.tolist(), late.regret.tolist(), late.equilibrium_distance) == ([3, 3], [1, 1], 1)
    assert (last.mean_payoff.tolist(), last.regret.tolist(), last.equilibrium_distance) == ([2, 2], [0, 0], 0)


def test_a_window_equals_that_of_the_trajectories_where_runs_end_at_random():
    env, options = lie.serial_cost(continuation=0.9), {"runs": 300, "window": (5, 40)}
    kept = evaluation.simulate(env, "reinforcement", trajectories=True, **options)
    assert kept.mean_payoff == pytest.approx(np.nanmean(kept.payoffs[4:40], axis=(0, 2), dtype=float))
    assert evaluation.simulate(env, "reinforcement", **options).mean_payoff.tolist() == kept.mean_payoff.tolist()


@pytest.mark.parametrize(
    ("settings", "window", "cause"),
    [
        ({}, (5, 4), "last round must be a whole number from 5 to 100"),
        ({}, 5, "a first and a last round"),
        ({"pace": (1, 5)}, (50, 100), "cuts through"),
        ({"continuation": 0.1, "rounds": 100}, (99, 100), "no run lasted"),
    ],
)
def test_a_window_that_cannot_be_measured_is_refused(settings, window, cause):
    with pytest.raises(lie.InputError, match=cause):
        evaluation.simulate(lie.chicken(**settings), "random", runs=5, window=window).mean_payoff  # noqa: B018


@pytest.mark.parametrize("stands", [10, 50])
def test_fictitious_play_converges_only_where_it_does_in_theory(stands):
    def converged(*tables):
        env = lie.matrix_game(*tables, rounds=20_000, feedback="forgone")
        return evaluation.simulate(env, "fictitious-play", runs=40, until_stable=stands).converged.mean()

    assert converged(*PENNIES) == 0
    assert converged([[3, 0], [5, 1]]) == converged([[3, 0], [2, 1.5]]) == 1
