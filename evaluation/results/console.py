"""Headings and tables for the terminal."""

import io
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from limited_info_envs.core.checks import printable

PLAIN_WIDTH = 110


def as_text(parts: Iterable[RenderableType]) -> str:
    console = Console(file=(text := io.StringIO()), width=PLAIN_WIDTH, force_jupyter=False, force_terminal=False)
    _show(parts, console)
    return "\n".join(line.rstrip() for line in text.getvalue().strip("\n").splitlines())


def print_parts(parts: Iterable[RenderableType]) -> None:
    console = Console(width=None if sys.stdout.isatty() else PLAIN_WIDTH)
    if console.is_terminal or console.options.ascii_only:  # Rich then draws tables with the signs that there are.
        _show(parts, console)
    else:
        print(as_text(parts))


def _show(parts: Iterable[RenderableType], console: Console) -> None:
    for part in parts:
        console.print(printable(part) if isinstance(part, str) else part, markup=False, highlight=False, emoji=False)


def plain_table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> Table:
    """The first ``left`` columns hold words, the others numbers. Cells are never read as markup."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, title in enumerate(header):
        table.add_column(Text(printable(title)), justify="left" if position < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def heading(title: str) -> Text:
    return Text(f"\n{printable(title)}", "bold")
