"""The treatments of a planned experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from baseline_learners import Learner
from evaluation.comparison.recovery import seeds_of
from evaluation.data.dataset import Dataset
from evaluation.simulation.subjects import simulate_choices
from limited_info_envs import Design


@dataclass(frozen=True)
class Arms:
    """Sessions go to the treatments in turn. The subjects of each follow its learners, one for all or one a seat."""

    designs: Mapping[str, Design]
    truths: Mapping[str, Sequence[Learner]]

    def shares(self, sessions: int) -> dict[str, int]:
        """How many of the sessions each treatment gets."""
        return {name: len(range(place, sessions, len(self.designs))) for place, name in enumerate(self.designs)}

    def samples(self, sessions: int, seed: int, experiments: int = 1) -> dict[str, Dataset]:
        """Each treatment's sessions, for so many experiments end to end."""
        shares = self.shares(sessions).items()
        return {
            name: simulate_choices(self.designs[name], self.truths[name], share * experiments, seed=own)
            for (name, share), own in zip(shares, seeds_of(seed, len(shares)), strict=True)
        }

    def data(self, sessions: int, seed: int) -> Dataset:
        parts, count = [], len(self.designs)
        for place, (name, data) in enumerate(self.samples(sessions, seed).items()):
            session, unit = data.choices["session"], data.choices["unit"].cat.codes.astype(int)
            parts.append(
                data.choices.assign(treatment=name, session=session * count + place, unit=unit * count + place)
            )
        choices = pd.concat(parts, ignore_index=True).astype({"treatment": "category", "unit": "category"})
        choices["unit"] = choices["unit"].cat.rename_categories(str)
        return replace(data, designs=self.designs, choices=choices)
