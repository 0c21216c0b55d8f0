"""Pricing algorithms that learn until their policies stand, against JAX. 500 runs are one core's share of the study."""

from collections.abc import Iterator

import jax
import numpy as np

import evaluation
import limited_info_envs as lie
from baseline_learners import JointQLearning
from benchmarks import jax_pricing
from benchmarks.timing import best_seconds
from evaluation.reproductions.calvano.reproduction import DECAY, DISCOUNT, RATE, STABLE

HEADER = ("runs", "ours, s", "JAX, s", "ratio", "mean rounds, ours", "mean rounds, JAX")
RUNS = 500


def cells() -> Iterator[tuple[str, ...]]:
    learner = JointQLearning(rate=RATE, discount=DISCOUNT, epsilon=1, decay=DECAY, first_values="uniform-rival")
    env, rounds = lie.bertrand(rounds=10**7, feedback="full"), []
    evaluation.simulate(env, learner, runs=16, workers=1, until_stable=20)
    ours = best_seconds(
        lambda: rounds.append(evaluation.simulate(env, learner, runs=RUNS, workers=1, until_stable=STABLE).rounds), 0
    )
    run = jax_pricing.simulator(env.game.own_table(0), RUNS, DECAY, STABLE).lower(jax.random.key(0)).compile()
    peer = best_seconds(lambda: rounds.append(np.array(run(jax.random.key(0)))), 0)
    yield str(RUNS), f"{ours:.0f}", f"{peer:.0f}", f"{peer / ours:.2f}", *(f"{each.mean():,.0f}" for each in rounds)
