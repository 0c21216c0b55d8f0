"""How often the intervals of mixtures, hierarchies and effects cover the truth, on simulated subjects.

python docs/scripts/people_intervals.py mixtures|hierarchies|effects|stakes [--repeats N] [--workers N]
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd

import evaluation
import limited_info_envs as lie
from baseline_learners import Hierarchy, Mixture, Reinforcement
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
    people = [Reinforcement(discount=d, precision=p) for d, p in zip(discounts, precisions, strict=True)]
    data = evaluation.simulate_choices(CHICKEN, people, sessions, seed=seed)
    session, subject = data.choices["session"], data.choices["subject"]
    data = data.with_covariates(
        treated=pd.Categorical(session < max(sessions // 3, 2)),
        age=25 + 4 * traits(random, sessions, 0.3)[subject, session],
        experience=data.choices["round"],
    )
    tests = pd.concat(
        evaluation.fit(data, "reinforcement", seed=seed, vary={name: trait}, workers=1).tests
        for name, trait in [("precision", "treated"), ("discount", "age"), ("precision", "experience")]
    )
    return {f"{row.varies_with}: rejected": float(row.p <= 0.05) for row in tests.itertuples()}


def stakes(effect, ways, seed):
    """Eight sessions in each treatment. One triples the stakes, and multiplies precision by exp(``effect``)."""
    random, games, parts = np.random.default_rng(seed), {}, []
    for name, scale in {"low": 1, "high": 3}.items():
        payoffs = np.multiply(((3, 0), (5, 1)), scale).tolist()
        games[name] = lie.prisoners_dilemma(payoffs, rounds=30, groups=4, matching="random")
        precision = 0.4 * np.exp(effect if name == "high" else 0)
        people = Hierarchy(
            "reinforcement", discount=0.7, discount_spread=0.15, precision=precision, precision_spread=0.8
        )
        rows = evaluation.simulate_choices(games[name], people, 8, seed=int(random.integers(10**9))).choices
        parts.append(rows.assign(session=name + rows["session"].astype(str), treatment=name))
    data = evaluation.read_choices(pd.concat(parts).drop(columns="unit"), games, actions="positions")
    vary = {"precision": "treatment", "discount": "treatment"}
    tests = {by: evaluation.fit(data, "reinforcement", seed=seed, by=by, vary=vary, workers=1).tests for by in ways}
    return {f"{by}, {row.parameter}": float(row.p <= 0.05) for by in ways for row in tests[by].itertuples()}


if __name__ == "__main__":
    studies = {each.__name__: each for each in (mixtures, hierarchies, effects)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=[*studies, "stakes"])
    parser.add_argument("--by", nargs="+", default=["pooled", "noise"], help="the fits to compare on stakes")
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    if given.study == "stakes":
        cases = {f"an effect of {effect}": (partial(stakes, effect, given.by), 0) for effect in (0, 0.7)}
    else:
        sizes = {True: (4, 6, 20), False: (4, 6, 20)} if given.study == "effects" else {True: (3, 6, 20), False: (3, 6)}
        cases = {
            f"{n} sessions that {'differ' if differ else 'are alike'}": (
                partial(studies[given.study], n, differ),
                1000 * n,
            )
            for differ, several in sizes.items()
            for n in several
        }
    for title, (study, first) in cases.items():
        jobs = [partial(study, first + each) for each in range(given.repeats)]
        print(f"{title}: {pd.DataFrame(run_jobs(jobs, given.workers)).mean().round(3).to_dict()}", flush=True)
