"""``limited-info tournament``."""

import sys
from typing import Annotated

from typer import Argument, Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job


def tournament(
    game: Annotated[str, Argument(help="Such as prisoners_dilemma or 'bertrand(rounds=1000)'.")],
    learners: Annotated[
        str, Option(help="Learners and machines, such as 'q-learning,reinforcement(precision=0.3),tit-for-tat'.")
    ] = "random,inertia,q-learning,ucb,thompson-sampling",
    runs: Annotated[int, Option(help="Episodes for each pairing and role.")] = 1_000,
    out: options.Out = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Let every learner play every other, and rank them by what they earn. --out writes tables and a heat map."""
    from evaluation import folder
    from evaluation.command.arguments import outer_items
    from evaluation.command.own_games import parse_game
    from evaluation.results import cross_play

    design = parse_game(game)
    if out is not None:
        folder.check_writable(out, cross_play.FILE_NAMES)
    with long_job(scheduler):
        result = evaluation.tournament(
            design, outer_items(learners), runs=runs, seed=seed, workers=workers, progress=True
        )
    print(result.as_json() if json else result)
    if out is not None:
        print(f"\nWrote {len(result.save(out))} files to {out}", file=sys.stderr)
