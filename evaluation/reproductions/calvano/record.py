"""What the reproduction finds. `Reproduction` describes the fields."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evaluation.results.statistics import mean_interval

PAPER = "both prices"
PUBLISHED_GAIN = 0.85
"""Rounded. The paper's table could not be consulted."""


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    runs: pd.DataFrame
    response: pd.DataFrame
    seed: int

    @property
    def table(self) -> pd.DataFrame:
        """The means of `runs` for each case, with a 95% interval for the gain. Runs that did not converge count too."""
        cases = self.runs.drop(columns="run").groupby("case", sort=False)
        low, high = np.transpose([mean_interval(gains.to_numpy()) for _, gains in cases["gain"]])
        return cases.mean().assign(runs=cases.size(), gain_low=low, gain_high=high).reset_index()
