"""Cutting many runs into chunks that are played side by side, and into jobs for workers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, TypedDict

import numpy as np

from baseline_learners import Learner
from evaluation.jobs.workers import run_jobs, worker_count
from evaluation.simulation.moments import exact_sums
from evaluation.simulation.play import Play, Rules, use_forgone
from evaluation.simulation.states import Kept
from evaluation.simulation.tally import Counts, empty_counts
from limited_info_envs import Design
from limited_info_envs.core.checks import fits_in_memory
from limited_info_envs.core.compiled import Doubles, Floats, Ints, Mask
from limited_info_envs.core.packs import PACK
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.lineup import Place
from limited_info_envs.lanes.some_lanes import in_lanes, state_of

_CHUNK_CELLS = 560_000
_SMALLEST_SHARE = 5
"""No worker is brought in for less than a fifth of a full chunk."""
_JOBS_PER_WORKER = 16
_MOST_CHUNKS_A_JOB = 25
_LONG = 5_000
"""From this many rounds on, starting a chunk costs nothing beside playing it."""
_NEAR_CACHE_BYTES, _LONG_LANES = 2**19, (48, 240)
_NOISE_REACH = 8
_FIRST_SCORING_RUN = 2**40
"""Runs that score a learner must not share their draws with subjects who were simulated from the same seed."""


class Piece(TypedDict):
    """What some runs came to. The lists have an entry for each chunk, where it was asked for."""

    counts: Counts
    sums: Doubles
    """As `exact_sums` gives them, for the rows of `measures_of`."""
    actions: list[Ints]
    payoffs: list[Floats]
    rounds: list[Ints]
    converged: list[Mask]
    kept: list[Kept]


@dataclass(frozen=True, eq=False)
class Plan:
    """All that decides a simulation."""

    rules: Rules
    learners: Mapping[Place, Learner]
    runs: int
    chunk: int
    earlier: Sequence[Kept] = ()
    """Each chunk's state, if it plays on."""

    def played(self, workers: int | None, title: str = "") -> Piece:
        self._check_memory(count := worker_count(workers))
        if self.runs > self.chunk:
            _keep_freed_memory()
        is_long = self.rules.design.protocol.expected_rounds >= _LONG
        chunks = min(self.runs // (self.chunk * _JOBS_PER_WORKER * count), 1 if is_long else _MOST_CHUNKS_A_JOB) or 1
        jobs = []
        for first in range(0, self.runs, chunks * self.chunk):
            own = replace(self, earlier=self.earlier[first // self.chunk :][:chunks])
            jobs.append(partial(own.piece, range(first, min(first + chunks * self.chunk, self.runs))))
        pieces: Any = run_jobs(jobs, workers, title, prefer="threads")
        whole: Any = next(pieces)
        for piece in pieces:
            for name, part in piece.items():
                whole[name] += part
        return whole  # type: ignore[no-any-return]

    def piece(self, span: range) -> Piece:
        rules, design = self.rules, self.rules.design
        counts, protocol = empty_counts(design, 1, rules.period), design.protocol
        reach = max(abs(end) for game in design.games for ends in game.payoff_ranges for end in ends)
        sizes = 2 * (reach + _NOISE_REACH * protocol.payoff_noise), protocol.rounds * protocol.matches, self.runs
        found = Piece(counts=counts[0], sums=np.zeros(()), actions=[], payoffs=[], rounds=[], converged=[], kept=[])
        sums_alone = not (rules.trajectories or rules.shortfalls or rules.keep_state or rules.until_stable)
        fills = sums_alone and all(each.hints.in_kernels for each in self.learners.values())
        for number, first in enumerate(span[:: self.chunk]):
            count = min(self.chunk, span.stop - first)
            # A pack that is not full is slow, so idle copies of the last run fill it.
            runs = np.minimum(
                np.arange(first, first + (-(-count // PACK) * PACK if fills else count)), first + count - 1
            )
            taken = {place: in_lanes(learner, runs) for place, learner in self.learners.items()}
            play = Play(rules, taken, runs, None, counts, self.earlier[number] if self.earlier else None)
            play.tally.running[count:] = False
            play.to_the_end()
            found["sums"] = found["sums"] + exact_sums(measures_of(play, design), play.tally.rounds, *sizes)
            if rules.trajectories:
                found["actions"].append(np.array(play.actions))
                found["payoffs"].append(np.array(play.payoffs))
            if rules.until_stable:
                found["rounds"].append(play.rounds)
                found["converged"].append(play.converged)
            if play.keeper is not None:
                found["kept"].append(play.keeper.kept)
        return found

    def _check_memory(self, workers: int) -> None:
        rules, design = self.rules, self.rules.design
        steps, game = design.protocol.rounds * design.protocol.matches, design.game
        size = 8 * (steps // rules.period) * game.role_count * max(game.actions) * (2 + workers)
        if rules.trajectories:  # An action and a payoff of four bytes each, once in chunks and once joined.
            fits_in_memory("the trajectories", size + 16 * steps * self.runs * len(design.agents))
        if rules.keep_state:
            fits_in_memory(
                "the final states", size + 2 * self.runs * _bytes_a_lane(rules.told or design, self.learners)
            )
        fits_in_memory("the counts", size)


def measures_of(play: Play, design: Design) -> Doubles:
    """Totals (row, lane). Rows hold each agent's payoff and then each seat's mean payoff, if there are several groups.

    If the rules ask for shortfalls, they hold those instead.
    """
    if play.shortfalls is not None:
        return play.shortfalls.totals(play.tally.earned)
    by_group = play.tally.earned.swapaxes(0, 1)
    by_agent = by_group.reshape(-1, by_group.shape[-1])
    # Row by row. NumPy would add a single lane in another order.
    return by_agent if design.protocol.groups == 1 else np.vstack([by_agent, sum(by_group) / len(by_group)])


def count_candidates(
    design: Design, seats: Sequence[Learner], candidates: int, runs: int, seed: int, replicates: bool = False
) -> Counts:
    """Counts (candidate, match, round, role, action) for a learner a seat, with parameters by candidate.

    All candidates meet the same random numbers, so that differences between them are not luck. ``replicates`` each
    meet their own.
    """
    counts, lanes = empty_counts(design, candidates), candidates * runs
    chunk = _short_chunk(design, seats, lanes, 1)
    for first in range(0, lanes, chunk):
        candidate, run = np.divmod(np.arange(first, min(first + chunk, lanes)), runs)
        if replicates:
            run += candidate * runs
        taken: dict[Place, Learner] = {seat: in_lanes(each, candidate) for seat, each in enumerate(seats)}
        Play(Rules(design, seed), taken, _FIRST_SCORING_RUN + run, candidate, counts).to_the_end()
    return counts


def chunk_size(design: Design, learners: Mapping[Place, Learner], lanes: int, workers: int) -> int:
    """Long runs without Python in between are fastest with so few lanes that their state stays in a near cache."""
    is_long = design.protocol.expected_rounds >= _LONG and design.game.pays_in_kernels(use_forgone(design, learners))
    if not (is_long and all(each.hints.in_kernels for each in learners.values())):
        return _short_chunk(design, learners.values(), lanes, workers)
    fitting = int(np.clip(_NEAR_CACHE_BYTES // _bytes_a_lane(design, learners), *_LONG_LANES))
    return PACK * (math.ceil(min(fitting, lanes / workers) / PACK) - 1 | 1)


def _short_chunk(design: Design, learners: Iterable[Learner], lanes: int, workers: int) -> int:
    """Lanes in equal chunks that fit the processor's last cache, yet are long enough to hide Python's cost a round.

    Threads need that length too: each short kernel ends in a wait for the interpreter's lock.
    """
    columns = max(_CHUNK_CELLS // (sum(design.game.actions) + 2 * design.game.players), 1024)
    columns = min(columns, *(each.hints.most_lanes for each in learners))
    chunks = lanes / max(columns // design.protocol.groups, PACK)
    sharing = min(workers, max(int(_SMALLEST_SHARE * chunks), 1))
    chunks = sharing * math.ceil(chunks / sharing)
    # An odd number of packs: rows that lie a power of two apart compete for the same cache lines.
    return PACK * (math.ceil(lanes / chunks / PACK) | 1)


def _bytes_a_lane(design: Design, learners: Mapping[Place, Learner]) -> int:
    size, first = 64, np.zeros(1, np.int64)
    for place, learner in learners.items():
        seat, copies = (place, design.protocol.groups) if isinstance(place, int) else (place[0], 1)
        started = in_lanes(learner, first).start(design.seat(seat), Streams(0, first))
        size += copies * sum(each.nbytes for each in state_of(started).values())
    return size


@cache
def _keep_freed_memory() -> None:
    """Once it has freed a block this large, glibc reuses smaller ones. The block is never touched.

    Otherwise it hands each chunk's arrays back to the system, and fetching their pages again can take half the time.
    """
    np.empty(30 * 2**20, np.uint8)
