"""Each row's role, from 0."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from evaluation.data.dataset import HISTORY, MEETING
from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.meaning.labels import named_positions
from evaluation.data.files.notation import numbers
from limited_info_envs import Design, InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Indices
from limited_info_envs.games.game import Label

_NAMED_ROLES = {"row": "0", "column": "1", "col": "1"}


def roles_alike(design: Design | None) -> bool:
    """Whether it makes no difference to a learner which role it has."""
    return design is None or len(set(design.role_seats())) == 1


def read_roles(
    table: pd.DataFrame, choices: pd.DataFrame, design: Design | None, names: Sequence[Label] | None
) -> Indices:
    """People may change only between like roles."""
    count, alike = None if design is None else design.game.role_count, np.zeros(len(choices), int)
    if count == 1 or (count is None and "role" not in table):
        return alike
    if count is not None and "role" not in table:
        meeting = choices.groupby(MEETING, observed=True).ngroup().to_numpy()
        return (choices["subject"].cat.codes.groupby(meeting).rank().to_numpy(int) - 1) % count
    written = table["role"]
    if names is not None:
        if count not in (None, len(names)):
            raise InputError(f"roles must name the game's {count} roles in order; got {listed(names)}")
        roles = named_positions(written, names)
    elif count is None:
        roles = cells.names(cells.each_distinct(written, str.casefold)).cat.codes.to_numpy(int)
    else:
        roles = _numbered(written, count)
    changed = roles != choices.assign(role=roles).groupby(HISTORY, observed=True)["role"].transform("first").to_numpy()
    if not roles_alike(design):
        cells.refuse(written, changed, "the same in all of a subject's rounds")
    return alike if count is None and changed.any() else roles


def _numbered(written: Column, count: int) -> Indices:
    """From 0 or from 1, perhaps after a word, as in player_0."""
    digits = cells.each_distinct(
        written, lambda cell: _NAMED_ROLES.get(cell.casefold(), re.sub(r"^[^\W\d]+[ _]?(?=\d)", "", cell))
    )
    values = numbers(digits)
    first = int(not (values < 1).any() and (values == count).any())
    rule = f"a number from 0 to {count - 1}, or from 1 to {count}, unless --roles or roles= lists your names for them"
    cells.refuse(written, ~np.isin(values, range(first, first + count)), rule)
    return (values - first).astype(int)
