"""The posterior of a hierarchy with any number of parameters, by Markov chains that run side by side in lanes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evaluation.fitting.hierarchy.likelihood import Likelihood
from evaluation.fitting.hierarchy.posterior import SPREAD_PRIOR, TAILS, Posterior
from limited_info_envs.core.compiled import Doubles, Mask

_WARMING, _KEPT, _FROM_POPULATION = (40, 60), 50, 0.35
_GROUPS = 8
_NUDGE = 1e-3


class _Block(NamedTuple):
    """What the chains went through. The chain is the second axis of the first two, and the first of the rest."""

    population: Doubles
    kept: Doubles
    """People's positions at some of the steps."""
    sums: Doubles
    """(chain, 2, person, slot): the mean of people's distances from the centre, and of their squares."""
    slopes: Doubles
    """(chain, person, common slot): the mean slopes of people's log-likelihoods, with their own mean values held."""


class Chains:
    """Metropolis within Gibbs, from a ``start`` (slot,) at which everybody is alike."""

    def __init__(self, likelihood: Likelihood, start: Doubles, chains: int, random: np.random.Generator) -> None:
        self._likelihood, self._random, slots = likelihood, random, len(likelihood.own)
        self._carried, self._extremes = likelihood.shifts
        self.centre = random.normal(start[likelihood.own], 0.05, (chains, 1, slots)).clip(0.01, 0.99)
        self.spread = random.lognormal(np.log(0.08), 0.4, (chains, 1, slots))
        self.people = random.normal(self.centre, self.spread, (chains, likelihood.people, slots))
        self.common = np.tile(start[likelihood.common], (chains, 1, 1))
        too_far = ~self._is_possible(self.centre, self.common).all(axis=2, keepdims=True)
        self.common[too_far & self._extremes.any(axis=(0, 1))] = 0.5
        self.loss, self._boldness = likelihood.losses(self.people, self.common), np.ones(2)

    def posteriors(self, lengths: tuple[int, ...], bounds: Doubles) -> Iterator[tuple[Posterior, list[Posterior]]]:
        """After each of ever longer blocks: what it found, and what it found without each group of its chains.

        Each block tunes the moves for the next.
        """
        seen = self.people[None]
        for number, length in enumerate((*_WARMING, *lengths)):
            self._tune(seen.reshape(-1, *self.people.shape[1:]))
            block = self._run(length)
            seen, chains = block.kept, np.arange(len(self.people))
            if number >= len(_WARMING):
                groups = [self._posterior(block, chains[chains % _GROUPS != each], bounds) for each in range(_GROUPS)]
                yield self._posterior(block, chains, bounds), groups

    def _run(self, length: int) -> _Block:
        population, kept, slopes = [], list[Doubles](), []
        accepted, sums = np.zeros(2), np.zeros((len(self.people), 2, *self.people.shape[1:]))
        for step in range(length):
            self._move_people()
            self._redraw_population()
            accepted += self._move_all(), self._move_common()
            population.append(np.concatenate([self.centre, self.spread, self.common], axis=-1)[:, 0])
            apart = self.people - self.centre
            sums[:, 0] += apart
            sums[:, 1] += apart**2
            if step % -(-length // _KEPT) == 0:
                kept.append(self.people.copy())
                slopes.append(self._common_slopes(_NUDGE * (-1) ** len(kept)))
        self._boldness *= np.clip(accepted / length / 0.3, 0.3, 2)
        return _Block(np.array(population), np.array(kept), sums / length, np.mean(slopes, axis=0))

    def _posterior(self, block: _Block, chains: np.ndarray, bounds: Doubles) -> Posterior:
        draws, slots = block.population[:, chains], self.centre.shape[-1]
        flat, within = draws.reshape(-1, draws.shape[-1]), block.kept[:, chains].clip(*bounds)
        people = np.array([within.mean(axis=(0, 1)), *np.quantile(within, TAILS, axis=(0, 1))])
        halves = draws.reshape(2, -1, *draws.shape[1:]).mean(axis=1).reshape(-1, draws.shape[-1])
        error = float((halves.std(axis=0, ddof=1) / np.sqrt(len(halves)) / flat.std(axis=0).clip(1e-12)).max())
        # A person's pull is the slope of their likelihood, by Fisher's identity, times the posterior's covariance.
        variance, (apart, squares) = (flat[:, slots : 2 * slots] ** 2).mean(axis=0), block.sums[chains].mean(axis=0)
        of_common = np.einsum("ps,psc->pc", apart / variance, self._carried) + block.slopes[chains].mean(axis=0)
        slopes = np.hstack([apart / variance, squares / variance**1.5, of_common])
        return Posterior(flat, people, slopes @ np.cov(flat.T), error)

    def _tune(self, seen: Doubles) -> None:
        """To people's positions (draw, person, slot). Fisher's information only sets the size of steps."""
        spread, means, (slots, common) = self.spread.mean(axis=(0, 1)), seen.mean(axis=0), self._carried.shape[1:]
        standard = (seen - means) / spread
        covariance = np.einsum("dpi,dpj->pij", standard, standard) / len(standard)
        self._person_steps = np.linalg.cholesky(covariance + 1e-4 * np.eye(slots)).mT.copy() * 2.4 / np.sqrt(slots)
        each = self._likelihood.local(means, self.common.mean(axis=0)).curvature
        information = each.sum(axis=0) + np.eye(slots + common) / SPREAD_PRIOR**2
        self._joint_steps = np.linalg.cholesky(np.linalg.inv(information))
        self._spread_steps = information.diagonal()[:slots] ** -0.5
        along = np.concatenate([-self._carried, np.broadcast_to(np.eye(common), (len(each), common, common))], axis=1)
        uneven = (self._carried - self._carried.mean(axis=0)) / spread[:, None]
        of_common = (along.mT @ each @ along + uneven.mT @ uneven).sum(axis=0) + np.eye(common) / SPREAD_PRIOR**2
        self._common_steps = np.linalg.cholesky(np.linalg.inv(of_common))

    def _accepts(self, gain: Doubles) -> Mask:
        return self._random.exponential(size=gain.shape) > -gain

    def _is_possible(self, centre: Doubles, common: Doubles) -> Mask:
        """(chain, 1, slot): whether everybody's median lies in the range."""
        medians = centre + np.einsum("rsc,nc->nrs", self._extremes, common[:, 0] - 0.5)
        possible: Mask = ((medians >= 0) & (medians <= 1)).all(axis=1, keepdims=True)
        return possible

    def _move_people(self) -> None:
        """Each either steps from where they are, or is drawn afresh from the population."""
        noise, chance = self._random.normal(size=self.people.shape), self._random.random((*self.loss.shape, 1))
        now, afresh = (self.people - self.centre) / self.spread, chance < _FROM_POPULATION
        tried = np.where(afresh, noise, now + chance * (noise.swapaxes(0, 1) @ self._person_steps).swapaxes(0, 1))
        people = self.centre + self.spread * tried
        loss = self._likelihood.losses(people, self.common)
        of_prior = np.where(afresh[..., 0], 0, (now**2 - tried**2) @ np.full(now.shape[-1], 0.5))
        accepted = self._accepts(self.loss - loss + of_prior)
        self.people, self.loss = np.where(accepted[..., None], people, self.people), np.where(accepted, loss, self.loss)

    def _redraw_population(self) -> None:
        """Given the people. Each draw is from the conditional under a flat prior, which the true prior then accepts."""
        count = self.people.shape[1]
        summing = np.ones((1, count))  # A product is much faster than a sum over a middle axis.
        centre = self._random.normal(summing @ self.people / count, self.spread / np.sqrt(count))
        self.centre = np.where(self._is_possible(centre, self.common), centre, self.centre)
        squares = summing @ (self.people - self.centre) ** 2
        spread = np.sqrt(squares / self._random.chisquare(count - 1, squares.shape))
        self.spread = np.where(self._accepts((self.spread**2 - spread**2) / (2 * SPREAD_PRIOR**2)), spread, self.spread)

    def _move_all(self) -> float:
        """The population moves and takes its people along, which frees it where their choices say little."""
        chains, _, slots = self.centre.shape
        joint = len(self._joint_steps)
        size = self._boldness[0] * self._random.uniform(0.3, 1.7, (chains, 1, 1)) * 2 / np.sqrt(slots + joint)
        step = size * self._random.normal(size=(chains, 1, joint)) @ self._joint_steps.T
        signed = self.spread + size * self._random.normal(size=self.spread.shape) * self._spread_steps
        centre = self.centre + step[..., :slots]
        people = centre + signed * (self.people - self.centre) / self.spread
        of_prior = (self.spread**2 - signed**2).sum(axis=(1, 2)) / (2 * SPREAD_PRIOR**2)
        return self._try(centre, np.abs(signed), self.common + step[..., slots:], people, of_prior)

    def _move_common(self) -> float:
        """Effects move and people's own values make up for it, which frees them where those values are well known."""
        if not self.common.size:
            return 0.0
        size = self._boldness[1] * 2.4 / np.sqrt(self.common.shape[-1])
        step = size * self._random.normal(size=self.common.shape) @ self._common_steps.T
        back = np.einsum("psc,nc->nps", self._carried, step[:, 0])
        centre, people = self.centre - back.mean(axis=1, keepdims=True), self.people - back
        of_prior = (((self.people - self.centre) ** 2 - (people - centre) ** 2) / self.spread**2).sum(axis=(1, 2)) / 2
        return self._try(centre, self.spread, self.common + step, people, of_prior)

    def _try(self, centre: Doubles, spread: Doubles, common: Doubles, people: Doubles, of_prior: Doubles) -> float:
        """The share of chains that go there."""
        loss = self._likelihood.losses(people, common)
        possible = self._is_possible(centre, common).all(axis=(1, 2)) & (np.abs(common - 0.5) <= 0.5).all(axis=(1, 2))
        go = self._accepts((self.loss - loss).sum(axis=1) + of_prior) & possible
        self.centre[go], self.spread[go], self.common[go] = centre[go], spread[go], common[go]
        self.people[go], self.loss[go] = people[go], loss[go]
        return float(go.mean())

    def _common_slopes(self, nudge: float) -> Doubles:
        slopes = np.zeros((*self.loss.shape, self.common.shape[-1]))
        for slot, step in enumerate(nudge * np.eye(self.common.shape[-1])):
            there = self._likelihood.losses(self.people - self._carried @ step, self.common + step)
            slopes[..., slot] = (self.loss - there) / nudge
        return slopes
