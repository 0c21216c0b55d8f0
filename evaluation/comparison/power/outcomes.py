"""The test of `compare_treatments`, in simulated experiments."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evaluation.comparison.power.arms import Arms
from evaluation.comparison.treatments import NEEDS, counts_alike
from evaluation.results.statistics import SIGNIFICANCE, difference_test, holm
from evaluation.scores.outcomes import unit_means
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles, Mask


@dataclass(frozen=True)
class Outcome:
    """Each later treatment is compared with the first."""

    arms: Arms
    name: str
    window: tuple[int, int] | None

    def __post_init__(self) -> None:
        data, first = self.arms.data(len(self.arms.designs), 0), next(iter(self.arms.designs))
        for treatment in data.treatments:
            if unit_means(data, treatment, [self.name])[self.name].isna().all():
                raise InputError(f"the treatment {treatment!r} has no {self.name}. {NEEDS}")
            if self.name == "mean_action" and not counts_alike(data, treatment, first):
                raise InputError(
                    f"mean_action is a share in one of {first!r} and {treatment!r}, and an amount in the other"
                )

    def wins(self, sessions: int, experiments: int, starts: Sequence[Doubles | None], seed: int) -> Mask:
        """(experiment, later treatment): whether it differs significantly, after Holm's correction."""
        baseline, *others = (
            unit_means(data, "all", [self.name], self.window)
            .reindex(data.choices["unit"].cat.categories)
            .to_numpy()
            .reshape(experiments, -1)
            for data in self.arms.samples(sessions, seed, experiments).values()
        )
        by_experiment = [[_p(own, base) for own in rest] for base, *rest in zip(baseline, *others, strict=True)]
        return np.array([holm(each) <= SIGNIFICANCE for each in by_experiment])


def _p(own: Doubles, base: Doubles) -> float:
    """Nobody meets two treatments."""
    return difference_test(np.append(own, np.nan * base), np.append(np.nan * own, base))[-1]
