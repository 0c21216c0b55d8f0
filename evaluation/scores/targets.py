"""What people did in each round of a treatment, in the form that simulated play is compared with."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from evaluation.data.dataset import Dataset
from evaluation.data.meetings import starts_decision
from limited_info_envs import Design
from limited_info_envs.core.compiled import Doubles, Indices


@dataclass(frozen=True)
class Target:
    """What people did in one treatment."""

    treatment: str
    design: Design
    shape: tuple[int, int, int]
    """(round, role, action), with one round where only overall frequencies are known."""
    weights: csr_array
    """(unit, flattened shape): the share of all of a unit's decisions that fell in each cell."""

    def observed(self) -> Doubles:
        """People's shares (round, role, action), units weighted alike; NaN where nobody decided."""
        mass = self.weights.sum(axis=0).reshape(self.shape)
        total = mass.sum(axis=-1, keepdims=True)
        observed: Doubles = mass / np.where(total > 0, total, np.nan)
        return observed

    @property
    def counts(self) -> Indices:
        """(role, 1): how many actions each has."""
        return np.array(self.design.game.actions[: self.shape[1]])[:, None]

    def uniform(self) -> Doubles:
        return np.broadcast_to((np.arange(self.shape[2]) < self.counts) / self.counts, self.shape)

    def residuals(self, gaps: Doubles) -> Doubles:
        """(candidate, cell): ``gaps`` (candidate, *shape), each times the root of its weight in the sum over units."""
        mass = self.weights.sum(axis=0).reshape(self.shape).sum(axis=-1)
        weighted: Doubles = gaps[:, mass > 0] * np.sqrt(mass[mass > 0, None])
        return weighted.reshape(len(gaps), -1)

    def by_unit(self, if_chosen: Doubles) -> Doubles:
        """This treatment's part of each unit's score, (candidate, unit), from each cell's loss (candidate, *shape)."""
        by_unit: Doubles = self.weights @ if_chosen.reshape(len(if_chosen), -1).T
        return by_unit.T


def targets_of(data: Dataset) -> list[Target]:
    cells = _decisions(data) if data.frequencies is None else data.frequencies.assign(round=1)
    weight = cells["share"] / cells.groupby("unit", observed=True)["share"].transform("sum")
    units = data.units
    targets = []
    for treatment, design in data.designs.items():
        mine = (cells["treatment"] == treatment).to_numpy()
        rows, game = cells[mine], design.game
        shape = (design.protocol.rounds if data.frequencies is None else 1, game.role_count, max(game.actions))
        cell = np.ravel_multi_index((rows["round"] - 1, rows["role"], rows["action"]), shape)
        entries = (weight.to_numpy()[mine], (data.unit_numbers(rows["unit"]), cell))
        if mine.any():
            targets.append(Target(treatment, design, shape, csr_array(entries, shape=(len(units), math.prod(shape)))))
    return targets


def _decisions(data: Dataset) -> pd.DataFrame:
    treatments = data.choices.sort_values("round").groupby("treatment", observed=True)
    decided = pd.concat(rows[starts_decision(rows, data.designs[str(name)])] for name, rows in treatments)
    counts = decided[decided["scored"]].groupby(["treatment", "unit", "round", "role", "action"], observed=True).size()
    return counts.rename("share").reset_index()
