"""The median over people who were each fitted on their own."""

import numpy as np
import pandas as pd

from evaluation.fitting.estimates import Estimate
from evaluation.results.statistics import student

MEDIAN = "median person"
_FEWEST = 6
"""Among fewer people, even the lowest and the highest value miss the median more than once in twenty."""


def median_person(people: pd.DataFrame, intervals: bool) -> list[Estimate]:
    """``people`` holds estimates and each person's ``unit``. Those whose parameter is not identified have no say.

    The interval is Woodruff's: one for the share of people above the median, clustered by unit, read off their values.
    """
    rows = []
    for name, everyone in people.groupby("parameter", sort=False):
        identified = bool(everyone["identified"].mean() > 0.5)
        counted = everyone[everyone["identified"]] if identified else everyone
        values, spread = counted["value"].to_numpy(), [np.nan] * 3
        above = (
            pd.Series(np.sign(values - np.median(values)) / 2).groupby(counted["unit"].to_numpy()).agg(["sum", "size"])
        )
        if intervals and identified and (units := len(above)) > 1 and len(values) >= _FEWEST:
            left_out = (above["sum"].sum() - above["sum"]) / (len(values) - above["size"])
            clustered, independent = left_out.std(ddof=0) * np.sqrt(units - 1), 0.5 / np.sqrt(len(values))
            margin = min(max(student(units) * clustered, student(len(values)) * independent), 0.5)
            low, high = np.quantile(values, [0.5 - margin, 0.5 + margin], method="weibull")
            spread = [(high - low) / (2 * margin) * max(clustered, independent), low, high]
        at_bound, (error, low, high) = bool(counted["at_bound"].mean() > 0.5), spread
        rows.append(Estimate(MEDIAN, str(name), float(np.median(values)), error, low, high, at_bound, identified))
    return rows
