"""Simulation and likelihoods against JAX, on shapes other than the baseline's."""

from collections.abc import Iterator
from functools import partial

import jax
import numpy as np

import evaluation
import limited_info_envs as lie
from baseline_learners import PayoffAssessment, make_learner
from benchmarks import jax_shapes
from benchmarks.jax_shapes import Shape, serial_pair
from benchmarks.timing import Row, best_seconds
from evaluation.scores.step import LogLoss

TARGET = 2
LEARNERS = ("reinforcement", "modified-ewa", "payoff-assessment")
CASES = {
    "2x2": (lie.prisoners_dilemma(), Shape(jax_shapes.dilemma, actions=2, rounds=100)),
    "median game, window 6": (lie.median_game(), Shape(jax_shapes.median, 101, 5, 75, runs=500, window=6)),
    "rematched": (lie.serial_cost(matching="random", groups=6), Shape(serial_pair, runs=1_000, groups=6)),
    "slow player": (lie.serial_cost(pace=(1, 5)), Shape(serial_pair, hold=5)),
    "20 players": (lie.serial_cost(values=range(200, 220)), Shape(jax_shapes.serial_crowd, players=20, runs=500)),
    "100 runs": (lie.serial_cost(), Shape(serial_pair, runs=100)),
    "a million runs, 10 rounds": (lie.serial_cost(rounds=10), Shape(serial_pair, rounds=10, runs=1_000_000)),
}


def simulation_row(case: str, learner: str) -> Row:
    env, shape = CASES[case]
    decisions, repeats = shape.runs * shape.groups * shape.players * shape.rounds, 1 if shape.runs > 10**5 else 3
    ours = partial(evaluation.simulate, env, make_learner(learner, window=shape.window), runs=shape.runs, workers=1)
    run, key = jax_shapes.simulator(learner, shape), jax.random.key(0)
    peer = decisions / best_seconds(lambda: jax.block_until_ready(run(key)), repeats)
    return Row(f"{case}, {learner}", decisions / best_seconds(ours, repeats), "JAX", peer, TARGET)


def likelihood_row(env: lie.LimitedInfoEnv, name: str, pairs: int = 150, candidates: int = 64) -> Row:
    data = evaluation.simulate_choices(env, "reinforcement", pairs)
    table, score = data.choices.sort_values("round"), LogLoss.of(data)
    precision = np.linspace(0.001, 0.01, candidates, dtype=np.float32)
    is_logit = name != "payoff-assessment"
    learner = (
        make_learner(name, precision=precision) if is_logit else PayoffAssessment(shock="gumbel", noise=1 / precision)
    )
    run = jax_shapes.likelihood(name, env.game.actions[0])
    recorded = [table[column].to_numpy().reshape(-1, 2 * pairs) for column in ("action", "payoff")]
    inputs = jax.device_put((precision, *recorded))
    decisions = candidates * len(table)
    ours, peer = (
        best_seconds(lambda: score.by_unit([learner], candidates, 0)),
        best_seconds(lambda: jax.block_until_ready(run(*inputs))),
    )
    return Row(f"likelihoods, {env.game.actions[0]} actions, {name}", decisions / ours, "JAX", decisions / peer, TARGET)


def rows() -> Iterator[Row]:
    for case in CASES:
        yield from (simulation_row(case, learner) for learner in LEARNERS)
    for env in (lie.chicken(rounds=50), lie.serial_cost(rounds=50)):
        yield from (likelihood_row(env, learner) for learner in LEARNERS)
