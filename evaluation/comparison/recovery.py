"""Whether an experiment of a given size can tell parameters, or learners, apart. All subjects are simulated."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.core.parameters import Scale
from baseline_learners.core.settings import search_ranges
from baseline_learners.populations.hierarchy import Hierarchy, spread_of
from baseline_learners.populations.people import People
from evaluation.comparison.entrants import Learners, named_learners
from evaluation.fitting.fit import fit
from evaluation.fitting.refits import checked_resamples
from evaluation.fitting.request import Pooling
from evaluation.jobs.workers import run_batches, run_jobs
from evaluation.results.public import Fit
from evaluation.scores.catalog import TITLES, ScoreName
from evaluation.simulation.subjects import simulate_choices
from limited_info_envs import Design, InputError, design_of
from limited_info_envs.core.checks import known_names, one_of, whole_number
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.core.streams import resolve_seed

MAX_REPEATS = 100_000


def recover_parameters(
    env: object,
    learner: LearnerLike,
    *,
    sessions: int = 30,
    repeats: int = 100,
    seed: int | None = 0,
    hold: Collection[str] = (),
    by: Pooling | None = None,
    score: ScoreName = "log_loss",
    bootstrap: int = 0,
    workers: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Simulate an experiment many times, and see how well `fit` recovers the learner's parameters.

    Parameters
    ----------
    env
        The game and protocol.
    learner
        The learner that the simulated subjects follow, with its true parameters. It may be a population, such as a
        `baseline_learners.Hierarchy`.
    sessions
        The sessions of one experiment. Each is one episode of ``env``.
    repeats
        How many experiments to simulate.
    seed
        The seed of the experiments. None draws a fresh one.
    hold
        The parameters that are treated as known.
    by, score, bootstrap
        How each experiment is fitted, as in `fit`, but not by role or by person. By default a population is fitted as
        the population that it is. With ``by``, its rule is fitted in that way, and judged against the true medians.
    workers
        How many cores to use. By default it is all of them.
    progress
        Whether to show a progress bar.

    Returns
    -------
    pandas.DataFrame
        A row for each parameter. It holds the ``true`` value; the estimates' ``median``, their middle 95% from ``low``
        to ``high``, and their standard deviation, the ``spread``; the median ``standard_error`` and the median
        ``width`` of the interval; the ``coverage`` of the intervals that were given; and the shares of experiments
        with ``no_interval`` and with an estimate ``at_bound``.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> found = evaluation.recover_parameters(lie.chicken(), "inertia(stay=0.8)", sessions=10, repeats=5, workers=1)
    >>> print(found.loc["stay", "median"].round(1))
    0.8
    """
    design, truth = design_of(env), make_learner(learner)
    one_of("by", by, (None, "noise", "pooled", "hierarchical"))
    analysed = truth.centre if by is not None and isinstance(truth, People) else truth
    blank = left_open(analysed, design, [hold] if isinstance(hold, str) else hold)
    if not search_ranges(blank, Scale.of(design.role_seats())):
        raise InputError(f"{truth.name} has no parameter left to recover")
    fitting = partial(fit, learner=blank, by=by, score=score, bootstrap=checked_resamples(bootstrap), workers=1)
    job = partial(_estimate, design, truth, sessions, fitting)
    fits = list(
        run_jobs([partial(job, each) for each in seeds_of(seed, repeats)], workers, "Recovering" if progress else "")
    )
    if not (names := list(fits[0])):
        raise InputError(f"no parameter of {truth.name} can change the {TITLES[score]}")
    value, error, low, high, at_bound = np.array([[each[name] for name in names] for each in fits]).transpose(2, 0, 1)
    # A rule that everybody follows alike has no spread.
    true = np.array([truth.parameters.get(name, 0 if name.endswith(spread_of("")) else np.nan) for name in names])
    summary = {
        "true": true,
        **dict(zip(("median", "low", "high"), np.quantile(value, [0.5, 0.025, 0.975], axis=0), strict=True)),
        "spread": value.std(axis=0),
        "standard_error": pd.DataFrame(error).median().to_numpy(),
        "width": pd.DataFrame(high - low).median().to_numpy(),
        "coverage": pd.DataFrame((low <= true) & (true <= high)).where(~np.isnan(low)).astype(float).mean().to_numpy(),
        "no_interval": np.isnan(low).mean(axis=0),
        "at_bound": at_bound.mean(axis=0),
    }
    return pd.DataFrame(summary, pd.Index(names, name="parameter"))


