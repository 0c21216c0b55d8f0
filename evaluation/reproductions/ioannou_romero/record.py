"""What the reproduction finds. `Reproduction` describes the fields."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from evaluation.reproductions.ioannou_romero.distance import STEP
from evaluation.reproductions.ioannou_romero.paper import MODELS

MAIN = "main"
PEOPLE = "people"
STEPS = {"distance": STEP, "distance_fine": STEP / 2, "distance_coarse": STEP * 2}
CHECKS: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "synchronous": (MODELS, {"timing": "synchronous"}),
    "all history": (MODELS, {"fitness": "history"}),
    "any state": (MODELS[:1], {"matched_from": "any"}),
}
"""The robustness checks: the models that they are run on, over strategies, and what they change."""


class Case(NamedTuple):
    check: str
    game: str
    model: str
    version: str


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    seed: int
    outcomes: pd.DataFrame
    distributions: pd.DataFrame
    rules: pd.DataFrame
