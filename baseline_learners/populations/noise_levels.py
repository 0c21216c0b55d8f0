"""People who share a rule and its parameters, except that each has their own level of noise."""

from typing import Any

from baseline_learners.core.learner import Learner, has_own_fit
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.core.parameters import Parameter, Range
from baseline_learners.populations.composite import Composite
from baseline_learners.populations.hierarchy import Hierarchy, spread_of
from baseline_learners.populations.people import People
from limited_info_envs.core.checks import MAX_PAYOFF, InputError

_WIDEST_SPREAD = 3


class NoiseLevels(Hierarchy):
    """People follow ``learner``, and differ only in its parameter of noise, which is log-normal between them.

    This is the model behind `fit` by default. The parameter of noise is a precision or the size of a shock, or else a
    rate of error. It is the median person's, and ``name_spread`` is the standard deviation of its logarithm.

    Parameters
    ----------
    learner : Learner or str
        The rule that everybody follows. It must have a parameter of noise that it was not given.
    types : int, default 64
        The number of equally common types that stand for the population in forecasts and in play.

    Examples
    --------
    >>> from baseline_learners import NoiseLevels
    >>> people = NoiseLevels("reinforcement", precision=0.5, precision_spread=0.7)
    >>> people.varying, people.centre.precision
    (('precision',), 0.5)
    """

    def __init__(self, learner: LearnerLike = "reinforcement", **given: Any) -> None:
        inner = make_learner(learner)
        if (noise := noise_of(inner)) is None:
            raise InputError(f"{inner.name} has no parameter of noise left to fit, in which people could differ")
        self.spread_over(inner, [name for name in inner.declared if name != noise])
        self.wrap(inner, "noise-levels", {spread_of(noise): Parameter(0.0, 0, MAX_PAYOFF, Range(0, _WIDEST_SPREAD))})
        self._set(given)


def noise_of(learner: Learner) -> str | None:
    """The open parameter of noise of a plain rule. Of several, a rate of error comes last."""
    if isinstance(learner, People | Composite) or has_own_fit(learner) or "types" in learner.declared:
        return None
    names = [name for name, each in learner.declared.items() if each.is_noise and each.searched_by_lane]
    names = [name for name in names if name not in learner.given and spread_of(name) not in learner.declared]
    return min(names, key=lambda name: learner.declared[name].high <= 1, default=None)
