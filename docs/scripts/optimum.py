"""Whether the search finds the same optimum from every seed. Prints the tables of docs/evidence/statistics.md.

python docs/scripts/optimum.py [--by-person] [--all-studies] [--seeds N] [--workers N] [LEARNER ...]
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np
from leaderboard_cells import DATA

import evaluation
from baseline_learners import make_learner
from evaluation.fitting.effort import effort_named
from evaluation.fitting.objective import Objective
from evaluation.fitting.search import search
from evaluation.jobs.workers import run_jobs
from evaluation.scores.step import LogLoss

OTHERS = ("moulin_vial", "stag_hunt", "public_goods", "patent_race", "restless_bandit")
WITHOUT_GAME = ("ordered_bandit", "patent_race", "restless_bandit")
LEARNERS = [
    "inertia",
    "reinforcement",
    "modified-ewa",
    "payoff-assessment-gumbel",
    "payoff-assessment-exponential",
    "roth-erev",
    "cross",
    "exp3",
    "hill-climbing",
    "ewa",
    "self-tuning-ewa",
]
PEOPLE = 8


def gaps(study, name, by_person, seeds):
    """How far each seed's log-likelihood lies below the best of all seeds and of a far longer search."""
    learner = make_learner(name)
    whole = score = LogLoss.of(evaluation.load_dataset(study, DATA[study]), learner.needs)
    if by_person:
        score = whole.split("person")[0]
        first = [each.take(np.flatnonzero(each.part < PEOPLE)) for each in score.histories]
        score = score.on(first, score.parts[:PEOPLE])
    objective = Objective.of(score, learner, 0, whole.scale)
    losses = np.array([search(objective, seed).loss for seed in range(seeds)])
    longer = search(replace(objective, effort=effort_named("thorough")), seeds)
    return (losses - np.minimum(losses.min(axis=0), longer.loss)).ravel()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("learners", nargs="*", metavar="LEARNER")
    parser.add_argument("--by-person", action="store_true")
    parser.add_argument("--all-studies", action="store_true")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    studies = [name for name in [*DATA][:13] if given.all_studies or name not in OTHERS]
    allowed = 0.5 if given.by_person else 0.1
    print(f"| learner | fits | more than {allowed} short | largest gap | where |\n|---|--:|--:|--:|---|")
    for name in given.learners or LEARNERS:
        # Forgone payoffs can be worked out only where the game is known.
        suited = [each for each in studies if each not in WITHOUT_GAME or make_learner(name).needs == "own"]
        jobs = [partial(gaps, study, name, given.by_person, given.seeds) for study in suited]
        found = np.array(list(run_jobs(jobs, given.workers)))
        where = ", ".join(np.array(suited)[found.max(axis=1) > allowed])
        print(f"| `{name}` | {found.size} | {(found > allowed).sum()} | {found.max():.2f} | {where} |", flush=True)