def recover_models(
    env: object,
    learners: Learners,
    *,
    sessions: int = 30,
    repeats: int = 20,
    seed: int | None = 0,
    criterion: Literal["bic", "aic"] = "bic",
    workers: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Simulate experiments with each learner, and see how often an information criterion picks the right one.

    Parameters
    ----------
    env
        The game and protocol.
    learners
        The learners with their true parameters. In the fits, all their parameters are open, and pooled.
    sessions
        The sessions of one experiment. Each is one episode of ``env``.
    repeats
        How many experiments to simulate with each learner.
    seed
        The seed of the experiments. None draws a fresh one.
    criterion
        Whether ``"bic"`` or ``"aic"`` picks the learner.
    workers
        How many cores to use. By default it is all of them.
    progress
        Whether to show a progress bar.

    Returns
    -------
    pandas.DataFrame
        A row for each generating learner, and in each column the share of its experiments given to that learner.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> evaluation.recover_models(lie.chicken(), ["inertia", "random"], sessions=5, repeats=2, workers=1).values
    array([[1., 0.],
           [0., 1.]])
    """
    design, truths = design_of(env), named_learners(learners)
    blanks = {name: left_open(truth, design, ()) for name, truth in truths.items()}
    job = partial(_best_model, design, blanks, sessions, one_of("criterion", criterion, ("bic", "aic")))
    jobs = [[partial(job, truth, each) for each in seeds_of(seed, repeats)] for truth in truths.values()]
    winners = run_batches(jobs, workers, "Recovering" if progress else "")
    shares = [[won.count(name) / repeats for name in truths] for won in winners]
    return pd.DataFrame(shares, pd.Index(list(truths), name="generated by"), pd.Index(list(truths), name="chosen"))


def left_open(truth: Learner, design: Design, hold: Collection[str]) -> Learner:
    """The learner as an analyst would name it, who knows only the parameters in ``hold``."""
    known_names(truth.name, hold, truth.declared)
    blank = truth.replace()
    blank.given = frozenset()
    searched = search_ranges(blank, Scale.of(design.role_seats())).keys()
    spreads = map(spread_of, truth.varying if isinstance(truth, Hierarchy) else ())
    blank.given = (truth.given - searched - {*spreads}).union(hold)
    return blank


def seeds_of(seed: int | None, repeats: int) -> list[int]:
    count = whole_number("repeats", repeats, 1, MAX_REPEATS)
    seeds: list[int] = np.random.SeedSequence(resolve_seed(seed)).generate_state(count).tolist()
    return seeds


def _estimate(
    design: Design, truth: Learner, sessions: int, fitting: Callable[..., Fit], seed: int
) -> dict[str, Doubles]:
    found = fitting(simulate_choices(design, truth, sessions, seed=seed), seed=seed).estimates
    numbers = found[["value", "standard_error", "low", "high", "at_bound"]].to_numpy(np.float64)
    return dict(zip(found["parameter"], numbers, strict=True))


def _best_model(
    design: Design, blanks: Mapping[str, Learner], sessions: int, criterion: str, truth: Learner, seed: int
) -> str:
    data = simulate_choices(design, truth, sessions, seed=seed)
    return min(
        blanks,
        key=lambda name: getattr(
            fit(data, blanks[name], seed=seed, by="pooled", intervals=False, workers=1), criterion
        ),
    )
