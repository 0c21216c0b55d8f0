"""Matching cells to a list of names. Letter case and the spelling of a number do not matter."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.notation import as_number
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Indices, Mask
from limited_info_envs.games.game import Label


def label_key(label: object) -> Label:
    text = cells.text_of(label)
    if math.isnan(number := as_number(text)):
        return cells.plain_spelling(text)
    return int(number) if number.is_integer() else round(number, 9)


def is_among(written: Column, labels: Iterable[Label]) -> Mask:
    keys = {*map(label_key, labels)}
    return cells.where(written, lambda cell: label_key(cell) in keys) if keys else np.zeros(len(written), bool)


def positions_among(written: Column, labels: Sequence[Label]) -> Indices:
    """Each cell's place in ``labels``, or -1."""
    places = {label_key(label): place for place, label in enumerate(labels)}
    if len(places) < len(labels):
        raise InputError(f"the names for {written.name} must differ from each other; got {listed(labels)}")
    return cells.each_distinct(written, lambda cell: places.get(label_key(cell), -1)).to_numpy(int)


def named_positions(written: Column, names: Sequence[Label], advice: str = "") -> Indices:
    positions = positions_among(written, names)
    cells.refuse(written, positions < 0, f"one of {listed(names)}", advice)
    return positions
