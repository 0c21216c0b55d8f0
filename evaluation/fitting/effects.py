"""Intervals and tests for the effects of treatments, roles and covariates."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from baseline_learners import Varying
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Scale
from baseline_learners.populations.varying import Numbers
from evaluation.data.dataset import Dataset
from evaluation.fitting.doses import doses_in
from evaluation.fitting.estimates import Estimate, Estimated
from evaluation.fitting.estimator import Estimator
from evaluation.fitting.jackknife import MOST_GROUPS
from evaluation.fitting.objective import Objective
from evaluation.results.records import TEST_COLUMNS
from evaluation.results.statistics import holm
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Doubles


@dataclass(frozen=True)
class Effects(Estimator[Varying]):
    """Effects are parameters like any other to the ``inner`` estimator. It is told which to hold and which to test."""

    inner: Estimator[Learner]

    def estimate(self, objective: Objective, seed: int, intervals: bool, scale: Scale | None) -> list[Estimated]:
        return [self._estimate(each, seed, intervals, scale) for each in self.each_part(objective)]

    def landmarks(self, objective: Objective, seed: int) -> Doubles | None:
        return self.inner.landmarks(objective, seed)

    def check_request(self, score: str, is_pooled_search: bool) -> None:
        self.require_pooled_search(is_pooled_search)
        self.inner.check_request(score, is_pooled_search)

    def tables(self, data: Dataset, found: Estimated, rows: list[Estimate]) -> dict[str, pd.DataFrame]:
        tables = self.inner.tables(data, found, rows)
        if "p" in found:  # Otherwise it was given every value.
            tables["tests"] = effect_table(self.model, found, len(data.units))
        return tables

    def _estimate(self, objective: Objective, seed: int, intervals: bool, scale: Scale | None) -> Estimated:
        model, doses = self.model, doses_in(objective.score, self.model)
        absent = [key for key in doses.absent() if key not in model.given]
        keys = [key for key in objective.names if key in model.effects and key not in absent]
        twins = doses.confounded(keys)
        untestable = {key: why for key in keys if key not in twins and (why := doses.why_untestable(key))}
        # Where an effect cannot be told from a unit's own ways, neither can the parameter's baseline.
        withheld = {name for key in [*twins, *untestable] for name in (key, model.effects[key].parameter)}
        asked = replace(
            objective,
            learner=objective.learner.replace(**dict.fromkeys(absent, 0.0)),
            ranges={slot: span for slot, span in objective.ranges.items() if slot[1] not in absent},
            tested=frozenset(keys) - withheld,
            withheld=frozenset(withheld),
        )
        (found,) = self.inner.estimate(asked, seed, intervals, scale)
        found = _within_limits(model, found)

        places = {name: place for place, (_, name) in enumerate(found["values"])}
        unknown = {name for name, place in places.items() if not found["identified"][place]}
        idle = [key for key in keys if key not in twins and {key, model.effects[key].parameter} <= unknown]
        idle += [key for key in model.effects if key not in {*objective.names, *model.given}]
        for key in places.keys() & {*twins, *idle}:
            found["identified"][places[key]], found["spreads"][places[key]] = False, np.nan
        notes = [
            *(
                f"The effect {key} cannot be told apart from {listed(others)}, since the two always go together here."
                for key, others in twins.items()
            ),
            *(
                f"The effect {key} cannot matter, since {model.effects[key].parameter} does not change the score here."
                for key in idle
            ),
            *doses.looks_like_codes(),
        ]
        if intervals and objective.score.exact:
            notes += [
                f"The effect {key} has no interval and no test, because {why}." for key, why in untestable.items()
            ]
        return {
            **found,
            "void": [*twins, *idle],
            "smooth": found["smooth"] or bool(withheld),
            "notes": [*found.get("notes", []), *notes],
        }


def _within_limits(model: Varying, found: Estimated) -> Estimated:
    """Beyond a parameter's limit more changes nothing, so an effect that goes there is cut back to it."""
    values = dict(found["values"])
    fitted = model.replace(**{name: value for (_, name), value in values.items()})
    for key, effect in model.effects.items():
        if (0, key) in values and effect.level and len(model.vary[effect.parameter]) == 1:
            there = fitted.for_people({effect.trait: effect.level}).parameters[effect.parameter]
            base = fitted.parameters[effect.parameter]
            values[0, key] = float(np.log(there / base) if effect.log else there - base)
    return {**found, "values": values}


def effect_table(model: Varying, found: Estimated, units: int) -> pd.DataFrame:
    """An effect that is void has a row, but no numbers."""
    rows, places = [], {name: place for place, (_, name) in enumerate(found["values"])}
    for key, effect in model.effects.items():
        value = error = low = high = p = np.nan
        if key in places and key not in found["void"]:
            place = places[key]
            value, (error, low, high), p = found["values"][0, key], found["spreads"][place], found["p"][place]
        if (
            not found["smooth"] and error > 0 and not np.isnan(p)
        ):  # Slopes mislead here, so it must also pass the refits.
            p = max(p, 2 * float(special.stdtr(min(units, MOST_GROUPS) - 1, -abs(value) / error)))
        kind, scale = model.trait_kinds[effect.trait], "log ratio" if effect.log else "difference"
        baseline = "" if isinstance(kind, Numbers) else kind[0]
        if key not in model.given:
            rows.append((effect.parameter, effect.trait, effect.level, baseline, scale, value, error, low, high, p))
    table = pd.DataFrame(rows, columns=TEST_COLUMNS[:-1])
    tested = table["p"].dropna()
    return table.assign(p_holm=pd.Series(holm(tested), tested.index, dtype=float))
