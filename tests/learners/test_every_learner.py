"""Faults that any learner could have, checked over the whole registry."""

import pickle
import re
from functools import partial

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit

import evaluation
import limited_info_envs as lie
from baseline_learners import LEARNERS, Learner, PayoffAssessment, Player, Reinforcement, make_learner
from baseline_learners.core.parameters import Scale
from baseline_learners.core.settings import search_ranges
from baseline_learners.core.state import forecast_of
from baseline_learners.testing import check_learner
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup
from limited_info_envs.lanes.some_lanes import update_lanes

# Agents that train a network first get these checks in tests/rl.
FIXED = {"count-table", "memory-one", "recurrent-network", "fixed-machine"}
"""As they come, these neither seek higher payoffs nor treat their actions alike."""
THEORIES = {"nash", "qre", "level-k", "impulse-balance"}
RULES = [name for name in LEARNERS if "steps" not in make_learner(name).declared]
every_learner = pytest.mark.parametrize("name", RULES)
every_adaptive_learner = pytest.mark.parametrize("name", [name for name in RULES if name not in FIXED])
ROWS, COLUMNS = [[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]]


def scaled(name, low, high):
    """The learner with the parameters that are in payoff units set for payoffs from low to high."""
    learner = make_learner(name)
    fitting = {"precision": 3 / (high - low), "noise": (high - low) / 3, "initial": high}
    return learner.replace(**{key: value for key, value in fitting.items() if key in learner.declared})


def objections(learner, env):
    if learner.name == "fixed-machine" and {*env.game.actions} != {2}:
        return ["need a game in which everybody has two actions"]
    return list(filter(None, (learner.objection(env.design.seat(seat)) for seat in range(env.game.players))))


def game(name, rows=ROWS, columns=COLUMNS, **settings):
    """The game itself or, for a learner that objects to it, its first two columns."""
    learner, rows, columns = make_learner(name), np.asarray(rows), np.asarray(columns)
    settings["knows_game"] = True if name in THEORIES else None
    whole, corner = (
        lie.matrix_game(rows[:, :last], columns[:, :last], feedback=learner.needs, ordered=True, **settings)
        for last in (None, 2)
    )
    return corner if objections(learner, whole) else whole


def started(env, learner, lanes):
    engine = Engine(env.design, Streams(0, np.arange(lanes)))
    return engine, Lineup(engine, {0: learner, 1: learner}, 0, np.arange(lanes))


def run(engine, lineup, rounds):
    played = []
    for _ in range(rounds):
        lineup.choose()
        engine.step()
        lineup.learn()
        played.append(engine.actions.tolist())
    return played


@every_learner
def test_it_passes_the_check_that_a_users_learner_gets(name):
    check_learner(scaled(name, 1, 12), game(name))


@every_learner
def test_draws_follow_the_stated_probabilities(name):
    engine, lineup = started(game(name), scaled(name, 1, 12), 20_000)
    for _ in range(8):
        stated = forecast_of(lineup.learners[1]).copy()
        drawn = np.arange(len(stated))[:, None] == np.array(run(engine, lineup, 1))[0, 1]
        # Also among the lanes that favour an action, so that errors cannot cancel across lanes.
        for weight in (1, stated):
            assert np.abs(((drawn - stated) * weight).mean(axis=1)).max() < 0.015


@every_learner
@pytest.mark.parametrize("settings", [{}, {"pace": (1, 3), "matching": "random", "groups": 2}])
def test_an_env_step_loop_plays_the_first_run_of_a_simulation(name, settings):
    env, learner = game(name, rounds=20, **settings), scaled(name, 1, 12)
    players = {agent: Player(learner, env, agent, seed=3) for agent in env.possible_agents}
    env.reset(seed=3)
    paid = []
    while env.agents:
        _, rewards, _, _, infos = env.step({agent: player.act() for agent, player in players.items()})
        for agent, player in players.items():
            player.observe(rewards[agent], infos[agent])
        paid.append(list(rewards.values()))
    assert paid == evaluation.simulate(env, learner, runs=5, seed=3, trajectories=True).payoffs[:, :, 0].tolist()


@every_learner
@pytest.mark.parametrize("settings", [{}, {"pace": (1, 3), "matching": "random", "groups": 2, "continuation": 0.9}])
def test_results_do_not_depend_on_workers_or_chunks(name, settings):
    env, learner = game(name, rounds=12, **settings), scaled(name, 1, 12)
    one, other = (
        evaluation.simulate(env, learner, runs=150, seed=0, workers=workers, chunk=chunk)
        for workers, chunk in [(1, 150), (2, 37)]
    )
    assert np.array_equal(one.counts, other.counts)
    if name not in FIXED:
        assert not np.array_equal(one.counts, evaluation.simulate(env, learner, runs=150, seed=1).counts)


