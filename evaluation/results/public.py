"""The records as users get them, able to print and save themselves."""

import os
from pathlib import Path

from evaluation.results import files, stored, text
from evaluation.results.records import BoardRecord, FitRecord


class Fit(FitRecord):
    """The result of `fit`. Printing it shows the estimates."""

    def __repr__(self) -> str:
        return text.as_text(text.fit_parts(self))


class Leaderboard(BoardRecord):
    """The result of `benchmark`. Printing it shows what the command prints."""

    def __repr__(self) -> str:
        return text.as_text(text.board_parts(self))

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write a report page, tables, figures and JSON. Files from elsewhere are never overwritten."""
        return files.save(self, Path(folder))


def load_result(path: str | os.PathLike[str]) -> Leaderboard:
    """The leaderboard in a ``result.json``, or in the folder that holds one."""
    return Leaderboard(**stored.read_fields(path))
