"""``limited-info forecasts``."""

import sys
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job
from evaluation.command.source import Source, reads_data

_FILES = ("forecasts.csv", "checks.csv", "checks.png", "checks.pdf")


@reads_data
def forecasts(
    source: Source,
    learner: Annotated[
        str, Option(help="Parameters that you leave out are first fitted to all of the data.")
    ] = "reinforcement",
    state: Annotated[bool, Option("--state", help="Add the learner's state, such as its attractions.")] = False,
    more_feedback: options.MoreFeedback = False,
    out: Annotated[Path, Option(metavar="DIR", help="Write the results into this folder.")] = Path("forecasts"),
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: Annotated[bool, Option("--json", help="Also print both tables as one JSON object.")] = False,
) -> None:
    """Write a fitted learner's forecast of every decision, and checks of its own play against people's."""
    from evaluation import folder
    from evaluation.command.arguments import one_learner
    from evaluation.command.loading import load_data, show_what_was_read
    from evaluation.results import figures, files, stored

    (name, model), dataset = one_learner(learner), load_data(source)
    folder.check_writable(out, _FILES)
    show_what_was_read(dataset, json)
    with long_job(scheduler):
        fitted = evaluation.fit(
            dataset, model, score="log_loss", seed=seed, intervals=False, more_feedback=more_feedback, workers=workers
        ).learner
        table = evaluation.forecasts(dataset, fitted, seed=seed, state=state, more_feedback=more_feedback)
        checks = evaluation.predictive_checks(
            dataset, {name: fitted}, seed=seed, more_feedback=more_feedback, workers=workers
        )
    figure = figures.gathered(figures.check_panels(checks, checks, None))
    contents = files.as_csv(table), files.as_csv(checks), *(figures.rendered(figure, kind) for kind in ("png", "pdf"))
    folder.write_files(out, dict(zip(_FILES, contents, strict=True)))
    if json:
        facts = {"format_version": 1, "data": dataset.name, "learner": name, "seed": seed}
        print(dumps({**facts, "forecasts": stored.records(table), "checks": stored.records(checks)}))
    print(f"Wrote {', '.join(_FILES)} to {out}", file=sys.stderr)
