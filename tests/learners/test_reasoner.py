"""The generalist's reasoner: what it reads in a game, what it cannot know, and how its people differ."""

import numpy as np
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import Generalist, Player
from baseline_learners.networks.generalist import outlook
from baseline_learners.networks.generalist.dispositions import PRIORS, values_at
from baseline_learners.networks.generalist.mind import Mind
from baseline_learners.networks.generalist.people import TRAITS, weights_of
from baseline_learners.networks.generalist.shipped import shipped
from limited_info_envs import Feedback

DILEMMA = np.array([[3, 0], [4, 1]])


def first_forecast(table, **protocol):
    return Player("generalist", lie.matrix_game(table, np.transpose(table), **protocol), "player_0").probabilities()


def test_the_outlook_of_a_dilemma_by_hand():
    """Payoffs are in quarters. Cooperating gives the other 3 more, and both can get 3 where 1 is sure."""
    seen = outlook.outlook_of(lie.matrix_game(DILEMMA, DILEMMA.T, feedback="full").design.seat(0))
    rows = {outlook.LEVEL_1: [1.5, 2.5], outlook.WORST: [0, 1], outlook.BEST: [3, 4], outlook.GIFT: [1.5, -1.5]}
    for row, expected in (rows | {outlook.COOPERATING: [2, 0], outlook.LEADING: [0, 0]}).items():
        assert 4 * seen.by_action[row] == pytest.approx(expected)
    assert (seen.stakes, seen.security, seen.meanest, seen.kindest) == pytest.approx((1 / 4, 1 / 4, 1 / 8, 7 / 8))
    assert (seen.common_interest, seen.sharing) == pytest.approx((0.5, 0))


def test_it_reads_the_game_only_where_players_were_told_it():
    table = [[4, 4], [0, 1]]
    assert first_forecast(table, knows_game=True)[0] > 0.8
    assert first_forecast(table) == pytest.approx([0.5, 0.5])


def test_a_longer_future_brings_more_cooperation():
    def cooperation(going_on):
        return first_forecast(DILEMMA, feedback="full", continuation=going_on)[0]

    assert cooperation(0.1) + 0.1 < cooperation(0.95)


def test_the_forecast_is_bayes_rule_over_kinds_of_people():
    seat, random = lie.minimum_effort(feedback="forgone", knows_game=True).design.seat(0), np.random.default_rng(0)
    mind = Mind(seat, shipped(None).position, 1)
    state, weights = mind.blank(), weights_of(mind.reasoning.values, TRAITS)
    shares = np.full(TRAITS.shape[1], 1 / TRAITS.shape[1])
    for action in random.integers(7, size=6):
        by_kind = np.exp(weights.T @ state.thoughts.parts[..., 0])
        by_kind /= by_kind.sum(axis=1, keepdims=True)
        assert state.guess.forecast[:, 0] == pytest.approx(shares @ by_kind, abs=1e-4)
        shares = shares * by_kind[:, action] / (shares @ by_kind[:, action])
        forgone = random.uniform(*seat.payoff_range, (7, 1)).astype(np.float32)
        mind.take_in(state, Feedback(np.int32([action]), forgone[action], np.array([False]), forgone))


def test_the_middle_position_gives_the_middle_of_each_prior():
    assert values_at(np.zeros(len(PRIORS))) == pytest.approx({name: each.middle for name, each in PRIORS.items()})


def test_a_reasoner_of_the_wrong_length_is_refused():
    with pytest.raises(lie.InputError, match="needs a reasoner of"):
        evaluation.simulate(lie.chicken(), Generalist(reasoner=[0.0, 1.0]), runs=2)


@pytest.mark.parametrize(
    "env",
    [
        lie.matrix_game([[1, 1], [1, 1]], feedback="full"),
        lie.matrix_game([[1, 2, 3]], [[3, 2, 1]], feedback="full"),
        lie.matrix_game(DILEMMA * 1e9, DILEMMA.T * 1e-9, knows_game=True),
        lie.contest(knows_game=True),
        lie.volunteer(players=30, feedback="full"),
        lie.median_game(knows_game=True),
        lie.serial_cost(feedback="full", pace=(1, 5)),
    ],
    ids=["flat", "one action", "scales", "chance", "crowd", "types", "slow"],
)
def test_odd_games_that_are_known_give_probabilities(env):
    played = evaluation.simulate(env.design.with_protocol(rounds=10), "generalist", runs=8, workers=1)
    assert played.frequencies.sum(axis=-1) == pytest.approx(1)
