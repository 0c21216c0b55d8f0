"""A rule whose parameters depend on the treatment, the role or a covariate."""

import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.core.parameters import Parameter, Range, Scale
from baseline_learners.core.settings import assuming
from baseline_learners.populations.changing import Changing
from baseline_learners.populations.hierarchy import Hierarchy
from baseline_learners.populations.population import moved, width
from baseline_learners.populations.wrapper import Wrapper, require_fitted
from limited_info_envs.core.checks import MAX_PAYOFF, InputError, known_names, listed, one_of
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task

Vary = Mapping[str, str | Sequence[str]]
Baseline = Mapping[str, Any]
_ANY_SCALE = Scale(0, 1, 3, True)


@dataclass(frozen=True)
class Numbers:
    """A numeric trait."""

    mean: float
    span: float


Trait = Numbers | tuple[str, ...]
"""Categories are listed with the baseline first."""


class Effect(NamedTuple):
    parameter: str
    trait: str
    level: str
    """Empty for a numeric trait."""
    log: bool
    """Whether it moves the parameter's logarithm."""

    def dose(self, kind: Trait, values: Any) -> Any:
        """How many times it is added for people with these ``values`` of its trait."""
        values = np.asarray(values)
        if isinstance(kind, Numbers):
            return values - kind.mean
        if values.dtype.kind in "iu" and self.level.isdecimal():
            return values == int(self.level)  # Far quicker than spelling them out.
        return values.astype(str) == self.level


