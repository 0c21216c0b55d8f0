"""``limited-info reproduce ioannou-romero``."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from evaluation.command import options
from evaluation.command.long_jobs import long_job


def ioannou_romero(
    out: Annotated[Path, Option(metavar="DIR", help="Write the tables and figures here.")] = Path("ioannou-romero"),
    choices: Annotated[
        Path | None,
        Option(metavar="FILE", help="People's choices in these games, with a treatment column that names the game."),
    ] = None,
    pairs: Annotated[int, Option(help="Simulated pairs in each case.")] = 1_000,
    checks: Annotated[bool, Option(help="Run the robustness checks, on half as many pairs.")] = True,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Ioannou and Romero (2014): learning over strategies against learning over actions, in four 2x2 games."""
    from evaluation import folder
    from evaluation.reproductions.ioannou_romero import report, reproduce
    from evaluation.results import console

    folder.check_writable(out, report.FILE_NAMES)
    with long_job(scheduler):
        result = reproduce(pairs, seed, choices=choices, checks=checks, workers=workers, progress=True)
    if json:
        print(report.as_json(result))
    else:
        console.print_parts(report.parts(result))
    print(f"\nWrote {len(report.save(result, out))} files to {out}", file=sys.stderr)
