"""``limited-info fit``."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job
from evaluation.command.source import Source, reads_data


@reads_data
def fit(
    source: Source,
    learner: Annotated[
        str, Option(help="Such as 'modified-ewa(alpha=0.75)'. Parameters that you leave out are fitted.")
    ] = "reinforcement",
    score: Annotated[
        str | None,
        Option(help="log_loss (maximum likelihood), step_msd, path_msd or path_rps.", show_default="log_loss"),
    ] = None,
    by: Annotated[
        str | None, Option(help="How people differ: noise, pooled, role, person or hierarchical.", show_default="noise")
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="PAIRS", help="What parameters depend on, such as 'precision=treatment,discount=age'."),
    ] = None,
    baseline: Annotated[
        list[str] | None,
        Option(metavar="PAIRS", help="What categories are compared with, such as 'treatment=control'."),
    ] = None,
    grid: Annotated[
        str | None,
        Option(
            help="'paper', or values to try, such as 'rate=[0.2,0.5],noise=[1,2]'.",
            show_default="a search",
        ),
    ] = None,
    effort: options.Effort = "usual",
    intervals: options.Intervals = True,
    bootstrap: options.Bootstrap = 0,
    more_feedback: options.MoreFeedback = False,
    out: options.Out = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Estimate one learner's parameters on all of the data, with standard errors."""
    from evaluation import folder
    from evaluation.command.arguments import one_learner, parse_pairs, parse_vary
    from evaluation.command.fits import show_fit
    from evaluation.command.loading import load_data, show_what_was_read
    from evaluation.results import fit_files
    from limited_info_envs.core.checks import parse_call

    (name, model), dataset = one_learner(learner), load_data(source)
    if out is not None:
        folder.check_writable(out, fit_files.FILE_NAMES)
    asked: dict[str, Any] = {"score": score, "by": by, "intervals": intervals, "bootstrap": bootstrap}
    asked |= {"effort": effort, "more_feedback": more_feedback, "vary": parse_vary(vary or ())}
    asked["baseline"] = parse_pairs("--baseline", "treatment=control", baseline or ()) or None
    asked["grid"] = grid if grid in (None, "paper") else parse_call(f"grid({grid})")[1]
    show_what_was_read(dataset, json)
    with long_job(scheduler):
        found = evaluation.fit(dataset, model, seed=seed, **asked, workers=workers, progress=True)
    show_fit(replace(found, model=name), dataset, json, out)
