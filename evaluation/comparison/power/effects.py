"""The test of an effect, in simulated experiments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from baseline_learners import Varying
from evaluation.comparison.power.arms import Arms
from evaluation.comparison.recovery import seeds_of
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimators import estimate, estimator_for
from evaluation.fitting.objective import Objective
from evaluation.fitting.refits import with_refits
from evaluation.fitting.request import requested_model
from evaluation.results.statistics import SIGNIFICANCE
from evaluation.scores.admission import admit
from evaluation.scores.catalog import SCORES
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles, Mask


@dataclass(frozen=True)
class Treatments:
    """The ``model`` is fitted with an effect of the treatments or roles."""

    arms: Arms
    model: Varying

    def pilot(self, sessions: int, seed: int) -> Doubles | None:
        """Where to start the searches, from a full search on subjects that are used for nothing else."""
        objective = self.objective(self.arms.data(sessions, seed), seed)
        starts = estimator_for(objective.learner).landmarks(objective, seed)
        (found,) = estimate(replace(objective, near=starts), seed)
        if found["void"]:
            raise InputError(f"no number of sessions would do. {' '.join(found['notes'])}")
        return starts

    def wins(self, sessions: int, experiments: int, starts: Sequence[Doubles | None], seed: int) -> Mask:
        """(experiment, effect): whether it is significant, after Holm's correction."""
        found = [self._tests(self.arms.data(sessions, each), starts[0], each) for each in seeds_of(seed, experiments)]
        return np.array([each["p_holm"] <= SIGNIFICANCE for each in found])

    def objective(self, data: Dataset, seed: int) -> Objective:
        model = requested_model(self.model, data, None, None, None, by_likelihood=True).model
        entrant = admit(model, data)
        return Objective.of(
            entrant.seated(SCORES["log_loss"].of(data, model.needs, model.reads)), entrant.learner, seed
        )

    def _tests(self, data: Dataset, starts: Doubles | None, seed: int) -> pd.DataFrame:
        objective = replace(self.objective(data, seed), near=starts)
        (found,) = estimate(objective, seed, True)
        (found,) = with_refits([(objective, found)], True, 0, seed, 1, "")
        return estimator_for(objective.learner).tables(data, found, [])["tests"]
