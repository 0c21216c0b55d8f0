"""Several files as one table."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from evaluation.data.files.columns import Extract
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed


def joined(extracts: Mapping[Path, Extract]) -> Extract:
    """Files without a subject column are a person each. Other files without a session column are a session each."""
    (first_path, first), *_ = extracts.items()
    for path, each in extracts.items():
        if differing := sorted({*each.table} ^ {*first.table}):
            raise InputError(f"only one of {first_path} and {path} has a column for {listed(differing)}")
    tables = {str(path): each.table for path, each in extracts.items()}
    notes = [f"{path.name}: {note}" for path, each in extracts.items() for note in each.notes]
    if "subject" not in first.table:
        stems = [path.stem for path in extracts]
        people = stems if len({*stems}) == len(stems) else list(tables)
        tables = {file: table.assign(subject=name) for name, (file, table) in zip(people, tables.items(), strict=True)}
        notes.append("There is no subject column, so each file was read as one person.")
    elif "session" not in first.table and not _are_partners(list(tables.values())):
        _refuse_copies(tables)
        tables = {file: table.assign(session=file) for file, table in tables.items()}
    unused = {str(path): each.unused.loc[:, ~each.unused.columns.duplicated()] for path, each in extracts.items()}
    dropped = Counter[str]()
    for each in extracts.values():
        dropped.update(each.dropped)
    return Extract(
        pd.concat(tables, names=["file", first.table.index.name]),
        first.found,
        dict(dropped),
        tuple(notes),
        from_lab_software=all(each.from_lab_software for each in extracts.values()),
        semicolons=any(each.semicolons for each in extracts.values()),
        designs={session: text for each in extracts.values() for session, text in each.designs.items()},
        factors={name: levels for each in extracts.values() for name, levels in each.factors.items()},
        unused=pd.concat(unused, join="inner", names=["file", first.table.index.name]),
    )


def _are_partners(tables: list[pd.DataFrame]) -> bool:
    """Whether each file holds one person of its own, whose group must then be in other files."""
    people = [{*map(str, table["subject"].unique())} for table in tables]
    apart = all(len(each) == 1 for each in people) and len(set.union(*people)) == len(tables)
    return apart and ("group" in tables[0] or "partner" in tables[0])


def _refuse_copies(tables: Mapping[str, pd.DataFrame]) -> None:
    """As each file is a session, a copy would pass for new people."""
    seen: dict[bytes, str] = {}
    for file, table in tables.items():
        content = pd.util.hash_pandas_object(table.astype(str), index=False).to_numpy().tobytes()
        # Two pairs may well play alike, but two whole sessions do not.
        if (original := seen.setdefault(content, file)) != file and table["subject"].nunique() > 2:
            raise InputError(f"{file} holds the same rows as {original}; if it is no copy, add a session column")
