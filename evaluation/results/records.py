"""What fits and benchmarks find, as plain records. `Fit` and `Leaderboard` describe their fields."""

import platform
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import metadata

import numpy as np
import pandas as pd

from baseline_learners import Learner
from evaluation.data.dataset import in_natural_order
from evaluation.results.statistics import SIGNIFICANCE, HeldOut, mean_interval, pair_tests
from evaluation.scores.catalog import SCORES
from evaluation.scores.score import POOLED
from limited_info_envs import InputError

PEOPLE, EQUILIBRIUM = "people", "Nash equilibrium"
TEST_COLUMNS = [
    "parameter",
    "varies_with",
    "level",
    "baseline",
    "scale",
    "effect",
    "standard_error",
    "low",
    "high",
    "p",
    "p_holm",
]
TREATMENT_COLUMNS = [
    *("outcome", "treatment", "baseline", "difference", "low", "high", "p", "p_holm"),
    *("mean", "baseline_mean", "units", "baseline_units", "paired_units"),
]
_AS_CHANCE = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class FitRecord:
    learners: Mapping[str, Learner]
    estimates: pd.DataFrame
    score: str
    value: float
    searches: pd.DataFrame
    identified: int
    decisions: int
    log_likelihood: float
    aic: float
    bic: float
    notes: tuple[str, ...]
    data: str
    model: str
    seed: int
    people: pd.DataFrame = field(default_factory=pd.DataFrame)
    tests: pd.DataFrame = field(default_factory=pd.DataFrame)
    shares: pd.DataFrame = field(default_factory=pd.DataFrame)
    types: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def learner(self) -> Learner:
        """The learner of a pooled fit, ready to simulate."""
        self._require_pooled()
        return self.learners[POOLED]

    @property
    def parameters(self) -> dict[str, float]:
        """The estimates of a pooled fit, by name."""
        self._require_pooled()
        return dict(zip(self.estimates["parameter"], self.estimates["value"].tolist(), strict=True))

    def _require_pooled(self) -> None:
        if list(self.learners) != [POOLED]:
            raise InputError("this fit has a learner for each role or person; see its learners and estimates")


