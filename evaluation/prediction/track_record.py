"""How far predictions were off in studies that were left out, and what those studies were like."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from evaluation.prediction.likeness import Traits

FILE = Path(__file__).with_name("track_record.json")
LEVEL = 0.8
PILOTED = ", with a pilot"
"""It ends the kinds of number that were predicted with one."""
SET_ASIDE = ["inspection", "interior_public_goods", "volunteer"]
"""The generalist's form was chosen without these, so their errors say most about a new experiment."""
_SET_ASIDE_WEIGHT = 3
_QUANTILES = (np.arange(25) + 0.5) / 25


@dataclass(frozen=True)
class TrackRecord:
    errors: dict[str, dict[str, list[float]]]
    """By kind of number and by study: evenly spaced quantiles of the absolute error, in units of the spread."""
    designs: dict[str, list[Traits]]

    @classmethod
    def of(cls, errors: Mapping[str, Mapping[str, Sequence[float]]], designs: dict[str, list[Traits]]) -> "TrackRecord":
        sketches = {
            kind: {study: np.quantile(each, _QUANTILES).round(3).tolist() for study, each in by_study.items()}
            for kind, by_study in errors.items()
        }
        return cls(sketches, designs)

    @classmethod
    def shipped(cls) -> "TrackRecord":
        return cls(**json.loads(FILE.read_bytes()))

    def ship(self) -> None:
        FILE.write_text(json.dumps(asdict(self), separators=(",", ":")) + "\n")

    def without(self, study: str | None) -> "TrackRecord":
        return TrackRecord(
            {kind: {name: each for name, each in own.items() if name != study} for kind, own in self.errors.items()},
            {name: each for name, each in self.designs.items() if name != study},
        )

    def factor(self, kind: str) -> float:
        """How many spreads on either side would have held `LEVEL` of these numbers."""
        errors = np.array([*self.errors[kind].values()])
        weights = np.where(np.isin([*self.errors[kind]], SET_ASIDE), _SET_ASIDE_WEIGHT, 1).repeat(errors.shape[1])
        return float(np.quantile(errors.ravel(), LEVEL, weights=weights, method="inverted_cdf"))
