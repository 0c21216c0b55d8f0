"""How each open choice in Ioannou and Romero's model moves the outcome. Prints Markdown tables.

These are the figures of docs/reproductions/ioannou-romero.md. The learner is self-tuning EWA over strategies,
unless a table is named after another.

python docs/scripts/ioannou_romero_readings.py [--pairs N] [--workers N] [TABLE ...]
"""

import argparse
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from baseline_learners import make_learner
from evaluation.jobs.workers import run_jobs
from evaluation.reproductions.ioannou_romero.distance import STEP, payoff_shares
from evaluation.reproductions.ioannou_romero.paper import GAMES, MODELS, TARGET
from evaluation.reproductions.ioannou_romero.protocol import PAPER, FirstPhase, two_phases

Reading = dict[str, Any]

BELIEFS = {"matched_from": ("start", "any"), "fitness": ("block", "history"), "valued_from": ("start", "inferred")}
TABLES: dict[str, list[Reading]] = {
    "beliefs": [dict(zip(BELIEFS, values, strict=True)) for values in product(*BELIEFS.values())],
    "one-change": [
        *({"precision": value} for value in (3, 4, 8)),
        *({"entry": value} for value in ("kept", "history")),
        *({"block": value} for value in (30, 300)),
        {"block": 30, "shortest_block": 10},
        {"shortest_block": 100},
        *({"matches": value} for value in (0, 3, 20)),
        {"population": 2},
        {"matches": 1, "longest": 50_000, "new_partners": False},
        {"calm": 1_000},
        {"new_partners": False},
    ],
    "any-state": [
        {"matched_from": "any", **changes}
        for changes in (
            {"precision": 3},
            {"precision": 10},
            {"entry": "kept"},
            {"entry": "history"},
            {"precision": 10, "fitness": "history", "valued_from": "inferred", "entry": "history"},
        )
    ],
    "gamma-beliefs": [{"precision": 20}, {"precision": 20, "gamma": 1}, {"precision": 20, "valued_from": "inferred"}],
}


def cell(table: str, reading: Reading, game: str, pairs: int) -> str:
    """The share of pairs at the published outcome, in bold if no other outcome is more common."""
    of_phase = {name: value for name, value in reading.items() if name in FirstPhase.__dataclass_fields__}
    of_learner = {name: value for name, value in reading.items() if name not in of_phase}
    learner = make_learner(f"strategy-{table if table in MODELS else MODELS[0]}", **of_learner)
    played = two_phases(GAMES[game], learner, pairs, 1, replace(PAPER, **of_phase))
    shares = payoff_shares(played.payoffs, STEP)
    share = shares.get(TARGET, 0)
    return f"**{share:.2f}**" if share == shares.max() else f"{share:.2f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}; by default all")
    parser.add_argument("--pairs", type=int, default=150)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    for table in given.tables or TABLES:
        print(f"\n| {table} | {' | '.join(GAMES)} |\n|---{'|--:' * len(GAMES)}|")
        jobs = [partial(cell, table, reading, game, given.pairs) for reading in TABLES[table] for game in GAMES]
        cells = run_jobs(jobs, given.workers, prefer="processes")
        for reading in TABLES[table]:
            settings = ", ".join(f"{name}={value!r}" for name, value in reading.items())
            print(f"| `{settings}` | {' | '.join(next(cells) for _ in GAMES)} |", flush=True)
