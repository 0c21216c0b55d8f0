"""``limited-info compare``."""

from json import dumps
from typing import Annotated, Any

from typer import Option

import evaluation
from evaluation.command import options
from evaluation.command.source import Source, reads_data


@reads_data
def compare(
    source: Source,
    outcomes: Annotated[
        str | None, Option(help="Some of mean_action, mean_payoff, efficiency, equilibrium_share.", show_default="all")
    ] = None,
    baseline: Annotated[str | None, Option(help="The treatment to compare with.", show_default="the first")] = None,
    window: options.Window = None,
    json: options.Json = False,
) -> None:
    """Test whether behaviour differs between treatments."""
    from evaluation.command.arguments import parse_names, parse_window
    from evaluation.command.loading import load_data, show_what_was_read
    from evaluation.results import console, stored, text
    from limited_info_envs import InputError

    if not source.data:
        raise InputError("name the data to compare, as in: limited-info compare long_public_goods")
    show_what_was_read(data := load_data(source), json)
    names: Any = outcomes and parse_names(outcomes)
    found = evaluation.compare_treatments(data, names or None, baseline=baseline, window=parse_window(window))
    if json:
        print(dumps({"treatments": stored.records(found)}))
    else:
        console.print_parts([f"{data.name}: {data.describe()}", *text.treatment_parts(found)])