@every_adaptive_learner
def test_a_flat_game_gives_uniform_choice(name):
    env = lie.matrix_game(np.ones((2, 2)), rounds=10, feedback=make_learner(name).needs)
    assert evaluation.simulate(env, name, runs=20_000).frequencies == pytest.approx(0.5, abs=0.02)


@every_adaptive_learner
@pytest.mark.parametrize("shift", [0, -20])
@pytest.mark.parametrize("best", [0, 1])
def test_a_dominant_action_comes_to_be_preferred_in_gains_and_losses(name, shift, best):
    table = np.roll([[9, 10], [1, 2]], best, axis=0) + shift
    learner = scaled(name, 1 + shift, 10 + shift)
    share = (
        evaluation.simulate(game(name, table, table.T, rounds=300), learner, runs=300).frequencies[-50:, :, best].mean()
    )
    if learner.hints.blind:
        assert share == pytest.approx(0.5, abs=0.03)
    elif shift and name == "averaged-reinforcement":
        # Its attractions tend to p_j x the mean payoff of j, so a loss counts less the less often it is taken.
        gap = lambda p: p * (-10 - p) - (1 - p) * (-18 - p)  # noqa: E731
        assert share == pytest.approx(brentq(lambda p: expit(learner.precision * gap(p)) - p, 0, 1), abs=0.015)
    else:
        assert share > 0.6


@every_learner
@pytest.mark.parametrize("size", [1e6, -1e6, 0])
def test_probabilities_stay_finite_at_huge_payoffs_and_on_every_bound(name, size):
    learner, lanes = make_learner(name), 64
    random = np.random.default_rng(0)
    ranges = search_ranges(learner, Scale(0, 1, 3, True))
    ends = {
        key: random.choice([learner.declared[key].low, *span[:2], min(learner.declared[key].high, 1e3)], lanes)
        for key, span in ranges.items()
    }
    engine, lineup = started(
        game(name, np.multiply(ROWS, size), np.multiply(COLUMNS, size)), learner.replace(**ends), lanes
    )
    for _ in range(30):
        run(engine, lineup, 1)
        forecast = forecast_of(lineup.learners[1])
        assert forecast.min() >= 0
        assert forecast.sum(axis=0) == pytest.approx(1, abs=1e-4)


@every_learner
def test_a_pickle_continues_alike(name):
    original = started(game(name, pace=(1, 2)), scaled(name, 1, 12), 9)
    run(*original, 5)
    resumed = pickle.loads(pickle.dumps(original))
    assert run(*resumed, 10) == run(*original, 10)


@every_learner
def test_a_reset_leaves_nothing_behind(name):
    used, fresh = (started(game(name), scaled(name, 1, 12), 9) for _ in range(2))
    run(*used, 7)
    for engine, lineup in (used, fresh):
        engine.reset()
        for seat, learner in lineup.learners.items():
            learner.streams.state[:] = Streams(seat, np.arange(9)).state
        lineup.reset(np.ones(9, bool))
    assert run(*used, 10) == run(*fresh, 10)


@every_learner
def test_skipped_lanes_do_not_learn(name):
    engine, lineup = started(game(name), scaled(name, 1, 12), 40)
    run(engine, lineup, 3)
    lineup.choose()
    engine.step()
    masked, learns = lineup.learners[0], np.arange(40) % 2 == 0
    idle, busy = pickle.loads(pickle.dumps(masked)), pickle.loads(pickle.dumps(masked))
    update_lanes(masked, engine.feedback(0), learns)
    busy.update(engine.feedback(0))
    assert np.array_equal(forecast_of(masked), np.where(learns, forecast_of(busy), forecast_of(idle)))


@every_learner
def test_a_reset_of_some_lanes_leaves_the_others_alone(name):
    engine, lineup = started(game(name), scaled(name, 1, 12), 40)
    run(engine, lineup, 5)
    copy, kept = pickle.loads(pickle.dumps((engine, lineup))), np.arange(40) % 2 == 0
    engine.reset(~kept)
    lineup.reset(~kept)
    assert np.array_equal(np.array(run(engine, lineup, 8))[..., kept], np.array(run(*copy, 8))[..., kept])


