"""Fictitious play against QuantEcon's, and every learner on 2, 12 and 101 actions."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from quantecon import game_theory

import evaluation
import limited_info_envs as lie
from baseline_learners import LEARNERS, Learner, make_learner
from benchmarks.timing import Row, best_seconds
from limited_info_envs.lanes.policy import Task

# Runs fall with the number of actions, so that each case takes about as long.
GAMES = {2: (lie.chicken, 10_000), 12: (lie.serial_cost, 3_000), 101: (lie.median_game, 500)}
_PEER_ROUNDS = 5_000


def speed(env: lie.LimitedInfoEnv, learner: Learner, runs: int, repeats: int = 2) -> float:
    job = partial(evaluation.simulate, env, learner, runs=runs, workers=1)
    return runs * env.game.players * env.design.protocol.rounds / best_seconds(job, repeats)


def quantecon_speed(game: lie.Game) -> float:
    """One long run without its history, which is QuantEcon's fastest way."""
    peer = game_theory.FictitiousPlay(game_theory.NormalFormGame(np.moveaxis(game.table, 0, -1)))
    return 2 * _PEER_ROUNDS / best_seconds(partial(peer.play, num_reps=_PEER_ROUNDS, random_state=0))


def rows() -> Iterator[Row]:
    for env in lie.chicken(feedback="forgone"), lie.serial_cost(feedback="forgone"):
        ours, case = speed(env, make_learner("fictitious-play"), 10_000, 5), f"fictitious-play, {env.design.name}"
        yield Row(case, ours, "QuantEcon", quantecon_speed(env.game), 300)
    for name in LEARNERS:
        learner = make_learner(name)
        if "steps" in learner.declared or name == "recurrent-network":  # Training would take minutes a row.
            continue
        for actions, (make, runs) in GAMES.items():
            env = make(feedback=learner.needs)
            if learner.objection(env.design.seat(0)) is None:
                ready = learner.bound_to(Task(design=env.design))
                yield Row(f"{name}, {actions} actions", speed(env, ready, runs))
