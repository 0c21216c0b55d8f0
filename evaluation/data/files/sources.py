"""Telling kinds of file apart, and joining several files."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from evaluation.data.dataset import UNNAMED
from evaluation.data.files import cells, otree, ztree
from evaluation.data.files.columns import STANDARD, Extract, column_key, select_columns
from evaluation.data.files.delimited import read_cells, reading
from evaluation.data.files.stata import read_stata
from evaluation.data.files.workbook import find_table, read_sheets
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed

File = str | os.PathLike[str]
Source = File | Sequence[File] | pd.DataFrame

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_source(source: Source, named: Mapping[str, str], table: str | None) -> tuple[str, Extract]:
    """The source's name and rows. Files without a session column are a session each."""
    if isinstance(source, pd.DataFrame):
        return UNNAMED, _from_table(source.reset_index(drop=True).rename_axis("row"), named, table)
    files = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(files, Sequence) or not files or not all(isinstance(each, str | os.PathLike) for each in files):
        raise InputError(f"the source must be a file, a list of files or a pandas table; got {source!r:.80}")
    extracts = {}
    for path in (Path(file).expanduser() for file in files):
        with reading(path):
            extracts[str(path)] = _from_file(path, named, table)
    name, first = Path(files[0]).name, next(iter(extracts.values()))
    if len(extracts) == 1:
        return name, first
    for file, each in extracts.items():
        if differing := sorted({*each.table} ^ {*first.table}):
            raise InputError(f"only one of {files[0]} and {file} has a column for {listed(differing)}")
    tables = {file: each.table.assign(session=each.table.get("session", file)) for file, each in extracts.items()}
    dropped = Counter[str]()
    for each in extracts.values():
        dropped.update(each.dropped)
    joined = pd.concat(tables, names=["file", first.table.index.name])
    return f"{name} and {len(extracts) - 1} more", replace(first, table=joined, dropped=dict(dropped))


def _from_file(path: Path, named: Mapping[str, str], table: str | None) -> Extract:
    wanted = {column_key(name) for name in (*STANDARD, otree.PERSON, *named.values()) if name}
    kind = path.suffix.lower()
    if kind == ".dta":
        return _from_table(read_stata(path, column_key(named.get("action", "action"))), named, table)
    if kind in (".xlsx", ".xlsm"):
        sheets = read_sheets(path)
        if (first := next(iter(sheets.values()))).size and ztree.starts_ztree(list(first.iloc[0])):
            return ztree.read_ztree(first.to_numpy().tolist(), named, table)
        return _from_table(find_table(sheets, wanted, table), named, None if table in sheets else table)
    with path.open(encoding="latin-1") as lines:
        opening = lines.readline(2**16)
        if opening.encode("latin-1").startswith(_OLD_EXCEL):
            raise InputError("this is a workbook in Excel's old format; save it as xlsx or CSV")
        if ztree.starts_ztree(opening.split("\t")):
            lines.seek(0)
            return ztree.read_ztree((line.rstrip("\n").split("\t") for line in lines), named, table)
    if kind == ".xls":
        raise InputError(
            "a .xls file must be z-Tree's tab-separated export, as z-Tree wrote it; else use .csv or .xlsx"
        )
    return _from_table(read_cells(path, wanted), named, table)


def _from_table(table: pd.DataFrame, named: Mapping[str, str], app: str | None) -> Extract:
    if otree.is_otree(table):
        return otree.read_otree(table, named, app)
    if app is not None:
        raise InputError(f"there is no sheet, oTree app or z-Tree table named {app!r}")
    rows = select_columns(table, named, {name: name for name in STANDARD})
    filler = pd.DataFrame(
        {name: cells.is_filler(rows[name], named.get(str(name), str(name))) for name in rows}, rows.index
    )
    return Extract(rows[~filler.all(axis=1)], [str(name) for name in table.columns])