@dataclass(frozen=True, eq=False, repr=False)
class BoardRecord:
    data: str
    description: str
    method: str
    citation: str
    notes: tuple[str, ...]
    seed: int
    units: pd.DataFrame
    folds: pd.DataFrame
    fits: pd.DataFrame
    parameters: pd.DataFrame
    references: pd.DataFrame
    paths: pd.DataFrame
    criteria: pd.DataFrame
    outcomes: pd.DataFrame
    checks: pd.DataFrame
    first_round: pd.DataFrame
    treatments: pd.DataFrame
    oddities: tuple[str, ...]
    left_out: dict[str, str]
    sources: dict[str, str]
    resamples: int
    versions: dict[str, str]
    command: str = ""

    @property
    def scores(self) -> list[str]:
        """The scores that were worked out."""
        return [score for score in SCORES if score in set(self.units["score"])]

    @property
    def ranked_by(self) -> str:
        """The score that orders `table`."""
        return "step_msd" if "step_msd" in self.scores else self.scores[-1]

    @property
    def reported_parameters(self) -> pd.DataFrame:
        """Those of the fit to all units or, without cross-validation, of the one calibration."""
        of_all = self.parameters["fold"].isna()
        return self.parameters[of_all] if of_all.any() else self.parameters

    @property
    def chance(self) -> dict[str, float]:
        """The value of each score under uniform random choice."""
        rows = self.references[self.references["reference"] == "chance"]
        return dict(zip(rows["score"], rows["value"], strict=True))

    @property
    def at_chance(self) -> list[str]:
        """The learners that score within 1% of chance on `ranked_by` even in sample."""
        fits, chance = self.fits, self.chance[self.ranked_by]
        alike = (fits["score"] == self.ranked_by) & ((fits["in_sample"] - chance).abs() <= _AS_CHANCE * chance)
        return [*fits.loc[alike, "learner"]]

    def by_unit(self, score: str) -> pd.DataFrame:
        """The held-out values of one score, with a row for each unit and a column for each learner."""
        rows = self.units[self.units["score"] == score]
        wide = rows.pivot(index="unit", columns="learner", values="value")
        return wide.reindex(in_natural_order(wide.index), columns=rows["learner"].unique())

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each learner, best first, with each score's mean over units and then its 95% interval."""
        listed = [score for score, kind in SCORES.items() if kind.is_always_listed or score in self.scores]
        intervals = [f"{score}_{end}" for score in listed for end in ("low", "high")]
        table = pd.DataFrame(np.nan, pd.Index(self.units["learner"].unique(), name="learner"), [*listed, *intervals])
        for score in self.scores:
            for learner, each in self._held_out(score).items():
                summary = [each.by_unit.mean(), *mean_interval(each.by_unit, each.simulation_error)]
                table.loc[learner, [score, f"{score}_low", f"{score}_high"]] = summary
        return table.sort_values(self.ranked_by, kind="stable").reset_index()

    @cached_property
    def differences(self) -> pd.DataFrame:
        """For each score and pair of learners, by how much ``better`` scores below ``worse``.

        ``low`` and ``high`` are the 95% interval of a two-sided paired t test over units, and ``p`` is its p-value.
        ``p_holm`` corrects for all pairs on that score. With fewer than three units these four are NaN.
        """
        rows = []
        for score in self.scores:
            held_out = self._held_out(score)
            names, found = list(held_out), pair_tests(list(held_out.values()))
            rows += [(score, names[better], names[worse], *rest) for better, worse, *rest in found]
        return pd.DataFrame(rows, columns=["score", "better", "worse", "difference", "low", "high", "p", "p_holm"])

    @cached_property
    def tests(self) -> pd.DataFrame:
        """`differences`, with a column that says which are ``significant``: those whose ``p_holm`` is at most 5%."""
        return self.differences.assign(significant=self.differences["p_holm"] <= SIGNIFICANCE)

    @cached_property
    def contenders(self) -> pd.DataFrame:
        """For each score and learner, whether it ``could_be_best``. The best one is ruled out at most once in twenty.

        ``p`` is the lowest p-value against a learner that scores lower, times the number of those. Learners that score
        higher play no part, so adding poor rivals changes nothing for the others.
        """
        rows = []
        for score in self.scores:
            pairs = self.differences[self.differences["score"] == score]
            for learner in self.by_unit(score).mean().sort_values(kind="stable").index:
                against = pairs.loc[pairs["worse"] == learner, "p"].to_numpy()
                p = np.minimum(against.min() * len(against), 1) if len(against) else 1.0
                rows.append((score, learner, p, not p <= SIGNIFICANCE))
        return pd.DataFrame(rows, columns=["score", "learner", "p", "could_be_best"])

    def could_be_best(self, score: str) -> list[str]:
        """The names of the `contenders` on one score, lowest score first."""
        rows = self.contenders
        return [*rows.loc[(rows["score"] == score) & rows["could_be_best"], "learner"]]

    @property
    def fitted(self) -> list[str]:
        """The learners that had something to estimate."""
        fits = self.fits[(self.fits["starts"] > 0) | (self.fits["identified"] > 0)]
        names = {*fits["learner"], *self.parameters["learner"]}
        return [name for name in self.table["learner"] if name in names]

    def _held_out(self, score: str) -> dict[str, HeldOut]:
        found, fits = {}, self.fits[self.fits["score"] == score]
        noise = fits.groupby("learner")["simulation_error"].mean().dropna()
        of_all = fits[fits["fold"].isna()].dropna(subset="in_sample").set_index("learner")
        for learner, values in self.by_unit(score).items():
            each = HeldOut(values.to_numpy(), noise.get(str(learner), 0))
            if learner in of_all.index:
                in_sample, parameters = of_all["in_sample"][str(learner)], of_all["identified"][str(learner)]
                each = each._replace(optimism=values.mean() - in_sample, parameters=parameters)
            found[str(learner)] = each
        return found


def library_versions() -> dict[str, str]:
    libraries = "limited-info-envs", "numpy", "numba", "scipy", "pandas"
    return {**{name: metadata.version(name) for name in libraries}, "python": platform.python_version()}
