"""What a learner may tell the harness about itself, beyond its rule."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from limited_info_envs.core.checks import require


@dataclass(frozen=True, kw_only=True)
class Hints:
    """What a learner tells the harness about itself. None of it changes how the learner plays.

    Assign it to ``hints`` in the body of your class, or return it from a property of that name. A subclass that has no
    hints of its own inherits these, except for the last four, which are claims about one particular rule.

    Parameters
    ----------
    source
        Where the rule comes from, such as the authors and year of a paper.
    notes
        What a leaderboard should say about the learner, such as how it was trained.
    expensive
        Whether a benchmark should ask for each forecast only once. The learner then gets only step scores by default.
    check
        Whether a learner from outside the library is checked before its first use, which starts it about 20 times.
    one_estimate
        Whether fitting gives the same estimate for every score, so that a benchmark need work it out only once.
    guide
        A much cheaper learner with most of the same parameters. Naming one makes a search quick but less sure.
    most_lanes
        How many lanes a simulation should play at once, for a learner whose state would otherwise outgrow the cache.
    slowness
        About how many times as long as a simple rule it takes to play. A slow learner's path scores rest on fewer
        simulated groups, and their intervals say so.
    blind
        Whether the rule ignores payoffs and treats all actions alike. Its simulated shares are then known: uniform.
    static
        Whether its probabilities never change and do not depend on its draws. They are then its simulated shares.
    in_kernels
        Whether ``choose``, ``probabilities`` and ``update`` only call the library's kernels, on arrays that stay in
        place. Many rounds then run without Python in between.
    skips_forgone
        Whether a rule that gets full feedback does without its forgone payoffs.

    Examples
    --------
    >>> from baseline_learners import Hints, Inertia
    >>> class Habit(Inertia):
    ...     hints = Hints(source="our working paper")
    >>> Habit().hints.source
    'our working paper'
    """

    source: str = ""
    notes: Sequence[str] = ()
    expensive: bool = False
    check: bool = True
    one_estimate: bool = False
    guide: Any = None
    most_lanes: int = 2**31
    slowness: float = 1
    blind: bool = False
    static: bool = False
    in_kernels: bool = False
    skips_forgone: bool = False

    def __post_init__(self) -> None:
        require(not isinstance(self.notes, str), f"notes must be a list of sentences; got {self.notes!r:.80}")


def without_claims(hints: Hints) -> Hints:
    """For a subclass, which may have changed the rule."""
    return replace(hints, blind=False, static=False, in_kernels=False, skips_forgone=False)


def combined(parts: Sequence[Hints]) -> Hints:
    """Those of a model that is built from learners with these."""
    return Hints(
        source="; ".join(dict.fromkeys(each.source for each in parts if each.source)),
        notes=tuple(note for each in parts for note in each.notes),
        expensive=any(each.expensive for each in parts),
        check=all(each.check for each in parts),
        most_lanes=min(each.most_lanes for each in parts),
        slowness=max(each.slowness for each in parts),
    )


def refuse_loose_hints(learner: type, parameters: Sequence[str]) -> None:
    """A hint that is written as an attribute of the class would be ignored without a word."""
    for name in sorted({each.name for each in fields(Hints)} - {"check", *parameters}):
        upgrade = "expensive=True, check=False" if name == "expensive" else f"{name}=..."
        is_loose = any(name in vars(each) for each in learner.__mro__)
        require(not is_loose, f"{learner.__name__}.{name} is no longer read; write hints = Hints({upgrade})")
