"""Which machine the other player may be using, and what each own machine would earn against it.

The *fitness* F(s) of a machine is the length of the longest recent stretch of play that it could have produced, and the
belief in it is B(s) = F(s) / sum F. For each state we keep the longest stretch that leaves its machine there, so a
round costs the same however long the history is.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from baseline_learners.strategies.machines.long_run import cycle_payoffs
from baseline_learners.strategies.machines.sets import Machines, MachinesLike, machines_for
from baseline_learners.strategies.machines.tables import tables_of
from limited_info_envs.core.checks import InputError, one_of
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask, kernel, lane_array
from limited_info_envs.core.packs import PACK, any_lane, larger, packs, where

_IMPOSSIBLE = -(2**30)


class Suspects(NamedTuple):
    """The machines that the other may be using."""

    bounds: Ints
    """(machine + 1,): each machine's first state."""
    blank: Ints
    """(state,): the stretch before anything is seen: 0 where one may begin, and far below elsewhere."""
    moves: Ints
    """(move, 3): the state left, the state reached, and the round, as the other's action x own actions + own action."""
    actions: int
    rounds: int
    """How many kinds of round there are."""


@lru_cache(8)
def suspects_of(machines: Machines, matched_from: str) -> Suspects:
    tables = tables_of(machines)
    states, actions = tables.moves.shape
    blank = np.full(states, 0 if matched_from == "any" else _IMPOSSIBLE)
    blank[tables.starts] = 0
    own, sources = np.indices((actions, states)).reshape(2, -1)
    moves = np.column_stack([sources, tables.moves[sources, own], tables.plays[sources] * actions + own])
    return Suspects(tables.bounds, blank.astype(np.int32), moves.astype(np.int32), actions, int(moves[:, 2].max()) + 1)


@lru_cache(8)
def values_of(own: Machines, others: Machines, table: tuple[tuple[float, ...], ...]) -> Floats:
    """Long-run payoffs (other's state, own machine)."""
    theirs = tables_of(others)
    payoffs = cycle_payoffs(tables_of(own), theirs, np.arange(len(theirs.plays), dtype=np.int32), np.array(table))
    return np.ascontiguousarray(payoffs.T, np.float32)


def fitness(
    actions: Sequence[int] | Indices,
    replies: Sequence[int] | Indices,
    machines: MachinesLike = "two-state",
    *,
    matched_from: str = "start",
    action_counts: tuple[int, int] = (2, 2),
) -> Ints:
    """Count for how many of the latest rounds each machine would have played as a player did.

    Parameters
    ----------
    actions
        The actions of the player whose machine is sought, as (round,) or (round, history).
    replies
        The actions of that player's partner in the same rounds.
    machines
        The machines to try: the name of a set, or a list of machines or their names.
    matched_from
        Whether the rounds that count must begin in the machine's first state, ``"start"``, or may begin in ``"any"``.
    action_counts
        The numbers of actions of the player and of the partner.

    Returns
    -------
    ndarray
        The number of rounds, as (machine,) or (machine, history).

    Examples
    --------
    >>> from baseline_learners.strategies import fitness
    >>> print(fitness([0, 0, 1, 0], [0, 1, 0, 0], ["tit-for-tat", "cooperator", "defector"]))
    [4 1 0]
    """
    found = machines_for(machines, *action_counts)
    suspects = suspects_of(found, one_of("matched_from", matched_from, ("start", "any")))
    played, seen = np.asarray(actions), np.asarray(replies)
    if played.shape != seen.shape or played.ndim not in (1, 2) or not played.size:
        raise InputError(f"actions and replies must be lists of one length; got shapes {played.shape}, {seen.shape}")
    for name, history, count in zip(("actions", "replies"), (played, seen), action_counts, strict=True):
        if history.dtype.kind not in "iu" or history.min() < 0 or history.max() >= count:
            raise InputError(f"{name} must be whole numbers from 0 to {count - 1}; got {np.unique(history)}")
    lanes = played[0].size
    stretches = lane_array((len(suspects.blank), lanes), np.int32, suspects.blank[:, None])
    for reply, action in zip(*(each.reshape(-1, lanes).astype(np.int32, "C") for each in (seen, played)), strict=True):
        extend_stretches(suspects, stretches, reply, action, np.ones(lanes, np.bool_))
    longest: Ints = np.maximum.reduceat(stretches, suspects.bounds[:-1])
    return longest.reshape(-1, *played.shape[1:])


@kernel
def extend_stretches(suspects: Suspects, stretches: Ints, own: Ints, other: Ints, lanes: Mask) -> None:
    """Follow one round in ``stretches`` (state, lane)."""
    _, blank, moves, actions, rounds = suspects
    longest, gains = np.empty((blank.size, PACK), np.int32), np.empty((rounds, PACK), np.int32)
    whole = next(packs(PACK))
    for lane in packs(own.size):
        playing, seen = lanes[lane], other[lane] * actions + own[lane]
        if not any_lane(playing):
            continue
        for kind in range(rounds):
            gains[kind, whole] = where(playing & (seen == kind), 1, _IMPOSSIBLE)
        # Idle lanes carry their stretches over. Sparing them in the store would compile to slow masked writes.
        carried = where(playing, _IMPOSSIBLE, 0)
        for state in range(blank.size):
            longest[state, whole] = larger(stretches[state, lane] + carried, blank[state])
        for move in range(len(moves)):
            source, target, kind = moves[move, 0], moves[move, 1], moves[move, 2]
            longest[target, whole] = larger(longest[target, whole], stretches[source, lane] + gains[kind, whole])
        for state in range(blank.size):
            stretches[state, lane] = longest[state, whole]


@kernel
def review(
    suspects: Suspects, stretches: Ints, values: Floats, ended: Indices, inferred: bool, forget: Mask
) -> tuple[Floats, Floats]:
    """Beliefs (other's machine, ended lane) and forgone payoffs E (own machine, ended lane).

    The other's machine is valued from its first state, or from the one ``inferred``. If no machine fits even the last
    round, all are believed alike. Stretches start anew in the ended lanes that ``forget``.
    """
    bounds, machines, options = suspects.bounds, suspects.bounds.size - 1, values.shape[1]
    beliefs, forgone = np.empty((machines, ended.size), np.float32), np.empty((options, ended.size), np.float32)
    lengths, current, sums = np.empty(machines, np.int32), np.empty(machines, np.int32), np.empty(options, np.float32)
    for column in range(ended.size):
        lane, total = np.uint64(ended[column]), 0
        for machine in range(machines):
            longest, best = 0, bounds[machine]
            for state in range(np.uint32(bounds[machine]), np.uint32(bounds[machine + 1])):
                if stretches[state, lane] > longest:
                    longest, best = stretches[state, lane], state
                if forget[column]:
                    stretches[state, lane] = suspects.blank[state]
            lengths[machine], current[machine] = longest, best if inferred else bounds[machine]
            total += longest
        sums[:] = 0
        share = np.float32(1 / (total or machines))
        for machine in range(machines):
            belief = beliefs[machine, column] = share * np.float32(lengths[machine] if total else 1)
            if belief:
                row = values[current[machine]]
                for option in range(options):
                    sums[option] += belief * row[option]
        for option in range(options):
            forgone[option, column] = sums[option]
    return beliefs, forgone
