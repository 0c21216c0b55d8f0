"""The usual estimator: a search for the best score, with intervals from the shape of the loss around it."""

import numpy as np

from baseline_learners.core.parameters import Scale
from evaluation.fitting.estimates import Estimated, settled
from evaluation.fitting.estimator import Estimator, Model
from evaluation.fitting.identification import identification
from evaluation.fitting.objective import Objective
from evaluation.fitting.profiles import clustering_of, profile_intervals
from evaluation.fitting.search import Optimum, search


class Search(Estimator[Model]):
    is_search = True

    def estimate(self, objective: Objective, seed: int, intervals: bool, scale: Scale | None) -> list[Estimated]:
        if not objective.ranges:
            return [settled({}) for _ in objective.score.parts]
        return self.estimates_at(objective, search(objective, seed), intervals)

    def estimates_at(self, objective: Objective, optimum: Optimum, intervals: bool) -> list[Estimated]:
        score = objective.score
        identified, count = identification(objective, optimum)
        spreads = np.full((*identified.shape, 3), np.nan)
        if intervals and score.exact and identified.any():
            is_clustered = len(score.parts) == 1 and len(score.units) > 1
            clustering = clustering_of(objective, optimum.position[0], False) if is_clustered else None
            spreads = profile_intervals(objective, optimum, identified, clustering)
        return [
            Estimated(
                values=objective.values_of_one(position),
                identified=identified[part].tolist(),
                count=int(count[part]),
                spreads=spreads[part],
                starts=int(optimum.starts[part]),
                reached=int(optimum.reached[part]),
                smooth=not optimum.rugged[part],
            )
            for part, position in enumerate(optimum.position)
        ]
