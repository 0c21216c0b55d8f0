"""Fitting the generalist's reasoner to how people played, by its own play.

Each step simulates a cloud of candidates, regresses their summaries on their positions, and moves to the most probable
position under that straight-line picture. It is a Gauss-Newton method that needs no derivatives and averages out noise.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from baseline_learners import Generalist
from baseline_learners.networks.generalist.reasoner import Reasoner
from evaluation.prediction.evidence import Evidence
from evaluation.prediction.moments import Moments, of_play
from limited_info_envs import Design
from limited_info_envs.core.compiled import Doubles

EVIDENCE_WEIGHT = 60
_CANDIDATES, _FEWEST_PLAYERS, _MOST_PLAYERS = 128, 5, 96
_NEGLIGIBLE_GAP = 0.02
_FIRST_REACH, _LAST_REACH, _LONGEST_MOVE = 0.7, 0.3, 2.5
"""The size of the cloud, and of a step, in standard deviations of the prior."""


class Belief(NamedTuple):
    """A normal distribution of the reasoner's position."""

    mean: Doubles
    covariance: Doubles


class _Course(NamedTuple):
    reaches: Doubles
    """One for each step."""
    renewal: float
    """The weight of a step's slopes. They change slowly, so averaging them removes more noise than it adds error."""
    settled: int
    """How many of the last steps are averaged."""


def played(design: Design, positions: Doubles, players: int, seed: int) -> Moments:
    """``positions`` is (parameter, candidate). Each candidate gets at least so many ``players``."""
    candidate = np.arange(positions.shape[1]).repeat(-(-players // len(design.agents)))
    return of_play(design, Reasoner(positions[:, candidate]), candidate, seed)


def tuned(prior: Belief, evidence: Sequence[Evidence], steps: int, seed: int) -> Belief:
    """For the reasoner alone. The log-likelihood is taken to be minus `EVIDENCE_WEIGHT` times the weighted gaps."""
    course = _Course(np.geomspace(_FIRST_REACH, _LAST_REACH, steps), 0.5, max(steps // 3, 1))
    return _searched(prior, prior.mean, evidence, course, seed)


def tuned_within(whole: Generalist, prior: Belief, evidence: Sequence[Evidence], steps: int, seed: int) -> Belief:
    """So that the ``whole`` generalist fits. Its networks are taken to add to the reasoner's play what they add now."""
    shifted = []
    for each in evidence:
        players = _CANDIDATES * _players_for(each) // 2
        candidate = np.zeros(-(-players // len(each.design.agents)), np.int64)
        together = each.summary(of_play(each.design, whole, candidate, seed))
        alone = each.summary(played(each.design, whole.position[:, None], players, seed))
        shifted.append(each._replace(observed=each.observed - (together - alone)[0]))
    return _searched(prior, whole.position, shifted, _Course(np.full(steps, _LAST_REACH), 0.3, -(-steps // 2)), seed)


def _searched(prior: Belief, start: Doubles, evidence: Sequence[Evidence], course: _Course, seed: int) -> Belief:
    random, root = np.random.default_rng(seed), np.linalg.cholesky(prior.covariance)
    observed, weights = (np.concatenate([getattr(each, name) for each in evidence]) for name in ("observed", "weights"))
    place: Doubles = np.linalg.solve(root, start - prior.mean)
    places, slopes = [], np.zeros((len(prior.mean), len(observed)))
    for step, reach in enumerate(course.reaches):
        directions = np.linalg.qr(random.normal(size=(_CANDIDATES // 2, len(place))))[0] * np.sqrt(_CANDIDATES / 2)
        cloud = reach * np.vstack([directions, -directions])
        positions = (prior.mean + (place + cloud) @ root.T).T
        plays = (played(each.design, positions, _players_for(each), int(random.integers(2**62))) for each in evidence)
        found = np.hstack([each.summary(play) for each, play in zip(evidence, plays, strict=True)])
        slopes += (cloud.T @ found / (_CANDIDATES * reach**2) - slopes) * max(1 / (step + 1), course.renewal)
        move, curvature = _best_move(place, found.mean(axis=0) - observed, slopes, EVIDENCE_WEIGHT * weights)
        place = place + 0.7 * move * min(1, _LONGEST_MOVE / np.linalg.norm(move))
        places.append(place)
    settled = np.mean(places[-course.settled :], axis=0)
    return Belief(prior.mean + root @ settled, root @ np.linalg.solve(curvature, root.T))


def _players_for(evidence: Evidence) -> int:
    """More where the weight is high and play is cheap, which gives the least noise for the time."""
    design = evidence.design
    cost = design.protocol.expected_rounds * (1 + max(design.game.actions) / 10)
    worth = evidence.weights.sum() * np.sqrt(12 / cost)
    return int(np.clip(_MOST_PLAYERS * worth, _FEWEST_PLAYERS, _MOST_PLAYERS))


def _best_move(place: Doubles, gaps: Doubles, slopes: Doubles, weights: Doubles) -> tuple[Doubles, Doubles]:
    """By reweighted least squares. It also gives the curvature."""
    move: Doubles = np.zeros(len(place))
    for _ in range(5):
        weighted = slopes * weights / np.hypot(gaps + move @ slopes, _NEGLIGIBLE_GAP)
        curvature = weighted @ slopes.T + np.eye(len(place))
        move[:] = -np.linalg.solve(curvature, weighted @ gaps + place)
    return move, curvature
