"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Bootstrap = Annotated[int, Option(help="Fit again to this many resamples of the independent units.")]
Effort = Annotated[str, Option(help="How hard the search tries: quick, usual or thorough.")]
Intervals = Annotated[bool, Option(help="Work out standard errors and 95% intervals.")]
MoreFeedback = Annotated[
    bool, Option("--more-feedback", help="Admit learners that need more feedback than people had.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="Write the results into this folder.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Workers = Annotated[int | None, Option(help="Cores to use.", show_default="all")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tls://host:8786.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object instead of tables.")]
Window = Annotated[str | None, Option(help="Only these rounds of each match, as in '11..20'.", metavar="FIRST..LAST")]
