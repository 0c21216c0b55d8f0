"""Whole tournaments of ten machines against Axelrod's, over 200 rounds. Both report the same table of mean payoffs."""

from collections.abc import Iterator
from functools import partial

import axelrod
import numpy as np

import evaluation
import limited_info_envs as lie
from benchmarks.timing import best_seconds

HEADER = ("repetitions", "flipped actions", "ours, s", "Axelrod, s", "ratio", "largest gap in a payoff")
ROUNDS = 200
STRATEGIES = {
    "cooperator": axelrod.Cooperator,
    "defector": axelrod.Defector,
    "tit-for-tat": axelrod.TitForTat,
    "suspicious-tit-for-tat": axelrod.SuspiciousTitForTat,
    "grim-trigger": axelrod.Grudger,
    "win-stay-lose-shift": axelrod.WinStayLoseShift,
    "anti-tit-for-tat": axelrod.AntiTitForTat,
    "bully": axelrod.Bully,
    "tit-for-two-tats": axelrod.TitFor2Tats,
    "two-tits-for-tat": axelrod.TwoTitsForTat,
}


def play_axelrod(runs: int, noise: float, found: list[object]) -> None:
    tournament = axelrod.Tournament(
        [each() for each in STRATEGIES.values()], turns=ROUNDS, repetitions=runs, noise=noise, seed=0
    )
    found.append(tournament.play(progress_bar=False).payoff_matrix)


def cells() -> Iterator[tuple[str, ...]]:
    for runs, noise in (10, 0.0), (10, 0.05), (100, 0.0), (100, 0.05), (1_000, 0.0):
        # Axelrod's noise flips an action. Our error draws one of the two, so it takes twice as much.
        env = lie.matrix_game([[3, 0], [5, 1]], rounds=ROUNDS, feedback="full", action_error=2 * noise)
        ours, theirs = partial(evaluation.tournament, env, list(STRATEGIES), runs=runs, workers=1), []
        seconds, peer = best_seconds(ours, 3), best_seconds(partial(play_axelrod, runs, noise, theirs), int(runs < 100))
        gap = np.abs(ours().payoffs.to_numpy() - theirs[0]).max()
        yield f"{runs:,}", f"{noise:.0%}", f"{seconds:.3f}", f"{peer:.2f}", f"{peer / seconds:.0f}", f"{gap:.3f}"
