"""The options that say which data to read, and how. Every command that reads data shares them."""

import inspect
from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Option

from evaluation.data.files.option_list import ReadingOptions


@dataclass(frozen=True)
class Source:
    """As typed."""

    data: Annotated[
        list[str] | None,
        Argument(
            metavar="[DATASET | FILE...]",
            help="A public data set, or your files: CSV, oTree, z-Tree, Excel, Stata, SPSS, R, MATLAB or Parquet.",
        ),
    ] = None
    role: Annotated[int | None, Option(help="Score only the people in this role, counted from 0.")] = None
    after_round: Annotated[
        int, Option(help="Score only the matches that start after this many rounds, or the later rounds of one match.")
    ] = 0
    reading: dict[str, Any] = field(default_factory=dict)
    """Those of the `ReadingOptions` that were typed."""


_REPEATABLE = ("game", "columns", "covariates", "categories", "missing")


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer all that a `Source` holds, in place of the command's first parameter, which receives it."""
    *shared, _ = inspect.signature(Source).parameters.values()
    return _with_source(command, shared)


def reads_pilot(command: Callable[..., None]) -> Callable[..., None]:
    """The same for a command that can do without data, and is given them by an option."""
    shown = Option("--pilot", metavar="FILE", help="Your subjects' choices, with --game; or a public data set.")
    data = inspect.signature(Source).parameters["data"].replace(annotation=Annotated[list[str] | None, shown])
    return _with_source(command, [data])


def _with_source(command: Callable[..., None], shared: list[inspect.Parameter]) -> Callable[..., None]:
    reading = [_as_typed(each) for each in fields(ReadingOptions)]
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def with_source(**typed: Any) -> None:
        options = {each.name: value for each in reading if (value := typed.pop(each.name)) not in (each.default, [])}
        command(Source(**{each.name: typed.pop(each.name) for each in shared}, reading=options), **typed)

    by_name = [each.replace(kind=each.KEYWORD_ONLY) for each in (*shared, *reading, *own)]
    with_source.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    return with_source


def _as_typed(option: Field[Any]) -> inspect.Parameter:
    """Flags and numbers keep their type. All else is text, which `load_data` parses."""
    flag, default = option.metadata["flag"], option.default
    kind: Any = option.type
    if option.name in _REPEATABLE:
        kind, default = list[str] | None, None
    elif not flag and kind not in (int, float | None):
        kind = str | None
    shown = Option(
        *([flag] if flag else []),
        help=option.metadata["summary"],
        metavar=option.metadata["metavar"],
        show_default=False,
        rich_help_panel=None if option.name == "treatment" else "Reading your own file",
    )
    return inspect.Parameter(
        option.name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=default, annotation=Annotated[kind, shown]
    )
