"""Which estimator serves which model."""

from functools import singledispatch

from baseline_learners import Hierarchy, Learner, Mixture, Varying
from baseline_learners.core.learner import has_own_fit
from baseline_learners.core.parameters import Scale
from baseline_learners.populations.noise_levels import NoiseLevels
from evaluation.fitting.effects import Effects
from evaluation.fitting.estimates import Estimated
from evaluation.fitting.estimator import Estimator
from evaluation.fitting.hierarchy.estimate import HierarchyEstimator
from evaluation.fitting.mixture.estimate import MixtureEstimator
from evaluation.fitting.noise.estimate import NoiseEstimator
from evaluation.fitting.objective import Objective
from evaluation.fitting.own_method import OwnMethod
from evaluation.fitting.searched import Search


def estimator_for(model: Learner) -> Estimator[Learner]:
    return OwnMethod(model) if has_own_fit(model) else _library_estimator(model)


def estimate(objective: Objective, seed: int, intervals: bool = False, scale: Scale | None = None) -> list[Estimated]:
    return estimator_for(objective.learner).estimate(objective, seed, intervals, scale)


@singledispatch
def _library_estimator(model: Learner) -> Estimator[Learner]:
    return Search(model)


@_library_estimator.register
def _with_effects(model: Varying) -> Effects:
    return Effects(model, _library_estimator(model.centre) if isinstance(model.learner, Hierarchy) else Search(model))


_library_estimator.register(NoiseLevels, NoiseEstimator)
_library_estimator.register(Mixture, MixtureEstimator)
_library_estimator.register(Hierarchy, HierarchyEstimator)
