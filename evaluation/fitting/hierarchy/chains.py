"""The posterior of a hierarchy with any number of parameters, by Markov chains that run side by side in lanes."""

from collections.abc import Callable

import numpy as np

from evaluation.fitting.hierarchy.posterior import SPREAD_PRIOR, TAILS, Losses, Posterior
from limited_info_envs.core.compiled import Doubles

_BLOCKS = (40, 60, 100, 200, 400, 800, 1600)
_WARMING = 2
_PRECISE = 0.06
"""The chains stop once the error of each posterior mean is below this share of its standard deviation."""
_KEPT, _FROM_POPULATION = 50, 0.35


class Chains:
    """Metropolis within Gibbs, for a ``shape`` of so many chains and people.

    ``information`` maps positions (person, slot) to the sum of Fisher's matrices, which only sets the size of steps.
    """

    def __init__(
        self,
        losses: Losses,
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

    def run(self, bounds: Doubles) -> Posterior:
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
        within, flat = seen.clip(*bounds), np.hstack([centre, spread])
        people = np.array([within.mean(axis=0), *np.quantile(within, TAILS, axis=0)])
        # A person's pull is the slope of their likelihood, by Fisher's identity, times the posterior's covariance.
        variance, apart = (spread**2).mean(axis=0), seen - centre.mean(axis=0)
        slopes = np.hstack([apart.mean(axis=0) / variance, (apart**2).mean(axis=0) / variance**1.5])
        return Posterior(flat, people, slopes @ np.cov(flat.T), error)

    def _tune(self, seen: Doubles, spread: Doubles) -> None:
        """To people's positions (draw, person, slot) and the mean spread."""
        slots, means = len(spread), seen.mean(axis=0)
        standard = (seen - means) / spread
        covariance = np.einsum("dpi,dpj->pij", standard, standard) / len(standard)
        self._person_steps = np.linalg.cholesky(covariance + 1e-4 * np.eye(slots)).mT.copy() * 2.4 / np.sqrt(slots)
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
        tried = np.where(afresh, noise, now + chance * (noise.swapaxes(0, 1) @ self._person_steps).swapaxes(0, 1))
        people = self.centre + self.spread * tried
        loss = self._losses(people)
        accepted = self._accepts(
            self.loss - loss + ~afresh[..., 0] * ((now**2 - tried**2) @ np.full(now.shape[-1], 0.5))
        )
        self.people, self.loss = np.where(accepted[..., None], people, self.people), np.where(accepted, loss, self.loss)

    def _redraw_population(self) -> None:
        """Given the people. Each draw is from the conditional under a flat prior, which the true prior then accepts."""
        count = self.people.shape[1]
        summing = np.ones((1, count))  # A product is much faster than a sum over a middle axis.
        centre = self._random.normal(summing @ self.people / count, self.spread / np.sqrt(count))
        self.centre = np.where((centre >= 0) & (centre <= 1), centre, self.centre)
        squares = summing @ (self.people - self.centre) ** 2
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
