"""Samples of the independent units, and what estimates on them say about uncertainty."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from evaluation.fitting.estimates import Estimated, is_number
from evaluation.fitting.objective import Objective, Values
from evaluation.results.statistics import student
from limited_info_envs.core.compiled import Doubles, Indices

MOST_GROUPS = 10


def samples_of(units: int, jackknife: bool, resamples: int, seed: int) -> tuple[list[Indices], list[Indices]]:
    """The units in each sample of the jackknife, which leaves out a group at a time, and of the bootstrap."""
    if units < 2:
        return [], []
    random, groups = np.random.default_rng(seed), min(units, MOST_GROUPS)
    drawn, group = list(random.integers(units, size=(resamples, units))), random.permutation(units) % groups
    left_out = range(groups) if jackknife else ()
    return [np.flatnonzero(group != each) for each in left_out], drawn


def widened(
    objective: Objective, found: Estimated, jackknife: Sequence[Values], bootstrap: Sequence[Values]
) -> Estimated:
    """Each interval grows to hold those of the refits. The bootstrap's standard error replaces any other."""
    spreads, units = found["spreads"].copy(), len(objective.score.units)
    for place, (slot, value) in enumerate(found["values"].items()):
        if not (is_number(value) and found["identified"][place]):
            continue
        (error, low, high), span = spreads[place], objective.ranges.get(slot)
        if jackknife:
            left_out, ratios = np.array([each.get(slot, value) for each in jackknife]), span is not None and span.log
            margins = (
                np.array([-1, 1]) * student(len(left_out)) * _jackknife_error(np.log(left_out) if ratios else left_out)
            )
            ends = value * np.exp(margins) if ratios else value + margins
            ends = ends if span is None else ends.clip(span.low, span.high)
            error, low, high = np.fmax(error, _jackknife_error(left_out)), np.fmin(low, ends[0]), np.fmax(high, ends[1])
        if bootstrap:
            # Plain percentiles lie too close in small samples, so they are moved out as far as Student's would be.
            drawn, widening = np.array([each[slot] for each in bootstrap if slot in each]), np.sqrt(units / (units - 1))
            tail = special.ndtr(-widening * student(units))
            ends = np.quantile(drawn, [tail, 1 - tail], method="weibull")
            error, low, high = widening * drawn.std(ddof=1), np.fmin(low, ends[0]), np.fmax(high, ends[1])
        spreads[place] = error, low, high
    return {**found, "spreads": spreads}


def _jackknife_error(left_out: Doubles) -> float:
    return float(left_out.std() * np.sqrt(len(left_out) - 1))
