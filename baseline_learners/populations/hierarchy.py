"""People whose every parameter has a mean and a spread of its own."""

from dataclasses import replace
from typing import Any

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.core.parameters import Parameter, Range, option
from baseline_learners.core.settings import assuming
from baseline_learners.populations.people import TYPE_COUNTS, People
from limited_info_envs.core.checks import MAX_PAYOFF
from limited_info_envs.core.compiled import Floats


class Hierarchy(People):
    """People follow ``learner``, and each draws every parameter from a distribution with its own centre and spread.

    This is the model behind ``fit(..., by="hierarchical")``. It forecasts and plays as `IndividualDifferences` does.

    Each parameter ``name`` that the learner was not given, and that fitting could search for, gains a ``name_spread``.
    That is its standard deviation between people, or that of its logarithm if it is searched in equal ratios. ``name``
    itself is the median. A value beyond the parameter's limits counts as the limit.

    Parameters
    ----------
    learner : Learner or str
        The rule that everybody follows. Parameters that it was given are the same for everybody.
    types : int, default 64
        The number of equally common types that stand for the population: a power of two from 8 to 1,024.

    Examples
    --------
    >>> from baseline_learners import Hierarchy
    >>> Hierarchy("inertia", stay=0.7, stay_spread=0.1)
    Hierarchy(stay=0.7, types=64, stay_spread=0.1)
    """

    types: int = option(64, *(count for count in TYPE_COUNTS if count != 64))

    def __init__(self, learner: LearnerLike = "reinforcement", **given: Any) -> None:
        inner = make_learner(learner)
        self.spread_over(inner, (), held=inner.given)
        self.wrap(inner, "hierarchical", {spread_of(name): Parameter(0.0, 0, MAX_PAYOFF) for name in self.varying})
        self._set(given)

    @property
    def hints(self) -> Hints:
        """One estimate, from the likelihood, serves every score."""
        return replace(super().hints, one_estimate=True)

    def for_one_person(self) -> Learner:
        """The rule, whose parameters are then one person's."""
        return assuming(self.centre, self.assumed_range)

    def _deviation(self, name: str, span: Range) -> Floats:
        deviation: Floats = getattr(self, spread_of(name))
        return deviation


def spread_of(name: str) -> str:
    return f"{name}_spread"
