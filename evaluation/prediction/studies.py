"""The public studies as evidence about how people play a design."""

from functools import partial

import numpy as np

from baseline_learners.networks.generalist.shipped import study_behind
from evaluation.data.studies.catalog import DATASETS, load_dataset
from evaluation.prediction.evidence import Evidence, evidence_in, shares
from evaluation.prediction.moments import Moments
from evaluation.reproductions.chen_khoroshilov.implied import implied_scores, published_scores
from evaluation.reproductions.chen_khoroshilov.study import TREATMENTS, Treatment
from limited_info_envs.core.compiled import Doubles

SCORED_GAMES = {"cost_sharing": ("serial", "average"), "median_game": ("median",)}
"""Chen and Khoroshilov's two studies, of which only the scores of fitted rules are known."""
_ALONE = 0.5
"""The weight of a study without interaction, beside one of a game."""
_OF_A_SCORE = 1.0
"""A treatment's three scores then weigh about as much as all that is counted of another's choices."""
_MOST_TREATMENTS = 12


def evidence_of(study: str) -> list[Evidence]:
    """Its treatments count alike. It is empty if none can be simulated."""
    if study in SCORED_GAMES:
        found = [_scored(each) for each in TREATMENTS if each.game in SCORED_GAMES[study]]
    else:
        found = [each for name in DATASETS if study_behind(name) == study for each in evidence_in(load_dataset(name))]
        found = found[:: 1 if len(found) <= _MOST_TREATMENTS else 4]
    return [
        each._replace(weights=each.weights / len(found) * (_ALONE if each.design.game.players == 1 else 1))
        for each in found
    ]


def _scored(treatment: Treatment) -> Evidence:
    published = published_scores(treatment)
    return Evidence(treatment.env.design, partial(_implied, treatment), published, np.full(3, _OF_A_SCORE))


def _implied(treatment: Treatment, found: Moments) -> Doubles:
    return implied_scores(treatment, shares(found.counts))
