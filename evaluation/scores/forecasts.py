"""A learner's forecast of every single decision, and its state just before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from baseline_learners import Learner
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.core.state import checked_forecast, shown_state
from evaluation.data.dataset import Dataset, checked_dataset
from evaluation.scores.admission import admit
from evaluation.scores.histories import histories_of
from evaluation.scores.playback import Playback
from evaluation.scores.replay import watched
from evaluation.scores.score import Score, playing
from limited_info_envs import InputError
from limited_info_envs.core.checks import fits_in_memory, listed
from limited_info_envs.core.streams import resolve_seed


def forecasts(
    data: Dataset,
    learner: LearnerLike,
    *,
    seed: int | None = 0,
    state: bool | Sequence[str] = False,
    more_feedback: bool = False,
) -> pd.DataFrame:
    """The probability that a learner gave to each action, before each of people's decisions.

    The learner is used as it is. To get a fitted one, pass ``fit(data, ...).learner``.

    Parameters
    ----------
    data
        The choices to forecast.
    learner
        A learner, its class or its name.
    seed
        The seed for learners that draw random numbers as they learn. None draws a fresh one.
    state
        The names of parts of the learner's state to add, such as ``["attractions"]``, or ``True`` for all of them.
    more_feedback
        Whether to allow a learner that needs more feedback than the people had.

    Returns
    -------
    pandas.DataFrame
        ``data.choices``, with the probability ``p_chosen`` of the action taken and ``p_0``, ``p_1`` and so on. A state
        with a number for each action gets columns such as ``attractions_0``. All are NaN in a round in which a slow
        player only held its action, and for an action that a role does not have.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=2), "inertia(stay=1)", sessions=1)
    >>> evaluation.forecasts(data, "inertia(stay=1)")["p_chosen"].tolist()
    [0.5, 1.0, 0.5, 1.0]
    """
    data, seed = checked_dataset(data), resolve_seed(seed)
    if data.frequencies is not None:
        raise InputError(f"{data.name} has only overall frequencies, so there are no decisions to forecast")
    entrant, width = admit(make_learner(learner), data, more_feedback), max(seat.actions for seat in data.all_seats())
    fits_in_memory("the forecasts", 16 * len(data.choices) * width)
    model, everything = entrant.learner, replace(data, choices=data.choices.assign(scored=True))
    blocks = {"p_chosen": np.full(len(data.choices), np.nan), "p": np.full((len(data.choices), width), np.nan)}
    for histories in histories_of(everything.with_feedback(model.needs), model.needs, model.reads):
        player = playing(model, entrant.stand_ins, histories.treatment)
        for members, batch in histories.batches(padded=not model.hints.expensive):
            places, running = histories.places(members)
            for step, started in enumerate(watched(player, batch, seed)):
                forecast, rows = checked_forecast(started), histories.row[places[step, running[step]]]
                found = {"p_chosen": forecast[batch.action[step], np.arange(len(members))], "p": forecast}
                for name, values in (found | dict(_state(started, state))).items():
                    if name not in blocks:
                        blocks[name] = np.full((len(data.choices), *[width] * (values.ndim - 1)), np.nan)
                    blocks[name][rows, *map(slice, values.shape[:-1])] = values.T[running[step]]
    columns = {name: each for key, block in blocks.items() for name, each in _columns(key, block, data)}
    return pd.concat([data.choices, pd.DataFrame(columns, data.choices.index)], axis=1)


def asked_once(learner: Learner, scores: Sequence[Score], seed: int) -> list[tuple[Score, Learner]]:
    """Each score with what to evaluate it on. The step scores, which hold the same histories, share one replay."""
    if not learner.hints.expensive or not (steps := [each for each in scores if each.exact]):
        return [(each, learner) for each in scores]
    whole = [each for each in steps[0].histories if len(each.row)]
    by_row = np.full(
        (max(each.row.max() for each in whole) + 1, max(each.seat.actions for each in whole)), np.nan, np.float32
    )
    for histories in whole:
        player = playing(learner, steps[0].stand_ins, histories.treatment)
        for _, batch in histories.batches(padded=False):
            assert batch.row is not None
            for rows, started in zip(batch.row, watched(player, batch, seed), strict=True):
                by_row[rows, : batch.seat.actions] = checked_forecast(started).T
    return [(replace(each, stand_ins={}), Playback(by_row)) if each.exact else (each, learner) for each in scores]


def _state(started: Learner, asked: bool | Sequence[str]) -> Iterator[tuple[str, Any]]:
    if asked is False:
        return
    shown = shown_state(started)
    for name in shown if asked is True else [asked] if isinstance(asked, str) else asked:
        if name not in shown:
            raise InputError(f"{started.name} has no state called {name!r}; it shows {listed(shown) or 'none'}")
        yield f"state_{name}" if name in ("p", "p_chosen") else name, shown[name]


def _columns(name: str, block: Any, data: Dataset) -> Iterator[tuple[str, Any]]:
    named = [(name, block)] if block.ndim == 1 else [(f"{name}_{action}", each) for action, each in enumerate(block.T)]
    return ((f"state_{key}" if key in data.choices else key, each) for key, each in named)
