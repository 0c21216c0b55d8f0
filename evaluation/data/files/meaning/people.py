"""Who the rows belong to: treatments, sessions and people."""

import re

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.options import Reading
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed

_COUNTER = re.compile(r"\D*\d{1,4}")
_SPREADSHEET_ERROR = re.compile(r"#.+[!?]")


def merged_names(written: Column, reading: Reading, log: Log) -> Column:
    """Names that differ only in letter case or in spaces are one, under their commonest spelling."""
    names = cells.names(written)
    first: dict[str, str] = {}
    by_count = names.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    spelling = {name: first.setdefault(cells.plain_spelling(name), name) for name in by_count}
    if reading.match_case or len(first) == len(spelling):
        return names
    variant = next(name for name, usual in spelling.items() if name != usual)
    log.note(
        f"Names such as {spelling[variant]!r} and {variant!r} were read as one {written.name}; --match-case or "
        "match_case=True keeps them apart."
    )
    return cells.names(cells.each_distinct(names, spelling.__getitem__))


def check_subjects(written: Column) -> None:
    """Among numbered people, NA or a spreadsheet's error is nobody's name."""
    lost = cells.is_missing(written) | cells.where(written, _SPREADSHEET_ERROR.fullmatch)
    if lost.any() and not lost.all() and cells.where(written[~lost], _COUNTER.fullmatch).all():
        cells.refuse(written, lost, "filled in")


def sessions_of(choices: pd.DataFrame, settled: bool, reading: Reading, log: Log) -> Column:
    """A person is a session and a subject, so different people under one number need different sessions.

    It is ``settled`` that a number means one person if the file names its sessions.
    """
    if reading.same_people is False:
        return _by_treatment(choices)
    played = choices.groupby(["session", "subject", "treatment"], observed=True)["round"].min().reset_index()
    twice = played[played.duplicated(["session", "subject"], keep=False)]
    if twice.empty or reading.same_people:
        return choices["session"]
    subject, treatments = twice["subject"].iloc[0], twice["treatment"].unique()
    restart = twice.duplicated(["session", "subject", "round"]).any()
    if restart and not settled and all(_COUNTER.fullmatch(name) for name in twice["subject"].unique()):
        raise InputError(
            f"subjects such as {subject!r} occur in more than one of the treatments {listed(treatments)}. If the "
            "numbers start again in each, say --different-people or same_people=False; if these are the same people, "
            "say --same-people or same_people=True"
        )
    log.note(
        f"Subjects such as {subject!r} occur in several treatments of one session, and were read as the same people; "
        "if they are not, say --different-people or same_people=False."
    )
    return choices["session"]


def _by_treatment(choices: pd.DataFrame) -> Column:
    pairs = choices.groupby(["treatment", "session"], observed=True)
    names = np.array([f"{treatment}, {session}" for treatment, session in pairs.size().index], object)
    return cells.names(pd.Series(names[pairs.ngroup()], choices.index, name="session"))
