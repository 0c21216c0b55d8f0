"""Games with chance, and random games, beside a fixed table with the same actions, through each interface."""

from collections.abc import Callable, Iterator

import numpy as np

import evaluation
import limited_info_envs as lie
from benchmarks.timing import Row, best_seconds

ROUNDS, COPIES = 50, 1024


def fixed_like(design: lie.Design) -> lie.Design:
    game = design.game
    table = np.random.default_rng(0).random((game.players, *game.actions))
    fixed = lie.Game(lambda actions: table[:, *actions], game.labels, ordered=game.ordered, positions=True)
    return lie.Design("fixed", (fixed,), design.protocol)


def simulating(design: lie.Design) -> Callable[[], object]:
    return lambda: evaluation.simulate(design, "reinforcement(precision=0.01)", runs=8 * COPIES, workers=1)


def in_a_batch(design: lie.Design) -> Callable[[], object]:
    batch = lie.BatchedEnv(design, COPIES)
    batch.reset(seed=0)
    actions = np.random.default_rng(0).integers(design.game.actions, size=(8 * ROUNDS, COPIES, design.game.players))
    return lambda: [batch.step(each)[1] for each in actions]


def in_a_vector(design: lie.Design) -> Callable[[], object]:
    envs = lie.SingleAgentVectorEnv(design, COPIES, "reinforcement(precision=0.01)")
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(design.game.actions[0], size=(8 * ROUNDS, COPIES))
    return lambda: [envs.step(each)[1] for each in actions]


def one_at_a_time(design: lie.Design) -> Callable[[], object]:
    env = lie.LimitedInfoEnv(design)

    def play() -> None:
        for _ in range(40):
            env.reset()
            while env.agents:
                env.step(dict.fromkeys(env.agents, 1))

    return play


def rows() -> Iterator[Row]:
    games = {
        "bandit, 2 arms": lie.bandit(rounds=ROUNDS),
        "bandit, 10 arms, forgone": lie.bandit(np.linspace(0.1, 0.9, 10), rounds=ROUNDS, feedback="forgone"),
        "newsvendor": lie.newsvendor(rounds=ROUNDS),
        "lottery": lie.contest(rounds=ROUNDS),
        "all-pay, 3 players, 5 bids, forgone": lie.contest("all-pay", 3, step=25, rounds=ROUNDS, feedback="forgone"),
        "random, 2 actions": lie.random_games(2, 1),
        "random, 3 actions": lie.random_games(3, 1),
        "random, 101 ordered actions, forgone": lie.random_games(101, 1, ordered=True, feedback="forgone"),
    }
    faces = {"simulate": simulating, "batch": in_a_batch, "vector": in_a_vector, "env": one_at_a_time}
    for name, env in games.items():
        for face, job in faces.items():
            decisions = env.design.game.players * ROUNDS * (40 if face == "env" else 8 * COPIES)
            ours, peer = (decisions / best_seconds(job(each), 3) for each in (env.design, fixed_like(env.design)))
            yield Row(f"{name}, {face}", ours, "a fixed game", peer, 0.5)
