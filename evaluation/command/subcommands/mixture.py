"""``limited-info mixture``."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job
from evaluation.command.source import Source, reads_data


@reads_data
def mixture(
    source: Source,
    types: Annotated[
        str, Option(help="Machines or learners, such as 'defector,tit-for-tat,reinforcement'.")
    ] = "defector,cooperator,grim-trigger,tit-for-tat,win-stay-lose-shift,t2",
    choose: Annotated[bool, Option("--choose", help="Also show how many of these types the data call for.")] = False,
    intervals: options.Intervals = True,
    bootstrap: options.Bootstrap = 0,
    more_feedback: options.MoreFeedback = False,
    out: options.Out = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Estimate the shares of types of people. The default types are Dal Bó and Fréchette's strategies."""
    from evaluation import folder
    from evaluation.command.arguments import outer_items
    from evaluation.command.fits import show_fit
    from evaluation.command.loading import load_data, show_what_was_read
    from evaluation.results import fit_files

    dataset, listed = load_data(source), outer_items(types)
    if out is not None:
        folder.check_writable(out, fit_files.FILE_NAMES)
    show_what_was_read(dataset, json)
    shared: dict[str, Any] = {"seed": seed, "more_feedback": more_feedback, "workers": workers}
    with long_job(scheduler):
        found = evaluation.fit_mixture(
            dataset, listed, intervals=intervals, bootstrap=bootstrap, progress=True, **shared
        )
        if choose:
            found = replace(found, types=evaluation.choose_types(dataset, listed, **shared))
    show_fit(replace(found, model=f"mixture of {', '.join(listed)}"), dataset, json, out)