class Varying(Wrapper):
    """People follow ``learner``, and some of its parameters depend on their treatment, their role or a covariate.

    This is the model behind ``fit(..., vary=...)``. An effect is added to the parameter, or to its logarithm if it is
    searched in equal ratios. The parameter itself is the value in the baseline category, and at the mean of a number.
    The effects are further parameters, which are named when the model first meets data. Around a hierarchy, they move
    its medians.

    Parameters
    ----------
    learner : Learner or str
        The rule that everybody follows.
    vary : dict
        For each parameter, ``"treatment"``, ``"role"``, the name of a covariate, or a list of these.
    baseline : dict, optional
        For the treatment, the role or a covariate, the category that the others are compared with. By default it is
        the first.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=100), ["inertia(stay=0.2)", "inertia(stay=0.8)"], 30)
    >>> fitted = evaluation.fit(data, "inertia", vary={"stay": "role"}, workers=1).learner
    >>> round(float(fitted.for_people({"role": 1}).stay), 1)
    0.8
    """

    def __init__(
        self,
        learner: LearnerLike = "reinforcement",
        vary: Vary | None = None,
        baseline: Baseline | None = None,
        **given: Any,
    ) -> None:
        inner = make_learner(learner)
        rule = inner.learner if isinstance(inner, Hierarchy) else inner
        require_fitted(rule, rule.name)
        if not isinstance(vary, Mapping) or not vary:
            raise InputError(
                f"vary must say what parameters depend on, as in {{'precision': 'treatment'}}; got {vary!r}"
            )
        searched = [name for name, each in rule.declared.items() if each.searched_by_lane]
        if wrong := [name for name in vary if name not in searched]:
            raise InputError(
                f"{listed(wrong)} cannot vary; the fitted parameters of {rule.name} are {listed(searched) or 'none'}"
            )
        self.vary = {
            name: tuple(each) if isinstance(each, list | tuple) else (str(each),) for name, each in vary.items()
        }
        if not isinstance(baseline, Mapping | None):
            raise InputError(f"baseline must name categories, as in {{'treatment': 'control'}}; got {baseline!r}")
        known_names("baseline", baseline or {}, self._trait_names)
        self.baseline_levels = {name: str(level) for name, level in (baseline or {}).items()}
        self.trait_kinds: dict[str, Trait] = {}
        self.effects: dict[str, Effect] = {}
        self.wrap(inner, "varying", {})
        self._set(given)

    def bound_to(self, task: Task) -> Learner:
        """With an effect for each category and number in the data, or as the task's people follow it."""
        bound = self._with_centre_bound(task)
        if task.traits:
            if unknown := [name for name in self._trait_names if name not in task.traits]:
                raise InputError(
                    f"a parameter can vary with {listed(task.traits)} in these data, but not with {unknown[0]!r}; "
                    "keep a column of your own file with covariates= or --covariates"
                )
            bound = bound._meeting({name: task.traits[name] for name in self._trait_names})
        if not task.people:
            return bound
        people = {name: np.asarray(task.people[name]) for name in bound.trait_kinds if name in task.people}
        if not (changing := [name for name, each in people.items() if each.ndim == 2]):
            return bound.for_people(people)
        changes = np.any([(people[name] != np.roll(people[name], 1, axis=0)).any(axis=1) for name in changing], axis=0)
        names = [name for name, several in self.vary.items() if {*several} & {*changing}]
        return Changing(
            lambda step: bound.for_people(people | {name: people[name][step] for name in changing}), changes, names
        )

    @property
    def hints(self) -> Hints:
        """Those of the wrapped learner that also hold for the whole."""
        return replace(super().hints, one_estimate=self.learner.hints.one_estimate)

    def for_one_person(self) -> Self:
        """Around the rule of the hierarchy that it wraps. A parameter's limits apply only once effects are added."""
        centre = self.centre
        assert isinstance(centre, Hierarchy)
        person = copy.copy(self)
        person._adopt(centre.for_one_person())
        unlimited = {name: replace(self.declared[name], low=-math.inf, high=math.inf) for name in self.vary}
        kept = {name: each for name, each in self.declared.items() if name in {*person.learner.declared, *self.effects}}
        vars(person).update(declared=kept | unlimited, given=self.given.intersection(kept))
        return person

    @property
    def _trait_names(self) -> list[str]:
        return list(dict.fromkeys(name for several in self.vary.values() for name in several))

    def _meeting(self, traits: Mapping[str, Trait]) -> Self:
        """A model that has met data before keeps its effects, which must then cover these ``traits``."""
        if not self.trait_kinds:
            for name, kind in traits.items():
                _require_variation(name, kind)
            return self.knowing({name: self._baseline_first(name, kind) for name, kind in traits.items()})
        for name, known in self.trait_kinds.items():
            kind = traits[name]
            if isinstance(known, Numbers) != isinstance(kind, Numbers):
                had, has = ("numbers", "categories") if isinstance(known, Numbers) else ("categories", "numbers")
                raise InputError(f"{self.name} was fitted to {had} for {name}, but these data have {has}")
            if isinstance(known, tuple) and isinstance(kind, tuple) and (new := sorted({*kind} - {*known})):
                raise InputError(f"{self.name} has no effect for the {name} {listed(new)}; it knows {listed(known)}")
        return self

    def _baseline_first(self, name: str, kind: Trait) -> Trait:
        if name not in self.baseline_levels:
            return kind
        if isinstance(kind, Numbers):
            raise InputError(
                f"{name} holds numbers, which have no baseline; declare codes with categories= or --categories"
            )
        first = one_of(f"the baseline of {name}", self.baseline_levels[name], kind)
        return (first, *(level for level in kind if level != first))

    def knowing(self, traits: Mapping[str, Trait]) -> Self:
        """A copy with an effect of 0 for each category of these ``traits`` after the first, and for each number."""
        known = copy.copy(self)
        known.trait_kinds, known.effects, declared = dict(traits), {}, dict(self.declared)
        for name, trait in ((name, trait) for name, several in self.vary.items() for trait in several):
            kind, span = traits[trait], self.declared[name].search_range(_ANY_SCALE)
            for level in ("",) if isinstance(kind, Numbers) else kind[1:]:
                key = f"{name}:{trait}" + (f"={level}" if level else "")
                reach = partial(_effect_range, self.declared[name], kind.span / 2 if isinstance(kind, Numbers) else 1)
                known.effects[key] = Effect(name, trait, level, span is not None and span.log)
                declared[key] = Parameter(0.0, -MAX_PAYOFF, MAX_PAYOFF, reach)
        vars(known).update(dict.fromkeys(known.effects, 0.0), declared=declared)
        return known

    def for_people(self, traits: Mapping[str, Any]) -> Learner:
        """The rule as some people follow it.

        Parameters
        ----------
        traits
            Their treatment, role or covariates, by name. Each is one value, or an array with one for each lane. A trait
            that is left out has no effect.

        Returns
        -------
        Learner
            The wrapped learner, with those people's parameters.
        """
        shifts = dict[str, Any]()
        for key, effect in self.effects.items():
            dose = effect.dose(self.trait_kinds[effect.trait], traits[effect.trait]) if effect.trait in traits else 0
            shifts[effect.parameter] = shifts.get(effect.parameter, 0) + dose * getattr(self, key)
        logs, limits = {each.parameter: each.log for each in self.effects.values()}, self.learner.declared
        values = {name: moved(getattr(self, name), by, logs[name], limits[name]) for name, by in shifts.items()}
        return assuming(self.centre, self.assumed_range).replace(**values)

    def objection(self, seat: Seat) -> str | None:
        """That of the wrapped learner."""
        return self.centre.objection(seat)

    def start(self, seat: Seat, streams: Streams) -> Any:
        """The wrapped learner in the seat's role and otherwise at the baseline, started. See also `for_people`."""
        return self.for_people({"role": seat.role}).start(seat, streams)

    def reset(self) -> None:
        """Never called, since it is the wrapped learner that plays."""
        raise NotImplementedError

    def probabilities(self) -> Floats:
        """Never called."""
        raise NotImplementedError

    def update(self, feedback: Feedback) -> None:
        """Never called."""
        raise NotImplementedError


def _require_variation(name: str, kind: Trait) -> None:
    if isinstance(kind, Numbers) and kind.span == 0:
        raise InputError(f"{name} does not vary in these data, where it is always {kind.mean:g}, so it has no effect")
    if isinstance(kind, tuple) and len(kind) == 1:
        raise InputError(f"{name} does not vary in these data, where it is always {kind[0]}, so it has no effect")


def _effect_range(parameter: Parameter, dose: float, scale: Scale) -> Range | None:
    """Wide enough to carry the parameter from any point of its range to any other."""
    span = parameter.search_range(scale)
    return span and Range(-width(span) / dose, width(span) / dose)
