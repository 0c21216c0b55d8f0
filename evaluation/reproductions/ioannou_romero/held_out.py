"""The paper's claim, that learners over strategies come closer to people, on people that it never saw."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from evaluation.comparison.splits import held_out_units
from evaluation.data.dataset import Dataset
from evaluation.jobs.workers import run_jobs
from evaluation.reproductions.ioannou_romero.distance import payoff_shares
from evaluation.reproductions.ioannou_romero.paper import MODELS, TOP_PAYOFF, VERSIONS, experiment, learner_of
from evaluation.reproductions.ioannou_romero.people import pairs_of
from limited_info_envs import Design, matrix_game
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.core.streams import resolve_seed

ENOUGH_UNITS = 10
"""With fewer independent units, resampling them says little, and no interval is given."""

_RESAMPLES = 2_000
_STEPS_IN_RANGE = 8
# Learners over actions are cheap to simulate, and get the finer grid, which can only tell against the claim.
_GRIDS = {
    ("precision", "strategy"): (1.5, 3, 5, 10),
    ("precision", "action"): (0.1, 0.25, 0.5, 1, 1.5, 2, 3, 5, 7, 10, 20, 50),
    ("epsilon", "strategy"): (0.05, 0.12, 0.24, 0.5),
    ("epsilon", "action"): (0, 0.02, 0.05, 0.12, 0.18, 0.24, 0.35, 0.5, 0.75, 1),
}


def held_out_distances(
    data: Dataset,
    models: Sequence[str] = MODELS,
    pairs: int = 1_000,
    seed: int | None = 0,
    *,
    workers: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Test whether learners come closer to people over strategies than over actions, on held-out units.

    For each model and version, one parameter (the precision, or I-SAW's epsilon) is picked from a grid on some
    independent units, and predicts the others. The predictions of all folds are pooled, and are compared with people
    by `payoff_distance`. Learners see payoffs scaled to a top of 4, and the distance rounds to an eighth of the game's
    range of payoffs.

    Parameters
    ----------
    data
        One treatment of a data set, in which fixed pairs played a known game. It needs at least two independent units.
    models
        Any of "self-tuning-ewa", "gamma-beliefs" and "i-saw".
    pairs
        The number of simulated pairs for each value of the grid.
    seed
        The seed of the simulations, the folds and the resampling. None draws a fresh seed.
    workers
        The number of cores to use, by default all. It does not change the result.
    progress
        Whether to show a progress bar on standard error.

    Returns
    -------
    pandas.DataFrame
        Three rows for each ``model``. Their ``version`` is "action", "strategy" and "difference", which is strategy
        minus action, so that a negative difference supports the paper's claim.

        - ``unfitted`` is the distance with the default parameters.
        - ``held_out`` is the distance of the pooled predictions.
        - ``low`` and ``high`` bound 95% of the held-out distances when the units are resampled and the picking is
          repeated. They are NaN with fewer than ten units.
        - ``best_on_all_units`` is the value of the grid that fits all units best.

    Examples
    --------
    The first phase is long however few pairs there are, so the tests do not run this example.

    >>> import evaluation
    >>> from evaluation.reproductions.ioannou_romero import held_out_distances
    >>> data = evaluation.load_dataset("long_dilemma", "fixed")
    >>> table = held_out_distances(data, ["gamma-beliefs"], pairs=60, workers=1)  # doctest: +SKIP
    >>> table.set_index("version")["held_out"].lt(0).to_dict()  # doctest: +SKIP
    {'action': False, 'strategy': False, 'difference': True}
    """
    people, seed = pairs_of(data), resolve_seed(seed)
    folds, design = held_out_units(data, None, None, seed), people.design
    cases = list(product(models, VERSIONS))
    settings = [(*case, *setting) for case in cases for setting in _grid(*case)]
    jobs = [partial(_simulate, design, *setting, pairs, seed) for setting in settings]
    simulated = list(run_jobs(jobs, workers, data.name if progress else ""))

    units = range(len(data.units))
    samples = [*simulated, *(people.payoffs[:, people.unit == unit] for unit in units)]
    step, symmetric = np.ptp(design.game.table) / _STEPS_IN_RANGE or 1, design.seat(0) == design.seat(1)
    shares = pd.concat([payoff_shares(each, step, symmetric) for each in samples], axis=1).fillna(0).to_numpy().T
    counts = shares[len(jobs) :] * np.bincount(people.unit)[:, None]
    resampled = np.random.default_rng(seed).multinomial(len(units), [1 / len(units)] * len(units), _RESAMPLES)
    weights = np.vstack([np.ones(len(units)), resampled[: (_RESAMPLES if len(units) >= ENOUGH_UNITS else 0)]])

    rows = []
    for model in models:
        found = {}
        for version in VERSIONS:
            candidates = shares[[place for place, each in enumerate(settings) if each[:2] == (model, version)]]
            in_sample = np.linalg.norm(candidates - _pooled(counts, weights[0]), axis=1)
            name, best = _grid(model, version)[in_sample.argmin()]
            found[version] = in_sample[0], cross_validated(candidates, counts, folds, weights)
            rows.append((model, version, f"{name}={best:g}", *_summary(*found[version])))
        unfitted, held_out = (second - first for first, second in zip(*found.values(), strict=True))
        rows.append((model, "difference", "", *_summary(unfitted, held_out)))
    return pd.DataFrame(rows, columns=["model", "version", "best_on_all_units", "unfitted", "held_out", "low", "high"])


def cross_validated(candidates: Doubles, counts: Doubles, folds: list[Indices], weights: Doubles) -> Doubles:
    """The held-out distance for each row of ``weights`` (sample, unit), which says how often each unit is drawn.

    ``candidates`` is (candidate, point), and ``counts`` is people's pairs (unit, point).
    """
    predicted = np.zeros((len(weights), counts.shape[1]))
    for fold in folds:
        held = np.isin(np.arange(len(counts)), fold)
        misses = np.linalg.norm(candidates - _pooled(counts, weights * ~held)[:, None], axis=2)
        predicted += ((weights * held) @ counts.sum(axis=1))[:, None] * candidates[misses.argmin(axis=1)]
    predicted /= predicted.sum(axis=1, keepdims=True)
    distances: Doubles = np.linalg.norm(predicted - _pooled(counts, weights), axis=1)
    return distances


def _pooled(counts: Doubles, weights: Doubles) -> Doubles:
    totals = weights @ counts
    shares: Doubles = totals / np.maximum(totals.sum(axis=-1, keepdims=True), 1)
    return shares


def _grid(model: str, version: str) -> list[tuple[str, float]]:
    """The default comes first."""
    parameters = learner_of(model, version).parameters
    name = "precision" if "precision" in parameters else "epsilon"
    return [(name, value) for value in dict.fromkeys([parameters[name], *_GRIDS[name, version]])]


def _simulate(design: Design, model: str, version: str, name: str, value: float, pairs: int, seed: int) -> Doubles:
    scale = np.abs(design.game.table).max() / TOP_PAYOFF or 1
    scaled = matrix_game(*design.game.table / scale, rounds=design.protocol.rounds).design
    payoffs: Doubles = scale * experiment(scaled, model, version, pairs, seed, **{name: value}).payoffs
    return payoffs


def _summary(unfitted: float, held_out: Doubles) -> tuple[float, ...]:
    interval = np.quantile(held_out[1:], [0.025, 0.975]) if len(held_out) > 1 else [np.nan, np.nan]
    return unfitted, held_out[0], *interval
