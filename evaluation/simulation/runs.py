"""Monte Carlo: learners play each other in many independent runs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, as_list, make_learner
from evaluation.jobs.workers import run_jobs, worker_count
from limited_info_envs import Design, design_of
from limited_info_envs.core.checks import fits_in_memory, whole_number
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, helper, kernel
from limited_info_envs.core.packs import PACK
from limited_info_envs.core.streams import Streams, resolve_seed
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup, Place, by_place

Counts = NDArray[np.int64]

MAX_RUNS = 10**9
_CHUNK_CELLS = 560_000
_SMALLEST_SHARE = 5
"""No worker is brought in for less than a fifth of a full chunk."""
_JOBS_PER_WORKER = 16
_MOST_CHUNKS_A_JOB = 25
_FEW_ACTIONS = 16


@dataclass(frozen=True)
class Simulation:
    """What the simulated players did, as `simulate` returns it.

    Parameters
    ----------
    design
        The game and protocol that were played.
    runs
        The number of independent episodes.
    seed
        The seed that was used. If you passed None, this is the one that was drawn.
    counts
        An array (match, round, role, action) of how many players chose each action, over all runs. A slow player
        counts in every round in which it holds an action.
    actions
        An array (step, agent, run) of every action, if trajectories were asked for, and otherwise None. Steps number
        the rounds of all matches in a row. The entry is -1 once a run has stopped.
    payoffs
        An array (step, agent, run) of the rewards that go with ``actions``. The entry is NaN once a run has stopped.

    Examples
    --------
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> result = evaluation.simulate(lie.chicken(rounds=20), "reinforcement", runs=50, workers=1, trajectories=True)
    >>> result.counts.shape, result.frequencies.shape, result.actions.shape
    ((1, 20, 2, 2), (20, 2, 2), (20, 2, 50))
    """

    design: Design
    runs: int
    seed: int
    counts: Counts
    actions: Ints | None = None
    payoffs: Floats | None = None

    @property
    def frequencies(self) -> Doubles:
        """An array (round, role, action) of the share of a role's players who chose each action.

        All matches are pooled by the round within the match. Rounds that no run reached are left out.
        """
        counts = self.counts.sum(axis=0)
        return shares(counts[counts.any(axis=(1, 2))])


def simulate(
    env: object,
    learner: LearnerLike | Sequence[LearnerLike],
    runs: int = 10_000,
    seed: int | None = 0,
    workers: int | None = None,
    *,
    trajectories: bool = False,
    chunk: int | None = None,
) -> Simulation:
    """Let learners play each other in many independent runs, and count their choices.

    Only the counts are kept by default, so memory does not grow with the number of runs.

    Parameters
    ----------
    env
        An environment of this library, or its design.
    learner
        A learner or its short name, which every player then follows separately. A list gives one learner for each seat,
        or one for each agent. A learner's parameter may be an array with one number for each run.
    runs
        The number of episodes to play.
    seed
        The seed of all random draws. None draws a fresh seed.
    workers
        The number of cores to use, by default all. It does not change the result.
    trajectories
        Whether to keep every action and payoff as well. This needs 16 bytes for each decision, and a request that
        exceeds the available memory is refused before play starts.
    chunk
        The number of runs that are played side by side. It does not change the result, and the default is chosen for
        speed.

    Returns
    -------
    Simulation
        The counts and ``frequencies`` of the actions and, if asked for, the trajectories.

    Examples
    --------
    Reinforcement learners in the Prisoner's Dilemma start at random, and most of them come to defect.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> result = evaluation.simulate(lie.prisoners_dilemma(), "reinforcement(precision=0.1)", runs=5_000, workers=1)
    >>> defecting = result.frequencies[:, 0, 1]
    >>> defecting[[0, -1]].round(1).tolist()
    [0.5, 0.8]
    """
    design, seed = design_of(env), resolve_seed(seed)
    runs = whole_number("runs", runs, 1, MAX_RUNS)
    learners = learners_by_seat(design, learner)
    for each in learners.values():
        each.check_lanes(runs)
    chunk = (
        chunk_size(design, learners.values(), runs, worker_count(workers))
        if chunk is None
        else whole_number("chunk", chunk, 1)
    )
    _check_memory(design, runs if trajectories else 0, worker_count(workers))

    per_job = chunk * min(runs // (chunk * _JOBS_PER_WORKER * worker_count(workers)) or 1, _MOST_CHUNKS_A_JOB)
    spans = [range(first, min(first + per_job, runs)) for first in range(0, runs, per_job)]
    jobs = [partial(_play_span, design, learners, seed, span, chunk, trajectories) for span in spans]
    counts, kept = _empty_counts(design, 1)[0], []
    for span_counts, span_kept in run_jobs(jobs, workers, prefer="threads"):
        counts += span_counts
        kept += span_kept
    return Simulation(design, runs, seed, counts, *(_join(kept) if trajectories else (None, None)))


def learners_by_seat(design: Design, learners: LearnerLike | Sequence[LearnerLike]) -> dict[Place, Learner]:
    """Spread one learner, or one a seat, or one an agent, over the population."""
    return by_place(design, [make_learner(learner).prepared_for(design) for learner in as_list(learners)])


def count_candidates(
    design: Design, seats: Sequence[Learner], candidates: int, runs: int, seed: int, replicates: bool = False
) -> Counts:
    """Counts (candidate, match, round, role, action) for a learner a seat, with parameters by candidate.

    All candidates meet the same random numbers, so that differences between them are not luck. ``replicates`` each
    meet their own.
    """
    counts, lanes = _empty_counts(design, candidates), candidates * runs
    chunk = chunk_size(design, seats, lanes)
    for first in range(0, lanes, chunk):
        candidate, run = np.divmod(np.arange(first, min(first + chunk, lanes)), runs)
        run += replicates * candidate * runs
        _play(design, {seat: each.take(candidate) for seat, each in enumerate(seats)}, seed, run, candidate, counts)
    return counts


def shares(counts: Counts) -> Doubles:
    """Counts as shares of their last axis; zeros where nobody played."""
    result: Doubles = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return result


def chunk_size(design: Design, learners: Iterable[Learner], lanes: int, workers: int = 1) -> int:
    """Lanes in equal chunks that fit the processor's last cache, yet are long enough to hide Python's cost a round.

    Threads need that length too: each short kernel ends in a wait for the interpreter's lock.
    """
    columns = max(_CHUNK_CELLS // (sum(design.game.actions) + 2 * design.game.players), 1024)
    columns = min(columns, *(each.most_lanes for each in learners))
    chunks = lanes / max(columns // design.protocol.groups, PACK)
    sharing = min(workers, max(int(_SMALLEST_SHARE * chunks), 1))
    chunks = sharing * math.ceil(chunks / sharing)
    # An odd number of packs: rows that lie a power of two apart compete for the same cache lines.
    return PACK * (math.ceil(lanes / chunks / PACK) | 1)


def _check_memory(design: Design, kept_runs: int, workers: int) -> None:
    steps, game = design.protocol.rounds * design.protocol.matches, design.game
    counts = 8 * steps * game.role_count * max(game.actions) * (2 + workers)
    # An action and a payoff of four bytes each, once in chunks and once joined.
    fits_in_memory(
        "the trajectories" if kept_runs else "the counts", counts + 16 * steps * kept_runs * len(design.agents)
    )


class _Trajectories(TypedDict):
    actions: Ints
    payoffs: Floats


def _empty_counts(design: Design, candidates: int) -> Counts:
    protocol, game = design.protocol, design.game
    return np.zeros((candidates, protocol.matches, protocol.rounds, game.role_count, max(game.actions)), np.int64)


def _play_span(
    design: Design, learners: Mapping[Any, Learner], seed: int, span: range, chunk: int, keep: bool
) -> tuple[Counts, list[_Trajectories]]:
    counts, kept = _empty_counts(design, 1), []
    for first in span[::chunk]:
        runs = np.arange(first, min(first + chunk, span.stop))
        taken = {seat: learner.take(runs) for seat, learner in learners.items()}
        if (played := _play(design, taken, seed, runs, np.zeros_like(runs), counts, keep)) is not None:
            kept.append(played)
    return counts[0], kept


def _play(
    design: Design,
    learners: Mapping[Any, Learner],
    seed: int,
    runs: Indices,
    candidate: Indices,
    counts: Counts,
    keep: bool = False,
) -> _Trajectories | None:
    """Play one episode in each lane, adding to ``counts[candidate[lane]]``."""
    engine = Engine(design, Streams(seed, runs))
    lineup, clock = Lineup(engine, learners, seed, runs), engine.clock
    _, matches, rounds, roles, width = counts.shape
    by_round = counts.reshape(-1, roles * width)
    by_group = engine.actions.reshape(design.game.players, engine.groups, engine.lanes)
    offsets = np.array(design.game.roles) * width
    # Neighbouring lanes of one candidate fill the same row, unless random stops set them apart.
    in_step = design.protocol.continuation is None
    starts = np.flatnonzero(np.diff(candidate, prepend=-1)) if in_step else np.arange(engine.lanes)
    bounds, first_row = np.append(starts, engine.lanes), candidate[starts].astype(np.int64) * matches * rounds
    rows, actions, payoffs = first_row.copy(), [], []
    while True:
        lineup.choose()
        match_ended = engine.step()
        if keep:
            stopped = np.repeat(rows < 0, np.diff(bounds))
            actions.append(np.where(stopped, -1, engine.by_agent(engine.actions)))
            payoffs.append(np.where(stopped, np.nan, engine.by_agent(engine.payoffs)))
        _tally(by_group, offsets, width, bounds, rows, by_round)
        if match_ended:
            if clock.finished.all():
                return _Trajectories(actions=np.array(actions), payoffs=np.array(payoffs)) if keep else None
            rows = np.where(clock.finished[starts], -1, first_row + (clock.match * rounds + clock.round)[starts])
        lineup.learn()


@kernel
def _tally(actions: Ints, offsets: Indices, width: int, bounds: Indices, rows: Indices, counts: Counts) -> None:
    """Count the actions of each stretch of lanes in its row, and move it on to the next. Row -1 has finished."""
    seats, groups, _ = actions.shape
    for stretch in range(rows.size):
        if rows[stretch] < 0:
            continue
        for seat in range(seats):
            row = counts[rows[stretch], offsets[seat] : offsets[seat] + width]
            for group in range(groups):
                chosen = actions[seat, group, bounds[stretch] : bounds[stretch + 1]]
                _count(chosen, row)
        rows[stretch] += 1


@helper
def _count(chosen: Ints, counts: Counts) -> None:
    if counts.size > _FEW_ACTIONS or chosen.size < 4 * PACK:
        for lane in range(chosen.size):
            counts[np.uint32(chosen[lane])] += 1
        return
    # One vector pass for each action beats one memory update for each lane.
    counts[0] += chosen.size
    for action in range(1, counts.size):
        matches = np.int32(0)
        for lane in range(chosen.size):
            matches = np.int32(matches + (chosen[lane] == np.int32(action)))
        counts[action] += matches
        counts[0] -= matches


def _join(chunks: list[_Trajectories]) -> tuple[Ints, Floats]:
    steps = max(len(chunk["actions"]) for chunk in chunks)
    ends = np.cumsum([chunk["actions"].shape[-1] for chunk in chunks])
    shape = (steps, chunks[0]["actions"].shape[1], ends[-1])
    actions, payoffs = np.full(shape, -1, np.int32), np.full(shape, np.nan, np.float32)
    for chunk, end in zip(chunks, ends, strict=True):
        played, _, runs = chunk["actions"].shape
        actions[:played, :, end - runs : end], payoffs[:played, :, end - runs : end] = (
            chunk["actions"],
            chunk["payoffs"],
        )
    return actions, payoffs
