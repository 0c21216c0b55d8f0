"""How often the intervals of mixtures, hierarchies and effects cover the truth, on simulated subjects.

python docs/scripts/people_intervals.py mixtures|hierarchies|effects [--repeats N] [--workers N]
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import evaluation
import limited_info_envs as lie
from baseline_learners import Mixture, Reinforcement
from evaluation.jobs.workers import run_jobs

PEOPLE = 10
CHICKEN = lie.chicken(rounds=25, groups=PEOPLE // 2, matching="random")
DILEMMA = lie.prisoners_dilemma(continuation=0.75, matches=8, groups=PEOPLE // 2, feedback="full")
SHARES = {
    "defector": 0.3,
    "cooperator": 0,
    "tit-for-tat": 0.3,
    "grim-trigger": 0.15,
    "reinforcement(discount=0.7)": 0.25,
}
MIXED = {"error": 0.1, "reinforcement(discount=0.7).precision": 0.5}
POPULATION = {"discount": 0.65, "discount_spread": 0.15, "precision": 0.5, "precision_spread": 0.6}


def traits(random, sessions, between):
    """Standard normal, (person, session), with this share of their variance ``between`` sessions."""
    return np.sqrt(between) * random.normal(size=sessions) + np.sqrt(1 - between) * random.normal(
        size=(PEOPLE, sessions)
    )


def covered(estimates, truth):
    rows = estimates.set_index("parameter").loc[list(truth)]
    given, true = rows["low"].notna(), pd.Series(truth)
    found = ((rows["low"] <= true) & (true <= rows["high"])).astype(float).where(given).to_dict()
    return found | {"some interval is missing": float(not given.all())}


def mixtures(sessions, differ, seed):
    random, shares = np.random.default_rng(seed), np.array(list(SHARES.values()))
    by_session = random.dirichlet(8 * shares, sessions) if differ else np.tile(shares, (sessions, 1))
    kinds = np.array([random.multinomial(1, each, PEOPLE) for each in by_session]).transpose(1, 2, 0)
    people = [
        Mixture(list(SHARES), **MIXED, **{f"{name}.share": own for name, own in zip(SHARES, each, strict=True)})
        for each in kinds
    ]
    data = evaluation.simulate_choices(DILEMMA, people, sessions, seed=seed)
    found = evaluation.fit_mixture(data, list(SHARES), seed=seed, workers=1)
    return covered(found.estimates, MIXED | {f"{name}.share": share for name, share in SHARES.items()})


def hierarchies(sessions, differ, seed):
    random, true = np.random.default_rng(seed), POPULATION
    own = {
        "discount": (true["discount"] + true["discount_spread"] * traits(random, sessions, 0.3 * differ)).clip(0, 1),
        "precision": true["precision"] * np.exp(true["precision_spread"] * traits(random, sessions, 0.3 * differ)),
    }
    data = evaluation.simulate_choices(
        CHICKEN,
        [Reinforcement(discount=d, precision=p) for d, p in zip(*own.values(), strict=True)],
        sessions,
        seed=seed,
    )
    found = evaluation.fit(data, "reinforcement", seed=seed, by="hierarchical", workers=1)
    result = covered(found.estimates, true)
    apart = (
        evaluation.fit(data, "reinforcement", by="person", intervals=False, workers=1).learners
        if seed % 20 == 0
        else {}
    )
    for name, rows in found.people.groupby("parameter"):
        truth, scale = own[name][rows["subject"], rows["session"]], np.log if name == "precision" else np.asarray
        result[f"people's {name}"] = float(((rows["low"] <= truth) & (truth <= rows["high"])).mean())
        if apart:
            alone = [
                apart[f"{session}, {subject}"].parameters[name]
                for session, subject in zip(rows["session"], rows["subject"], strict=True)
            ]
            guesses = {"hierarchical": rows["value"], "separate": alone, "the median for all": found.parameters[name]}
            result |= {
                f"squared error of {name}, {how}": float(np.mean((scale(each) - scale(truth)) ** 2))
                for how, each in guesses.items()
            }
    return result


def effects(sessions, differ, seed):
    """No effect exists. Of the sessions, a third are treated, and at least two. Age differs within and between them."""
    random = np.random.default_rng(seed)
    discounts = (0.65 + 0.15 * differ * traits(random, sessions, 0.5)).clip(0, 1)
    precisions = 0.5 * np.exp(0.5 * differ * traits(random, sessions, 0.5))
    data = evaluation.simulate_choices(
        CHICKEN,
        [Reinforcement(discount=d, precision=p) for d, p in zip(discounts, precisions, strict=True)],
        sessions,
        seed=seed,
    )
    session, subject = data.choices["session"], data.choices["subject"]
    more = {
        "treated": pd.Categorical(session < max(sessions // 3, 2)),
        "age": 25 + 4 * traits(random, sessions, 0.3)[subject, session],
    }
    data = replace(data, choices=data.choices.assign(**more), covariates=tuple(more))
    tests = pd.concat(
        evaluation.fit(data, "reinforcement", seed=seed, vary={name: trait}, workers=1).tests
        for name, trait in [("precision", "treated"), ("discount", "age")]
    )
    found = {f"{row.varies_with}: rejected": float(row.p <= 0.05) for row in tests.itertuples()}
    return found | {f"{row.varies_with}: covered": float(row.low <= 0 <= row.high) for row in tests.itertuples()}


if __name__ == "__main__":
    studies = {each.__name__: each for each in (mixtures, hierarchies, effects)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    for differ in (True, False):
        for sessions in (4, 6, 20) if given.study == "effects" else (3, 6, 20) if differ else (3, 6):
            jobs = [
                partial(studies[given.study], sessions, differ, 1000 * sessions + each) for each in range(given.repeats)
            ]
            means = pd.DataFrame(run_jobs(jobs, given.workers)).mean().round(3).to_dict()
            print(f"{sessions} sessions that {'differ' if differ else 'are alike'}: {means}", flush=True)
