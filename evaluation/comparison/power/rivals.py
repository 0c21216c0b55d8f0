"""The benchmark's test of one model against its rivals, in many simulated experiments side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from baseline_learners import Learner
from evaluation.comparison.splits import DEFAULT_FOLDS
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimators import estimate, estimator_for
from evaluation.fitting.objective import Objective
from evaluation.fitting.search import landmarks, search
from evaluation.results.statistics import SIGNIFICANCE, HeldOut, pair_tests
from evaluation.scores.admission import admit
from evaluation.scores.catalog import SCORES
from evaluation.scores.score import Score
from evaluation.simulation.subjects import simulate_choices
from limited_info_envs import Design
from limited_info_envs.core.compiled import Doubles, Indices, Mask


@dataclass(frozen=True)
class Contest:
    """The first of the ``models`` should beat the others on the choices of ``truth``."""

    design: Design
    truth: Sequence[Learner]
    models: Sequence[Learner]
    score: str

    def pilot(self, model: Learner, sessions: int, seed: int) -> Doubles | None:
        """Where to start the searches, from a full search on subjects that are used for nothing else."""
        score, learner = self._scored(simulate_choices(self.design, self.truth, sessions, seed=seed), model, {})
        return landmarks(Objective.of(score, learner, seed), seed) if estimator_for(learner).is_search else None

    def wins(self, sessions: int, experiments: int, starts: Sequence[Doubles | None], seed: int) -> Mask:
        """(experiment, rival): whether the first model is significantly better, after Holm's correction."""
        data, made = simulate_choices(self.design, self.truth, sessions * experiments, seed=seed), dict[object, Score]()
        by_model = [
            cross_validated(*self._scored(data, model, made), experiments, near, seed)
            for model, near in zip(self.models, starts, strict=True)
        ]
        won = np.zeros((experiments, len(self.models)), np.bool_)
        for own, *held_out in zip(won, *by_model, strict=True):
            for better, worse, *_, p_holm in pair_tests(held_out):
                own[worse] |= better == 0 and p_holm <= SIGNIFICANCE
        return won[:, 1:]

    def _scored(self, data: Dataset, model: Learner, made: dict[object, Score]) -> tuple[Score, Learner]:
        entrant = admit(model, data)
        if (feedback := (model.needs, model.reads)) not in made:
            made[feedback] = SCORES[self.score].of(data, *feedback)
        return entrant.seated(made[feedback]), entrant.learner


def cross_validated(
    score: Score, learner: Learner, experiments: int, starts: Doubles | None, seed: int
) -> list[HeldOut]:
    """For each experiment, where the units lie experiment by experiment."""
    experiment, place = np.divmod(score.units, len(score.units) // experiments)
    # Simulated units are alike, so dealing them in turn is as good as dealing them at random.
    fold = place % DEFAULT_FOLDS
    in_sample = _fitted_and_scored(score, score, learner, experiment, starts, seed)
    held_out = in_sample.copy()
    for each in np.unique(fold) if score.ranges(learner, score.scale) or not estimator_for(learner).is_search else ():
        calibration, validation = (score.of_units(score.units[own]) for own in (fold != each, fold == each))
        held_out[fold == each] = _fitted_and_scored(calibration, validation, learner, experiment, starts, seed)
    optimism, parameters = (held_out - in_sample).reshape(experiments, -1).mean(axis=1), _count(score, learner, seed)
    return [
        HeldOut(own, 0, gap, parameters) for own, gap in zip(held_out.reshape(experiments, -1), optimism, strict=True)
    ]


def _count(score: Score, learner: Learner, seed: int) -> int:
    if estimator_for(learner).is_search:
        return len(score.ranges(learner, score.scale))
    return estimate(Objective.of(score.of_units(score.units[:DEFAULT_FOLDS]), learner, seed), seed)[0]["count"]


def _fitted_and_scored(
    calibration: Score, validation: Score, learner: Learner, experiment: Indices, starts: Doubles | None, seed: int
) -> Doubles:
    """Each unit's score, under the estimates of its own ``experiment``."""
    histories = [replace(each, part=experiment[each.unit]) for each in calibration.histories]
    parted = replace(calibration, histories=histories, parts=[calibration.parts[0]] * (experiment[-1] + 1))
    objective, owners = Objective.of(parted, learner, seed), experiment[validation.units]
    if not estimator_for(learner).is_search:
        return np.concatenate(
            [
                validation.of_units(validation.units[owners == own]).evaluate(
                    objective.learners(found["values"]), seed
                )["by_unit"]
                for own, found in enumerate(estimate(objective, seed))
            ]
        )
    if not objective.ranges:
        return validation.evaluate([objective.learner], seed)["by_unit"]
    optimum = search(replace(objective, near=starts), seed)
    losses = objective.on(validation.unit_by_unit()).losses(optimum.position[owners][None], np.arange(len(owners)))[0]
    # A loss is a unit's score times its weight in a fit, and weights average one for each decision.
    by_unit: Doubles = losses / validation.weights * validation.weights.sum() / validation.size
    return by_unit
