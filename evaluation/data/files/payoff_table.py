"""A two-player game in a text file, as textbooks print it: a pair of payoffs in each cell."""

import math
import re
from pathlib import Path

from evaluation.data.files.cells import text_of
from evaluation.data.files.formats.delimited import split_line
from evaluation.data.files.formats.text import read_text
from evaluation.data.files.notation import as_number
from evaluation.data.files.sources import opened
from limited_info_envs import InputError

Pair = tuple[float, float]

_EXAMPLE = 'two payoffs, the row player\'s first, such as "3, 0" in quotes or 3/0'


def read_payoff_table(path: Path) -> tuple[list[list[Pair]], list[list[str]] | None]:
    """The pairs, and each player's names for its actions if the first row and the first column give them."""
    with opened(path):
        lines = [line.rstrip(" ,;\t") for line in read_text(path)[0].split("\n") if line.strip(' ,;\t"')]
        rows = max(([split_line(line, separator) for line in lines] for separator in ",;\t"), key=_count_pairs)
        if not _count_pairs(rows) or len(rows) < 2:
            raise InputError(f"each cell of a payoff table must hold {_EXAMPLE}")
        labels = None
        if _pair(rows[-1][0]) is None:
            header, *body = rows
            rows = [row[1:] for row in body]
            labels = [[text_of(row[0]) for row in body], [text_of(name) for name in header[-len(rows[0]) :]]]
            if _count_pairs([header]):
                raise InputError("name the actions of both players, in the first column and the first row, or neither")
        pairs = [[_checked_pair(cell) for cell in row] for row in rows]
        if len({*map(len, pairs)}) > 1 or min(len(pairs), len(pairs[0])) < 2:
            raise InputError(f"a payoff table needs two or more rows of equal length, whose cells hold {_EXAMPLE}")
        return pairs, labels


def _count_pairs(rows: list[list[str]]) -> int:
    return sum(_pair(cell) is not None for row in rows for cell in row)


def _pair(cell: str) -> Pair | None:
    """Beside another mark between the two, a comma marks decimals."""
    parts = re.split(r"[;/|]" if re.search(r"[;/|]", cell) else ",", cell.strip().strip("()[]"))
    payoffs = [as_number(part.strip().replace(",", ".")) for part in parts]
    if len(payoffs) != 2 or any(map(math.isnan, payoffs)) or re.search(r"\d,\d{3}\b.*[;/|]|[;/|].*\d,\d{3}\b", cell):
        return None
    return payoffs[0], payoffs[1]


def _checked_pair(cell: str) -> Pair:
    if (pair := _pair(cell)) is None:
        raise InputError(f"each cell of a payoff table must hold {_EXAMPLE}; got {cell!r:.80}")
    return pair
