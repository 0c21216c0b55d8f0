"""Whether path fits agree between seeds, and whether they reach the truth. For docs/evidence/statistics.md."""

from dataclasses import replace
from functools import partial

import evaluation
import limited_info_envs as lie
from baseline_learners import Reinforcement
from evaluation.jobs.workers import run_jobs
from evaluation.scores.path import PathMSD

HELD_OUT = ["game 6", "game 7", "game 10"]
DILEMMA = lie.prisoners_dilemma(rounds=20)
SEEDS = range(100, 112)


def held_out_score(seed):
    data = evaluation.load_dataset("selten_chmura")
    board = evaluation.benchmark(data, ["modified-ewa"], seed=seed, validation=HELD_OUT, workers=1)
    return board.table["path_msd"].iloc[0]


def gap_to_the_truth(seed, pairs=2000):
    """The fit's path MSD less that of the true learner, with the same random numbers."""
    truth = Reinforcement(discount=0.7, precision=0.3)
    data = evaluation.simulate_choices(DILEMMA, truth, pairs, seed=seed)
    fitted = evaluation.fit(data, "reinforcement", score="path_msd", intervals=False, seed=seed, workers=1)
    closely = replace(PathMSD.of(data), groups=150 * pairs)
    found, true = (closely.evaluate([each], 0)["by_unit"].mean() for each in (fitted.learner, truth))
    return found - true


if __name__ == "__main__":
    for measure in (held_out_score, gap_to_the_truth):
        found = list(run_jobs([partial(measure, seed) for seed in SEEDS], None))
        print(f"{measure.__name__}: {min(found):.5f} to {max(found):.5f}")
