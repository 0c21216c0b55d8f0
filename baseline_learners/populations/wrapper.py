"""What learners that are built around one other learner have in common."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from baseline_learners.core.hints import Hints, combined
from baseline_learners.core.learner import Learner, has_own_fit
from baseline_learners.core.parameters import Parameter
from limited_info_envs.core.checks import InputError, listed
from limited_info_envs.lanes.policy import Task


class Wrapper(Learner):
    """It has the parameters of its ``learner``, and more."""

    learner: Learner

    def wrap(self, inner: Learner, prefix: str, more: Mapping[str, Parameter]) -> None:
        """Call this from the constructor, and then set what was given."""
        own = {**type(self).declared, **more}
        if taken := [name for name in own if name in inner.declared]:
            raise InputError(f"{inner.name} already has {listed(taken)}, so {type(self).__name__} cannot add that")
        if taken := [name for name in inner.declared if name == "learner" or hasattr(self, name)]:
            raise InputError(
                f"{type(self).__name__} needs the name {listed(taken)}; give that parameter of {inner.name} another"
            )
        vars(self).update(name=f"{prefix}-{inner.name}", declared={**inner.declared, **own})
        Learner.__init__(self)
        self._adopt(inner)

    @property
    def centre(self) -> Learner:
        """The wrapped learner, with this one's values of its parameters."""
        centre = copy.copy(self.learner)
        vars(centre).update({name: getattr(self, name) for name in centre.declared})
        centre.given = self.given.intersection(centre.declared)
        return centre

    @property
    def hints(self) -> Hints:
        """Those of the wrapped learner that also hold for the whole."""
        inner = self.learner.hints
        return replace(combined([inner]), blind=inner.blind)

    def bound_to(self, task: Task) -> Learner:
        """With the wrapped learner bound to ``task``."""
        return self._with_centre_bound(task)

    def _with_centre_bound(self, task: Task) -> Self:
        centre = self.centre
        if (bound := centre.bound_to(task)) is centre:
            return self
        changed = copy.copy(self)
        changed._adopt(bound)
        return changed

    def _adopt(self, inner: Learner) -> None:
        vars(self).update(inner.parameters, needs=inner.needs, reads=inner.reads)
        self.learner, self.given = inner, self.given | inner.given


def require_fitted(learner: Learner, name: str) -> None:
    """A learner that estimates itself cannot do so inside another model."""
    if hasattr(learner, "for_people"):
        raise InputError(f"{name} depends on who plays, so it cannot be a part of another model")
    estimates_itself = has_own_fit(learner) or learner.hints.one_estimate
    if not estimates_itself or learner.parameters.get("adapt") is False:
        return
    estimated = [key for key, each in learner.declared.items() if each.by_lane or isinstance(each.default, np.ndarray)]
    if still_open := [key for key in estimated if key not in learner.given]:
        raise InputError(f"{name} estimates itself; fit it first, or give it {listed(still_open)}")
