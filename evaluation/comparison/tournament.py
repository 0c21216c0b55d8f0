"""Cross-play: how much each learner earns against each other."""

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from baseline_learners import Learner
from baseline_learners.core.names import as_list
from baseline_learners.strategies.fixed import FixedMachine
from baseline_learners.strategies.machines.cooperation import mirrored, names_are_reversed
from baseline_learners.strategies.machines.machine import Machine
from baseline_learners.strategies.machines.named import MACHINES, is_named, name_of, spelled
from baseline_learners.strategies.types import machine_type
from evaluation.comparison.entrants import Learners, named_learners
from evaluation.jobs.workers import run_jobs
from evaluation.results.cross_play import Tournament
from evaluation.results.statistics import student
from evaluation.simulation.chunks import Plan, chunk_size
from evaluation.simulation.moments import means
from evaluation.simulation.play import Rules
from evaluation.simulation.runs import MAX_RUNS
from limited_info_envs import Design, InputError, design_of
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.core.streams import Streams, resolve_seed
from limited_info_envs.lanes.lineup import Place
from limited_info_envs.lanes.policy import Task

MAX_LEARNERS = 250
_WORTH_PROCESSES = 3e8
"""From about this many decisions on, starting worker processes pays."""


def tournament(
    env: object,
    learners: Learners,
    *,
    runs: int = 1_000,
    seed: int | None = 0,
    workers: int | None = None,
    progress: bool = False,
) -> Tournament:
    """Let every learner play every other, and itself, and measure what each earns.

    The learner takes each role in turn, and the opponent fills all other seats. Learners are used as they are, and
    start afresh in each run. A pairing's result does not depend on who else takes part.

    Parameters
    ----------
    env
        An environment of this library, or its design.
    learners
        A list of up to 250 learners, their names or the names of machines such as ``"tit-for-tat"``. A dict gives each
        the name to show. An entry that is itself a list has a learner for each role.
    runs
        The number of episodes for each pairing and role.
    seed
        The seed of all random draws. None draws a fresh one.
    workers
        How many cores to use. By default it is all of them. The result does not depend on it.
    progress
        Whether to show a progress bar.

    Returns
    -------
    Tournament
        The mean payoffs for a round, with 95% intervals.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> evaluation.tournament(lie.prisoners_dilemma(rounds=10), ["tit-for-tat", "defector"], runs=10).payoffs
    opponent     tit-for-tat  defector
    learner
    tit-for-tat          3.0       1.9
    defector             2.2       2.0
    """
    design, seed, runs = design_of(env), resolve_seed(seed), whole_number("runs", runs, 1, MAX_RUNS)
    game, players = design.game, _players(design, learners, progress)
    if game.players < 2:
        raise InputError(f"a tournament needs a game of at least two players, but {design.name} has one")
    cells = list(itertools.product(players, players, range(game.role_count)))
    # Two players of different kinds give both of their cells in one meeting.
    seatings = {cell: _seating(design, *cell) for cell in cells}
    meetings = list(dict.fromkeys(meeting for meeting, _ in seatings.values()))
    jobs = [
        partial(_meet, design, [players[name] for name in names], runs, _seed_of(seed, names, role))
        for names, role in meetings
    ]
    is_large = len(jobs) * runs * len(design.agents) * design.protocol.expected_rounds > _WORTH_PROCESSES
    found = dict(
        zip(
            meetings,
            run_jobs(jobs, workers, "Playing" if progress else "", "processes" if is_large else "threads"),
            strict=True,
        )
    )
    shape = len(players), len(players), game.role_count, 2
    by_role = np.array([found[meeting][:, seat] for meeting, seat in seatings.values()]).reshape(shape)
    names, margin = list(players), student(runs) if runs > 1 else np.nan
    return Tournament(
        design.name,
        runs,
        seed,
        _summary(by_role, {"learner": names, "opponent": names}, margin),
        _summary(by_role, {"learner": names, "opponent": names, "role": range(game.role_count)}, margin),
        _summary(by_role, {"learner": names}, margin).sort_values(
            "payoff", ascending=False, kind="stable", ignore_index=True
        ),
    )


def _players(design: Design, learners: Any, progress: bool) -> dict[str, Learner]:
    if isinstance(learners, Mapping):
        learners = {name: _as_machine(each, design) for name, each in learners.items()}
    else:
        learners = [_as_machine(each, design) for each in as_list(learners)]
    named = named_learners(learners)
    whole_number("the number of learners", len(named), 1, MAX_LEARNERS)
    players, lane = (
        {name: each.bound_to(Task(design=design, progress=progress)) for name, each in named.items()},
        np.zeros(1, np.int64),
    )
    for player in players.values():
        for seat in () if player.hints.expensive else design.role_seats():
            player.start(seat, Streams(0, lane))  # Whoever cannot play is refused before anybody does.
    return players


def _as_machine(given: Any, design: Design) -> Any:
    if isinstance(given, list | tuple):
        return [_as_machine(each, design) for each in given]
    if (machine := machine_type(given)) is None:
        return given
    is_mirrored = isinstance(given, Machine) and not is_named(given) and names_are_reversed(design)
    name = spelled(given) if isinstance(given, str) else name_of(mirrored(given) if is_mirrored else given)
    if is_mirrored and name not in MACHINES:
        name = given.code
    # These two react to what they really played themselves. The others can work from their own payoffs alone.
    if not (name == "t2" or (name == "win-stay-lose-shift" and design.protocol.action_error)):
        machine = FixedMachine(given)
    vars(machine)["name"] = given.strip() if isinstance(given, str) else name
    return machine


def _seating(design: Design, learner: str, opponent: str, role: int) -> tuple[tuple[tuple[str, ...], int], int]:
    """Who sits where, with a number that keeps a learner's meetings with itself apart, and the learner's seat."""
    names = [learner if seat == role else opponent for seat in range(design.game.players)]
    if design.game.players == 2 and design.game.role_count == 1:
        return ((min(names), max(names)), 0), int(learner > opponent)
    return (tuple(names), role if learner == opponent else 0), role


def _seed_of(seed: int, names: Sequence[str], role: int) -> int:
    return int.from_bytes(hashlib.sha256(repr((seed, names, role)).encode()).digest()[:8])


def _meet(design: Design, seats: Sequence[Learner], runs: int, seed: int) -> Doubles:
    """The mean payoff and its standard error, as (2, seat)."""
    learners: dict[Place, Learner] = dict(enumerate(seats))
    plan = Plan(Rules(design, seed, design.protocol.rounds), learners, runs, chunk_size(design, learners, runs, 1))
    return np.array(means(plan.piece(range(runs))["sums"], runs))[:, -len(seats) :]


def _summary(by_role: Doubles, keys: Mapping[str, Any], margin: float) -> pd.DataFrame:
    """Means over the later axes, whose entries come from independent meetings."""
    table = pd.MultiIndex.from_product(list(keys.values()), names=list(keys)).to_frame(index=False)
    values, errors = by_role.reshape(len(table), -1, 2).T
    mean, error = values.mean(axis=0), np.sqrt((errors**2).sum(axis=0)) / len(errors)
    return table.assign(payoff=mean, low=mean - margin * error, high=mean + margin * error)
