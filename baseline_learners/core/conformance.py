"""The check that a learner from outside the library passes before its first use.

With different parameters in each lane, a lane must forecast the same alone as among others, also when lanes are skipped
or restarted. Where it does not, its state shows which attribute is at fault.
"""

from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from baseline_learners.core.parameters import Scale
from baseline_learners.core.state import forecast_of
from baseline_learners.core.trial import IN_ARRAYS, Played, begin, explaining, history, play, play_looped
from limited_info_envs.core.checks import is_ours, listed, require
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.some_lanes import in_lanes

TOLERANCE = 1e-4
"""By how much, absolutely and relatively, a lane's numbers alone may differ from those among other lanes."""

_DRAWN_CELLS, _SIGMAS = 2**19, 6
_FAULTS = {
    "again": "an unseeded draw, or state outside the learner, shows in {}; draw from self.streams",
    "no forecast": "probabilities() changes the state, as shows in {}; leave that to update()",
    "": "lanes affect each other in {}; pick by [feedback.action, np.arange(self.lanes)] and never reduce over lanes",
    "all feedback": "feedback that it has not asked for shows in {}; declare it, as in needs = 'forgone'",
    "skip": "a skipped lane goes wrong in {}; " + IN_ARRAYS,
    "restart": "state survives reset() in {}; " + IN_ARRAYS,
}
_passed: "WeakKeyDictionary[type, set[object]]" = WeakKeyDictionary()


def check_once(learner: Any, seat: Seat) -> None:
    """Once for each class, seat and choice of options. The library's own learners are checked in its tests."""
    if not is_ours(type(learner)) and learner.hints.check and not getattr(learner, "is_on_trial", False):
        case = seat, repr([getattr(learner, name) for name, each in learner.declared.items() if each.options])
        if case not in _passed.setdefault(type(learner), set()):
            check_lanes(learner, seat)
            if not is_ours(learner.choose):
                check_draws(learner, seat)
            _passed[type(learner)].add(case)


def check_lanes(learner: Any, seat: Seat) -> None:
    lanes = np.arange(14 if seat.actions == 13 else 13)  # A state that lies the wrong way round must not fit by luck.
    spans = {name: each.search_range(Scale.of([seat])) for name, each in learner.declared.items() if each.by_lane}
    values = {name: span.at(np.linspace(0.3, 0.6, len(lanes))) for name, span in spans.items() if span}
    rounds, owner = list(history(seat, len(lanes))), type(learner).__name__
    run = partial(play, in_lanes(learner, 0 * lanes).replace(**values), seat)
    first = run(rounds, lanes)
    for event, fault in _FAULTS.items():
        together = run(rounds, lanes, event) if event in ("skip", "restart") else first
        for some in [lanes] if event in ("again", "no forecast", "all feedback") else lanes[[0, 1, -1], None]:
            # After a skip or a restart, an array that is only scratch space may rightly differ.
            differing = _differences(together, run(rounds, some, event), some, in_state=together is first)
            require(not differing, f"{owner}: {fault.format(listed(differing))}")
    if learner.hints.blind:
        relabelled = [((action + 1) % seat.actions, payoff[::-1], *rest) for action, payoff, *rest in rounds]
        same = _alike(np.roll(first.forecasts, 1, axis=1), run(relabelled, lanes).forecasts)
        require(same, f"{owner} claims to be blind, but payoffs or the names of actions matter to it; remove that hint")
    if learner.hints.skips_forgone:
        same = _alike(first.forecasts, run(rounds, lanes, "no forgone").forecasts)
        require(same, f"{owner} claims skips_forgone, but forgone payoffs matter to it; remove that hint")
    if learner.hints.in_kernels:
        plain, looped = (play_looped(in_lanes(learner, 0 * lanes), seat, rounds, lanes, each) for each in (False, True))
        fault = "but it does work outside kernels, which would be skipped; remove that hint"
        require(np.array_equal(plain, looped, equal_nan=True), f"{owner} claims in_kernels, {fault}")


def check_draws(learner: Any, seat: Seat) -> None:
    """Simulation calls ``choose`` and scoring calls ``probabilities``, so the two must agree."""
    lanes = np.arange(min(_DRAWN_CELLS // seat.actions, 4001))
    started, fault = begin(in_lanes(learner, 0 * lanes), seat, Streams(0, lanes)), "does not follow probabilities()"
    with explaining(started):
        for record in history(seat, len(lanes)):
            stated = forecast_of(started).copy()
            started.choose(record[0])
            misses = (np.arange(seat.actions)[:, None] == record[0]) - stated
            # Also among the lanes that favour an action, so that errors cannot cancel across lanes.
            gap = max(np.abs((misses * weight).mean(axis=1)).max() for weight in (1, stated))
            require(not gap > _SIGMAS * 0.5 / np.sqrt(len(lanes)), f"{type(learner).__name__}.choose() {fault}")
            started.update(Feedback(*record))


def _differences(many: Played, few: Played, lanes: Any, in_state: bool) -> list[str]:
    names = [
        name for name, own in few.state.items() if name in many.state and not _alike(many.state[name][..., lanes], own)
    ]
    if _alike(many.forecasts[-len(few.forecasts) :, :, lanes], few.forecasts):
        return [name for name in names if in_state and few.state[name].dtype.kind == "f"]
    return names or ["probabilities()"]


def _alike(one: Any, other: Any) -> bool:
    return one.shape == other.shape and bool(np.isclose(one, other, TOLERANCE, TOLERANCE, equal_nan=True).all())
