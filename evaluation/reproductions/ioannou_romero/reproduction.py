"""The paper's simulations: three models, over actions and over strategies, in four games."""

import math
import os
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from baseline_learners.strategies import name_of
from evaluation.jobs.workers import run_jobs
from evaluation.reproductions.ioannou_romero import report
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
from evaluation.reproductions.ioannou_romero.record import CHECKS, MAIN, PEOPLE, STEPS, Case, Record
from evaluation.reproductions.ioannou_romero.rules import best_fitting, rules_of_behaviour
from evaluation.results.console import as_text
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.core.streams import resolve_seed


class Reproduction(Record):
    """The tables that `reproduce` returns.

    Each table starts with the columns ``check``, ``game``, ``model`` and ``version``. The check is "main" or the name
    of a robustness check, and the version is "action" or "strategy". People's rows, if you gave their choices, have
    the model "people".

    Parameters
    ----------
    seed
        The seed that was used.
    outcomes
        One row for each case, with the share of pairs at the payoffs (3, 3), the commonest payoffs and ending, and the
        published distance. If you gave people's choices, it also has our distances to them.
    distributions
        The share of pairs at each rounded pair of payoffs.
    rules
        The endings and the machines behind them, as `rules_of_behaviour` gives them.

    Examples
    --------
    The first phase is long however few pairs there are, so the tests do not run this example.

    >>> from evaluation.reproductions.ioannou_romero import reproduce
    >>> result = reproduce(pairs=15, checks=False, workers=1)  # doctest: +SKIP
    >>> result.distributions.columns.tolist()  # doctest: +SKIP
    ['check', 'game', 'model', 'version', 'first', 'second', 'share']
    """

    def __repr__(self) -> str:
        return as_text(report.parts(self))

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the tables, the figures, and JSON that `load_result` opens."""
        return report.save(self, folder)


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
    """Simulate the paper's three models, over actions and over strategies, in its four games.

    Parameters
    ----------
    pairs
        The number of simulated pairs in each case.
    seed
        The seed of all random draws. None draws a fresh seed.
    choices
        A CSV file of people's choices in these games, with the columns that `evaluation.read_choices` takes. Its column
        ``treatment`` names each row's game: "prisoners_dilemma", "battle_of_the_sexes", "stag_hunt" or "chicken".
        With it, the result also has each model's distance to these people, and the machines that fit them.
    checks
        Whether to run the robustness checks as well, on half as many pairs. They change the learners over strategies to
        ``timing="synchronous"``, to ``fitness="history"`` and, for self-tuning EWA, to ``matched_from="any"``.
    workers
        The number of cores to use, by default all. It does not change the result.
    progress
        Whether to show a progress bar on standard error.

    Returns
    -------
    Reproduction
        The outcomes, payoff distributions and rules of behaviour of every case.

    Examples
    --------
    The first phase is long however few pairs there are, so the tests do not run this example.

    >>> from evaluation.reproductions.ioannou_romero import reproduce
    >>> outcomes = reproduce(pairs=15, checks=False, workers=1).outcomes  # doctest: +SKIP
    >>> outcomes.loc[:1, ["game", "model", "version", "commonest_payoffs"]]  # doctest: +SKIP
                    game            model   version commonest_payoffs
    0  prisoners_dilemma  self-tuning-ewa    action            (2, 2)
    1  prisoners_dilemma  self-tuning-ewa  strategy            (3, 3)
    """
    pairs, seed = whole_number("pairs", pairs, 1, MAX_PAIRS), resolve_seed(seed)
    people = {} if choices is None else read_paper_data(Path(choices))
    cases = [Case(MAIN, *each) for each in product(GAMES, MODELS, VERSIONS)]
    for check, (models, _) in CHECKS.items() if checks else ():
        cases += [Case(check, game, model, "strategy") for game, model in product(GAMES, models)]
    jobs = [partial(_simulate, case, pairs if case.check == MAIN else math.ceil(pairs / 2), seed) for case in cases]
    simulated = run_jobs(jobs, workers, "Simulating" if progress else "")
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
