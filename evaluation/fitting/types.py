"""Which types of people there are, and how many."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import entr

from baseline_learners import Mixture
from baseline_learners.populations.mixture import Types
from evaluation.data.dataset import Dataset
from evaluation.fitting.fit import fit
from evaluation.jobs.workers import run_jobs
from evaluation.results.public import Fit
from limited_info_envs.core.streams import resolve_seed


def fit_mixture(
    data: Dataset,
    types: Types,
    *,
    seed: int | None = 0,
    intervals: bool = True,
    bootstrap: int = 0,
    more_feedback: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> Fit:
    """Estimate the shares of several types of people, each type's parameters, and which type each person is.

    A person is one type throughout. With machines as the types, this is the strategy frequency estimation of Dal Bó and
    Fréchette (2011).

    Parameters
    ----------
    data
        The choices to fit.
    types
        Learners, machines or the names of either, as `baseline_learners.Mixture` takes them.
    seed
        The seed of the search, which has several starts. None draws a fresh one.
    intervals, bootstrap, more_feedback, workers, progress
        As in `fit`.

    Returns
    -------
    Fit
        Its ``shares`` and ``people`` say who is which type, and its ``estimates`` also hold the types' parameters.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> pair = ["fixed-machine(machine=defector, error=0.1)", "fixed-machine(error=0.1)"]
    >>> data = evaluation.simulate_choices(lie.prisoners_dilemma(rounds=3, matches=9, feedback="full"), pair, 10)
    >>> evaluation.fit_mixture(data, ["defector", "cooperator", "tit-for-tat"]).shares["share"].round(1).tolist()
    [0.5, 0.0, 0.5]
    """
    return fit(
        data,
        Mixture(types),
        seed=seed,
        intervals=intervals,
        bootstrap=bootstrap,
        more_feedback=more_feedback,
        workers=workers,
        progress=progress,
    )


def choose_types(
    data: Dataset, types: Types, *, seed: int | None = 0, more_feedback: bool = False, workers: int | None = None
) -> pd.DataFrame:
    """Show how many of these types the data call for, by dropping the one that is missed least, time after time.

    Parameters
    ----------
    data
        The choices to fit.
    types
        The longest list to consider. List a learner three times to ask whether it has one, two or three kinds.
    seed, more_feedback, workers
        As in `fit`.

    Returns
    -------
    pandas.DataFrame
        A row for each ``count`` of types, with the ``types`` that are left, the ``log_likelihood``, the number of
        ``parameters``, ``aic`` and ``bic``. The row with the lowest BIC is ``chosen``. This BIC counts people, not
        decisions, since a person is one draw of a type. ``certainty`` is 1 if each person's type is clear, and 0 if
        every type is equally likely for everybody.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=60), ["inertia(stay=0.1)", "inertia(stay=0.9)"], 10)
    >>> evaluation.choose_types(data, ["inertia"] * 3, workers=1).query("chosen")["count"].item()
    2
    """
    seed, members = resolve_seed(seed), Mixture(types).types
    candidates, rows = [list(members)], []
    while candidates[0]:
        jobs = [
            partial(_summary, data, Mixture({label: members[label] for label in each}), seed, more_feedback)
            for each in candidates
        ]
        summary, kept = max(zip(run_jobs(jobs, workers), candidates, strict=True), key=lambda each: each[0][0])
        rows.append((len(kept), ", ".join(kept), *summary))
        # Of several types that are the same learner, it does not matter which one goes.
        last = {(type(members[label]), members[label].label): label for label in kept}.values()
        candidates = [[label for label in kept if label != dropped] for dropped in last]
    table = pd.DataFrame(
        rows[::-1], columns=["count", "types", "log_likelihood", "parameters", "aic", "bic", "certainty"]
    )
    return table.assign(chosen=table.index == table["bic"].idxmin())


def _summary(data: Dataset, mixture: Mixture, seed: int, more_feedback: bool) -> tuple[float, int, float, float, float]:
    found = fit(data, mixture, seed=seed, intervals=False, more_feedback=more_feedback, workers=1)
    posterior, deviance = found.people.iloc[:, 2:].to_numpy(), -2 * found.log_likelihood
    people, types = posterior.shape
    certainty = 1 - entr(posterior).sum() / people / np.log(max(types, 2))
    return (
        found.log_likelihood,
        found.identified,
        found.aic,
        deviance + found.identified * float(np.log(people)),
        float(certainty),
    )
