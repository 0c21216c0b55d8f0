"""The options that say which data to read, and how. They are declared here once, for every command that reads data."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Option


def _reading(meaning: str, *flags: str, metavar: str | None = None) -> Any:
    return Option(*flags, help=meaning, metavar=metavar, show_default=False, rich_help_panel="Reading your own file")


@dataclass(frozen=True)
class Source:
    """As typed. The fields after ``after_round`` are the options of `read_choices`."""

    data: Annotated[
        list[str] | None,
        Argument(
            metavar="[DATASET | FILE...]",
            help="A public data set, or your files: CSV, oTree, z-Tree, Excel, Stata, SPSS, R, MATLAB or Parquet.",
        ),
    ] = None
    treatment: Annotated[str | None, Option(help="Use this treatment alone.")] = None
    role: Annotated[int | None, Option(help="Score only the people in this role, counted from 0.")] = None
    after_round: Annotated[
        int, Option(help="Score only the matches that start after this many rounds, or the later rounds of one match.")
    ] = 0
    game: Annotated[
        list[str] | None,
        _reading(
            "The game: a name such as 'chicken(rounds=20)', your own module:function, or a CSV file of payoff "
            "pairs. Repeat it as TREATMENT=GAME for a game a treatment. Without it there are only step scores.",
            metavar="GAME",
        ),
    ] = None
    columns: Annotated[
        list[str] | None, _reading("Your names for columns, as in 'action=Effort, payoff=Profit'.", metavar="NAMES")
    ] = None
    actions: Annotated[
        str,
        _reading("auto, positions (from 0), labels, separate, or all of them in order, as in 'C,D' or '0..100'."),
    ] = "auto"
    ordered: Annotated[bool, _reading("Without a game: neighbouring actions are alike.", "--ordered")] = False
    roles: Annotated[str | None, _reading("Your names for the roles in order, as in 'buyer,seller'.")] = None
    payoffs: Annotated[str, _reading("auto, recorded, or computed (from the game).")] = "auto"
    covariates: Annotated[list[str] | None, _reading("Further columns to keep: 'age,gender'.", metavar="NAMES")] = None
    missing: Annotated[
        list[str] | None,
        _reading("Codes for missed trials, as in '99', or for another column, as in 'payoff=-999'.", metavar="CODES"),
    ] = None
    table: Annotated[str | None, _reading("The sheet, oTree app or table to read, where a file has several.")] = None
    unscored_rounds: Annotated[int, _reading("First rounds that learners see but are not scored on.")] = 0
    keep_practice: Annotated[bool, _reading("Read practice periods as the first rounds.", "--keep-practice")] = False
    same_people: Annotated[
        bool | None,
        _reading("Whether a subject in several treatments is one person.", "--same-people/--different-people"),
    ] = None
    match_case: Annotated[bool, _reading("Keep apart names that differ only in letter case.", "--match-case")] = False
    decimal: Annotated[str | None, _reading("The mark for decimals, '.' or ','.", metavar="MARK")] = None
    encoding: Annotated[str | None, _reading("Of text that is not Unicode or Western, as in 'cp1251'.")] = None


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of `Source` in place of the command's first parameter, which receives them."""
    shared = inspect.signature(Source).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def with_source(**typed: Any) -> None:
        command(Source(**{name: typed.pop(name) for name in shared}), **typed)

    with_source.__signature__ = inspect.Signature([*shared.values(), *own])  # type: ignore[attr-defined]
    return with_source
