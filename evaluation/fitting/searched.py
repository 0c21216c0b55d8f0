"""The usual estimator: a search for the best score, with intervals from the shape of the loss around it."""

import numpy as np

from baseline_learners.core.parameters import Scale
from evaluation.fitting.estimates import Estimated, settled
from evaluation.fitting.estimator import Estimator, Model
from evaluation.fitting.identification import identification
from evaluation.fitting.objective import Objective
from evaluation.fitting.profiles import clustering_of, profile_intervals, tests_of_zero
from evaluation.fitting.search import Optimum, landmarks, search
from evaluation.fitting.simulated import simulated_intervals
from limited_info_envs.core.compiled import Doubles


class Search(Estimator[Model]):
    is_search = True

    def estimate(self, objective: Objective, seed: int, intervals: bool, scale: Scale | None) -> list[Estimated]:
        if not objective.ranges:
            return [settled({}) for _ in objective.score.parts]
        return estimates_at(objective, search(objective, seed), intervals)

    def landmarks(self, objective: Objective, seed: int) -> Doubles | None:
        return landmarks(objective, seed)


def estimates_at(objective: Objective, optimum: Optimum, intervals: bool) -> list[Estimated]:
    score, tested = objective.score, objective.among(objective.tested)
    identified, count = identification(objective, optimum)
    wanted = (identified | tested) & ~objective.among(objective.withheld)
    spreads, p = np.full((*identified.shape, 3), np.nan), np.full(len(tested), np.nan)
    if intervals and score.exact and wanted.any():
        is_clustered = len(score.parts) == 1 and len(score.units) > 1
        clustering = clustering_of(objective, optimum.position[0], bool(tested.any())) if is_clustered else None
        spreads = profile_intervals(objective, optimum, wanted, clustering)
        if clustering and tested.any():
            p[tested] = tests_of_zero(objective, optimum, np.flatnonzero(tested), clustering)
            # An effect that carries its parameter to a limit looks flat there, although the data bound it on one side.
            ends = np.array([span[:2] for span in objective.ranges.values()])
            identified |= tested & ~np.isclose(spreads[..., 1:], ends).all(axis=-1)
    elif intervals and wanted.any():
        spreads[wanted] = simulated_intervals(objective, optimum.position[0])[wanted[0]]
    return [
        Estimated(
            values=objective.values_of_one(position),
            identified=identified[part].tolist(),
            count=int(count[part]),
            spreads=spreads[part],
            starts=int(optimum.starts[part]),
            reached=int(optimum.reached[part]),
            smooth=not optimum.rugged[part],
            p=p,
        )
        for part, position in enumerate(optimum.position)
    ]
