"""What fits and benchmarks find, as plain records."""

import itertools
import platform
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata

import numpy as np
import pandas as pd

from baseline_learners import Learner
from evaluation.data.dataset import in_natural_order
from evaluation.results.statistics import SIGNIFICANCE, holm, mean_interval, permutation_test
from evaluation.scores.catalog import SCORES
from evaluation.scores.score import POOLED
from limited_info_envs import InputError

PEOPLE = "people"


@dataclass(frozen=True, eq=False, repr=False)
class FitRecord:
    """One learner's estimates."""

    learners: dict[str, Learner]
    """With their fitted parameters and ready to simulate: one for all, one a role or one a person."""
    estimates: pd.DataFrame
    """group, parameter, value, standard_error, low, high, at_bound. The three in the middle need a bootstrap."""
    score: str
    value: float
    """The score on the data it was fitted to, so not held out."""
    log_likelihood: float = np.nan
    """Over all decisions. Like the two criteria, it is NaN unless the score is log loss."""
    aic: float = np.nan
    bic: float = np.nan
    notes: tuple[str, ...] = ()

    @property
    def learner(self) -> Learner:
        if list(self.learners) != [POOLED]:
            raise InputError("this fit has a learner for each role or person; see its learners and estimates")
        return self.learners[POOLED]

    @property
    def parameters(self) -> dict[str, float]:
        """Those that were searched for, in a pooled fit."""
        fitted = self.learner.parameters
        return {name: fitted[name] for name in self.estimates["parameter"]}


@dataclass(frozen=True, eq=False, repr=False)
class BoardRecord:
    """Held-out scores, and what follows from them. Lower is better throughout."""

    data: str
    description: str
    method: str
    citation: str
    notes: tuple[str, ...]
    seed: int
    units: pd.DataFrame
    """learner, unit, fold, score, value: each independent unit's held-out score."""
    parameters: pd.DataFrame
    """learner, score, fold, parameter, value, standard_error, low, high, at_bound.

    Fold 0 is the fit to all units, which no score uses.
    """
    references: pd.DataFrame
    """reference, score, value: chance, and the floor of path MSD."""
    paths: pd.DataFrame
    """treatment, role, measure, source, round, value: people beside each learner's held-out simulation.

    People's rows also have low and high, a 95% interval over units.
    """
    criteria: pd.DataFrame
    """learner, parameters, log_likelihood, aic, bic, for the reported fit by maximum likelihood."""
    outcomes: pd.DataFrame
    """treatment, source and `measure_outcomes`' means: people, and each learner with that fit's parameters."""
    first_round: pd.DataFrame
    """The result of `first_round_test`."""
    left_out: dict[str, str]
    """Why each learner that was named but not scored could not take part."""
    sources: dict[str, str]
    """Where each learner was published."""
    resamples: int
    versions: dict[str, str]
    command: str = ""
    """What was typed, if the result came from the command line."""

    @property
    def scores(self) -> list[str]:
        """The scores that the data can give."""
        return [score for score in SCORES if score in set(self.units["score"])]

    @property
    def ranked_by(self) -> str:
        return "step_msd" if "step_msd" in self.scores else self.scores[-1]

    @property
    def reported_parameters(self) -> pd.DataFrame:
        """Those of the fit to all units or, without cross-validation, of the one calibration."""
        first: int = self.parameters["fold"].min()
        return self.parameters[self.parameters["fold"] == first]

    def by_unit(self, score: str) -> pd.DataFrame:
        """A row a unit and a column a learner."""
        rows = self.units[self.units["score"] == score]
        wide = rows.pivot(index="unit", columns="learner", values="value")
        return wide.reindex(in_natural_order(wide.index), columns=rows["learner"].unique())

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a learner, best first: each score's mean over units, then its 95% interval. NaN if not available."""
        intervals = [f"{score}_{end}" for score in SCORES for end in ("low", "high")]
        table = pd.DataFrame(np.nan, pd.Index(self.units["learner"].unique(), name="learner"), [*SCORES, *intervals])
        for score in self.scores:
            for learner, values in self.by_unit(score).items():
                summary = [values.mean(), *mean_interval(values.to_numpy())]
                table.loc[str(learner), [score, f"{score}_low", f"{score}_high"]] = summary
        return table.sort_values(self.ranked_by, kind="stable").reset_index()

    @cached_property
    def tests(self) -> pd.DataFrame:
        """One-tailed paired permutation tests that ``better`` scores below ``worse``, for every score and pair.

        The direction follows the data, so ``p_holm`` corrects for both directions of all pairs on that score.
        """
        rows = []
        for score in self.scores:
            wide = self.by_unit(score)
            pairs = list(itertools.combinations(wide.mean().sort_values(kind="stable").index, 2)) * (len(wide) > 1)
            p_values = [
                permutation_test(wide[better], wide[worse], paired=True, seed=self.seed) for better, worse in pairs
            ]
            adjusted = holm([*p_values, *[1] * len(pairs)])
            for (better, worse), p, p_holm in zip(pairs, p_values, adjusted, strict=False):
                rows.append((score, better, worse, (wide[worse] - wide[better]).mean(), p, p_holm, p <= SIGNIFICANCE))
        return pd.DataFrame(rows, columns=["score", "better", "worse", "difference", "p", "p_holm", "significant"])


def library_versions() -> dict[str, str]:
    libraries = "limited-info-envs", "numpy", "numba", "scipy", "pandas"
    return {**{name: metadata.version(name) for name in libraries}, "python": platform.python_version()}
