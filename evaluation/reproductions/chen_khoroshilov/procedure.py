"""The paper's procedure: calibrate each model on a grid, then validate it on the other units."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from evaluation.fitting.grid import search_grid
from evaluation.fitting.objective import Objective
from evaluation.reproductions.chen_khoroshilov.settings import Settings
from evaluation.reproductions.chen_khoroshilov.study import CASE, SYMBOLS, Case
from evaluation.reproductions.chen_khoroshilov.subjects import Subjects
from evaluation.scores.path import PathMSD
from evaluation.scores.score import Score

CALIBRATION_UNITS = {"serial": 9, "average": 9, "median": 2}


class Estimates(NamedTuple):
    parameters: pd.DataFrame
    scores: pd.DataFrame
    """Both have the columns of the published tables."""


def calibrate(case: Case, score: Score, settings: Settings) -> dict[str, float]:
    """The point of the paper's grid with the least mean MSD, by symbol."""
    learner, axes = case.on_grid()
    objective, title = Objective.of(score, learner, settings.seed), f"{case!s:<32}" if settings.progress else ""
    (best,) = search_grid(objective, axes, False, 0, settings.seed, settings.workers, title)[1]
    return {symbol: best["values"][0, name] for symbol, name in case.names.items()}


def estimate(subjects: Subjects, settings: Settings) -> Estimates:
    """Units are numbered from 1 in the order of `Dataset.units`, and the first ones calibrate."""
    found: dict[Case, dict[str, float]] = {}
    scores = []
    for treatment, data in subjects.data.items():
        score = replace(PathMSD.of(data), groups=settings.groups)
        calibrating = score.units[: 0 if treatment.rematched else CALIBRATION_UNITS[treatment.game]]
        for case in treatment.cases():
            if calibrating.size:
                found[case] = calibrate(case, score.of_units(calibrating), settings)
            learner = case.learner(found[case._replace(treatment=treatment.calibrated_on)])
            for unit, msd in enumerate(score.evaluate([learner], settings.seed)["by_unit"]):
                split = "calibration" if unit < calibrating.size else "validation"
                scores.append(
                    {"table": case.table(split), **case.columns, "split": split, "unit": unit + 1, "msd": msd}
                )
    parameters = [{"table": case.table("calibration"), **case.columns, **point} for case, point in found.items()]
    return Estimates(pd.DataFrame(parameters, columns=["table", *CASE, *SYMBOLS]), pd.DataFrame(scores))


def paper_tables(estimates: Estimates) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each of Tables I-X that has scores: a column a treatment and model, a row a unit, then means and estimates."""
    scores, parameters = (
        each.assign(column=each["game"] + " " + each["treatment"] + " " + each["model"]) for each in estimates[::-1]
    )
    for number, rows in scores.groupby("table", sort=False):
        by_unit = rows.pivot(index="unit", columns="column", values="msd")[rows["column"].unique()]
        found = parameters[parameters["table"] == number].set_index("column")[SYMBOLS].T.dropna(how="all")
        table = pd.concat([by_unit, by_unit.mean().to_frame("mean").T, *([found] if found.size else [])])
        yield str(number), table.round(3).rename_axis(index="unit", columns=None).reset_index()
