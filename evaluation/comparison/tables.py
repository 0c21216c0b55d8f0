"""The tables of a leaderboard, from the finished tasks of a benchmark."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from evaluation.comparison.splits import Plan
from evaluation.comparison.tasks import Done
from evaluation.fitting.estimates import Criteria, Estimate, criteria_of, estimates_of
from evaluation.results.stored import FIT_COLUMNS, with_whole_folds
from evaluation.scores.score import POOLED, Score


def unit_table(done: Done) -> pd.DataFrame:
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


def fold_table(plan: Plan) -> pd.DataFrame:
    rows = [(fold.number, unit) for fold in plan.folds if fold.validation for unit in fold.validation.names]
    return pd.DataFrame(rows, columns=["fold", "unit"])


def fit_table(done: Done) -> pd.DataFrame:
    rows = []
    for _, task, result in done:
        found, held_out, in_sample = result["estimated"], result["held_out"], result["in_sample"]
        scores = (
            in_sample["by_unit"].mean() if in_sample else np.nan,
            held_out["simulation_error"] if held_out else np.nan,
        )
        rows.append((task.name, task.score, task.fold, found["starts"], found["reached"], *scores, found["count"]))
    return with_whole_folds(pd.DataFrame(rows, columns=FIT_COLUMNS))


def parameter_table(done: Done) -> pd.DataFrame:
    rows = [
        (task.name, task.score, task.fold, *estimate[1:])
        for _, task, result in done
        if task.score == done[-1][1].score or not task.shares_estimate
        for estimate in estimates_of(task.objective(), (POOLED,), result["estimated"])
    ]
    return with_whole_folds(pd.DataFrame(rows, columns=["learner", "score", "fold", *Estimate._fields[1:]]))


def criteria_table(done: Done) -> pd.DataFrame:
    rows = [
        (task.name, *criteria_of([result["estimated"]], fit["log_likelihood"], fit["decisions"].sum()))
        for _, task, result in done
        if task.reported and (fit := result["in_sample"])
    ]
    table = pd.DataFrame(rows, columns=["learner", *Criteria._fields]).dropna()
    return table.sort_values("bic", kind="stable", ignore_index=True)


def reference_table(scores: Mapping[str, Score]) -> pd.DataFrame:
    rows = [(what, name, each.mean()) for name, score in scores.items() for what, each in score.references().items()]
    return pd.DataFrame(rows, columns=["reference", "score", "value"])