@every_learner
@pytest.mark.parametrize(
    "make",
    [
        partial(lie.matrix_game, [[1, 2]], [[4, 3]]),
        partial(lie.matrix_game, np.arange(9).reshape(3, 3)),
        partial(lie.serial_cost, pace=(1, 2), payoff_noise=100, action_error=0.2),
        partial(lie.median_game, matches=2),
        partial(lie.contest, step=25, groups=2, matching="random"),
        partial(lie.bandit, [0.2, 0.5, 0.9]),
    ],
    ids=["one action", "unordered", "noisy", "median", "contest", "bandit"],
)
def test_any_game_is_played_or_refused_with_a_reason(name, make):
    learner = make_learner(name)
    env = make(rounds=6, feedback=learner.needs, knows_game=True)
    if reasons := objections(learner, env):
        with pytest.raises(lie.InputError, match=re.escape(reasons[0])):
            evaluation.simulate(env, learner, runs=20)
    else:
        assert evaluation.simulate(env, learner, runs=20).frequencies.sum(axis=-1) == pytest.approx(1)


@every_learner
def test_a_replay_forecasts_simulated_subjects_without_bias(name):
    """The watcher never chooses, so it knows no more than the history: not a subject's traits, nor its machine."""
    env, learner, lanes = game(name), scaled(name, 1, 12), 2000
    engine, lineup = started(env, learner, lanes)
    watcher, misses = learner.start(env.design.seat(1), Streams(1, np.arange(lanes))), []
    for _ in range(10):
        stated = forecast_of(watcher).copy()
        miss = (np.arange(len(stated))[:, None] == np.array(run(engine, lineup, 1))[0, 1]) - stated
        misses.append([miss, miss * stated])
        watcher.update(engine.feedback(1))
    assert np.abs(np.mean(misses, axis=(0, 3))).max() < 0.015


def test_parameters_may_differ_by_run():
    env = lie.prisoners_dilemma(rounds=30)
    mixed = evaluation.simulate(env, Reinforcement(precision=[0, 2] * 20), runs=40, trajectories=True, chunk=7).actions
    for first, precision in enumerate([0, 2]):
        alone = evaluation.simulate(env, Reinforcement(precision=precision), runs=40, trajectories=True).actions
        assert np.array_equal(mixed[..., first::2], alone[..., first::2])


class Broken(Learner):
    def reset(self):
        self.weights = self.per_action(0.9)

    def probabilities(self):
        return self.weights

    def update(self, feedback):
        pass


class Curious(Broken):
    needs = "forgone"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Reinforcement(discount=1.5), "discount must be a finite number from 0 to 1; got 1.5"),
        (lambda: Reinforcement(precision="high"), "precision must be .*got 'high'"),
        (lambda: Reinforcement(window=0), "window must be .* from 1 .*got 0"),
        (lambda: Reinforcement(rate=1), "does not take 'rate'; it takes 'discount', 'precision'"),
        (lambda: PayoffAssessment(shock="normal"), "'uniform', 'gumbel', 'exponential'; got 'normal'"),
        (lambda: make_learner("oracle"), "'reinforcement'.*got 'oracle'"),
        (lambda: make_learner("no_such_module:Rule"), "cannot import no_such_module"),
        (lambda: make_learner("json:loads"), "json has no subclass of Learner named 'loads'"),
        (lambda: make_learner("../rules.py:Rule"), "module:Class"),
        (lambda: make_learner(Learner), "must define 'probabilities', 'reset', 'update'"),
        (lambda: make_learner("ewa", prior=3), "one number an action; got 3"),
        (lambda: make_learner("i-saw", samples=2.5), "samples must be a whole number"),
        (lambda: Player(make_learner("cournot", prior=[1]), game("cournot"), "player_0"), "of 2 actions; got 1"),
        (lambda: Player(make_learner("state-q-learning", levels=99), lie.median_game(), "player_0"), "the limit"),
        (lambda: Player("random", lie.chicken(), "player_9"), "'player_1'; got 'player_9'"),
        (lambda: evaluation.simulate(lie.chicken(), ["random"] * 3), "a list of 2; got 3"),
        (lambda: evaluation.simulate(lie.chicken(), Reinforcement(discount=[0, 1]), runs=3), "each of 3 runs; got 2"),
        (lambda: evaluation.simulate(lie.chicken(), "random", runs=0), "runs must be .*got 0"),
        (lambda: evaluation.simulate("chicken", "random"), "expected an environment.*got 'chicken'"),
        (lambda: evaluation.simulate(lie.chicken(), Broken(), runs=5), "sum to 1"),
        (lambda: evaluation.simulate(lie.chicken(), Curious(), runs=5), 'feedback="forgone"'),
    ],
)
def test_a_wrong_argument_is_named_beside_what_is_allowed(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt()
