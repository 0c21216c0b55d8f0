"""Matches of fixed machines against Axelrod's uncached ones, and the learners over machines."""

from collections.abc import Iterator
from functools import partial

import axelrod

import evaluation
import limited_info_envs as lie
from baseline_learners.strategies import FixedMachine, StrategyGammaBeliefs, StrategyISAW, StrategySelfTuningEWA
from benchmarks.timing import Row, best_seconds

ROUNDS, PAIRS, PEER_MATCHES = 200, 20_000, 20
MATCHES = [
    (("tit-for-tat", "alternator"), (axelrod.TitForTat, axelrod.Alternator), 0.0),
    (("grim-trigger", "win-stay-lose-shift"), (axelrod.Grudger, axelrod.WinStayLoseShift), 0.0),
    (("tit-for-tat", "grim-trigger"), (axelrod.TitForTat, axelrod.Grudger), 0.05),
]


def speed(learners: object, rounds: int = ROUNDS, pairs: int = PAIRS) -> float:
    env = lie.prisoners_dilemma(rounds=rounds, feedback="full")
    return (
        2 * pairs * rounds / best_seconds(partial(evaluation.simulate, env, learners, runs=pairs, workers=1), repeats=3)
    )


def axelrod_speed(players: tuple[type[axelrod.Player], ...], noise: float) -> float:
    """Each match is new, and so has an empty cache."""

    def play() -> None:
        for seed in range(PEER_MATCHES):
            axelrod.Match([player() for player in players], ROUNDS, noise=noise, seed=seed).play()

    return 2 * PEER_MATCHES * ROUNDS / best_seconds(play)


def rows() -> Iterator[Row]:
    for names, players, noise in MATCHES:
        # Axelrod's noise flips an action. Our error draws one of the two, so it takes twice as much.
        ours = speed([FixedMachine(name, error=2 * noise) for name in names])
        case = " against ".join(names) + (f", {noise:.0%} flipped" if noise else "")
        yield Row(case, ours, "Axelrod", axelrod_speed(players, noise), 300)
    for rule in (StrategySelfTuningEWA, StrategyGammaBeliefs, StrategyISAW):
        yield Row(rule.name, speed(rule, pairs=2_000))
    long, short = (speed(StrategySelfTuningEWA(fitness="history"), n, 1_000) for n in (5_000, 500))
    yield Row("fitness over all history, 5,000 rounds", long, "ours, 500 rounds", short, 0.91)
