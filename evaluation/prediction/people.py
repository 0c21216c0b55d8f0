"""Who plays in a prediction: the generalist, moved towards a pilot's people if there is one."""

from typing import NamedTuple

import numpy as np

from baseline_learners import Generalist
from baseline_learners.networks.generalist.shipped import shipped
from evaluation.data.dataset import Dataset, checked_dataset
from evaluation.prediction.evidence import evidence_in
from evaluation.prediction.rehearsal import POPULATIONS, check_size
from evaluation.prediction.tuning import Belief, tuned_within
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Doubles

_BETWEEN_STUDIES = 0.25
"""How far one laboratory's people are taken to lie from the usual, in standard deviations of the prior."""
_HALF_WEIGHT, _STEPS, _MOST_TREATMENTS = 20, 6, 24
"""A pilot with the first number of people counts half as much as a study."""


class People(NamedTuple):
    learner: Generalist
    populations: Doubles
    """(parameter, population): positions of the reasoner that are all plausible."""


def people_for(pilot: Dataset | None, left_out: str | None, seed: int) -> People:
    learner = Generalist(adapt=False) if left_out is None else Generalist(adapt=False, left_out=left_out)
    belief = _in_a_new_study(Belief(*shipped(left_out)[1:]))
    if pilot is not None:
        belief = _in_a_new_study(_given(checked_dataset(pilot), learner, belief, seed))
        learner = learner.replace(reasoner=belief.mean)
    steps = np.linalg.cholesky(belief.covariance) @ np.random.default_rng(seed).normal(
        size=(len(belief.mean), POPULATIONS // 2)
    )
    return People(learner, belief.mean[:, None] + np.hstack([steps, -steps]))


def _in_a_new_study(belief: Belief) -> Belief:
    return Belief(belief.mean, belief.covariance + _BETWEEN_STUDIES**2 * np.eye(len(belief.mean)))


def _given(pilot: Dataset, learner: Generalist, prior: Belief, seed: int) -> Belief:
    if lacking := [name for name in pilot.treatments if name not in pilot.designs]:
        raise InputError(
            f"a pilot needs the game that was played, which is not known for {listed(lacking)}; give game="
        )
    if pilot.frequencies is not None:
        raise InputError(f"a pilot needs people's choices, but {pilot.name} has only their overall frequencies")
    if len(pilot.designs) > _MOST_TREATMENTS:
        raise InputError(f"a pilot may have at most {_MOST_TREATMENTS} treatments; got {len(pilot.designs)}")
    for name, design in pilot.designs.items():
        check_size(name, design)
    people = len(pilot.choices[["session", "subject"]].drop_duplicates())
    weight = people / (people + _HALF_WEIGHT) / len(pilot.designs)
    evidence = [each._replace(weights=weight * each.weights) for each in evidence_in(pilot)]
    return tuned_within(learner, prior, evidence, _STEPS, seed)
