"""The entry point."""

import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from evaluation.command.subcommands import (
    benchmark,
    calvano,
    check,
    chen_khoroshilov,
    compare,
    datasets,
    fit,
    forecasts,
    games,
    ioannou_romero,
    learners,
    mixture,
    otree,
    power,
    predict,
    simulate,
    tournament,
)


def _with_plain_flags(parameters: list[Any]) -> list[Any]:
    """Typer would show a flag as if it took a value of type bool."""
    for each in parameters:
        if isinstance(each, TyperOption) and each.is_flag:
            each.metavar = ""
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_plain_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_plain_flags(super().get_params(ctx))


app = typer.Typer(cls=_Group, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    benchmark.benchmark,
    check.check,
    compare.compare,
    datasets.datasets,
    fit.fit,
    forecasts.forecasts,
    games.games,
    learners.learners,
    mixture.mixture,
    otree.otree,
    power.power,
    predict.predict,
    simulate.simulate,
    tournament.tournament,
):
    app.command(cls=_Command)(command)
reproduce = typer.Typer(
    cls=_Group, no_args_is_help=True, help="Run a published study again, and set its figures beside ours."
)
for study in (calvano.calvano, chen_khoroshilov.chen_khoroshilov, ioannou_romero.ioannou_romero):
    reproduce.command(cls=_Command)(study)
app.add_typer(reproduce, name="reproduce")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version  # Slow to load, and --help does without it.

        print(version("limited-info-envs"))
        raise typer.Exit


@app.callback()
def _about(
    _version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Learning in games where a player sees only its own action and payoff."""


def main() -> None:
    # Windows' code pages lack most scripts.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except (ValueError, OSError, MemoryError) as error:
        from limited_info_envs.core.checks import InputError, printable

        if not isinstance(error, InputError | OSError | MemoryError):
            raise
        print(f"Error: {printable(str(error)) or 'out of memory'}", file=sys.stderr)
        sys.exit(2)
