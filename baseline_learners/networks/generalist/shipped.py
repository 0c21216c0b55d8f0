"""The pretrained weights that come with the library: one set that saw every study, and one for each that did not."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from baseline_learners.core.settings import Settings
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles, Floats

Pretrained = TypeVar("Pretrained", bound=Settings)

FORMAT = 2
"""It rises when features or layers change, since weights then mean something else."""
FILE = Path(__file__).with_name("weights.npz")
STUDIES = (
    "chicken",
    "el_farol",
    "ordered_bandit",
    "minimum_effort",
    "long_dilemma",
    "indefinite_dilemma",
    "battle_of_the_exes",
    "inspection",
    "patent_race",
    "stag_hunt",
    "public_goods",
    "restless_bandit",
    "interior_public_goods",
    "long_public_goods",
    "contest",
    "newsvendor",
    "volunteer",
    "range_bandit",
    "volatile_bandit",
    "selten_chmura",
    "cost_sharing",
    "median_game",
)
"""Of the last three only summaries are used. The last two are those of Chen and Khoroshilov."""
_PART_OF = {"moulin_vial": "chicken"}


class Shipped(NamedTuple):
    networks: Floats
    """(network, weight)"""
    position: Doubles
    """Of the reasoner."""
    covariance: Doubles
    """Of that position, given the studies."""


def study_behind(data_set: str) -> str | None:
    """Which of `STUDIES` has the people of this public data set, if any."""
    study = _PART_OF.get(data_set, data_set)
    return study if study in STUDIES else None


def leaving_out(learner: Pretrained, data_sets: Sequence[str], is_committed: bool = False) -> Pretrained:
    """With ``left_out`` set to the study behind ``data_sets``. One that is committed to other weights is refused."""
    studies = {study: name for name in data_sets if (study := study_behind(name))}
    if len(studies) > 1:
        raise InputError(
            f"{learner.name} has no weights that saw none of {', '.join(data_sets)}; score them one at a time"
        )
    if not studies or learner.parameters["left_out"] in studies:
        return learner
    ((study, data_set),) = studies.items()
    if is_committed or "left_out" in learner.given:
        raise InputError(
            f"{learner.name} has weights that were pretrained on {data_set}, so it cannot be scored there; "
            f"start from {learner.name}(left_out='{study}')"
        )
    return learner.replace(left_out=study)


@cache
def shipped(left_out: str | None) -> Shipped:
    with np.load(FILE, allow_pickle=False) as arrays:
        if arrays["format"] != FORMAT:
            raise RuntimeError(f"{FILE} has format {arrays['format']}, not {FORMAT}; install the library again")
        found = Shipped(*(arrays[f"{name}, {_key(left_out)}"] for name in Shipped._fields))
    for each in found:
        each.flags.writeable = False
    return found


def ship(by_left_out: Mapping[str | None, Shipped]) -> None:
    arrays = {f"{name}, {_key(out)}": each for out, own in by_left_out.items() for name, each in own._asdict().items()}
    np.savez_compressed(FILE, allow_pickle=False, format=FORMAT, **arrays)


def _key(left_out: str | None) -> str:
    return "all studies" if left_out is None else f"without {left_out}"
