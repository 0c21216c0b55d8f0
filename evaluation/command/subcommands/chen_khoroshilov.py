"""``limited-info reproduce chen-khoroshilov``."""

import sys
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Option

from evaluation.command import options
from evaluation.command.long_jobs import long_job


def chen_khoroshilov(
    out: Annotated[Path, Option(metavar="DIR", help="Write the tables and figures here.")] = Path("chen-khoroshilov"),
    choices: Annotated[
        Path | None, Option(metavar="FILE", help="Run the paper's whole procedure on this CSV file of choices.")
    ] = None,
    simulated: Annotated[
        str | None, Option(metavar="MODEL", help="Run it on simulated subjects instead: PA, EWA or RL.")
    ] = None,
    games: Annotated[str, Option(help="The games to cover.")] = "serial,average,median",
    groups: Annotated[int, Option(help="Simulated groups for each set of parameters.")] = 10_000,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Chen and Khoroshilov (2002), "Learning Under Limited Information": Figures 3-6, Results 1-4 and score floors.

    The choices of the paper's subjects are not distributed. Given a file of them, this writes Tables I-X and
    Figures 1-2 instead.
    """
    from evaluation.folder import check_writable
    from evaluation.reproductions import chen_khoroshilov as paper
    from evaluation.results.stored import records
    from limited_info_envs import InputError

    if choices is not None and simulated is not None:
        raise InputError("give either --choices or --simulated; got both")
    covered = [game.strip() for game in games.split(",")]
    settings = paper.Settings(games=covered, groups=groups, seed=seed, workers=workers, progress=True)
    check_writable(out, paper.FILE_NAMES)
    with long_job(scheduler):
        if choices is not None:
            found = paper.from_choices(choices, settings)
        elif simulated is not None:
            found = paper.from_simulated_subjects(simulated, settings)
        else:
            found = paper.from_published(settings)
    written = found.save(out)
    if json:
        print(dumps({"format_version": 1, **{name: records(table) for name, table in found.tables.items()}}))
    else:
        print(found.text)
    print(f"\nWrote {len(written)} files to {out}", file=sys.stderr)
