"""Simulated play at the published parameters, and the floor that it sets under any score.

No choices can score below the MSD of always playing a model's likeliest action. A reading of the paper whose floor lies
above a published score cannot be what the authors ran.
"""

import math
from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from evaluation.jobs.workers import run_jobs
from evaluation.reproductions.chen_khoroshilov.readings import LOWER_START, OURS, READINGS, Reading
from evaluation.reproductions.chen_khoroshilov.settings import Settings
from evaluation.reproductions.chen_khoroshilov.study import CASE, TREATMENTS, Case, published
from evaluation.simulation.runs import simulate
from limited_info_envs.core.compiled import Doubles

MARGIN = 0.01
"""By how much the floors of two simulations of 10,000 groups can differ."""

Play = Mapping[tuple[Reading, Case], Doubles]
"""Simulated shares (round, role, action)."""


def play_all(settings: Settings) -> Play:
    cases = [case for treatment in settings.treatments for case in treatment.cases()]
    wanted = [(reading, case) for reading in READINGS for case in cases if reading.applies(case)]
    jobs = [partial(play, reading, case, settings.groups, settings.seed) for reading, case in wanted]
    shares = run_jobs(jobs, settings.workers, "Simulating" if settings.progress else "", "threads")
    return dict(zip(wanted, shares, strict=True))


def play(reading: Reading, case: Case, groups: int, seed: int) -> Doubles:
    env, players = case.treatment.env, reading.players(case, case.learner(case.published_symbols()))
    return simulate(env, players, runs=math.ceil(groups / env.design.protocol.groups), seed=seed, workers=1).frequencies


def floor(reading: Reading, case: Case, shares: Doubles) -> float:
    by_cell = 1 - 2 * shares.max(axis=-1) + (shares**2).sum(axis=-1)
    pace = np.array(case.treatment.env.design.pace[: shares.shape[1]])
    return float(by_cell[reading.every_round | (np.arange(len(shares))[:, None] % pace == 0)].mean())


def scores_against_floors(played: Play) -> pd.DataFrame:
    """A row for each published score, with a column for the floor of each reading that concerns it."""
    rows = [{**case.columns, "reading": each.name, "floor": floor(each, case, p)} for (each, case), p in played.items()]
    floors = pd.DataFrame(rows).pivot(index=CASE, columns="reading", values="floor")
    floors = floors[[reading.name for reading in READINGS if reading.name in floors]]
    printed = floors.filter([reading.name for reading in READINGS if reading.printed])
    floors.insert(0, "printed", printed.max(axis=1).fillna(floors[OURS.name]))
    return published("scores").rename(columns={"msd": "published"}).merge(floors.reset_index(), on=CASE)


def by_case(scores: pd.DataFrame) -> pd.DataFrame:
    """The best published score of each case beside the floors of the printed reading and of ours."""
    titles = {
        "published": "best published",
        "printed": "floor: printed",
        OURS.name: "ours",
        LOWER_START.name: "from 0.3",
    }
    table = scores.groupby(CASE, sort=False)[[name for name in titles if name in scores]].min()
    passes = table[["printed", OURS.name]].le(table["published"] + MARGIN, axis=0)
    table["fails"] = [" and ".join(passes.columns[~row]) for row in passes.to_numpy()]
    in_order = [tuple(case.columns.values()) for treatment in TREATMENTS for case in treatment.cases()]
    return table.loc[[key for key in in_order if key in table.index]].rename(columns=titles).reset_index()


def by_reading(scores: pd.DataFrame) -> pd.DataFrame:
    """For each reading, how many published scores lie below its floor, and below ours in the same cases."""
    rows = []
    for name in (reading.name for reading in READINGS[1:] if reading.name in scores):
        concerned = scores.dropna(subset=name)
        below = concerned[[name, OURS.name]].gt(concerned["published"] + MARGIN, axis=0)
        worst = concerned.iloc[int((concerned[name] - concerned["published"]).mask(below[OURS.name], -2).argmax())]
        example = f"{worst['game']} {worst['treatment']} {worst['model']}"
        rows.append((name, len(concerned), *below.sum(), example, worst[name], worst["published"]))
    return pd.DataFrame(rows, columns=["reading", "scores", "below", "below ours", "worst case", "floor", "published"])
