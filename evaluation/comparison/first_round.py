"""Whether people start out by choosing uniformly, as most learners assume."""

import numpy as np
import pandas as pd
from scipy import special

from evaluation.data.dataset import MOMENT, Dataset, checked_dataset
from evaluation.results.statistics import holm
from limited_info_envs.core.compiled import Indices
from limited_info_envs.core.streams import resolve_seed

_RESAMPLES = 9_999


def first_round_test(data: Dataset, *, seed: int | None = 0) -> pd.DataFrame:
    """Test whether people's first choices were uniform, as most learners' are.

    It counts each person's choice in round 1 of their first game in a treatment, made before they met anyone. A first
    round that is not scored gives no row. The p-value is exact for two actions, and simulated for more.

    Parameters
    ----------
    data
        The choices.
    seed
        The seed for simulated p-values.

    Returns
    -------
    pandas.DataFrame
        A row for each treatment and role, with the ``people``, ``chi_square``, ``p`` and Holm's adjusted ``p_holm``.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=1), "fixed-machine", sessions=5)
    >>> evaluation.first_round_test(data)["p"].tolist()
    [0.0625, 0.0625]
    """
    choices, seed, rows = checked_dataset(data).choices, resolve_seed(seed), []
    firsts = choices[(choices[MOMENT] == 1).all(axis=1)].sort_values("episode", kind="stable")
    firsts = firsts.drop_duplicates(["treatment", "session", "subject"])
    for treatment in data.treatments:
        mine = firsts[firsts["scored"].astype(bool) & (firsts["treatment"] == treatment)]
        for role, seat in enumerate(data.seats_of(treatment)):
            counts = np.bincount(mine.loc[mine["role"] == role, "action"].to_numpy(int), minlength=seat.actions)
            if counts.any() and seat.actions > 1:
                rows.append((treatment, role, counts.sum(), *_test(counts, seed)))
    table = pd.DataFrame(rows, columns=["treatment", "role", "people", "chi_square", "p"])
    return table.assign(p_holm=holm(table["p"]))


def _test(counts: Indices, seed: int) -> tuple[float, float]:
    statistic, people = float(counts.var() * len(counts) / counts.mean()), int(counts.sum())
    if len(counts) == 2:  # The exact binomial test.
        return statistic, min(2 * float(special.bdtr(counts.min(), people, 0.5)), 1.0)
    # With a fixed total, chi-square rises with the sum of squared counts, which has no rounding error.
    random, shares = np.random.default_rng(seed), np.full(len(counts), 1 / len(counts))
    squares = [(random.multinomial(people, shares, _RESAMPLES // 9) ** 2).sum(axis=1) for _ in range(9)]
    return statistic, float(1 + (np.array(squares) >= (counts**2).sum()).sum()) / (1 + _RESAMPLES)
