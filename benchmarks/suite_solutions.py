"""Finding equilibria of a random two-player game, in profiles a second, set-up included."""

from collections.abc import Iterator

import nashpy
import numpy as np
import quantecon.game_theory as qe

import limited_info_envs as lie
from benchmarks.timing import Row, best_seconds


def by_nashpy(tables: np.ndarray) -> list[tuple[int, ...]]:
    game, pure = nashpy.Game(*tables), np.eye(tables.shape[1])
    return [cell for cell in np.ndindex(tables.shape[1:]) if all(game.is_best_response(pure[cell[0]], pure[cell[1]]))]


def rows_for(actions: int) -> Iterator[Row]:
    tables = np.random.default_rng(0).random((2, actions, actions))
    ours = actions**2 / best_seconds(lambda: lie.solutions.pure_equilibria(lie.matrix_game(*tables)))
    peers = {
        "QuantEcon": lambda: qe.pure_nash_brute(qe.NormalFormGame(np.moveaxis(tables, 0, -1))),
        "Nashpy": lambda: by_nashpy(tables),
    }
    for name, peer in peers.items():
        yield Row(f"pure equilibria, {actions} actions", ours, name, actions**2 / best_seconds(peer, repeats=2))


def rows() -> Iterator[Row]:
    for actions in (12, 101):
        yield from rows_for(actions)
    for actions in (3, 7):
        tables = np.random.default_rng(0).random((2, actions, actions))
        jobs = (
            lambda tables=tables: lie.solutions.mixed_equilibria(lie.matrix_game(*tables)),
            lambda tables=tables: list(nashpy.Game(*tables).vertex_enumeration()),
        )
        ours, peer = (actions**2 / best_seconds(job, repeats=2) for job in jobs)
        yield Row(f"mixed equilibria, {actions} actions", ours, "Nashpy", peer)
    tables = np.random.default_rng(0).random((2, 101, 101))
    seconds = best_seconds(lambda: lie.solutions.logit_solution(lie.matrix_game(*tables)), repeats=2)
    yield Row("the whole branch of logit equilibria, 101 actions", 101**2 / seconds)
