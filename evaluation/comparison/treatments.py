"""Whether people behaved differently in different treatments."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from evaluation.data.dataset import Dataset, checked_dataset, treatment_named
from evaluation.results.records import TREATMENT_COLUMNS
from evaluation.results.statistics import difference_test, holm
from evaluation.scores.outcomes import MEANS, MeanName, unit_means
from limited_info_envs import InputError
from limited_info_envs.core.checks import checked_window, one_of

NEEDS = (
    "mean_action needs two actions or ordered ones, efficiency needs whole groups in one known game, and "
    "equilibrium_share also needs a pure equilibrium"
)


def compare_treatments(
    data: Dataset,
    outcomes: MeanName | Sequence[MeanName] | None = None,
    *,
    baseline: str | None = None,
    window: tuple[int, int] | None = None,
) -> pd.DataFrame:
    """Test whether behaviour in each treatment differs from that in a baseline.

    Each independent unit gives one mean for each treatment that it met, and all units count alike. The test is Welch's
    t test, or the paired one where units met both treatments. It needs two units in each. All roles are pooled, unless
    you pick one with ``data.select(role=...)``.

    Parameters
    ----------
    data
        Choices in two or more treatments.
    outcomes
        What to compare. By default it is all of these that the data can give.

        - ``"mean_action"`` is the mean of ordered actions or, with two actions, the share of the second.
        - ``"mean_payoff"`` is the mean recorded payoff in a round.
        - ``"efficiency"`` and ``"equilibrium_share"`` are as in `measure_outcomes`, and need the game.
    baseline
        The treatment with which the others are compared. By default it is the first.
    window
        The first and the last round of each match to use, counted from 1. By default it is all rounds.

    Returns
    -------
    pandas.DataFrame
        A row for each ``outcome`` and ``treatment``. ``difference`` is its ``mean`` less the ``baseline_mean``, with a
        95% interval from ``low`` to ``high`` and a two-sided ``p``. ``p_holm`` corrects for all rows. ``units``,
        ``baseline_units`` and ``paired_units`` count the units in each treatment and in both.

    Examples
    --------
    >>> import evaluation
    >>> found = evaluation.compare_treatments(evaluation.load_dataset("long_public_goods"), "mean_action")
    >>> found[["treatment", "baseline", "difference", "low", "high"]].round(1)
       treatment baseline  difference  low  high
    0  rematched    fixed        -1.5 -2.5  -0.6
    """
    if checked_dataset(data).frequencies is not None or len(data.treatments) < 2:
        raise InputError(f"comparing treatments needs people's choices in two or more, which {data.name} lacks")
    first = data.treatments[0] if baseline is None else treatment_named(baseline, data.treatments, data.name)
    asked = [outcomes] if isinstance(outcomes, str) else MEANS if outcomes is None else outcomes
    names = [one_of("an outcome", each, MEANS) for each in dict.fromkeys(asked)]
    pace = {held for design in data.designs.values() for held in design.pace}
    rounds = None if window is None else checked_window(window, int(data.choices["round"].max()), pace)
    found = _tests(data, first, names, rounds)
    lacking = [name for name in names if name not in {*found["outcome"]}]
    if found.empty or (lacking and outcomes is not None):
        raise InputError(f"{data.name} gives no {' or '.join(lacking) or 'outcome'} to compare with {first!r}. {NEEDS}")
    return found


def treatment_tests(data: Dataset) -> pd.DataFrame:
    """What `compare_treatments` gives by default, or an empty table if there is nothing to compare."""
    if data.frequencies is not None or len(data.treatments) < 2:
        return pd.DataFrame(columns=TREATMENT_COLUMNS)
    return _tests(data, data.treatments[0], MEANS, None)


def contrasts(means: Mapping[str, pd.DataFrame], baseline: str) -> pd.DataFrame:
    """From each treatment's `unit_means`."""
    rows = []
    for outcome in means[baseline].columns:
        for name, table in means.items():
            own, base = (each.to_numpy() for each in table[outcome].align(means[baseline][outcome]))
            counts = [int((~np.isnan(each)).sum()) for each in (own, base, own + base)]
            if name != baseline and min(counts[:2]):
                ends = np.nanmean(own), np.nanmean(base)
                found = ends[0] - ends[1], *difference_test(own, base), np.nan
                rows.append((outcome, name, baseline, *found, *ends, *counts))
    table = pd.DataFrame(rows, columns=TREATMENT_COLUMNS)
    tested = table["p"].dropna()
    return table.assign(p_holm=pd.Series(holm(tested), tested.index))


def counts_alike(data: Dataset, one: str, other: str) -> bool:
    """Whether ``mean_action`` is a share in both treatments, or else an amount in both."""
    return len({len(labels) == 2 for name in (one, other) for labels in data.labels_of(name)}) == 1


def _tests(data: Dataset, baseline: str, outcomes: Sequence[str], window: tuple[int, int] | None) -> pd.DataFrame:
    means = {name: unit_means(data, name, outcomes, window).rename(index=str) for name in data.treatments}
    for name, table in means.items():
        if "mean_action" in table and not counts_alike(data, name, baseline):
            table["mean_action"] = np.nan
    return contrasts(means, baseline)
