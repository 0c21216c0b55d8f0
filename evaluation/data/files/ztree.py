"""z-Tree's export: lines of several tables, interleaved, each under the latest header of its treatment and table."""

import re
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from evaluation.data.files.columns import Extract, column_key, require_action, select_columns
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed, one_of

_STAMP = re.compile(r"\d{6}_\d{4}")
_USUAL = {
    "session": "session stamp",
    "treatment": "treatment number",
    "group": "Group",
    "subject": "Subject",
    "round": "Period",
}


def starts_ztree(cells: Sequence[str]) -> bool:
    return len(cells) > 3 and bool(_STAMP.search(cells[0])) and cells[3] == "Period"


def read_ztree(lines: Iterable[Sequence[str]], named: Mapping[str, str], table: str | None) -> Extract:
    """Only treatments that have the action are read. They keep their numbers."""
    wanted = {column_key(name) for name in (*named.values(), *_USUAL.values())}
    action, chosen = column_key(named.get("action", "")), table or "subjects"
    headers: dict[tuple[str, str], dict[str, int]] = {}
    tables: dict[str, None] = {}
    fields, rows = {}, {}
    for number, cells in enumerate(lines, start=1):
        if len(cells) < 4 or not (stamp := _STAMP.search(cells[0])):
            continue
        tables[cells[2]], treatment = None, (stamp[0], cells[1])
        if cells[2] != chosen:
            continue
        if cells[3] == "Period":
            fields.update(dict.fromkeys(filter(None, cells[3:])))
            keys = [column_key(name) for name in (_USUAL["session"], _USUAL["treatment"], "", *cells[3:])]
            headers[treatment] = {key: place for place, key in enumerate(keys) if key in wanted}
        elif action in (header := headers.get(treatment, {})):
            values = [stamp[0], *cells[1:]]
            rows[number] = {key: values[place] if place < len(values) else "" for key, place in header.items()}
    one_of("the z-Tree table", chosen, tables)
    require_action(named, "z-Tree", fields)
    found = pd.DataFrame.from_dict(rows, orient="index").rename_axis("line")
    if absent := [name for name in named.values() if name and column_key(name) not in found]:
        raise InputError(f"the table {chosen!r} has no values of {listed(absent)}; its fields are {listed(fields, 60)}")
    return Extract(select_columns(found, named, _USUAL), list(fields), from_lab_software=True)
