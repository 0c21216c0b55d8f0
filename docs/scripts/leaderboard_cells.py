"""Who stands on the leaderboard, on which data, and the stored held-out scores of each."""

import dataclasses
import itertools
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import evaluation
from baseline_learners import Calibration, Hints, IndividualDifferences, Learner, make_learner
from baseline_learners.core.parameters import Scale
from baseline_learners.core.settings import search_ranges
from baseline_learners.rl import ScratchDQN, ScratchPPO
from baseline_learners.rl.extra import require_extra
from limited_info_envs import InputError

ROOT = Path(__file__).parents[2]
CELLS = Path("results/leaderboard")
FOLDS = 4
DATA = {
    "chicken": "own",
    "moulin_vial": "own",
    "el_farol": "only score",
    "ordered_bandit": "pos",
    "minimum_effort": None,
    "long_dilemma": "fixed",
    "indefinite_dilemma": "delta 0.75, R 40",
    "battle_of_the_exes": "high",
    "inspection": "unframed",
    "patent_race": None,
    "stag_hunt": "adults, stag hunt",
    "public_goods": None,
    "restless_bandit": None,
    "interior_public_goods": None,
    "long_public_goods": "fixed",
    "contest": None,
    "newsvendor": "plain",
    "volunteer": None,
    "range_bandit": "own, prize 10",
    "volatile_bandit": None,
}
RULES = [
    "inertia",
    "reinforcement",
    "modified-ewa",
    "payoff-assessment",
    "roth-erev",
    "trial-and-error",
    "q-learning",
    "hill-climbing",
    "ewa",
    "self-tuning-ewa",
    "strategy-self-tuning-ewa",
]
INDIVIDUAL = [f"individual-{rule}" for rule in RULES]
FORECASTERS = ["generalist", "generalist(adapt=False)", "recurrent-network", "count-table", "memory-one"]
SCRATCH = ["ppo-scratch", "dqn-scratch"]
TRAINED = ["ppo", "meta-rl", "anchored-rl"]
AGENTS = [f"{agent}, as {state}" for agent in SCRATCH + TRAINED for state in ("trained", "fitted")]
THEORY = ["nash", "qre", "level-k", "impulse-balance"]
ROWS = [*FORECASTERS, *itertools.chain(*zip(RULES, INDIVIDUAL, strict=True)), *THEORY, *AGENTS, "random"]
SHARES_ONLY = "selten_chmura"
ROWS_FOR_SHARES = ["generalist(adapt=False)", *RULES, *THEORY, "random"]
SEEDS = 3


class Guided(IndividualDifferences):
    """Searched from the optima of the rule itself, which is over ten times as quick as the full search."""

    @property
    def hints(self) -> Hints:
        return dataclasses.replace(super().hints, guide=self.centre)


class Scanned:
    """Fitted by moving one parameter at a time across its range, in ever finer steps.

    The search takes hours on the chaotic score of an agent that learns from scratch, and on 32 types of strategists.
    """

    def fit_to(self, calibration: Calibration) -> dict[str, float]:
        ranges = search_ranges(self, Scale.of([batch.seat for batch in calibration.batches]))
        best = dict.fromkeys(ranges, 0.5)

        def values(places: dict[str, float]) -> dict[str, float]:
            return {name: float(ranges[name].even.at(place)) for name, place in places.items()}

        for reach, name in itertools.product([0.5, 0.5, 0.15, 0.04], ranges):
            tried = [
                best | {name: place} for place in np.unique((best[name] + np.linspace(-reach, reach, 9)).clip(0, 1))
            ]
            best = min(tried, key=lambda places: calibration.by_unit(self.replace(**values(places))).mean())
        return values(best)


class ScannedIndividuals(Scanned, IndividualDifferences):
    pass


class ScannedPPO(Scanned, ScratchPPO):
    name = ScratchPPO.name


class ScannedDQN(Scanned, ScratchDQN):
    name = ScratchDQN.name


@cache
def study(name: str) -> evaluation.Dataset:
    return evaluation.load_dataset(name, DATA.get(name))


def learners_of(row: str) -> list[Learner]:
    """Those whose mean score is the row's. Each training seed stands alone, so that no forecast picks among them."""
    name, _, state = row.partition(", as ")
    if row in INDIVIDUAL:
        learner = (ScannedIndividuals if "strategy" in name else Guided)(name.removeprefix("individual-"))
    else:
        learner = {each.name: each() for each in (ScannedPPO, ScannedDQN)}.get(name) or make_learner(name)
    if state == "trained":
        learner = learner.replace(
            **{name: learner.parameters[name] for name in search_ranges(learner, Scale(0, 1, 2, False))}
        )
    return [learner.replace(seed=seed, seeds=1) for seed in range(SEEDS)] if name in TRAINED else [learner]


def cell(name: str, row: str, workers: int | None = None) -> dict:
    """The ``units`` and ``fits`` of this row's benchmark, or the ``reason`` why it cannot take part."""
    path = CELLS / f"{name} {row}.json"
    if not path.exists():
        if row.partition(",")[0] in ("recurrent-network", *TRAINED):
            require_extra()
        try:
            boards = [_benchmark(study(name), {row: learner}, workers) for learner in learners_of(row)]
            found = {
                "units": _mean([board.units for board in boards], ["learner", "unit", "score", "fold"]),
                "fits": _mean([board.fits for board in boards], ["learner", "score", "fold"]),
            }
        except InputError as error:
            found = {"reason": str(error)}
        CELLS.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(found))
    return json.loads(path.read_text())


def board(name: str, workers: int | None = None) -> evaluation.Leaderboard:
    """All rows that can take part, as if one benchmark had scored them."""
    cells = [cell(name, row, workers) for row in (ROWS_FOR_SHARES if name == SHARES_ONLY else ROWS)]
    tables = {
        key: pd.concat([pd.DataFrame(each[key]) for each in cells if key in each], ignore_index=True)
        for key in ("units", "fits")
    }
    return replace(_benchmark(study(name), ["random"], 1), **tables)


def _benchmark(data: evaluation.Dataset, learners: object, workers: int | None) -> evaluation.Leaderboard:
    score = "step_msd" if data.frequencies is None else "path_msd"
    return evaluation.benchmark(data, learners, scores=[score], folds=min(FOLDS, len(data.units)), workers=workers)


def _mean(tables: list[pd.DataFrame], keys: list[str]) -> dict:
    means = pd.concat(tables).groupby(keys, sort=False, dropna=False).mean().reset_index()
    return means.astype({"fold": float}).to_dict("list")
