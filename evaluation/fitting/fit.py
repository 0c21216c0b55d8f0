"""Scoring a learner on all of some data, and finding the parameters with which it scores best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from baseline_learners import Learner
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.core.parameters import Scale
from baseline_learners.populations.varying import Baseline, Vary
from evaluation.data.dataset import Dataset, checked_dataset
from evaluation.fitting.effort import Effort, EffortName, effort_named, effort_notes
from evaluation.fitting.estimates import Estimate, Estimated, criteria_of, estimates_of
from evaluation.fitting.estimators import estimate, estimator_for
from evaluation.fitting.grid import Axes, Grid, resolve_grid, search_grid
from evaluation.fitting.median import median_person
from evaluation.fitting.objective import Objective
from evaluation.fitting.refits import checked_resamples, with_refits
from evaluation.fitting.request import Pooling, requested_model
from evaluation.jobs.workers import run_jobs
from evaluation.results.public import Fit
from evaluation.scores.admission import Entrant, admit
from evaluation.scores.catalog import SCORES, ScoreName, available_scores
from evaluation.scores.forecasts import asked_once
from limited_info_envs.core.checks import one_of
from limited_info_envs.core.streams import resolve_seed

Fits = list[tuple[Objective, Estimated]]


def score(data: Dataset, learner: LearnerLike, *, seed: int | None = 0, more_feedback: bool = False) -> pd.DataFrame:
    """Score a learner as it is, without fitting it.

    Nothing is held out here. If the game is not known, a rule that scales payoffs is told the range of all recorded
    payoffs, unless it comes from `fit` and so brings a range of its own.

    Parameters
    ----------
    data
        The choices to forecast.
    learner
        A learner, its class or its name.
    seed
        The seed of the simulations. None draws a fresh one.
    more_feedback
        Whether to score a learner that needs more feedback than the people had.

    Returns
    -------
    pandas.DataFrame
        A row for each independent unit, and a column for each score that the data can give. An expensive learner
        and `Forecasts` get only the step scores.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=10), "inertia", sessions=3)
    >>> evaluation.score(data, "random").mean().round(3).to_dict()
    {'path_msd': 0.5, 'step_msd': 0.5, 'log_loss': 0.693}
    """
    data, seed, model = checked_dataset(data), resolve_seed(seed), make_learner(learner)
    entrant = admit(model, data, more_feedback)
    names = available_scores(data)
    names = [name for name in names if SCORES[name].exact or entrant.plays(on_request=len(names) == 1)]
    scores = asked_once(
        entrant.learner, [entrant.seated(SCORES[name].of(data, model.needs, model.reads)) for name in names], seed
    )
    by_unit = {
        name: each.evaluate([player], seed)["by_unit"] for name, (each, player) in zip(names, scores, strict=True)
    }
    return pd.DataFrame(by_unit, index=pd.Index(data.units, name="unit"))


def fit(
    data: Dataset,
    learner: LearnerLike,
    *,
    score: ScoreName | None = None,
    seed: int | None = 0,
    by: Pooling | None = None,
    grid: Grid | None = None,
    vary: Vary | None = None,
    baseline: Baseline | None = None,
    effort: EffortName = "usual",
    intervals: bool = True,
    bootstrap: int = 0,
    more_feedback: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> Fit:
    """Estimate the parameters that a learner was not given, on all of the data.

    Parameters
    ----------
    data
        The choices to fit.
    learner
        A learner, its class or its name. Parameters that it was given are held at their values.
    score
        What is minimised. The default is ``"log_loss"``, which gives maximum likelihood, or ``"path_msd"`` where the
        data hold only overall frequencies.
    seed
        The seed of the search. None draws a fresh one.
    by
        How people may differ. With ``"noise"`` each has their own level of noise, and with ``"hierarchical"`` their own
        value of every parameter, drawn from a population. With ``"pooled"`` one set of parameters serves everybody, and
        with ``"role"`` or ``"person"`` each has its own. The default is ``"noise"`` where that is possible, and
        otherwise ``"pooled"``, with a note.
    vary
        Parameters that depend on the ``"treatment"``, the ``"role"`` or a covariate, as in
        ``{"precision": "treatment"}``. The result's ``tests`` hold the effects.
    baseline
        The category that the others are compared with, as in ``{"treatment": "control"}``. By default it is the first.
    grid
        Values to try in place of the search, such as ``{"rate": [0.2, 0.5]}``, or ``"paper"`` for the grid of Chen
        and Khoroshilov (2002).
    effort
        How hard the search tries: ``"quick"`` for a first look, ``"usual"``, or ``"thorough"`` with eight times the
        starts.
    intervals
        Whether to work out standard errors and 95% intervals.
    bootstrap
        How many times to fit all over again to a resample of the independent units. The standard errors are then the
        bootstrap's, and the intervals also hold its percentile intervals.
    more_feedback
        Whether to fit a learner that needs more feedback than the people had.
    workers
        How many cores to use. By default it is all of them. The result does not depend on it.
    progress
        Whether to show a progress bar.

    Returns
    -------
    Fit
        The fitted learner, its estimates and how well it does.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=50), "inertia(stay=0.8)", sessions=30)
    >>> stay = evaluation.fit(data, "inertia", workers=1).estimates.iloc[0]
    >>> print(round(stay["value"], 1), stay["low"] < 0.8 < stay["high"])
    0.8 True
    """
    data, model, seed = checked_dataset(data), make_learner(learner), resolve_seed(seed)
    name = one_of(f"the score on {data.name}", score or available_scores(data)[-1], available_scores(data))
    model, split, why_pooled = requested_model(
        model, data, by, vary, baseline, SCORES[name].is_likelihood and grid is None
    )
    estimator_for(model).check_request(name, is_pooled_search=split == "pooled" and grid is None)
    run = _Run(effort_named(effort), intervals, checked_resamples(bootstrap), seed, workers, progress)
    model, axes = (model, None) if grid is None else resolve_grid(grid, model, data)
    entrant = admit(model, data, more_feedback, progress)
    whole = entrant.seated(SCORES[name].of(data, model.needs, model.reads))
    scores = [whole] if split == "pooled" else whole.split(split)
    model, scale = whole.informed(entrant.learner), whole.scale
    objectives = [Objective.of(each, model, seed, scale, run.effort) for each in scores]

    fits = run.estimated(objectives, scale) if axes is None else run.on_grid(objectives, axes)

    return _report(data, entrant, name, fits, run, by == "person", why_pooled)


@dataclass(frozen=True)
class _Run:
    effort: Effort
    intervals: bool
    resamples: int
    seed: int
    workers: int | None
    progress: bool

    def estimated(self, objectives: Sequence[Objective], scale: Scale) -> Fits:
        jobs = [partial(estimate, each, self.seed, self.intervals, scale) for each in objectives]
        found = run_jobs(jobs, self.workers, self._title("Fitting"))
        fits = _part_by_part(list(zip(objectives, found, strict=True)))
        refitted = with_refits(fits, self.intervals, self.resamples, self.seed, self.workers, self._title("Refitting"))
        return [(objective, each) for (objective, _), each in zip(fits, refitted, strict=True)]

    def on_grid(self, objectives: Sequence[Objective], axes: Axes) -> Fits:
        settings = self.intervals, self.resamples, self.seed, self.workers, self._title("Searching the grid")
        return _part_by_part([search_grid(each, axes, *settings) for each in objectives])

    def _title(self, text: str) -> str:
        return text if self.progress else ""


def _report(
    data: Dataset, entrant: Entrant, score: str, fits: Fits, run: _Run, by_person: bool, why_pooled: str
) -> Fit:
    learners, rows, unit_of_row = dict[str, Learner](), list[Estimate](), list[int]()
    totals, decisions, likelihood = np.zeros(len(data.units)), np.zeros(len(data.units)), 0.0
    for objective, found in fits:
        part, fitted = objective.score, objective.learners(found["values"])
        learners |= dict(zip(part.parts[0], fitted, strict=True))
        own_rows = estimates_of(objective, part.parts[0], found)
        rows += own_rows
        unit_of_row += [part.units[0]] * len(own_rows)
        in_sample = part.evaluate(fitted, run.seed)
        totals[part.units] += in_sample["by_unit"] * in_sample["decisions"]
        decisions[part.units] += in_sample["decisions"]
        likelihood += found.get("log_likelihood", in_sample["log_likelihood"])
    if by_person:
        by_unit = pd.DataFrame(rows, columns=Estimate._fields).assign(unit=unit_of_row)
        rows += median_person(by_unit, run.intervals or run.resamples > 0)
    searches = [(", ".join(objective.score.parts[0]), found["starts"], found["reached"]) for objective, found in fits]
    criteria = criteria_of([found for _, found in fits], likelihood, decisions.sum())
    notes = [*data.notes, *entrant.notes, *effort_notes(run.effort)]
    if why_pooled and rows:
        notes.append(why_pooled)
    if run.intervals:
        notes += interval_notes(data, len(data.units))
    notes += [note for _, found in fits for note in found.get("notes", [])]
    return Fit(
        learners=learners,
        score=score,
        value=float((totals / decisions).mean()),
        searches=pd.DataFrame(searches, columns=["group", "starts", "reached"]),
        identified=criteria.parameters,
        decisions=criteria.decisions,
        log_likelihood=criteria.log_likelihood,
        aic=criteria.aic,
        bic=criteria.bic,
        notes=tuple(notes),
        data=data.name,
        model=entrant.learner.label,
        seed=run.seed,
        **estimator_for(entrant.learner).tables(data, fits[0][1], rows),
    )


def interval_notes(data: Dataset, units: int) -> list[str]:
    if units != 1:
        return []
    return [f"With one independent {data.unit}, intervals hold only if the model is true, and only for that one."]


def _part_by_part(found: Sequence[tuple[Objective, Sequence[Estimated]]]) -> Fits:
    return [(whole.on(whole.score.of_part(part)), each) for whole, parts in found for part, each in enumerate(parts)]
