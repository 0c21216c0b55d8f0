"""Draws from the posterior of a hierarchy, by Markov chains that run side by side in lanes.

Everything is a position in a parameter's range, from 0 to 1. People's positions are normal around the ``centre``, which
is uniform in the range beforehand, with a ``spread`` that is half-normal.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from limited_info_envs.core.compiled import Doubles

SPREAD_PRIOR = 0.25
_BLOCKS = (40, 60, 100, 200, 400, 800, 1600)
_WARMING = 2
_PRECISE = 0.06
"""The chains stop once the error of each posterior mean is below this share of its standard deviation."""
_KEPT, _FROM_POPULATION = 50, 0.35


class Draws(NamedTuple):
    centre: Doubles
    """(draw, slot), like the spread."""
    spread: Doubles
    people: Doubles
    """(draw, person, slot), of fewer draws."""
    error: float
    """The largest error of a posterior mean, as a share of its standard deviation."""


class Sampler:
    """Metropolis within Gibbs, for a ``shape`` of so many chains and people.

    ``losses`` maps positions (chain, person, slot) to minus the log-likelihoods (chain, person). ``information`` maps
    positions (person, slot) to the sum of Fisher's matrices, which only sets the size of steps.
    """

    def __init__(
        self,
        losses: Callable[[Doubles], Doubles],
        information: Callable[[Doubles], Doubles],
        start: Doubles,
        shape: tuple[int, int],
        random: np.random.Generator,
    ) -> None:
        (chains, people), slots = shape, len(start)
        self._losses, self._information, self._random = losses, information, random
        self.centre = random.normal(start, 0.05, (chains, 1, slots)).clip(0.01, 0.99)
        self.spread = random.lognormal(np.log(0.08), 0.4, (chains, 1, slots))
        self.people = random.normal(self.centre, self.spread, (chains, people, slots))
        self.loss, self._boldness = losses(self.people), 1.0

    def run(self) -> Draws:
        """Blocks grow, and each tunes the moves for the next, until one is precise enough. Only that one is kept."""
        seen, spread = self.people, self.spread[:, 0]
        for number, length in enumerate(_BLOCKS):
            self._tune(seen, spread.mean(axis=0))
            population, kept, accepted = [], [], 0.0
            for step in range(length):
                self._move_people()
                self._redraw_population()
                accepted += self._move_all() / length
                population.append(np.concatenate([self.centre, self.spread], axis=-1)[:, 0])
                if step % -(-length // _KEPT) == 0:
                    kept.append(self.people.copy())
            self._boldness *= np.clip(accepted / 0.3, 0.3, 2)
            seen, draws = np.concatenate(kept), np.array(population)
            centre, spread = np.split(draws.reshape(-1, draws.shape[-1]), 2, axis=1)
            halves = draws.reshape(2, length // 2, *draws.shape[1:]).mean(axis=1).reshape(-1, draws.shape[-1])
            error = float((halves.std(axis=0, ddof=1) / np.sqrt(len(halves)) / draws.std(axis=(0, 1))).max())
            if number >= _WARMING and error < _PRECISE:
                break
        return Draws(centre, spread, seen, error)

    def _tune(self, seen: Doubles, spread: Doubles) -> None:
        """To people's positions (draw, person, slot) and the mean spread."""
        slots, means = len(spread), seen.mean(axis=0)
        standard = (seen - means) / spread
        covariance = np.einsum("dpi,dpj->pij", standard, standard) / len(standard)
        self._person_steps = np.linalg.cholesky(covariance + 1e-4 * np.eye(slots)) * 2.4 / np.sqrt(slots)
        information = self._information(means) + np.eye(slots) / SPREAD_PRIOR**2
        self._centre_steps, self._spread_steps = (
            np.linalg.cholesky(np.linalg.inv(information)),
            information.diagonal() ** -0.5,
        )

    def _accepts(self, gain: Doubles) -> np.ndarray:
        return self._random.exponential(size=gain.shape) > -gain

    def _move_people(self) -> None:
        """Each either steps from where they are, or is drawn afresh from the population."""
        noise, chance = self._random.normal(size=self.people.shape), self._random.random((*self.loss.shape, 1))
        now, afresh = (self.people - self.centre) / self.spread, chance < _FROM_POPULATION
        tried = np.where(afresh, noise, now + chance * np.einsum("pij,cpj->cpi", self._person_steps, noise))
        people = self.centre + self.spread * tried
        loss = self._losses(people)
        accepted = self._accepts(self.loss - loss + np.where(afresh, 0, now**2 - tried**2).sum(axis=-1) / 2)
        self.people[accepted], self.loss[accepted] = people[accepted], loss[accepted]

    def _redraw_population(self) -> None:
        """Given the people. Each draw is from the conditional under a flat prior, which the true prior then accepts."""
        count = self.people.shape[1]
        centre = self._random.normal(self.people.mean(axis=1, keepdims=True), self.spread / np.sqrt(count))
        self.centre = np.where((centre >= 0) & (centre <= 1), centre, self.centre)
        squares = ((self.people - self.centre) ** 2).sum(axis=1, keepdims=True)
        spread = np.sqrt(squares / self._random.chisquare(count - 1, squares.shape))
        self.spread = np.where(self._accepts((self.spread**2 - spread**2) / (2 * SPREAD_PRIOR**2)), spread, self.spread)

    def _move_all(self) -> float:
        """The population moves and takes its people along, which frees it where their choices say little."""
        shape = self.centre.shape
        size = self._boldness * self._random.uniform(0.3, 1.7, (len(self.centre), 1, 1)) * 2 / np.sqrt(2 * shape[-1])
        centre = self.centre + size * self._random.normal(size=shape) @ self._centre_steps.T
        signed = self.spread + size * self._random.normal(size=shape) * self._spread_steps
        people = centre + signed * (self.people - self.centre) / self.spread
        loss = self._losses(people)
        gain = (self.loss - loss).sum(axis=1) + (self.spread**2 - signed**2).sum(axis=(1, 2)) / (2 * SPREAD_PRIOR**2)
        accepted = self._accepts(gain) & ((centre >= 0) & (centre <= 1)).all(axis=(1, 2))
        self.centre[accepted], self.spread[accepted] = centre[accepted], np.abs(signed[accepted])
        self.people[accepted], self.loss[accepted] = people[accepted], loss[accepted]
        return float(accepted.mean())
