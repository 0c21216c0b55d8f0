"""The paper's simulations: three models, over actions and over strategies, in four games."""

import math
import os
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from baseline_learners.strategies import name_of
from evaluation.jobs.workers import run_jobs
from evaluation.reproductions.ioannou_romero.distance import STEP, payoff_distance, payoff_shares
from evaluation.reproductions.ioannou_romero.paper import (
    GAMES,
    MODELS,
    TARGET,
    VERSIONS,
    experiment,
    published_distances,
)
from evaluation.reproductions.ioannou_romero.people import read_paper_data
from evaluation.reproductions.ioannou_romero.protocol import MAX_PAIRS
from evaluation.reproductions.ioannou_romero.rules import best_fitting, rules_of_behaviour
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.core.streams import resolve_seed

MAIN = "main"
PEOPLE = "people"
CHECKS: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "synchronous": (MODELS, {"timing": "synchronous"}),
    "all history": (MODELS, {"fitness": "history"}),
    "any state": (MODELS[:1], {"matched_from": "any"}),
}
"""The robustness checks: the models that they are run on, over strategies, and what they change."""
STEPS = {"distance": STEP, "distance_fine": STEP / 2, "distance_coarse": STEP * 2}


class Case(NamedTuple):
    check: str
    game: str
    model: str
    version: str


@dataclass(frozen=True)
class Reproduction:
    """Each table starts with the columns of `Case`. People's rows, if any were given, have the model "people"."""

    seed: int
    outcomes: pd.DataFrame
    """The share of pairs at (3, 3), the commonest payoffs and ending, the published distance and, given data, ours."""
    distributions: pd.DataFrame
    """The share of pairs at each rounded pair of payoffs."""
    rules: pd.DataFrame
    """Endings, and the machines behind them."""


class _Result(NamedTuple):
    payoffs: Doubles
    rules: pd.DataFrame
    settled: float = math.nan


def reproduce(
    pairs: int = 1_000,
    seed: int | None = 0,
    *,
    choices: str | os.PathLike[str] | None = None,
    checks: bool = True,
    workers: int | None = None,
    progress: bool = False,
) -> Reproduction:
    """Simulate ``pairs`` in each case, and half as many in each of the robustness ``checks``.

    ``choices`` is a file of people's choices in these games, as `read_paper_data` describes it.
    """
    pairs, seed = whole_number("pairs", pairs, 1, MAX_PAIRS), resolve_seed(seed)
    people = {} if choices is None else read_paper_data(Path(choices))
    cases = [Case(MAIN, *each) for each in product(GAMES, MODELS, VERSIONS)]
    for check, (models, _) in CHECKS.items() if checks else ():
        cases += [Case(check, game, model, "strategy") for game, model in product(GAMES, models)]
    jobs = [partial(_simulate, case, pairs if case.check == MAIN else math.ceil(pairs / 2), seed) for case in cases]
    simulated = run_jobs(jobs, workers, "Simulating" * progress)
    results = {
        case: _Result(payoffs, pd.DataFrame(rules), settled)
        for case, (payoffs, rules, settled) in zip(cases, simulated, strict=True)
    }

    distances = {
        case: {name: payoff_distance(result.payoffs, people[case.game].payoffs, step) for name, step in STEPS.items()}
        for case, result in results.items()
        if case.game in people
    }
    for game, found in people.items():
        rules = rules_of_behaviour(found.actions, map(best_fitting, found.actions))
        results[Case(MAIN, game, PEOPLE, "")] = _Result(found.payoffs, rules)
    outcomes = pd.DataFrame(
        {**case._asdict(), **_outcome(result), **distances.get(case, {})} for case, result in results.items()
    )
    return Reproduction(
        seed,
        outcomes.merge(published_distances().assign(check=MAIN), "left"),
        _stacked({case: payoff_shares(result.payoffs, STEP).reset_index() for case, result in results.items()}),
        _stacked({case: result.rules for case, result in results.items()}),
    )


def _simulate(case: Case, pairs: int, seed: int) -> tuple[Doubles, dict[Any, Any], float]:
    """The parts of a `_Result`, with its table as lists, which a checkpoint can store."""
    changes = {} if case.check == MAIN else CHECKS[case.check][1]
    played = experiment(GAMES[case.game], case.model, case.version, pairs, seed, **changes)
    in_use = [[(name_of(machine), 0.5) for machine in pair] for pair in played.machines or []] or [[]] * pairs
    rules = rules_of_behaviour(list(np.moveaxis(played.actions, 2, 0)), in_use)
    return played.payoffs, rules.to_dict("list"), played.settled


def _outcome(result: _Result) -> dict[str, Any]:
    points = payoff_shares(np.sort(result.payoffs, axis=0), STEP, symmetric=False)
    return {
        "pairs": result.payoffs.shape[1],
        "share_at_3_3": points.get(TARGET, 0.0),
        "commonest_payoffs": "({:g}, {:g})".format(*points.index[0]),
        "payoffs_share": points.iloc[0],
        "commonest_ending": result.rules["ending"].iloc[0],
        "ending_share": result.rules["share"].iloc[0],
        "settled": result.settled,
    }


def _stacked(tables: dict[Case, pd.DataFrame]) -> pd.DataFrame:
    stacked = pd.concat({tuple(case): table for case, table in tables.items()}, names=[*Case._fields, "row"])
    return stacked.droplevel("row").reset_index()
