"""The posterior of a hierarchy with up to three parameters, from one table of everybody's likelihood on a grid.

Between the grid's nodes a likelihood is taken to be linear, so its mean under any normal population is a weighted sum
of the table. The population itself is then drawn by importance sampling, which needs no further replay.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import special

from evaluation.fitting.hierarchy.posterior import SPREAD_PRIOR, TAILS, Losses, Posterior
from limited_info_envs.core.compiled import Doubles, Floats

_NODES = {1: (32, 64, 128), 2: (16, 28, 48), 3: (10, 18, 28)}
"""For each parameter, in three passes. Each pass puts them where the one before found people to be."""
_MOST_CELLS, _CHUNK_CELLS = 40_000_000, 500_000
_EVEN = 0.25
"""The share of nodes that stay evenly spread."""
_TRIAL_DRAWS, _DRAWS, _MOST_ROUNDS, _ENOUGH = 400, 2000, 12, 400
_FREEDOM, _WIDER = 6, 1.1
_FEWEST = 6
"""Effective draws for each number of the population, to learn a proposal from."""
_FAINTEST_LOG, _FAINTEST_WEIGHT = -35, 1e-21
"""Their product stays clear of the subnormal numbers, which are very slow."""
_RESOLVED, _MOSTLY = 2.5, 0.9
"""The grid is fine enough if most people's posteriors spread over this many nodes of each parameter."""


class _Sample(NamedTuple):
    population: Doubles
    """(draw, 2 x slot)"""
    means: Doubles
    """(draw, person): each person's likelihood, averaged over that population."""
    log_weights: Doubles

    def weights(self, power: float = 1) -> Doubles:
        weights: Doubles = special.softmax(power * self.log_weights)
        return weights

    def size(self, power: float = 1) -> float:
        """The number of equally weighted draws that would be as precise."""
        return float(1 / (self.weights(power) ** 2).sum())


