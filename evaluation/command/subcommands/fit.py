"""``limited-info fit``."""

import sys
from json import dumps
from typing import Annotated, Any

from typer import Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job
from evaluation.command.source import Source, reads_data

_FILES = ("estimates.csv", "estimates.tex", "fit.json")


@reads_data
def fit(
    source: Source,
    learner: Annotated[
        str, Option(help="Such as 'modified-ewa(alpha=0.75)'. Parameters that you leave out are fitted.")
    ] = "reinforcement",
    score: Annotated[
        str | None, Option(help="log_loss (maximum likelihood), step_msd or path_msd.", show_default="log_loss")
    ] = None,
    by: Annotated[str, Option(help="pooled, role or person.")] = "pooled",
    grid: Annotated[
        str | None,
        Option(
            help="'paper', or values to try, such as 'rate=[0.2,0.5],noise=[1,2]'.",
            show_default="a search",
        ),
    ] = None,
    intervals: Annotated[bool, Option(help="Work out standard errors and 95% intervals.")] = True,
    bootstrap: options.Bootstrap = 0,
    more_feedback: options.MoreFeedback = False,
    out: options.Out = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Estimate one learner's parameters on all of the data, with standard errors."""
    from evaluation.command.arguments import load_data, parse_learners, show_what_was_read
    from evaluation.results import files, folder, latex, stored, tables, text
    from limited_info_envs import InputError
    from limited_info_envs.core.checks import parse_call

    if len(models := parse_learners(learner)) != 1:
        raise InputError(f"--learner takes one learner, and benchmark compares several; got {learner!r}")
    dataset = load_data(source)
    if out is not None:
        folder.check_writable(out, _FILES)
    asked: dict[str, Any] = {"score": score, "by": by, "intervals": intervals, "bootstrap": bootstrap}
    asked["more_feedback"] = more_feedback
    asked["grid"] = grid if grid in (None, "paper") else parse_call(f"grid({grid})")[1]
    show_what_was_read(dataset, json)
    with long_job(scheduler):
        found = evaluation.fit(dataset, models[0][1], seed=seed, **asked, workers=workers, progress=True)
    document = dumps({"data": dataset.name, "learner": models[0][0], "seed": seed, **stored.fit_record(found)})
    if json:
        print(document)
    else:
        title = text.heading(f"{models[0][0]} on {dataset.name}: {dataset.describe()}")
        text.print_parts([title, *text.fit_parts(found)])
    if out is not None:
        contents = (
            files.as_csv(found.estimates),
            latex.as_latex(tables.fit_estimates(found)).encode(),
            document.encode(),
        )
        folder.write_files(out, dict(zip(_FILES, contents, strict=True)))
        print(f"\nWrote {', '.join(_FILES)} to {out}", file=sys.stderr)
