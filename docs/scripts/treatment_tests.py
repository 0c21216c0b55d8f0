"""False alarms and power of `compare_treatments`, where people differ. All subjects are simulated."""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from case_tables import parse_options, print_table
from scipy import stats

import baseline_learners as bl
import evaluation
import limited_info_envs as lie
from evaluation.comparison.power.arms import Arms
from evaluation.jobs.workers import run_jobs
from evaluation.scores.outcomes import unit_means

SESSIONS = (6, 12, 40)
PEOPLE = bl.IndividualDifferences(bl.make_learner("reinforcement(discount=0.8, precision=0.02)"))
SURE = bl.IndividualDifferences(bl.make_learner("reinforcement(discount=0.9, precision=2)"))
CASES = {
    "effort": ("mean_action", PEOPLE, lie.minimum_effort(), lie.minimum_effort(cost=18)),
    "lock-in": ("efficiency", SURE, lie.stag_hunt(((4, 0), (2, 2))), lie.stag_hunt(((4, 1.8), (2, 2)))),
    "rare equilibrium": ("equilibrium_share", PEOPLE, lie.minimum_effort(levels=5), lie.minimum_effort(levels=4)),
    "rematched": (
        "mean_payoff",
        SURE,
        *(lie.volunteer(3, cost=each, groups=4, matching="random") for each in (0.2, 0.22)),
    ),
}


def experiment(kind: str, case: str, sessions: int, seed: int) -> tuple[bool, bool]:
    outcome, people, first, second = CASES[case]
    designs = {"a": first.design, "b": (first if kind == "the same" else second).design}
    data = Arms(designs, dict.fromkeys(designs, (people,))).data(sessions, seed)
    found = evaluation.compare_treatments(data, outcome).iloc[0]
    means = [unit_means(data, name, [outcome])[outcome] for name in designs]
    return found["p"] <= 0.05, stats.mannwhitneyu(*means).pvalue <= 0.05


def cell(kind: str, case: str, sessions: int, repeats: int, workers: int | None) -> str:
    """Ours, the Mann-Whitney test's in brackets, and what `power` says."""
    found = np.array([*run_jobs([partial(experiment, kind, case, sessions, seed) for seed in range(repeats)], workers)])
    outcome, people, first, second = CASES[case]
    games = {"a": first, "b": first if kind == "the same" else second}
    planned = evaluation.power(
        games, people, outcome=outcome, sessions=[sessions], repeats=5 * repeats, workers=workers
    )
    return f"{found[:, 0].mean():.1%} ({found[:, 1].mean():.1%}), {planned.table['power'].item():.1%}"


def within(effect: float, people: int, seed: int) -> bool:
    """Each person has a taste of their own for the second arm. A third of them miss one treatment."""
    random = np.random.default_rng(seed)
    rows = pd.MultiIndex.from_product(
        [range(people), ["a", "b"], range(1, 31)], names=["subject", "treatment", "round"]
    )
    rows = rows.to_frame(index=False).assign(session=lambda rows: rows["subject"])
    chance = 0.7 * random.beta(1, 1, people)[rows["subject"]] + effect * (rows["treatment"] == "b")
    rows = rows.assign(action=1 * (random.random(len(rows)) < chance), payoff=random.integers(2, size=len(rows)))
    is_absent = rows["subject"] % 6 == rows["treatment"].map({"a": 0, "b": 1})
    data = evaluation.read_choices(rows[~is_absent], actions=[0, 1])
    return evaluation.compare_treatments(data, "mean_action")["p"].item() <= 0.05


def paired_cell(effect: float, people: int, repeats: int, workers: int | None) -> str:
    return f"{np.mean([*run_jobs([partial(within, effect, people, seed) for seed in range(repeats)], workers)]):.1%}"


if __name__ == "__main__":
    options = parse_options(argparse.ArgumentParser(description=__doc__), repeats=500)
    size = options.repeats, options.workers
    for kind in ("the same", "different"):
        print_table(
            options.cases or CASES, SESSIONS, lambda case, kind=kind: [cell(kind, case, n, *size) for n in SESSIONS]
        )
    print_table([0, 0.1], SESSIONS, lambda effect: [paired_cell(effect, n, *size) for n in SESSIONS])
