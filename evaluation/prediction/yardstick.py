"""How far a learner's own play is from people's."""

import numpy as np
import pandas as pd

from baseline_learners.core.names import LearnerLike
from evaluation.data.dataset import Dataset
from evaluation.prediction.evidence import distance, in_blocks, moments_of
from evaluation.simulation.runs import simulate
from limited_info_envs.core.compiled import Doubles

_PLAYERS = 1000


def distance_in(data: Dataset, treatment: str, counts: Doubles) -> Doubles:
    """For play with these ``counts`` (..., stage, role, action).

    Rounds are cut into four blocks. There is one where matches end at random, or only overall shares are known.
    """
    design = data.designs[treatment]
    is_pooled = design.protocol.continuation is not None or data.frequencies is not None
    people = in_blocks(moments_of(data, treatment).counts[0], is_pooled)
    return distance(in_blocks(counts, is_pooled), people, design.game.ordered)


def distances(data: Dataset, learner: LearnerLike, seed: int = 0) -> pd.Series:
    """By treatment. The learner is taken as it is, so the caller must see that it never saw these data."""
    found = {}
    for treatment, design in data.designs.items():
        played = simulate(design, learner, runs=max(_PLAYERS // len(design.agents), 1), seed=seed, workers=1)
        found[treatment] = float(distance_in(data, treatment, played.counts.sum(axis=0, dtype=np.float64)))
    return pd.Series(found)
