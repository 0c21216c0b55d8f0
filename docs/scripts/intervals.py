"""How often the 95% intervals of a pooled fit cover the truth, in simulations. For docs/evidence/statistics.md.

python docs/scripts/intervals.py [--repeats N] [--workers N] [CASE ...]
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from case_tables import parse_options, print_table

import evaluation
import limited_info_envs as lie
from baseline_learners import make_learner
from evaluation.jobs.workers import run_jobs

PAIRS = 5
SESSION = lie.chicken(rounds=30, groups=PAIRS, matching="random")
UNITS = (3, 4, 6, 20)
MANY = 4_000


def alike(**parameters):
    return lambda random, sessions: parameters


def differing_reinforcers(random, sessions):
    return {"discount": random.beta(7, 3, sessions), "precision": random.lognormal(np.log(0.5), 0.4, sessions)}


def differing_ewa(random, sessions):
    drawn = {"delta": random.beta(4, 4, sessions), "precision": random.lognormal(np.log(0.7), 0.4, sessions)}
    return {**drawn, "rho": 0.6, "alpha": 0.5, "initial": 3}


# The learner, how each session's parameters are drawn, and the score.
CASES = {
    "reinforcement": ("reinforcement", alike(discount=0.7, precision=0.5), "log_loss"),
    "payoff assessment": ("payoff-assessment", alike(rate=0.4, noise=4, initial=3), "log_loss"),
    "modified EWA": ("modified-ewa", alike(delta=0.5, rho=0.6, precision=0.7, alpha=0.5, initial=3), "log_loss"),
    "reinforcement near a bound": ("reinforcement", alike(discount=0.99, precision=0.1), "log_loss"),
    "inertia near a bound": ("inertia", alike(stay=0.998), "log_loss"),
    "reinforcement, sessions differ": ("reinforcement", differing_reinforcers, "log_loss"),
    "modified EWA, sessions differ": ("modified-ewa", differing_ewa, "log_loss"),
    "inertia, sessions differ": ("inertia", lambda random, n: {"stay": random.beta(8, 2, n)}, "log_loss"),
    "reinforcement by step MSD, sessions differ": ("reinforcement", differing_reinforcers, "step_msd"),
}


def estimates(case, sessions, seed, intervals=True):
    name, draw, score = CASES[case]
    subjects = make_learner(name, **draw(np.random.default_rng(seed), sessions))
    data = evaluation.simulate_choices(SESSION, subjects, sessions, seed=seed)
    found = evaluation.fit(data, name, score=score, seed=seed, by="pooled", intervals=intervals, workers=1)
    return found.estimates.set_index("parameter")[["value", "low", "high"]].to_dict()


def truth(case):
    """Where sessions differ, it is the pooled fit to very many."""
    drawn = CASES[case][1](np.random.default_rng(0), 2)
    return estimates(case, MANY, 10**6, False)["value"] if any(map(np.ndim, drawn.values())) else drawn


def cell(case, true, sessions, repeats, workers):
    """The lowest coverage among the parameters, the widest interval beside the estimates' spread, and those missing."""
    jobs = [partial(estimates, case, sessions, sessions * repeats + each) for each in range(repeats)]
    fits = list(run_jobs(jobs, workers))
    value, low, high = (pd.DataFrame([each[column] for each in fits]) for column in ("value", "low", "high"))
    true = pd.Series(true)[value.columns]
    coverage = ((low <= true) & (true <= high)).sum() / low.count()
    width = (high - low).median() / (value.quantile(0.975) - value.quantile(0.025))
    return f"{coverage.min():.1%}, {width.max():.1f}, {low.isna().mean().max():.0%}"


def row(case, repeats, workers):
    true = truth(case)
    return [cell(case, true, sessions, repeats, workers) for sessions in UNITS]


if __name__ == "__main__":
    given = parse_options(argparse.ArgumentParser(description=__doc__), repeats=400)
    print_table(given.cases or CASES, UNITS, lambda case: row(case, given.repeats, given.workers))
