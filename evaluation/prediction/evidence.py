"""What is known of how people played a design, as gaps that simulated play should close."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from evaluation.data.dataset import Dataset
from evaluation.prediction.moments import Moments, of_people
from limited_info_envs import Design
from limited_info_envs.core.compiled import Doubles, Mask

BLOCKS = 4
_POINTS = 10
"""At which the distribution of ordered actions is compared."""
_OF_FIRST, _OF_LATE_OPENINGS, _OF_REPEATS, _OF_DISPERSION = 0.15, 0.3, 0.25, 0.25
"""Their weights beside the distance, which has 1."""


class Evidence(NamedTuple):
    design: Design
    summary: Callable[[Moments], Doubles]
    """(candidate, number)"""
    observed: Doubles
    weights: Doubles
    """Of each number's absolute gap."""


def in_blocks(counts: Doubles, is_pooled: bool) -> Doubles:
    """(..., block, role, action) from (..., stage, role, action)."""
    stages = counts.shape[-3]
    block = np.arange(stages) * BLOCKS // stages * (not is_pooled)
    return np.moveaxis(np.tensordot(np.arange(BLOCKS)[:, None] == block, counts, (1, -3)), 0, -3)


def shares(counts: Doubles) -> Doubles:
    found: Doubles = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-9)
    return found


def distance(predicted: Doubles, people: Doubles, ordered: bool) -> Doubles:
    """Between counts (..., block, role, action), as a mean over people's decisions.

    For ordered actions it is the earth mover's distance as a share of their range. Otherwise it is the total variation.
    """
    gap = shares(predicted) - shares(people)
    each = np.abs(gap.cumsum(axis=-1)).sum(axis=-1) / (gap.shape[-1] - 1) if ordered else np.abs(gap).sum(axis=-1) / 2
    found: Doubles = (each * people.sum(axis=-1)).sum(axis=(-1, -2)) / people.sum()
    return found


def moments_of(data: Dataset, treatment: str) -> Moments:
    """Overall frequencies count as a single stage."""
    design = data.designs[treatment]
    if data.frequencies is None:
        return of_people(data.choices[data.choices["treatment"] == treatment], design)
    rows = data.frequencies[data.frequencies["treatment"] == treatment]
    counts = np.zeros((1, 3, design.game.role_count, max(design.game.actions)))
    counts[0, 0, rows["role"], rows["action"]] = rows["share"]
    return Moments(counts[:, :1], counts[:, 1:], np.zeros((1, 2, 2)), np.full(1, np.nan))


def evidence_in(data: Dataset) -> Iterator[Evidence]:
    """For each treatment with a design."""
    for treatment, design in data.designs.items():
        people = moments_of(data, treatment)
        recorded = people.counts.sum(axis=-1, keepdims=True) > 0
        summary = _Summary(design.game.ordered, data.frequencies is not None, recorded)
        blocks = in_blocks(people.counts, summary.is_pooled)[0].sum(axis=-1)
        openings = people.openings[0].sum(axis=-1)
        openings *= np.array([[_OF_FIRST], [_OF_LATE_OPENINGS]]) / np.maximum(openings.sum(axis=1, keepdims=True), 1)
        points = summary.points(people.counts).shape[-1]
        weights = (
            np.vstack([blocks / blocks.sum(), openings]).repeat(points) / (points if design.game.ordered else 2),
            _OF_REPEATS / 2 * (people.repeats[0, :, 0] > 0),
            _OF_DISPERSION * np.isfinite(people.dispersion),
        )
        yield Evidence(design, summary.of, summary.of(people)[0], np.concatenate(weights))


class _Summary(NamedTuple):
    ordered: bool
    is_pooled: bool
    recorded: Mask
    """Where people chose at all. A pilot may have stopped before the end of its game."""

    def of(self, found: Moments) -> Doubles:
        stages = np.concatenate([in_blocks(found.counts * self.recorded, self.is_pooled), found.openings], axis=1)
        repeats = found.repeats[..., 1] / np.maximum(found.repeats[..., 0], 1)
        return np.column_stack([self.points(stages).reshape(len(stages), -1), repeats, np.nan_to_num(found.dispersion)])

    def points(self, counts: Doubles) -> Doubles:
        if not self.ordered:
            return shares(counts)
        steps = counts.shape[-1] - 1
        places = np.unique(((np.arange(_POINTS) + 0.5) * steps / _POINTS).astype(int))
        return shares(counts).cumsum(axis=-1)[..., places]
