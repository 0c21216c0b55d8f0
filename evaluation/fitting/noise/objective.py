"""The likelihood of people whose parameter of noise is log-normal, with each person's own value integrated out.

The integral is a sum over evenly spaced normal deviates. For a smooth peak that is exact to many digits, as soon as the
spacing is not much wider than the peak.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from baseline_learners.populations.hierarchy import spread_of
from baseline_learners.populations.population import width
from evaluation.fitting.objective import RULED_OUT, Local, Objective
from evaluation.fitting.people import PersonObjective, as_one_person, person_by_person, without_own
from evaluation.scores.histories import spans
from limited_info_envs.core.compiled import Doubles, Indices

_REACH, _MOST_NODES = 4, 161
_SPACING = 1.5
"""In standard deviations of the narrowest peak that a person's choices can give."""
_INFORMATION = 0.5
"""About the most that one decision tells about the logarithm of a precision."""
_SLIGHT = 1e-3
"""A node with less of a person's posterior than this has no say in slopes."""
_PAIRS_A_PASS = 20_000


class _Pairs(NamedTuple):
    """A row for each person in each of some cases, with the cases in rising order."""

    case: Indices
    person: Indices
    position: Doubles
    """(pair, the rule's slot)"""
    spread: Doubles
    """In positions."""
    deviates: Doubles
    """(node,)"""


@dataclass(frozen=True)
class NoiseObjective(Objective):
    noise: str = ""

    def losses(self, positions: Doubles, parts: Indices) -> Doubles:
        flat = positions.reshape(-1, positions.shape[-1])
        losses = np.zeros(len(flat))
        for pairs in self._pairs(flat, np.tile(parts, len(positions))):
            losses += np.bincount(pairs.case, self._integrated(pairs)[0], len(flat))
        return np.fmin(losses, RULED_OUT).reshape(positions.shape[:2])

    def local(self, positions: Doubles, parts: Indices) -> Local:
        cases, slots = positions.shape
        total = Local(np.zeros(cases), np.zeros((cases, slots)), np.zeros((cases, slots, slots)))
        for pairs in self._pairs(positions, parts):
            for whole, by_pair in zip(total, self._local_of_each(pairs), strict=True):
                np.add.at(whole, pairs.case, by_pair)
        # Near 0 the loss goes with the square of the spread, so there its slope is also a curvature.
        place, spreads = self._spread_slot, self._spreads(positions) / self._spread_width
        total.curvature[:, place, place] += np.maximum(total.slope[:, place], 0) / spreads
        return total._replace(loss=np.fmin(total.loss, RULED_OUT))

    def from_rule(self, positions: Doubles, spread: float) -> Doubles:
        """Where the rule's own ``positions`` (case, slot) lie here, with this ``spread``."""
        return np.insert(positions, self._spread_slot, spread / self._spread_width, axis=1)

    def _integrated(self, pairs: _Pairs) -> tuple[Doubles, Doubles]:
        """Each pair's loss, and its posterior (node, pair)."""
        nodes = np.repeat(pairs.position[None], len(pairs.deviates), axis=0)
        nodes[..., self._noise_slot] += pairs.deviates[:, None] * pairs.spread
        joint = special.log_softmax(-(pairs.deviates**2) / 2)[:, None] - self._people.losses(nodes, pairs.person)
        top = joint.max(axis=0)
        weights = np.exp(joint - top)
        return -top - np.log(weights.sum(axis=0)), weights / weights.sum(axis=0)

    def _local_of_each(self, pairs: _Pairs) -> Local:
        """A slope is the posterior mean of the slopes at the nodes. The curvature is as if the peak were normal."""
        (loss, posterior), noise = self._integrated(pairs), self._noise_slot
        pair, node = np.nonzero(posterior.T > _SLIGHT)
        positions, starts = pairs.position[pair], np.flatnonzero(np.diff(pair, prepend=-1))
        positions[:, noise] += pairs.deviates[node] * pairs.spread[pair]
        at_nodes, weights = self._people.local(positions, pairs.person[pair]), posterior[node, pair]
        weights /= np.add.reduceat(weights, starts)[pair]
        slope = np.add.reduceat(weights[:, None] * at_nodes.slope, starts)
        curvature = np.add.reduceat(weights[:, None, None] * at_nodes.curvature, starts)
        curvature = without_own(curvature, np.array([noise]), pairs.spread[:, None])

        stretch, place = self._spread_width / self._noise_width, self._spread_slot
        of_spread = np.add.reduceat(weights * pairs.deviates[node] * at_nodes.slope[:, noise], starts) * stretch
        whole = np.insert(np.insert(curvature, place, 0, axis=1), place, 0, axis=2)
        whole[:, place, place] = 2 * (stretch * pairs.spread * curvature[:, noise, noise]) ** 2
        return Local(loss, np.insert(slope, place, of_spread, axis=1), whole)

    def _pairs(self, positions: Doubles, parts: Indices) -> Iterator[_Pairs]:
        """Cases with like spreads go together, since a wider spread needs more nodes."""
        by_part, firsts, counts, decisions = self._roster
        spreads, of_rule = self._spreads(positions), np.delete(positions, self._spread_slot, axis=1)
        needed = _REACH / _SPACING * np.sqrt(1 + spreads**2 * _INFORMATION * decisions)
        halves = np.minimum(np.ceil(1.25 ** np.ceil(np.log(needed) / np.log(1.25))), _MOST_NODES // 2).astype(int)
        for half in np.unique(halves):
            cases = np.flatnonzero(halves == half)
            case, person = (
                cases.repeat(counts[parts[cases]]),
                by_part[spans(firsts[parts[cases]], counts[parts[cases]])],
            )
            for first in range(0, len(case), _PAIRS_A_PASS):
                some, deviates = slice(first, first + _PAIRS_A_PASS), np.linspace(-_REACH, _REACH, 2 * half + 1)
                own = case[some]
                yield _Pairs(own, person[some], of_rule[own], spreads[own] / self._noise_width, deviates)

    def _spreads(self, positions: Doubles) -> Doubles:
        """At exactly 0 the loss would have no slope, and a descent could not leave. So 0 stands for 0.01."""
        spreads = positions[:, self._spread_slot] * self._spread_width
        lifted: Doubles = spreads + 0.01 * np.exp(-spreads / 0.05)
        return lifted

    @cached_property
    def _people(self) -> PersonObjective:
        return person_by_person(as_one_person(self), [self.noise])

    @cached_property
    def _roster(self) -> tuple[Indices, Indices, Indices, int]:
        """The people in the order of their parts, each part's first and its count, and the most decisions of one."""
        part, decisions = np.zeros((2, len(self._people.score.parts)), int)
        for whole, each in zip(self.score.histories, self._people.score.histories, strict=True):
            part[each.part] = whole.part
            np.add.at(decisions, each.part.repeat(each.length), each.scored)
        counts = np.bincount(part, minlength=len(self.score.parts))
        return part.argsort(kind="stable"), np.cumsum(counts) - counts, counts, int(decisions.max())

    @property
    def _noise_slot(self) -> int:
        return self._people.names.index(self.noise)

    @property
    def _spread_slot(self) -> int:
        return self.names.index(spread_of(self.noise))

    @property
    def _noise_width(self) -> float:
        return width(self.ranges[0, self.noise])

    @property
    def _spread_width(self) -> float:
        return width(self.ranges[0, spread_of(self.noise)])
