"""The seam between the harness and the ways in which a model can be estimated."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, TypeVar

import pandas as pd

from baseline_learners import Learner
from baseline_learners.core.parameters import Scale
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimates import Estimate, Estimated
from evaluation.fitting.objective import Objective
from evaluation.scores.catalog import SCORES, likelihood_of
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Indices

Model = TypeVar("Model", bound=Learner, covariant=True)


@dataclass(frozen=True)
class Estimator(ABC, Generic[Model]):
    """Takes a model and calibration units, and gives estimates with their tables."""

    is_search: ClassVar[bool] = False
    """Whether the estimate is the lowest point of the objective, so that it can be looked for from given starts."""

    model: Model

    @abstractmethod
    def estimate(self, objective: Objective, seed: int, intervals: bool, scale: Scale | None) -> list[Estimated]:
        """For each of the score's parts. Parameters that the model was given stay as they are."""

    def landmarks(self, objective: Objective, seed: int) -> Doubles | None:
        """What `Objective.near` should be for data like these, if anything."""
        return None

    def aligned(self, objective: Objective, found: Estimated, reference: Estimated) -> Estimated:
        """``found`` in the form that is closest to ``reference``, among those that are the same model."""
        return found

    def check_request(self, score: str, is_pooled_search: bool) -> None:
        """Refuse a score, or a fit by role, by person or on a grid, that this way of estimating cannot give."""

    def tables(self, data: Dataset, found: Estimated, rows: list[Estimate]) -> dict[str, pd.DataFrame]:
        """Those of a `Fit`, by the name of their field."""
        return {"estimates": pd.DataFrame(rows, columns=Estimate._fields)}

    def require_pooled_search(self, is_pooled_search: bool) -> None:
        if not is_pooled_search:
            raise InputError(
                f"{self.model.name} is fitted to all people at once by its own method, without by= or grid="
            )

    def each_part(self, objective: Objective) -> list[Objective]:
        score = objective.score
        if len(score.parts[0]) > 1:
            raise InputError(f"{self.model.name} estimates itself, so it can be fitted by role only to a step score")
        return [objective.on(score.of_part(part)) for part in range(len(score.parts))]


class PopulationEstimator(Estimator[Model]):
    """For a model of how people differ. It is estimated from the likelihood, whichever score it is judged by."""

    @abstractmethod
    def estimate_population(self, objective: Objective, seed: int, intervals: bool) -> Estimated: ...

    def estimate(self, objective: Objective, seed: int, intervals: bool, scale: Scale | None) -> list[Estimated]:
        found = []
        for part in self.each_part(objective):
            own = Objective.of(likelihood_of(part.score, self.model.name), objective.learner, seed, scale)
            found.append(self.estimate_population(replace(part, score=own.score, ranges=own.ranges), seed, intervals))
        return found

    def check_request(self, score: str, is_pooled_search: bool) -> None:
        self.require_pooled_search(is_pooled_search)
        if not SCORES[score].is_likelihood:
            raise InputError(
                f"{self.model.name} is estimated from the likelihood of people's choices, so it needs log_loss"
            )


def people_in_order(data: Dataset, found: Estimated) -> tuple[pd.DataFrame, Indices]:
    """Each person's session and subject in the order of the data, and their places in ``found["people"]``."""
    rows = found["people"]["row"]
    order = rows.argsort()
    return data.choices[["session", "subject"]].iloc[rows[order]].reset_index(drop=True), order
