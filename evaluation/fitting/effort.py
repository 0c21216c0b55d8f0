"""How hard a search tries: which of its stages run, and from how many starts."""

from dataclasses import dataclass
from typing import Literal, get_args

from limited_info_envs.core.checks import one_of

EffortName = Literal["quick", "usual", "thorough"]
Stage = Literal["guide", "sample", "edges", "probes", "more starts", "scan", "rough floor", "islands", "steps"]
"""In the order in which they run. The manual says what each is for."""


@dataclass(frozen=True)
class Effort:
    stages: frozenset[Stage]
    breadth: int = 1
    """Multiplies the starts and the islands."""
    patience: float = 1
    """Multiplies the groups that a search simulates."""


USUAL = Effort(frozenset(get_args(Stage)))
_EFFORTS = {
    "quick": Effort(USUAL.stages - {"probes", "more starts", "rough floor", "islands", "steps"}, patience=0.25),
    "usual": USUAL,
    "thorough": Effort(USUAL.stages - {"guide", "sample"}, breadth=8, patience=4),
}


def effort_named(name: str) -> Effort:
    return _EFFORTS[one_of("effort", name, _EFFORTS)]


def effort_notes(effort: Effort) -> list[str]:
    if effort != _EFFORTS["quick"]:
        return []
    return ["The search was a quick one, which often misses the optimum. Use the usual effort before you publish."]
