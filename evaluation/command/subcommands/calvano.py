"""``limited-info reproduce calvano``."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from evaluation.command import options
from evaluation.command.long_jobs import long_job


def calvano(
    out: Annotated[Path, Option(metavar="DIR", help="Write the tables and the figure here.")] = Path("calvano"),
    runs: Annotated[int, Option(help="Runs of the paper's baseline.")] = 1_000,
    other_runs: Annotated[int, Option(help="Runs of each case that the paper lacks; 0 leaves them out.")] = 96,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Calvano, Calzolari, Denicolò and Pastorello (2020): do Q-learners that set prices learn to collude?"""
    from evaluation import folder
    from evaluation.reproductions.calvano import report, reproduce
    from evaluation.results import console

    folder.check_writable(out, report.FILE_NAMES)
    with long_job(scheduler):
        result = reproduce(runs, seed, other_runs=other_runs, workers=workers, progress=True)
    if json:
        print(report.as_json(result))
    else:
        console.print_parts(report.parts(result))
    print(f"\nWrote {len(report.save(result, out))} files to {out}", file=sys.stderr)
