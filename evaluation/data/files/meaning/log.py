"""What was dropped and assumed on the way, for the data set's notes."""

from collections import Counter
from typing import Any

import pandas as pd

from evaluation.data.files.columns import Extract
from limited_info_envs import InputError


class Log:
    def __init__(self, extract: Extract) -> None:
        self._dropped = Counter(extract.dropped)
        self._notes = list(extract.notes)
        self._always_counts = extract.from_lab_software

    def note(self, text: str) -> None:
        self._notes.append(text)

    def drop(self, table: pd.DataFrame, rows: Any, kind: str) -> pd.DataFrame:
        """The table without these ``rows``, of which some must remain."""
        if count := int(rows.sum()):
            self._dropped[kind] += count
        if count == len(table):
            raise InputError(f"no row holds a decision (rows dropped: {self._counts()})")
        return table[~rows] if count else table

    def notes(self) -> tuple[str, ...]:
        counts = [f"Rows dropped: {self._counts()}."] if self._always_counts or any(self._dropped.values()) else []
        return tuple(note for note in dict.fromkeys([*counts, *self._notes]) if note)

    def _counts(self) -> str:
        return ", ".join(f"{count:,} {kind}" for kind, count in (self._dropped or {"unplayed": 0}).items())
