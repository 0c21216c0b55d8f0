"""How often a board calls a difference significant where there is none. For docs/evidence/statistics.md.

python docs/scripts/false_alarms.py [--repeats N] [--workers N]
"""

import argparse
from functools import partial

import numpy as np

import evaluation
import limited_info_envs as lie
from baseline_learners import Inertia, Learner, parameter
from evaluation.jobs.workers import run_jobs

SESSION = lie.matrix_game([[0, 1, 2]] * 3, rounds=45, groups=3, matching="random")
UNITS = (3, 4, 6, 20)


def leaning(action):
    """A learner that favours one of three actions. People treat all three alike, so no such learner is better."""

    class Leaning(Learner):
        share = parameter(1 / 3, 0.01, 0.99)

        def reset(self):
            pass

        def update(self, feedback):
            pass

        def probabilities(self):
            return self.per_action(np.where(np.arange(3)[:, None] == action, self.share, (1 - self.share) / 2))

    return Leaning


LEANING = [leaning(action) for action in range(3)]
# The rivals, how people are drawn, and the score.
CASES = {
    "fixed rivals": ([each(share=0.5) for each in LEANING], lambda random, n: "random", "log_loss"),
    "fixed rivals, sessions differ": (
        [each(share=0.5) for each in LEANING],
        lambda random, n: Inertia(stay=random.beta(8, 2, n)),
        "step_msd",
    ),
    "fitted rivals": (LEANING, lambda random, n: "random", "log_loss"),
    "fitted rivals, sessions differ": (LEANING, lambda random, n: Inertia(stay=random.beta(8, 2, n)), "log_loss"),
    "fixed rivals by simulation": ([each(share=0.5) for each in LEANING], lambda random, n: "random", "path_msd"),
}


def false_alarm(case, sessions, seed):
    rivals, people, score = CASES[case]
    data = evaluation.simulate_choices(SESSION, people(np.random.default_rng(seed), sessions), sessions, seed=seed)
    board = evaluation.benchmark(data, dict(zip("abc", rivals, strict=True)), seed=seed, scores=[score], workers=1)
    return bool(board.tests["significant"].any())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE")
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    print(f"| case | {' | '.join(f'{each} sessions' for each in UNITS)} |\n|---{'|--:' * len(UNITS)}|")
    for case in given.cases or CASES:
        jobs = [
            [partial(false_alarm, case, n, n * given.repeats + each) for each in range(given.repeats)] for n in UNITS
        ]
        cells = [f"{np.mean(list(run_jobs(each, given.workers))):.1%}" for each in jobs]
        print(f"| {case} | {' | '.join(cells)} |", flush=True)
