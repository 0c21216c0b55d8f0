import itertools

import numpy as np
import pytest
from scipy.stats import norm

import evaluation
import limited_info_envs as lie
from baseline_learners import Inertia, PayoffAssessment, Reinforcement, make_learner
from baseline_learners.core.state import forecast_of
from baseline_learners.populations.individual_differences import IndividualDifferences
from baseline_learners.populations.population import Population, normal_points
from baseline_learners.rules.heuristics.hill_climbing import HillClimbing
from baseline_learners.testing import check_learner
from limited_info_envs import Feedback

HISTORY = [(0, 3), (0, 1), (2, 8), (2, 7), (1, 0), (2, 9)]
QUANTILES = norm.ppf((np.arange(32) + 0.5) / 32)


def stubborn(stay=0.5, heterogeneity=0.2, **more):
    return IndividualDifferences(Inertia(stay=stay), heterogeneity=heterogeneity, **more)


def play(started, rounds):
    """Each lane's own choices (round, lane), for no payoff."""
    played = np.empty((rounds, started.lanes), np.int32)
    for actions in played:
        started.choose(actions)
        started.update(Feedback(actions, np.zeros(started.lanes, np.float32), np.zeros(started.lanes, bool)))
    return played


@pytest.mark.parametrize("played", [[0], [0, 0, 0, 0], [0, 0, 1, 0, 1, 0], [0, 0, 0, 1, 1, 1] * 100])
def test_a_population_of_coins_is_weighted_by_the_binomial_likelihood(taught, played):
    history, switches = [(action, 0) for action in played], np.count_nonzero(np.diff(played))
    stays = len(played) - 1 - switches
    coins = 0.5 + 0.2 * QUANTILES
    expected = np.average(coins, weights=coins**stays * (1 - coins) ** switches)
    assert forecast_of(taught(stubborn(), history, actions=2))[history[-1][0], 0] == pytest.approx(expected, abs=1e-4)


def test_the_forecast_is_bayes_rule_over_separate_replays(taught):
    # Precision is searched over five powers of ten.
    people = Reinforcement(discount=0.8, precision=0.2 * 10 ** (5 * 0.1 * QUANTILES))
    forecasts = [forecast_of(taught(people, HISTORY[:seen], lanes=32)) for seen in range(len(HISTORY) + 1)]
    likelihoods = np.prod([each[action] for each, (action, _) in zip(forecasts, HISTORY, strict=False)], axis=0)
    population = IndividualDifferences(
        Reinforcement(discount=0.8, precision=0.2), ["discount", "window"], heterogeneity=0.1
    )
    expected = np.average(forecasts[-1], axis=1, weights=likelihoods)
    assert forecast_of(taught(population, HISTORY))[:, 0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("learner", [HillClimbing(sensitivity=1), PayoffAssessment(initial=5, shock="gumbel")])
def test_without_heterogeneity_it_is_the_learner_itself(taught, learner):
    alike = IndividualDifferences(learner, heterogeneity=0)
    assert forecast_of(taught(alike, HISTORY)) == pytest.approx(forecast_of(taught(learner, HISTORY)), abs=1e-6)


def test_a_forecast_does_not_depend_on_how_many_lanes_there_are(taught):
    few, many = (
        forecast_of(taught(IndividualDifferences(HillClimbing()), HISTORY, lanes=lanes)) for lanes in (1, 3000)
    )
    assert (many == few).all()


def test_a_choice_that_every_type_rules_out_changes_no_weight(taught):
    population = IndividualDifferences(PayoffAssessment(initial=0, noise=1), ["initial", "window"], heterogeneity=0.05)
    before = taught(population, [(0, 1000)])
    assert forecast_of(before)[1, 0] == 0
    after = forecast_of(taught(population, [(0, 1000), (1, 1000)]))[:, 0]
    assert after == pytest.approx([0.5, 0.5, 0], abs=1e-4)


def test_whole_histories_come_up_as_often_as_the_forecasts_say(taught):
    played = play(taught(stubborn(), [], actions=2, lanes=40_000), 4)
    for history in itertools.product((0, 1), repeat=4):
        rounds = [(action, 0) for action in history]
        stated = [forecast_of(taught(stubborn(), rounds[:seen], actions=2))[history[seen], 0] for seen in range(4)]
        assert (history == played.T).all(axis=1).mean() == pytest.approx(np.prod(stated), abs=0.005)


def test_play_after_a_person_s_history_carries_on_as_that_person(taught):
    started = taught(stubborn(), [(0, 0)] * 20, actions=2, lanes=20_000)
    stated = forecast_of(started)[0, 0]
    assert stated > 0.85
    assert (play(started, 1) == 0).mean() == pytest.approx(stated, abs=0.01)


@pytest.mark.parametrize("settings", [{}, {"pace": (1, 3), "continuation": 0.9}])
def test_a_simulation_runs_one_type_a_player(monkeypatch, settings):
    monkeypatch.setattr(Population, "posterior", lambda *_: pytest.fail("all types were run"))
    evaluation.simulate(lie.serial_cost(**settings), IndividualDifferences(HillClimbing()), runs=50, workers=1)


@pytest.mark.parametrize("name", ["ewa", "trial-and-error", "thompson-sampling"])
def test_rules_with_more_feedback_or_draws_of_their_own_can_be_wrapped(name):
    check_learner(IndividualDifferences(name, types=8))


@pytest.mark.parametrize("heterogeneity", [0, 0.2])
def test_a_fit_recovers_the_population_of_simulated_subjects(simulated_table, heterogeneity):
    env = lie.chicken(rounds=40)
    data = evaluation.read_choices(
        simulated_table(env, stubborn(0.6, heterogeneity), runs=150), env, actions="positions"
    )
    fitted = evaluation.fit(data, IndividualDifferences(Inertia())).parameters
    assert fitted == pytest.approx({"stay": 0.6, "heterogeneity": heterogeneity}, abs=0.03)


def test_the_types_are_normal_and_nearly_independent():
    points = normal_points(8, 32)
    assert np.sort(points) == pytest.approx(np.tile(QUANTILES, (8, 1)), abs=1e-6)
    assert np.abs(np.corrcoef(points) - np.eye(8)).max() < 0.35


def test_given_parameters_are_held_centres():
    population = make_learner(IndividualDifferences(Reinforcement(discount=0.5)), precision=2)
    assert population.centre.parameters == Reinforcement(discount=0.5, precision=2).parameters
    assert population.label == "individual-reinforcement(discount=0.5, precision=2.0)"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: stubborn(heterogeneity=-1), "heterogeneity must be a finite number from 0 to 1; got -1"),
        (lambda: stubborn(types=20), "types must be one of 'auto', 8, .*got 20"),
        (lambda: stubborn(shared="rate"), "Inertia does not take 'rate'; it takes 'stay'"),
        (lambda: stubborn(rate=1), "does not take 'rate'; it takes 'stay', 'heterogeneity', 'types'"),
        (lambda: IndividualDifferences(stubborn()), "already has 'heterogeneity', 'types'"),
        (lambda: IndividualDifferences(3), "expected a learner"),
        (lambda: evaluation.simulate(lie.chicken(), IndividualDifferences("ewa")), 'feedback="forgone"'),
        (lambda: evaluation.simulate(lie.matrix_game(np.eye(300)), stubborn(types=1024)), "above the limit"),
    ],
)
def test_a_wrong_argument_is_named_beside_what_is_allowed(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt()
