"""The test of an effect, in simulated experiments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from baseline_learners import Learner, Varying
from evaluation.comparison.recovery import seeds_of
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimators import estimate, estimator_for
from evaluation.fitting.objective import Objective
from evaluation.fitting.refits import with_refits
from evaluation.fitting.request import requested_model
from evaluation.results.statistics import SIGNIFICANCE
from evaluation.scores.admission import admit
from evaluation.scores.catalog import SCORES
from evaluation.simulation.subjects import simulate_choices
from limited_info_envs import Design
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles, Mask


@dataclass(frozen=True)
class Treatments:
    """Sessions go to the treatments in turn. The subjects of each follow its learners, one for all or one a seat."""

    design: Design
    truths: Mapping[str, Sequence[Learner]]
    model: Varying

    def pilot(self, sessions: int, seed: int) -> Doubles | None:
        """Where to start the searches, from a full search on subjects that are used for nothing else."""
        objective = self.objective(self.data(sessions, seed), seed)
        starts = estimator_for(objective.learner).landmarks(objective, seed)
        (found,) = estimate(replace(objective, near=starts), seed)
        if found["void"]:
            raise InputError(f"no number of sessions would do. {' '.join(found['notes'])}")
        return starts

    def wins(self, sessions: int, experiments: int, starts: Sequence[Doubles | None], seed: int) -> Mask:
        """(experiment, effect): whether it is significant, after Holm's correction."""
        found = [self._tests(self.data(sessions, each), starts[0], each) for each in seeds_of(seed, experiments)]
        return np.array([each["p_holm"] <= SIGNIFICANCE for each in found])

    def data(self, sessions: int, seed: int) -> Dataset:
        parts, count = dict[str, pd.DataFrame](), len(self.truths)
        for place, ((name, truth), own) in enumerate(zip(self.truths.items(), seeds_of(seed, count), strict=True)):
            data = simulate_choices(self.design, truth, len(range(place, sessions, count)), seed=own)
            session, unit = (
                data.choices["session"] * count + place,
                data.choices["unit"].cat.codes.astype(int) * count + place,
            )
            parts[name] = data.choices.assign(treatment=name, session=session, unit=unit)
        choices = pd.concat(parts.values(), ignore_index=True).astype({"treatment": "category", "unit": "category"})
        choices["unit"] = choices["unit"].cat.rename_categories(str)
        return replace(data, designs=dict.fromkeys(parts, self.design), choices=choices)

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
