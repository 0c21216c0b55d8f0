"""What the paper's scores say about its people, whose choices were never published.

The paper prints the path MSD of three fitted rules against its people. If a learner plays as they did, the same rules
get the same scores against the learner's play. Matching them is necessary, but not sufficient.
"""

from functools import cache

import numpy as np
import pandas as pd

from baseline_learners.core.names import LearnerLike
from evaluation.reproductions.chen_khoroshilov.study import MAIN_MODELS, TREATMENTS, Case, Treatment, published
from evaluation.simulation.runs import simulate
from limited_info_envs.core.compiled import Doubles

_FORECAST_GROUPS = 3000


def cases_of(treatment: Treatment) -> list[Case]:
    return [
        case
        for case in treatment.cases()
        if case.model in MAIN_MODELS and (treatment.game != "median" or case.window > 1)
    ]


def published_scores(treatment: Treatment) -> Doubles:
    """The mean over the paper's units, for each of `cases_of`."""
    rows = (published("scores").merge(pd.DataFrame([case.columns])) for case in cases_of(treatment))
    return np.array([each.drop_duplicates(["split", "unit"])["msd"].mean() for each in rows])


def implied_scores(treatment: Treatment, shares: Doubles) -> Doubles:
    """(..., case), for play with these ``shares`` (..., round, role, action)."""
    forecasts = _forecasts(treatment)
    decides = np.arange(forecasts.shape[1])[:, None] % np.array(treatment.env.design.pace[: forecasts.shape[2]]) == 0
    weighted = forecasts * decides[..., None] / decides.sum()
    scores: Doubles = (
        1
        - 2 * np.tensordot(shares, weighted, ((-3, -2, -1), (-3, -2, -1)))
        + (weighted * forecasts).sum(axis=(1, 2, 3))
    )
    return scores


def gaps(learner: LearnerLike, games: tuple[str, ...] = ("serial", "average", "median")) -> pd.DataFrame:
    """By treatment and rule: the ``published`` score, the one ``implied`` by the learner's play, and the ``gap``."""
    rows = []
    for treatment in (each for each in TREATMENTS if each.game in games):
        runs = (60 if treatment.game == "median" else 300) // treatment.env.protocol.groups
        implied = implied_scores(treatment, simulate(treatment.env, learner, runs=runs, seed=1, workers=1).frequencies)
        for case, theirs, ours in zip(cases_of(treatment), published_scores(treatment), implied, strict=True):
            rows.append({**case.columns, "published": theirs, "implied": ours, "gap": abs(ours - theirs)})
    return pd.DataFrame(rows)


@cache
def _forecasts(treatment: Treatment) -> Doubles:
    env, rules = treatment.env, (case.learner(case.published_symbols()) for case in cases_of(treatment))
    runs = _FORECAST_GROUPS // env.protocol.groups
    return np.array([simulate(env, rule, runs=runs, seed=0, workers=1).frequencies for rule in rules])
