"""People beside each model's own play."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from baseline_learners import Learner
from evaluation.comparison.entrants import Learners, named_learners
from evaluation.data.dataset import Dataset, checked_dataset
from evaluation.jobs.workers import run_batches
from evaluation.results.records import PEOPLE
from evaluation.scores.admission import Entrant, admit
from evaluation.scores.behaviour import CHECK_COLUMNS, Point, behaviour, calibration, measure_of
from evaluation.scores.catalog import SCORES
from evaluation.scores.doubles import played_like
from evaluation.scores.outcomes import OUTCOMES, mean_outcomes, outcomes_by_treatment
from evaluation.scores.score import in_role
from limited_info_envs import Design, InputError
from limited_info_envs.core.streams import resolve_seed


def predictive_checks(
    data: Dataset, learners: Learners, *, seed: int | None = 0, more_feedback: bool = False, workers: int | None = None
) -> pd.DataFrame:
    """Set features of people's play beside the same features of learners that play each other.

    The learners are used as they are. To check a fitted one, pass ``fit(data, ...).learner``. Where the game is not
    known they cannot play, and only their calibration is checked.

    Parameters
    ----------
    data
        People's choices.
    learners
        A learner, a list of learners, or a dict that gives each the name to show.
    seed
        The seed of the simulations. None draws a fresh one.
    more_feedback, workers
        As in `benchmark`.

    Returns
    -------
    pandas.DataFrame
        For each ``treatment``, ``source`` and ``check``, a ``value`` at each ``x``, which has a ``label``. Values that
        rest on people's choices have a 95% interval from ``low`` to ``high``. `plot_check` draws them.

        - ``switching`` is the share who change their action after their payoff fell, stayed the same or rose.
        - ``runs`` is the share of decisions that lie in a run of one action of each length.
        - ``spread`` is the share of people's episodes whose mean ``measure`` lies in each fifth of its range.
        - ``matches`` is the mean ``measure`` in the first round of each match, if there are three or more.
        - ``calibration`` is the share of the actions forecast with a probability near x that were chosen.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=50), "inertia(stay=0.9)", sessions=40)
    >>> checks = evaluation.predictive_checks(data, "random", workers=1)
    >>> checks.query("check == 'switching' and label == 'no change'")["value"].round(1).tolist()
    [0.1, 0.5]
    """
    if checked_dataset(data).frequencies is not None:
        raise InputError(f"{data.name} has only overall frequencies, so there is no play to check")
    entrants = {name: admit(each, data, more_feedback) for name, each in named_learners(learners).items()}
    players = {name: (each.learner, each) for name, each in entrants.items()}
    return play_tables(data, players, True, resolve_seed(seed), workers, False)[1]


def play_tables(
    data: Dataset,
    players: Mapping[str, tuple[Learner, Entrant]],
    simulates: bool,
    seed: int,
    workers: int | None,
    progress: bool,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The outcomes and the checks, which share their simulations."""
    scored = data.choices.loc[data.choices["scored"].astype(bool), "treatment"].unique()
    people = {name: data.choices[data.choices["treatment"] == name] for name in data.treatments if name in scored}
    games = [name for name in people if name in data.designs and simulates]
    jobs: list[list[Any]] = [[partial(_calibration, data, *each, seed) for each in players.values() if people]]
    for name in games:
        jobs.append(
            [
                partial(
                    _own_play,
                    data.with_feedback(learner.needs).designs[name],
                    name,
                    learner,
                    entrant,
                    people[name],
                    seed,
                )
                for learner, entrant in players.values()
            ]
        )
    calibrated, *played = run_batches(jobs, workers, "Simulating" if progress else "")
    by_game, seen = dict(zip(games, played, strict=True)), outcomes_by_treatment(data)
    outcomes, checks = [], []
    for name, rows in people.items():
        points = [(PEOPLE, behaviour(rows, data.seats_of(name), data.designs.get(name)))]
        points += [(source, each[name]) for source, each in zip(players, calibrated, strict=True)]
        outcomes += [(name, PEOPLE, *seen[name])] if name in seen else []
        for source, (ends, own) in zip(players, by_game.get(name, ()), strict=False):
            if name in seen:
                outcomes.append((name, source, *ends))
            points.append((source, own))
        checks += [(name, source, *point, measure_of(data, name)) for source, several in points for point in several]
    return pd.DataFrame(outcomes, columns=["treatment", "source", *OUTCOMES]), pd.DataFrame(
        checks, columns=CHECK_COLUMNS
    )


def _calibration(data: Dataset, learner: Learner, entrant: Entrant, seed: int) -> dict[str, list[Point]]:
    return calibration(entrant.seated(SCORES["log_loss"].of(data, learner.needs, learner.reads)), learner, seed)


def _own_play(
    design: Design, treatment: str, learner: Learner, entrant: Entrant, people: pd.DataFrame, seed: int
) -> tuple[list[float], list[Point]]:
    seats = [in_role(learner, entrant.stand_ins, treatment, role) for role in design.game.roles]
    choices = played_like(people, design, seats, seed)
    ends = mean_outcomes(choices, design.game) if design.has_one_game else []
    return ends, [(*point[:4], np.nan, np.nan) for point in behaviour(choices, design.role_seats(), design)]
