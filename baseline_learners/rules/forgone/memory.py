"""I-SAW's memory of what each option would have paid, and how it is exploited."""

from typing import Any

import numpy as np

from baseline_learners.core.choice.best_reply import leaders_of, one_leader
from limited_info_envs.core.compiled import Floats, Ints, Mask, Words, helper, kernel, lane_array
from limited_info_envs.core.packs import PACK, any_lane, as_int, larger, packs, smaller, where
from limited_info_envs.core.streams import scramble, splitmix64, to_uniform

CAPACITY = 500
"""The rounds kept. Past that they are a uniform sample of all rounds, so time and space a round stay constant."""

_ZEROS, _MEAN, _LATEST, _FIRST_KEPT = range(4)


class Memory:
    """To exploit is to draw mu past rounds, each the latest with probability rho and otherwise any, and to take the
    option with the largest (1 - omega) x its mean in those rounds + omega x its mean in all. Ties are broken evenly.

    ``traits`` is (3, lane): mu, rho and omega. ``state`` is that of the lanes' streams, which seed the draws but are
    not moved on: draw from them between one choice and the next.
    """

    def __init__(self, options: int, lanes: int) -> None:
        self.count: Ints = lane_array(lanes, np.int32)
        # Each lane reads rounds of its own, so here options lie side by side. Rows take up space once written.
        self._rows: Floats = np.zeros((_FIRST_KEPT + CAPACITY, lanes, options), np.float32)

    def forget(self, lanes: Mask) -> None:
        self.count[lanes], self._rows[_MEAN, lanes] = 0, 0

    def add(self, gains: Floats, state: Words, lanes: Mask) -> Floats:
        """Keep ``gains`` (option, lane) in these lanes. Returns their mean gap from the latest and the mean gains."""
        gaps: Floats = _add(self._rows, self.count, gains, state, lanes)
        return gaps

    def exploit(self, traits: Floats, state: Words, choices: Ints) -> None:
        """Replace each negative number of ``choices`` (lane,) with an option."""
        _exploit(self._rows, self.count, traits, state, choices)

    def shares(self, traits: Floats, state: Words, samples: int, spread: bool = False) -> Floats:
        """An unbiased estimate of `exploit`'s probabilities (option, lane): the options' shares of ``samples`` tries.

        With ``spread``, ``traits`` are upper bounds, below which each try draws its own.
        """
        shares: Floats = _shares(self._rows, self.count, traits, state, samples, np.float32(spread))
        return shares


@helper
def _place(state: Words, count: Ints, lane: int) -> Any:
    """Where the latest round is kept, if that is below `CAPACITY`: reservoir sampling."""
    if count[lane] <= CAPACITY:
        return np.int64(count[lane] - 1)
    bits = splitmix64(np.uint64(state[0, lane]) << np.uint64(32) | np.uint64(state[1, lane]), np.uint64(count[lane]))
    return np.int64(bits % np.uint64(count[lane]))


@kernel
def _add(rows: Floats, count: Ints, gains: Floats, state: Words, lanes: Mask) -> Floats:
    gaps = np.zeros(count.size, np.float32)
    for lane in range(count.size):
        if not lanes[lane]:
            continue
        count[lane] += 1
        place = _place(state, count, lane)
        row, share, gap = (
            _FIRST_KEPT + place if place < CAPACITY else _LATEST,
            np.float32(1) / np.float32(count[lane]),
            0.0,
        )
        for j in range(len(gains)):
            gain, mean = gains[j, lane], rows[_MEAN, lane, j]
            gap += abs(gain - rows[_LATEST, lane, j]) + abs(gain - mean)
            rows[_MEAN, lane, j] = mean + share * (gain - mean)
            rows[_LATEST, lane, j] = rows[row, lane, j] = gain
        gaps[lane] = gap / (2 * len(gains))
    return gaps


@helper
def _words(state: Words, count: Ints, lane: Any) -> Any:
    return scramble(state[0, lane] + scramble(state[1, lane], count[lane]), 1)


@helper
def _scratch(options: int) -> Any:
    """For one pack: the rows that it reads, its means and its scores."""
    return np.empty(PACK, np.uint32), np.empty((options, PACK), np.float32), np.empty((options, PACK), np.float32)


@helper
def _add_rows(rows: Floats, first: int, wanted: Any, picks: Words, totals: Floats) -> None:
    """Add the ``wanted`` row of each lane in the pack that begins at lane ``first``."""
    picks[next(packs(PACK))] = wanted
    for each in range(PACK):
        for j in range(len(totals)):
            totals[j, each] += rows[picks[each], np.uint64(min(first + each, rows.shape[1] - 1)), j]


@helper
def _score(rows: Floats, first: int, count: Any, mu: Any, rho: Any, omega: Any, word: Any, scratch: Any) -> Any:
    """Score the options on one sample. Returns the score that it takes to lead, and how many options have it."""
    (picks, means, scores), whole = scratch, next(packs(PACK))
    draws, draw = where(count > 0, as_int(mu) + (as_int(mu) < mu), 0), 0
    for j in range(len(scores)):
        scores[j, whole] = 0
    while any_lane(draws > draw):
        anywhere = _FIRST_KEPT + as_int(to_uniform(scramble(word, 2 * draw)) * smaller(count, CAPACITY))
        row = where(to_uniform(scramble(word, 2 * draw + 1)) < rho, _LATEST, anywhere)
        _add_rows(rows, first, where(draws > draw, row, _ZEROS), picks, scores)
        draw += 1
    weight = (1 - omega) / larger(draws, 1)
    for j in range(len(scores)):
        scores[j, whole] = weight * scores[j, whole] + omega * means[j, whole]
    return leaders_of(scores, whole)


@helper
def _load_means(rows: Floats, first: int, scratch: Any) -> None:
    picks, means, _ = scratch
    means[:] = 0
    _add_rows(rows, first, _MEAN, picks, means)


@kernel
def _exploit(rows: Floats, count: Ints, traits: Floats, state: Words, choices: Ints) -> None:
    scratch, whole, first = _scratch(rows.shape[2]), next(packs(PACK)), 0
    for lane in packs(count.size):
        wanted = choices[lane] < 0
        if any_lane(wanted):
            _load_means(rows, first, scratch)
            word, mu = _words(state, count, lane), where(wanted, traits[0, lane], 0)
            line, leaders = _score(rows, first, count[lane], mu, traits[1, lane], traits[2, lane], word, scratch)
            chosen = one_leader(scratch[2], whole, line, leaders, to_uniform(scramble(word, -1)))
            choices[lane] = where(wanted, chosen, choices[lane])
        first += PACK


@kernel
def _shares(rows: Floats, count: Ints, traits: Floats, state: Words, samples: int, spread: np.float32) -> Floats:
    scratch, whole, first = _scratch(rows.shape[2]), next(packs(PACK)), 0
    shares, scores = np.zeros((rows.shape[2], count.size), np.float32), scratch[2]
    for lane in packs(count.size):
        _load_means(rows, first, scratch)
        for sample in range(samples):
            word = scramble(_words(state, count, lane), sample)
            mu = traits[0, lane] * (1 - spread * to_uniform(scramble(word, -1)))
            rho = traits[1, lane] * (1 - spread * to_uniform(scramble(word, -2)))
            omega = traits[2, lane] * (1 - spread * to_uniform(scramble(word, -3)))
            line, leaders = _score(rows, first, count[lane], mu, rho, omega, word, scratch)
            each = 1 / (leaders * samples)
            for j in range(len(shares)):
                shares[j, lane] += where(scores[j, whole] >= line, each, 0)
        first += PACK
    return shares
