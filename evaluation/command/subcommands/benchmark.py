"""``limited-info benchmark``."""

import shlex
import sys
from dataclasses import replace
from typing import Annotated, Any

from typer import Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job
from evaluation.command.source import Source, reads_data


@reads_data
def benchmark(
    source: Source,
    learners: Annotated[
        str | None, Option(help="Such as 'inertia,reinforcement(window=6)'. Parameters that you leave out are fitted.")
    ] = None,
    scores: Annotated[
        str | None, Option(help="Some of path_msd, path_rps, step_msd, log_loss.", show_default="all")
    ] = None,
    hold_out: Annotated[str, Option(help="What to validate on: units, (later) rounds or treatments.")] = "units",
    folds: Annotated[int | None, Option(help="Folds of cross-validation.", show_default="up to 6")] = None,
    calibrate_on: Annotated[
        str | None,
        Option(metavar="DATASET[:TREATMENT]", help="Fit to this public data set instead, and score on yours."),
    ] = None,
    effort: options.Effort = "usual",
    intervals: Annotated[
        bool | None, Option(help="Give the reported parameters standard errors too.", show_default="with --out")
    ] = None,
    bootstrap: options.Bootstrap = 0,
    more_feedback: options.MoreFeedback = False,
    out: options.Out = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Rank learning models by how well they predict human choices that they were not fitted to.

    Without data it uses the built-in selten_chmura. --out writes a report page, tables and figures.
    """
    from evaluation import folder
    from evaluation.command.arguments import parse_learners
    from evaluation.command.loading import load_data, show_what_was_read
    from evaluation.results import console, files, stored, text

    models = None if learners is None else dict(parse_learners(learners))
    dataset = load_data(source)
    if out is not None:
        folder.check_writable(out, files.FILE_NAMES)
    method: dict[str, Any] = {"hold_out": hold_out, "folds": folds, "scores": scores and scores.split(",")}
    if calibrate_on is not None:
        method["calibration"] = evaluation.load_dataset(*calibrate_on.split(":", 1))
    if intervals is None:
        intervals = out is not None and dataset.frequencies is None
    method |= {"effort": effort, "intervals": intervals, "bootstrap": bootstrap, "more_feedback": more_feedback}
    show_what_was_read(dataset, json)
    with long_job(scheduler):
        board = evaluation.benchmark(dataset, models, seed=seed, **method, workers=workers, progress=True)
    board = replace(board, command=shlex.join(["limited-info", *sys.argv[1:]]))
    if json:
        print(stored.as_json(board))
    else:
        console.print_parts(text.board_parts(board))
    if out is not None:
        written = files.save(board, out, workers)
        print(f"\nWrote {out / files.PAGE} and {len(written) - 1} files beside it", file=sys.stderr)
