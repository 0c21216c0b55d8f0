"""An invented history that a learner is led through, while everything that it keeps is watched."""

import pickle
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from baseline_learners.core.state import forecast_of, level_at
from limited_info_envs.core.checks import ConformanceError, InputError, listed, require
from limited_info_envs.core.compiled import Floats, Indices
from limited_info_envs.core.feedback import FEEDBACK_LEVELS, Feedback
from limited_info_envs.core.loop import Loop
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.seat import Seat, choices_made
from limited_info_envs.lanes.some_lanes import in_lanes, reset_lanes, state_of, update_lanes

IN_ARRAYS = "keep state in NumPy arrays with the lane last, made anew in reset() as by self.per_lane()"
FIRST_ROUNDS = 12
"""Lanes are restarted only in so many rounds at each end, so that a learner's late code runs too."""
_MOST_ROUNDS, _MOST_CELLS = 1_000, 2**21


class Played(NamedTuple):
    forecasts: Floats
    """(round, action, lane)"""
    state: dict[str, Any]
    """The arrays that play changed, as they are at the end."""


def rounds_for(seat: Seat) -> int:
    """As many decisions as the seat will make, within limits."""
    return max(min(choices_made(seat), _MOST_ROUNDS, _MOST_CELLS // seat.actions), FIRST_ROUNDS)


def history(seat: Seat, count: int) -> Iterator[tuple[Any, ...]]:
    """The fields of a feedback record for each round, at random, in ``count`` lanes."""
    random, choices = np.random.default_rng(0), np.array([seat.actions, *(seat.others or [seat.actions])])[:, None]
    in_match, ends_early = np.zeros(count, int), np.arange(count) % 2 == 1
    for _ in range(rounds_for(seat)):
        played = random.integers(choices, size=(len(choices), count), dtype=np.int32)
        gains = random.uniform(*seat.payoff_range, (seat.actions, count)).astype(np.float32)
        in_match += seat.pace
        match_over = (in_match >= seat.rounds) | (ends_early & (random.random(count) < 0.25))
        in_match[match_over] = 0
        yield played[0], gains[played[0], np.arange(count)], match_over, gains, played[1:]


def begin(learner: Any, seat: Seat, streams: Streams) -> Any:
    learner.is_on_trial = True  # On this copy alone, so that starting it does not check it again.
    with explaining(learner):
        started = learner.start(seat, streams)
    for name in vars(started).keys() - vars(learner).keys():
        require(
            not callable(getattr(learner, name, None)), f"{type(learner).__name__}.{name} hides a method; rename it"
        )
    for name in (name for name, each in learner.declared.items() if each.by_lane):
        same = np.array_equal(getattr(started, name), started.per_lane(getattr(learner, name)))
        require(same, f"{type(learner).__name__}.reset() changes its parameter {name}; give the state another name")
    return started


def fields_seen(learner: Any) -> int:
    """How many of the arrays in a round of `history` go into this learner's feedback."""
    return 3 + FEEDBACK_LEVELS.index(level_at(learner, "full"))


def play(learner: Any, seat: Seat, rounds: list[tuple[Any, ...]], lanes: Indices, event: str = "") -> Played:
    """Follow ``rounds`` in these lanes, each of which now and then meets the ``event``: a skip or a restart.

    A single lane is skipped by not being updated, and restarted by being replaced. That is what many must equal.
    """
    started, forecasts = begin(in_lanes(learner, lanes), seat, Streams(0, lanes)), []
    before, alone, owner = _snapshot(started), len(lanes) == 1, type(learner).__name__
    filled = fields_seen(learner)
    with explaining(started):
        for number, record in enumerate(rounds):
            record = record if event == "all feedback" else record[:filled]
            feedback = Feedback(*(each.take(lanes, axis=-1) for each in record))
            if event == "no forgone":
                feedback.forgone[:] = 0
            at_an_end = not FIRST_ROUNDS <= number < len(rounds) - FIRST_ROUNDS
            hit = ((lanes + number) % 5 == 0) & (event != "restart" or at_an_end)
            forecasts += [] if event == "no forecast" else [forecast_of(started).copy()]
            if event == "restart" and not alone and hit.any():
                reset_lanes(started, hit)
            elif event == "restart" and hit[0]:
                started = begin(in_lanes(learner, lanes), seat, started.streams)
            shown = {field.name: getattr(feedback, field.name).copy() for field in fields(feedback)}
            if event == "skip" and not alone:
                update_lanes(started, feedback, ~hit)
            elif not (event == "skip" and hit[0]):
                started.update(feedback)
            state = state_of(started)
            for field, value in shown.items():
                array = getattr(feedback, field)
                require(np.array_equal(array, value), f"{owner} changes feedback.{field}; change a copy")
                kept = [name for name, each in state.items() if np.may_share_memory(each, array)]
                require(not kept, f"{owner} keeps feedback.{field}, which is overwritten, as {listed(kept)}; copy it")
        forecasts.append(forecast_of(started).copy())
    changed, state = sorted(name for name, _ in _snapshot(started).items() - before.items()), state_of(started)
    skips_itself = hasattr(learner, "update_lanes")
    for name in () if event else changed:
        require(name not in learner.declared, f"{owner} changes its parameter {name}; change a copy, made in reset()")
        require(skips_itself or name in state, f"{owner}.{name} changes in play, and is not kept by lane; {IN_ARRAYS}")
    return Played(np.array(forecasts), {name: state[name] for name in changed if name in state})


def play_looped(learner: Any, seat: Seat, rounds: list[tuple[Any, ...]], lanes: Indices, repeats: bool) -> Floats:
    """The forecasts and draws (round, action + 1, lane). If it ``repeats``, only the learner's kernels are run."""
    started, actions = begin(learner, seat, Streams(0, lanes)), np.zeros(len(lanes), np.int32)
    current, forecasts, seen = [each.copy() for each in rounds[0]], list[Floats](), []
    steps = (
        lambda: forecasts.append(forecast_of(started)),
        lambda: started.choose(actions),
        lambda: started.update(Feedback(*current)),
    )
    forecast, choose, update = (Loop(step, repeats and started.hints.in_kernels, expected=np.inf) for step in steps)
    with explaining(started):
        for record in rounds:
            for array, values in zip(current, record, strict=True):
                array[:] = values
            forecast.once()
            choose.once()
            seen.append(np.vstack([forecasts[-1], actions]))
            update.once()
    return np.array(seen)


@contextmanager
def explaining(learner: Any) -> Iterator[None]:
    """Says in which of the learner's lines an error arose."""
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        frames, cause = traceback.extract_tb(error.__traceback__), traceback.format_exception_only(error)[0].strip()
        frame = next((each for each in frames if each.name in ("reset", "probabilities", "update")), frames[-1])
        raise ConformanceError(
            f"{type(learner).__name__} fails at `{frame.line}` ({frame.filename}, line {frame.lineno}): {cause}. "
            "Parameters and the fields of update(feedback) have one entry a lane, and `needs` says which are filled"
        ) from error


def _snapshot(started: Any) -> dict[str, bytes]:
    """What cannot be pickled, such as a function or a connection, counts as unchanged."""
    pickled = {}
    for name in vars(started).keys() - {"streams"}:
        with suppress(Exception):  # Looking for a function's module runs other libraries' code, such as SuperSuit's.
            pickled[name] = pickle.dumps(getattr(started, name))
    return pickled
