"""A rule whose parameters change in the course of a recorded history, because a covariate does."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from baseline_learners.core.conformance import TOLERANCE
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Scale
from baseline_learners.core.state import forecast_of, retune, shown_state
from baseline_learners.core.trial import FIRST_ROUNDS, fields_seen, history
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Floats, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.some_lanes import in_lanes, update_where_seen

_TRIAL_LANES = 16
_can_change: "WeakKeyDictionary[type, set[object]]" = WeakKeyDictionary()


class Changing(Learner):
    """``rule_at`` gives the rule for each decision, which learns from the one before and then makes the choice.

    Some rules work out their next probabilities as they learn, so the other order would be a round late for those.

    ``changes`` says at which decisions it may differ from the one before, and ``names`` in which parameters.
    """

    hints = Hints()

    def __init__(self, rule_at: Callable[[int], Learner], changes: Mask, names: Iterable[str]) -> None:
        super().__init__()
        self._rule_at, self._changes, self._names, self._first = rule_at, changes, tuple(names), rule_at(0)
        self.hints = Hints(blind=self._first.hints.blind)
        vars(self)["name"] = self._first.name

    def reset(self) -> None:
        for name in self._names:
            _require_changeable(self._first, name, self.seat)
        self._rule, self._step = self._first.start(self.seat, self.streams), 0

    def probabilities(self) -> Floats:
        return forecast_of(self._rule)

    def update(self, feedback: Feedback) -> None:
        self._move_on()
        self._rule.update(feedback)

    def update_where_seen(self, feedback: Feedback, seen: Mask) -> None:
        self._move_on()
        update_where_seen(self._rule, feedback, seen)

    def shown_state(self) -> dict[str, Any]:
        return shown_state(self._rule)

    def _move_on(self) -> None:
        self._step += 1
        if self._changes[self._step]:
            retune(self._rule, self._rule_at(self._step))


def _require_changeable(rule: Learner, name: str, seat: Seat) -> None:
    """A rule that is started with one value and at once given another must go on as if it had started with that."""
    case = rule.name, name, seat, repr([getattr(rule, key) for key, each in rule.declared.items() if each.options])
    if case in _can_change.setdefault(type(rule), set()):
        return
    scale, lanes = Scale.of([seat]), np.arange(_TRIAL_LANES)
    spans = {key: span for key, each in rule.declared.items() if each.by_lane and (span := each.search_range(scale))}
    usual = in_lanes(rule, 0 * lanes).replace(**{key: span.at(0.6) for key, span in spans.items()})
    for place in (0.0, 0.3) if name in spans else ():
        changed = usual.replace(**{name: spans[name].at(place)}).start(seat, Streams(0, lanes))
        retune(changed, usual)
        if not np.allclose(_forecasts(changed), _forecasts(usual.start(seat, Streams(0, lanes))), atol=TOLERANCE):
            raise InputError(
                f"{rule.name} uses {name} when an episode starts, so {name} cannot depend on something that changes "
                "within an episode"
            )
    _can_change[type(rule)].add(case)


def _forecasts(started: Learner) -> list[Floats]:
    filled, found = fields_seen(started), []
    for record in islice(history(started.seat, started.lanes), FIRST_ROUNDS):
        found.append(forecast_of(started).copy())
        started.update(Feedback(*record[:filled]))
    return found
