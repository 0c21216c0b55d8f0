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
from limited_info_envs.games.design import Design


class Wrapper(Learner):
    """It has the parameters of its ``learner``, and more."""

    learner: Learner

    def wrap(self, inner: Learner, prefix: str, more: Mapping[str, Parameter]) -> None:
        """Call this from the constructor, and then set what was given."""
        own = {**type(self).declared, **more}
        if taken := [name for name in own if name in inner.declared]:
            raise InputError(f"{inner.name} already has {listed(taken)}, so {type(self).__name__} cannot add that")
        require_fitted(inner, inner.name)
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

    def prepared_for(self, design: Design | None, progress: bool = False) -> Learner:
        """With the wrapped learner prepared for the game."""
        centre = self.centre
        return self if (prepared := centre.prepared_for(design, progress)) is centre else self._around(prepared)

    def unaware_of(self, data_set: str) -> Self:
        """With a wrapped learner that has learned nothing from this public data set."""
        centre = self.centre
        return self if (unaware := centre.unaware_of(data_set)) is centre else self._around(unaware)

    def _around(self, centre: Learner) -> Self:
        changed = copy.copy(self)
        changed._adopt(centre)
        return changed

    def _adopt(self, inner: Learner) -> None:
        vars(self).update(inner.parameters, needs=inner.needs, reads=inner.reads)
        self.learner, self.given = inner, self.given | inner.given


def require_fitted(learner: Learner, name: str) -> None:
    """A learner that estimates itself cannot do so inside another model."""
    if type(learner).for_people is not Learner.for_people:
        raise InputError(f"{name} depends on who plays, so it cannot be a part of another model")
    estimates_itself = has_own_fit(learner) or learner.hints.one_estimate
    if not estimates_itself or learner.parameters.get("adapt") is False:
        return
    estimated = [key for key, each in learner.declared.items() if each.by_lane or isinstance(each.default, np.ndarray)]
    if still_open := [key for key in estimated if key not in learner.given]:
        raise InputError(f"{name} estimates itself; fit it first, or give it {listed(still_open)}")
