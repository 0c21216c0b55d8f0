"""The tables of a leaderboard, from the finished tasks of a benchmark."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from baseline_learners.core.learner import Learner
from evaluation.comparison.splits import Fold
from evaluation.comparison.tasks import Result, Task
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimates import Criteria, Estimate, criteria_of, estimates_of
from evaluation.jobs.workers import run_batches
from evaluation.results.records import PEOPLE
from evaluation.scores.admission import Entrant
from evaluation.scores.outcomes import OUTCOMES, outcomes_by_treatment, simulated_outcomes
from evaluation.scores.score import Score, playing
from limited_info_envs.core.compiled import Doubles


def unit_table(done: list[tuple[Fold, Task, Result]]) -> pd.DataFrame:
    """A unit that is held out in several treatments gets one score, over all its decisions."""
    rows = [
        (task.name, unit, task.score, task.fold, value * size, size)
        for fold, task, result in done
        if fold.validation and (held_out := result["held_out"])
        for unit, value, size in zip(
            fold.validation.names,
            held_out["by_unit"],
            fold.validation.data.unit_sizes[fold.validation.units],
            strict=True,
        )
    ]
    table = pd.DataFrame(rows, columns=["learner", "unit", "score", "fold", "value", "size"])
    table = table.groupby(["learner", "unit", "score"], sort=False).agg(
        {"fold": "first", "value": "sum", "size": "sum"}
    )
    return table.assign(value=table["value"] / table["size"]).reset_index()[
        ["learner", "unit", "fold", "score", "value"]
    ]


def parameter_table(done: list[tuple[Fold, Task, Result]], resampled: Mapping[str, list[Doubles]]) -> pd.DataFrame:
    rows = [
        (task.name, task.score, task.fold, *estimate[1:])
        for _, task, result in done
        for estimate in estimates_of(task.objective(), result["fitted"], resampled[task.name] * task.reported)
    ]
    return pd.DataFrame(rows, columns=["learner", "score", "fold", *Estimate._fields[1:]])


def criteria_table(done: list[tuple[Fold, Task, Result]]) -> pd.DataFrame:
    rows = [
        (task.name, *criteria_of([(each["fitted"], each["in_sample"])])) for _, task, each in done if each["in_sample"]
    ]
    table = pd.DataFrame(rows, columns=["learner", *Criteria._fields]).dropna()
    return table.sort_values("bic", kind="stable", ignore_index=True)


def outcome_table(
    data: Dataset, players: Mapping[str, tuple[Learner, Entrant]], seed: int, workers: int | None, progress: bool
) -> pd.DataFrame:
    rows: list[tuple[Any, ...]] = []
    if people := outcomes_by_treatment(data):
        played = data.choices.groupby("treatment", observed=True)["round"].max()
        jobs = [
            [
                partial(
                    simulated_outcomes,
                    data.with_feedback(learner.needs).designs[name],
                    playing(learner, entrant.stand_ins, name),
                    int(played[name]),
                    seed,
                )
                for learner, entrant in players.values()
            ]
            for name in people
        ]
        for name, simulated in zip(people, run_batches(jobs, workers, "Simulating" * progress), strict=True):
            rows += [
                (name, source, *each)
                for source, each in zip([PEOPLE, *players], [people[name], *simulated], strict=True)
            ]
    return pd.DataFrame(rows, columns=["treatment", "source", *OUTCOMES])


def reference_table(scores: Mapping[str, Score]) -> pd.DataFrame:
    rows = [(what, name, each.mean()) for name, score in scores.items() for what, each in score.references().items()]
    return pd.DataFrame(rows, columns=["reference", "score", "value"])