class _Table:
    def __init__(self, losses: Losses, nodes: list[Doubles], people: int) -> None:
        self.nodes, points = nodes, np.stack(np.meshgrid(*nodes, indexing="ij"), axis=-1).reshape(-1, 1, len(nodes))
        chunks = np.array_split(points, -(-len(points) * people // _CHUNK_CELLS))
        found = np.concatenate([losses(each.repeat(people, axis=1)) for each in chunks])
        self.likelihoods = np.exp(np.maximum(found.min(axis=0) - found, _FAINTEST_LOG), dtype=np.float32)

    def sample(self, population: Doubles, log_density: Doubles) -> _Sample:
        """Weighs draws that came from a proposal of this density."""
        centre, spread = np.split(population, 2, axis=1)
        possible = ((centre >= 0) & (centre <= 1) & (spread > 0)).all(axis=1)
        means = np.concatenate([self._masses(each) @ self.likelihoods for each in self._chunks(population[possible])])
        log_prior = -(spread[possible] ** 2).sum(axis=1) / (2 * SPREAD_PRIOR**2)
        return _Sample(
            population[possible], means, np.log(means).sum(axis=1, dtype=float) + log_prior - log_density[possible]
        )

    def marginals(self, sample: _Sample) -> list[Doubles]:
        """For each slot, everybody's posterior (node, person)."""
        shares = sample.weights()[:, None] / sample.means
        shares = (shares / shares.max(axis=0)).clip(1e-12).astype(np.float32)
        total = sum(
            self._masses(each).T @ own
            for each, own in zip(self._chunks(sample.population), self._chunks(shares), strict=True)
        )
        joint, slots = (
            (total * self.likelihoods.astype(float)).reshape(*map(len, self.nodes), -1),
            range(len(self.nodes)),
        )
        found = [joint.sum(axis=tuple(other for other in slots if other != slot)) for slot in slots]
        return [each / each.sum(axis=0) for each in found]

    def _chunks(self, by_draw: np.ndarray) -> list[np.ndarray]:
        return np.array_split(by_draw, -(-len(by_draw) * len(self.likelihoods) // _CHUNK_CELLS) or 1)

    def _masses(self, population: Doubles) -> Floats:
        """(draw, point): the share of each population that counts toward each point. The ends take the tails."""
        by_slot = []
        for nodes, centre, spread in zip(self.nodes, *np.split(population.T[..., None], 2), strict=True):
            standard = (nodes - centre) / spread
            shortfall = spread * (standard * special.ndtr(standard) + np.exp(-(standard**2) / 2) / np.sqrt(2 * np.pi))
            below = np.diff(shortfall) / np.diff(nodes)
            by_slot.append(
                np.diff(below, prepend=0, append=1).clip(_FAINTEST_WEIGHT ** (1 / len(self.nodes))).astype(np.float32)
            )
        return reduce(lambda one, other: (one[:, :, None] * other[:, None]).reshape(len(one), -1), by_slot)


def by_quadrature(losses: Losses, bounds: Doubles, people: int, random: np.random.Generator) -> Posterior | None:
    """Within ``bounds`` (2, slot). It is ``None`` where a grid cannot be fine enough, or the draws are too uneven."""
    slots = bounds.shape[1]
    if slots not in _NODES or _NODES[slots][-1] ** slots * people > _MOST_CELLS:
        return None
    table = _Table(losses, list(np.linspace(bounds[0], bounds[1], _NODES[slots][0]).T), people)
    spreads = np.abs(random.normal(0, SPREAD_PRIOR, (_TRIAL_DRAWS, slots)))
    sample = table.sample(
        np.hstack([random.random(spreads.shape), spreads]), -(spreads**2).sum(axis=1) / (2 * SPREAD_PRIOR**2)
    )
    for count in _NODES[slots][1:]:
        sample = _closer(table, sample, random)
        table = _Table(
            losses, [_placed(*each, count) for each in zip(table.nodes, table.marginals(sample), strict=True)], people
        )
    sample = _closer(table, sample, random)
    for draws in (_DRAWS, 4 * _DRAWS):
        if (sample := table.sample(*_proposed(sample, draws, random))).size() >= _ENOUGH:
            break
    marginals = table.marginals(sample)
    # Mass on an end is that of people beyond it, which needs no finer grid.
    resolved = [(1 / (each[1:-1] ** 2).sum(axis=0).clip(1e-9) >= _RESOLVED).mean() for each in marginals]
    if sample.size() < _ENOUGH or min(resolved) < _MOSTLY:
        return None
    weights = sample.weights()
    pulls = np.log(sample.means).T.astype(float) @ (
        weights[:, None] * (sample.population - weights @ sample.population)
    )
    drawn = np.searchsorted(np.cumsum(weights)[:-1], (np.arange(4 * _DRAWS) + 0.5) / (4 * _DRAWS))
    summaries = [_summary(*each) for each in zip(table.nodes, marginals, strict=True)]
    return Posterior(sample.population[drawn], np.stack(summaries, axis=-1), pulls, sample.size() ** -0.5)


def _closer(table: _Table, sample: _Sample, random: np.random.Generator) -> _Sample:
    """Draws again around the last ones, until their weights are even enough to need no tempering."""
    for _ in range(_MOST_ROUNDS):
        sample = table.sample(*_proposed(sample, _TRIAL_DRAWS, random))
        if sample.size() > 2 * _FEWEST * sample.population.shape[1]:
            break
    return sample


def _proposed(sample: _Sample, draws: int, random: np.random.Generator) -> tuple[Doubles, Doubles]:
    """Draws from a Student's t around the sample, and their log density. Uneven weights are tempered first."""
    size = sample.population.shape[1]
    weights = sample.weights(next((each for each in 0.7 ** np.arange(60) if sample.size(each) >= _FEWEST * size), 0))
    root = np.linalg.cholesky(np.cov(sample.population.T, aweights=weights) + 1e-12 * np.eye(size))
    standard = random.normal(size=(draws, size)) / np.sqrt(random.chisquare(_FREEDOM, (draws, 1)) / _FREEDOM)
    log_density = -(_FREEDOM + size) / 2 * np.log1p((standard**2).sum(axis=1) / _FREEDOM)
    return weights @ sample.population + _WIDER * standard @ root.T, log_density


def _placed(nodes: Doubles, marginal: Doubles, count: int) -> Doubles:
    """New nodes, as dense as the square root of how densely people lie."""
    mass, widths = marginal.mean(axis=1), np.diff(nodes)
    mass[[0, -1]] = np.minimum(mass[[0, -1]], mass[[1, -2]])
    wanted = np.sqrt((mass[1:] + mass[:-1]) * widths)
    wanted = (1 - _EVEN) * wanted / wanted.sum() + _EVEN * widths / widths.sum()
    placed: Doubles = np.interp(np.linspace(0, 1, count), np.append(0, np.cumsum(wanted)), nodes)
    return placed


def _summary(nodes: Doubles, marginal: Doubles) -> Doubles:
    """(3, person). A node's mass lies between the midpoints beside it, and that of an end on the end itself."""
    edges = np.concatenate([nodes[[0, 0]], (nodes[1:-2] + nodes[2:-1]) / 2, nodes[[-1, -1]]])
    tails = [np.interp(TAILS, np.append(0, np.cumsum(each)), edges) for each in marginal.T]
    return np.vstack([nodes @ marginal, np.transpose(tails)])
