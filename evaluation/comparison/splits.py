"""What a learner is fitted to, and what it is then scored on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import pandas as pd

from evaluation.data.dataset import UNNAMED, Dataset, checked_dataset, in_natural_order
from evaluation.data.studies.recognition import share_people
from limited_info_envs import InputError
from limited_info_envs.core.checks import one_of, whole_number
from limited_info_envs.core.compiled import Indices
from limited_info_envs.core.streams import resolve_seed

HoldOut = Literal["units", "rounds", "treatments"]

DEFAULT_FOLDS = 6


@dataclass(frozen=True)
class Side:
    """The scored decisions of some units."""

    data: Dataset
    units: Indices
    """Rising positions in ``data.units``."""

    @classmethod
    def whole(cls, data: Dataset) -> "Side":
        return cls(data, np.arange(len(data.units)))

    @property
    def names(self) -> list[str]:
        return [self.data.units[unit] for unit in self.units]

    def without(self, names: Sequence[str]) -> "Side":
        return replace(self, units=np.setdiff1d(self.units, self.data.unit_numbers(pd.Series(names))))


@dataclass(frozen=True)
class Fold:
    number: int | None
    """None for the fit to all units, which gives the reported parameters and no score."""
    calibration: Side
    validation: Side | None


@dataclass(frozen=True)
class Plan:
    folds: list[Fold]
    """The first gives the reported parameters."""
    validated: Side
    """All that some fold holds out."""
    method: str


def plan_folds(
    data: Dataset,
    hold_out: HoldOut,
    folds: int | None,
    validation: Sequence[str] | None,
    calibration: Dataset | None,
    seed: int,
) -> Plan:
    one_of("hold_out", hold_out, get_args(HoldOut))
    asked = {"folds": folds, "validation": validation, "calibration": calibration}
    given = [name for name, value in asked.items() if value is not None]
    if hold_out != "units":
        given.append("hold_out")
    if len(given) > 1:
        raise InputError(f"give either {given[0]} or {given[1]}, not both")
    if calibration is not None:
        return _across_studies(data, checked_dataset(calibration))
    if hold_out == "rounds":
        return _later_rounds(data)
    if hold_out == "treatments":
        return _across_treatments(data, seed)
    return _across_units(data, folds, validation, seed)


def _across_units(data: Dataset, folds: int | None, validation: Sequence[str] | None, seed: int) -> Plan:
    whole, sides = Side.whole(data), [Side(data, units) for units in held_out_units(data, folds, validation, seed)]
    made = [Fold(number, whole.without(side.names), side) for number, side in enumerate(sides, start=1)]
    if validation is not None:
        count = len(sides[0].units)
        return Plan(
            made, sides[0], f"calibrated on {len(data.units) - count} {data.unit}s and validated on {count} others"
        )
    one_by_one = len(sides) == len(data.units)
    method = (
        f"one {data.unit} left out at a time"
        if one_by_one
        else f"cross-validated in {len(sides)} folds of {data.unit}s"
    )
    return Plan([Fold(None, whole, None), *made], whole, method)


def _later_rounds(data: Dataset) -> Plan:
    """Time runs through episodes, within them through matches, and within those through rounds. The slowest is cut."""
    choices, keys = data.choices, ["treatment", "session"]
    time = "match" if (choices["match"] > 1).any() else "round"
    moment = choices[time]
    if choices.groupby(["session", "subject"], observed=True)["episode"].nunique().max() > 1:
        # One person's episodes may belong to several treatments.
        time, keys, names = "episode", ["session"], choices["episode"].astype(str)
        order = pd.Series(pd.Index(in_natural_order(names.unique())).get_indexer_for(pd.Index(names)), choices.index)
        moment = order.groupby(choices["session"], observed=True).rank(method="dense")
    scored = moment.where(choices["scored"]).groupby([choices[key] for key in keys], observed=True)
    later = moment > (scored.transform("min") + scored.transform("max")) / 2
    if not (later & choices["scored"]).any():
        raise InputError(f"holding out later rounds needs decisions from two rounds or more, which {data.name} lacks")
    first, second = Side.whole(data.scoring_only(~later)), Side.whole(data.scoring_only(later))
    times = {"episode": "episodes", "match": "matches", "round": "rounds"}[time]
    return Plan([Fold(1, first, second)], second, f"fitted to the first half of the {times} and scored on the rest")


def _across_treatments(data: Dataset, seed: int) -> Plan:
    parts = {name: part for name in data.treatments if (part := data.select(name)).units}
    if len(parts) < 2:
        raise InputError(f"holding out treatments needs at least two, but {data.name} has one")
    made, whole = [Fold(None, Side.whole(data), None)], Side.whole(data)
    for name, part in parts.items():
        rest = Side.whole(data.select(*(other for other in parts if other != name)))
        sides = [Side.whole(part)]
        if not rest.without(part.units).units.size:
            # The same people played the other treatments, and none may be on both sides.
            sides = [Side(part, units) for units in held_out_units(part, None, None, seed)]
        made += [Fold(len(made) + place, rest.without(side.names), side) for place, side in enumerate(sides)]
    return Plan(made, whole, "one treatment left out at a time")


def _across_studies(data: Dataset, calibration: Dataset) -> Plan:
    """Labs reuse names such as subject 1, so a name in both is taken for one person only within one named source."""
    shared = set(data.units) & set(calibration.units)
    same_study = (
        data.name.partition(" (")[0] == calibration.name.partition(" (")[0] and data.citation == calibration.citation
    )
    if shared and same_study and data.name != UNNAMED:
        raise InputError(
            f"the {data.unit} {min(shared)!r} is in both {data.name} and {calibration.name}; "
            "to validate across the treatments of one study, hold out treatments instead"
        )
    if (data.recognised or calibration.recognised) and share_people(data.choices, calibration.choices):
        raise InputError(
            f"some people of {data.name} are also in {calibration.name}; to validate within one study, hold out units "
            "or treatments instead"
        )
    whole = Side.whole(data)
    return Plan([Fold(1, Side.whole(calibration), whole)], whole, f"calibrated on {calibration.name}")


def folds(data: Dataset, folds: int | None = None, *, seed: int | None = 0) -> list[list[str]]:
    """The independent units that each fold of `benchmark` holds out.

    The deal depends only on the seed and on the sorted names of the units and their treatments.

    Parameters
    ----------
    data
        The data whose units are dealt.
    folds
        How many folds there are. By default it is six, or one for each unit if there are fewer.
    seed
        The benchmark's seed.

    Returns
    -------
    list of list of str
        The names of each fold's units.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> evaluation.folds(evaluation.simulate_choices(lie.chicken(), "random", sessions=4), 2)
    [['0', '3'], ['1', '2']]
    """
    dealt = held_out_units(checked_dataset(data), folds, None, resolve_seed(seed))
    return [Side(data, units).names for units in dealt]


def held_out_units(data: Dataset, folds: int | None, validation: Sequence[str] | None, seed: int) -> list[Indices]:
    """Each fold's units, as rising positions in ``data.units``. The other units calibrate it."""
    units = data.units
    if len(units) < 2:
        raise InputError(
            f"held-out scores need at least two independent units, but {data.name} has one {data.unit}; "
            "hold out later rounds instead, with --hold-out rounds or hold_out='rounds'"
        )
    if validation is not None:
        named = [validation] if isinstance(validation, str) else validation
        chosen = np.unique([units.index(one_of("a validation unit", str(unit), units)) for unit in named])
        if not 0 < len(chosen) < len(units):
            raise InputError(f"validation must name some of the {len(units)} units, not none or all; got {validation}")
        return [chosen]
    count = min(DEFAULT_FOLDS, len(units)) if folds is None else whole_number("folds", folds, 2, len(units))
    # Deal the units out treatment by treatment, so that each fold mirrors the whole.
    pairs = data.rows[["unit", "treatment"]].drop_duplicates().astype(str)
    treatments = pairs.groupby("unit")["treatment"].min()[units].to_numpy()
    order = np.random.default_rng(seed).permutation(len(units))
    if len(set(treatments)) < len(units):
        order = order[np.argsort(treatments[order], kind="stable")]
    return sorted((np.sort(order[fold::count]) for fold in range(count)), key=min)
