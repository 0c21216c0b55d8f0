"""z-Tree's export: lines of several tables, interleaved, each under the latest header of its treatment and table."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import pandas as pd

from evaluation.data.files.columns import Extract, chosen_keys, column_key, require_action, select_columns
from evaluation.data.files.formats.delimited import cut_off_note
from evaluation.data.files.notation import as_number
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed, one_of

# The date, and then the time or, in older versions, two signs that stand for it.
_STAMP = re.compile(r"\d{6}(_\d{4}|[0-9A-Za-z]{2})")
_LINES_SEARCHED = 10_000
_USUAL = {
    "session": "session stamp",
    "treatment": "treatment number",
    "group": "Group",
    "subject": "Subject",
    "round": "Period",
}


class _Header(NamedTuple):
    first: str
    """The name of its first field, by which it is known when it comes again."""
    width: int
    places: dict[str, int]
    """Where the wanted fields are."""


def is_ztree(lines: Iterable[Sequence[str]]) -> bool:
    """Whether one of the first lines is the header of a table of z-Tree's own."""
    return any(
        len(cells) > 3 and _STAMP.search(cells[0]) and cells[1].isdecimal() and cells[3] == "Period"
        for cells in islice(lines, _LINES_SEARCHED)
    )


def read_ztree(lines: Iterable[Sequence[str]], named: Mapping[str, str], table: str | None) -> Extract:
    """Only treatments that have the action are read. They keep their numbers."""
    wanted = list(dict.fromkeys(chosen_keys(named, _USUAL).values()))
    action, chosen = column_key(named.get("action", "")), table or "subjects"
    headers: dict[tuple[str, str], _Header] = {}
    tables: dict[str, None] = {}
    fields: dict[str, None] = {}
    rows: dict[int, tuple[str, ...]] = {}
    present: set[str] = set()
    played: set[tuple[str, str]] = set()
    passed_over = Counter[tuple[str, str]]()
    number = last_short = 0
    for number, cells in enumerate(lines, start=1):
        if len(cells) < 4 or not (stamp := _STAMP.search(cells[0])):
            continue
        tables[cells[2]], treatment = None, (stamp[0], cells[1])
        if cells[2] != chosen:
            continue
        header = headers.get(treatment)
        if header is None and not math.isnan(as_number(cells[3])):
            raise InputError(f"line {number} holds values of the table {chosen!r}, but no header comes before it")
        if header is None or cells[3] in (header.first, "Period"):
            fields.update(dict.fromkeys(filter(None, cells[3:])))
            keys = [column_key(name) for name in (_USUAL["session"], _USUAL["treatment"], "", *cells[3:])]
            places = {key: place for place, key in enumerate(keys) if key in wanted}
            headers[treatment] = _Header(cells[3], 3 + sum(map(bool, cells[3:])), places)
        elif action in header.places:
            values = [stamp[0], *cells[1:]]
            # Most values recur on many lines, and are then held once.
            own = (header.places.get(key, len(values)) for key in wanted)
            rows[number] = tuple(sys.intern(values[place]) if place < len(values) else "" for place in own)
            present.update(header.places)
            last_short = number if len(cells) < header.width else 0
            played.add(treatment)
        else:
            passed_over[treatment] += 1
    one_of("the z-Tree table", chosen, tables)
    require_action(named, "z-Tree", fields)
    notes = []
    if last_short == number and number in rows:
        del rows[number]
        notes.append(cut_off_note(number))
    found = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="line"), wanted, dtype=object)[[*present]]
    if absent := [name for name in named.values() if name and column_key(name) not in found]:
        raise InputError(f"the table {chosen!r} has no values of {listed(absent)}; its fields are {listed(fields, 60)}")
    lost = sum(passed_over[treatment] for treatment in played)
    dropped = {"under a header without the action": lost} if lost else {}
    return Extract(select_columns(found, named, _USUAL), list(fields), dropped, tuple(notes), from_lab_software=True)
