"""``limited-info simulate``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job

_ROUNDS_SHOWN = 10
_FILE = "frequencies.csv"


def simulate(
    game: Annotated[str, Argument(help="Such as serial_cost or 'median_game(omega=3.85)'.")] = "serial_cost",
    learners: Annotated[
        str, Option(help="One for all, or one a seat: 'random,reinforcement(window=6)'.")
    ] = "payoff-assessment",
    runs: Annotated[int, Option(help="Independent episodes.")] = 10_000,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write every round's shares into this folder.")] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object instead of a table.")] = False,
) -> None:
    """Let learners play a game many times, and show what they choose."""
    from json import dumps

    import numpy as np

    from evaluation.command.arguments import parse_learners
    from evaluation.command.own_games import parse_game
    from evaluation.results.folder import check_writable, write_files

    design, models = parse_game(game), [learner for _, learner in parse_learners(learners)]
    if out is not None:
        check_writable(out, [_FILE])
    with long_job(scheduler):
        shares = evaluation.simulate(design, models, runs, seed, workers).frequencies
    if json:
        facts = {"format_version": 1, "game": game, "learners": list(map(repr, models)), "runs": runs, "seed": seed}
        print(dumps({**facts, "frequencies": shares.tolist()}))
    else:
        print(f"{runs:,} simulated runs of {design.name} by {' and '.join(map(repr, models))}")
        print("The commonest action of each role, and its share:")
        for round_ in np.unique(np.linspace(0, len(shares) - 1, _ROUNDS_SHOWN).astype(int)):
            cells = (
                f"{design.game.labels[role][own.argmax()]!s:>10} {own.max():6.1%}"
                for role, own in enumerate(shares[round_])
            )
            print(f"round {round_ + 1:<5}", *cells)
    if out is not None:
        rows = (f"{round_ + 1},{role},{action},{share}\n" for (round_, role, action), share in np.ndenumerate(shares))
        write_files(out, {_FILE: ("round,role,action,share\n" + "".join(rows)).encode()})
