"""People who differ by one amount in all the parameters of their rule."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.names import make_learner
from baseline_learners.core.parameters import Parameter, Range, Scale, Value, option, parameter
from baseline_learners.populations.people import TYPE_COUNTS, People
from baseline_learners.populations.population import width
from limited_info_envs.core.compiled import Floats


class IndividualDifferences(People):
    """People follow ``learner``, each with parameters of their own.

    The learner's parameters become the centre of the population. Each one that fitting could search for, and that is
    not ``shared`` by everybody, is normal around it, with ``heterogeneity`` times the width of its search range as
    standard deviation. The population is a fixed quasi-random set of ``types``. Short histories tell few of them
    apart, so ``"auto"`` takes 8 for matches of under 16 rounds, 16 for under 32, and otherwise 32.

    A forecast averages the types' probabilities, each weighted by the likelihood of this person's earlier choices.
    Play is that of one type, drawn for the episode, which is the same in law as drawing from those forecasts.

    The construction is this library's own. The learner's own parameters can be passed here too, by name.

    Parameters
    ----------
    learner : Learner or str
        The rule that everybody follows, or its short name. Its parameters are the centre of the population.
    shared : str or list of str, optional
        The names of the parameters that are the same for everybody. Giving a parameter does not make it shared.
    heterogeneity : float, default 0.1
        The standard deviation of each parameter, as a share of the width of its search range.
    types : int or str, default "auto"
        The number of equally common types that stand for the population: a power of two from 8 to 1,024.

    Examples
    --------
    A person who keeps repeating an action is judged to be of a type that repeats more than the average one.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import IndividualDifferences, Inertia, Player
    >>> people = IndividualDifferences(Inertia(stay=0.5), heterogeneity=0.2)
    >>> player = Player(people, lie.prisoners_dilemma(), "player_0", seed=0)
    >>> for _ in range(10):
    ...     player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(1))
    [0.2 0.8]
    """

    heterogeneity: Value = parameter(0.1, 0, 1, search=Range(0, 0.5))
    types: int | str = option("auto", *TYPE_COUNTS)

    def __init__(self, learner: Learner | str, shared: str | Iterable[str] = (), **given: Any) -> None:
        inner = make_learner(learner)
        self.spread_over(inner, shared)
        self.wrap(inner, "individual", {})
        search = partial(_heterogeneity_range, tuple(inner.declared[name] for name in self.varying))
        self.declared["heterogeneity"] = replace(self.declared["heterogeneity"], search=search)
        self._set(given)

    def __repr__(self) -> str:
        shared = f", shared={self.shared_names!r}" if self.shared_names else ""
        own = f"heterogeneity={self.heterogeneity!r}, types={self.types!r}"
        return f"{type(self).__name__}({self.centre!r}{shared}, {own})"

    def _deviation(self, name: str, span: Range) -> Floats:
        deviation: Floats = self.heterogeneity * np.float32(width(span))
        return deviation


def _heterogeneity_range(varying: tuple[Parameter, ...], scale: Scale) -> Range | None:
    """It is fitted only where people can differ in something."""
    return Range(0, 0.5, fine="ends") if any(each.search_range(scale) for each in varying) else None
