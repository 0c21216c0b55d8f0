"""Options that the subcommands which read data share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_FILE = "Reading your own file"

Sources = Annotated[
    list[str] | None,
    Argument(metavar="[DATASET | FILE...]", help="A public data set, or your CSV, xlsx, Stata, oTree or z-Tree files."),
]
Treatment = Annotated[str | None, Option(help="Use this treatment alone.")]
Game = Annotated[
    str | None,
    Option(
        help="The game, such as 'serial_cost(pace=(1,5))'. Without it there are only step scores.",
        rich_help_panel=_FILE,
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(help="Your names for columns, such as 'action=Effort,payoff=Profit'.", rich_help_panel=_FILE),
]
Actions = Annotated[
    str,
    Option(
        help="positions (from 0), labels, auto, or your names for them in order, such as 'C,D'.", rich_help_panel=_FILE
    ),
]
Roles = Annotated[
    str | None, Option(help="Your names for the roles in order, such as 'buyer,seller'.", rich_help_panel=_FILE)
]
Payoffs = Annotated[str, Option(help="recorded, computed (from the game), or auto.", rich_help_panel=_FILE)]
Table = Annotated[str | None, Option(help="The sheet, oTree app or z-Tree table to read.", rich_help_panel=_FILE)]
Unscored = Annotated[int, Option(help="First rounds that learners see but are not scored on.", rich_help_panel=_FILE)]
MoreFeedback = Annotated[
    bool, Option("--more-feedback", help="Admit learners that need more feedback than people had.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="Write the results into this folder.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Workers = Annotated[int | None, Option(help="Cores to use.", show_default="all")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://host:8786.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object instead of tables.")]
