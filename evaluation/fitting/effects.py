"""Intervals and tests for the effects of treatments, roles and covariates."""

import numpy as np
import pandas as pd
from scipy import special

from baseline_learners import Varying
from baseline_learners.populations.varying import Effect, Numbers
from evaluation.data.dataset import Dataset
from evaluation.fitting.estimates import Estimate, Estimated
from evaluation.fitting.jackknife import MOST_GROUPS
from evaluation.fitting.objective import Objective
from evaluation.fitting.profiles import clustering_of, profile_intervals, tests_of_zero
from evaluation.fitting.search import Optimum
from evaluation.fitting.searched import Search
from evaluation.results.records import TEST_COLUMNS
from evaluation.results.statistics import FEWEST_TESTED, holm
from evaluation.scores.score import Score


class EffectSearch(Search[Varying]):
    def estimates_at(self, objective: Objective, optimum: Optimum, intervals: bool) -> list[Estimated]:
        found = super().estimates_at(objective, optimum, intervals=False)[0]
        return [_with_effects(objective, self.model, optimum, found, intervals)]

    def check_request(self, score: str, is_pooled_search: bool) -> None:
        self.require_pooled_search(is_pooled_search)

    def tables(self, data: Dataset, found: Estimated, rows: list[Estimate]) -> dict[str, pd.DataFrame]:
        tables = super().tables(data, found, rows)
        if "p" in found:  # Otherwise it was given every value.
            tables["tests"] = effect_table(self.model, found, len(data.units))
        return tables


def _with_effects(
    objective: Objective, model: Varying, optimum: Optimum, found: Estimated, intervals: bool
) -> Estimated:
    """``found`` with intervals that allow for how few units may have each treatment, and with p-values."""
    names, score = [name for _, name in objective.ranges], objective.score
    is_effect, values = np.isin(names, list(model.effects)), dict(found["values"])
    fitted = model.replace(**{name: value for (_, name), value in values.items()})
    identified = np.array(found["identified"])
    for slot in np.flatnonzero(is_effect):
        effect = model.effects[names[slot]]
        if effect.level and len(model.vary[effect.parameter]) == 1:  # Beyond a parameter's limit, more changes nothing.
            there, base = (
                each.parameters[effect.parameter] for each in (fitted.for_people({effect.trait: effect.level}), fitted)
            )
            values[0, names[slot]] = float(np.log(there / base) if effect.log else there - base)
    found = {**found, "values": values, "p": np.full(len(names), np.nan)}
    if not intervals or not score.exact:
        return found
    lacking = {
        name: why for name in names if name in model.effects and (why := _untestable(model, model.effects[name], score))
    }
    tested = is_effect & ~np.isin(names, list(lacking))
    # Where an effect cannot be told from a unit's own ways, neither can the parameter's baseline.
    wanted = tested | (identified & ~is_effect & ~np.isin(names, [model.effects[name].parameter for name in lacking]))
    found["notes"] = [f"The effect {name} has no interval and no test, because {why}." for name, why in lacking.items()]
    found["smooth"] |= bool(lacking)
    if wanted.any():
        clustering = clustering_of(objective, optimum.position[0], True) if len(score.units) > 1 else None
        found["spreads"] = profile_intervals(objective, optimum, wanted[None], clustering)[0]
        if clustering and tested.any():
            found["p"][tested] = tests_of_zero(objective, optimum, np.flatnonzero(tested), clustering)
    # An effect that carries its parameter to a limit looks flat from there, although the data bound it on one side.
    ends = np.array([span[:2] for span in objective.ranges.values()])
    found["identified"] = (identified | (tested & ~np.isclose(found["spreads"][:, 1:], ends).all(axis=1))).tolist()
    return found


def _untestable(model: Varying, effect: Effect, score: Score) -> str:
    if len(score.units) < FEWEST_TESTED:
        return f"a test needs at least {FEWEST_TESTED} independent units"
    kind = model.traits[effect.trait]
    if isinstance(kind, Numbers):
        units, values = (
            np.concatenate(each)
            for each in zip(*((own.unit, own.traits[effect.trait]) for own in score.histories), strict=True)
        )
        # If all units but one share a value, one of any two has it.
        shared = [values[units == each][0] for each in score.units[:2]]
        alone = any(len(np.unique(units[values != each])) < 2 for each in shared)
        return f"only one independent unit differs from the rest in {effect.trait}" if alone else ""
    for level in (effect.level, kind[0]):
        if len(score.units_at(effect.trait, level)) < 2:
            return f"only one independent unit has the {effect.trait} {level}"
    return ""


def effect_table(model: Varying, found: Estimated, units: int) -> pd.DataFrame:
    rows = []
    for ((_, name), value), (error, low, high), p in zip(
        found["values"].items(), found["spreads"], found["p"], strict=True
    ):
        if (effect := model.effects.get(name)) is not None:
            if not found["smooth"] and error > 0:  # Slopes mislead here, so the test must also pass the refits.
                p = np.fmax(p, 2 * special.stdtr(min(units, MOST_GROUPS) - 1, -abs(value) / error))
            kind, scale = model.traits[effect.trait], "log ratio" if effect.log else "difference"
            baseline = "" if isinstance(kind, Numbers) else kind[0]
            rows.append((effect.parameter, effect.trait, effect.level, baseline, scale, value, error, low, high, p))
    table = pd.DataFrame(rows, columns=TEST_COLUMNS[:-1])
    tested = table["p"].dropna()
    return table.assign(p_holm=pd.Series(holm(tested), tested.index, dtype=float))
