"""What each stage of the search is worth, on simulated subjects. Prints a table of docs/evidence/statistics.md.

python docs/scripts/search_stages.py [PROBLEMS]
"""

import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np

import evaluation
import limited_info_envs as lie
from baseline_learners import make_learner
from evaluation.fitting.effort import USUAL, effort_named
from evaluation.fitting.objective import Objective
from evaluation.fitting.search import search
from evaluation.jobs.workers import run_jobs
from evaluation.scores.step import LogLoss

GAMES = [lie.chicken, lie.stag_hunt, lie.battle_of_the_sexes, lie.minimum_effort, lie.serial_cost, lie.public_goods]
SUBJECTS = ["generalist", "individual-hill-climbing", "individual-payoff-assessment"]
FITTED = ["reinforcement", "modified-ewa", "payoff-assessment", "roth-erev", "hill-climbing", "ewa", "q-learning"]
REMOVED = ["edges", "probes", "more starts", "scan", "rough floor", "islands"]
SEARCHES = {
    "usual": USUAL,
    **{f"without {stage}": replace(USUAL, stages=USUAL.stages - {stage}) for stage in REMOVED},
    "quick": effort_named("quick"),
}
SHORT = 0.1


def losses_and_seconds(problem):
    random = np.random.default_rng(problem)
    env = GAMES[random.integers(len(GAMES))](rounds=int(random.choice([15, 40])), feedback="forgone")
    data = evaluation.simulate_choices(env, str(random.choice(SUBJECTS)), int(random.choice([2, 12])), seed=problem)
    learner = make_learner(FITTED[problem % len(FITTED)])
    objective = Objective.of(LogLoss.of(data, learner.needs), learner, problem)
    search(replace(objective, effort=SEARCHES["quick"]), problem)  # Loads the kernels.
    found = []
    for effort in SEARCHES.values():
        start = time.process_time()
        found.append([search(replace(objective, effort=effort), problem).loss[0], time.process_time() - start])
    return np.array(found)


if __name__ == "__main__":
    problems = range(int(sys.argv[1]) if sys.argv[1:] else 420)
    losses, seconds = np.array(list(run_jobs([partial(losses_and_seconds, each) for each in problems], None))).T
    gaps = losses - losses.min(axis=0)
    print(f"| search | more than {SHORT} short | of these, not short under the usual search | largest gap | time |")
    print("|---|--:|--:|--:|--:|")
    for name, own, spent in zip(SEARCHES, gaps, seconds, strict=True):
        lost = ((own > SHORT) & (gaps[0] <= SHORT)).sum()
        print(f"| {name} | {(own > SHORT).sum()} | {lost} | {own.max():.1f} | {spent.sum() / seconds[0].sum():.2f} |")
