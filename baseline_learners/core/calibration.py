"""What `Learner.fit_to` is given: the choices of the calibration units, and nothing of the others."""

from dataclasses import dataclass
from typing import Any, Protocol

from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, Mask
from limited_info_envs.core.feedback import Seat


@dataclass(frozen=True)
class Batch:
    """Histories of similar length in one kind of seat. The first axis is the decision and the last the history."""

    treatment: str
    seat: Seat
    unit: Indices
    """(history,): the number of each history's independent unit."""
    action: Ints
    payoff: Floats
    forgone: Floats
    """(decision, action, history). It has no rows unless the learner needs forgone payoffs."""
    others: Ints
    """(decision, other player, history). It has no rows unless the learner needs full feedback."""
    scored: Mask
    """Whether the decision counts. It is false past the end of a history."""
    seen: Mask
    """False where the feedback was not recorded."""
    match_over: Mask


class Calibration(Protocol):
    """The units that a learner is estimated on, and the score that it is estimated for."""

    @property
    def batches(self) -> list[Batch]:
        """Every history of these units. There are none where only overall frequencies were published."""

    @property
    def units(self) -> Indices:
        """The numbers of the independent units."""

    @property
    def seed(self) -> int:
        """The seed for any random numbers that the estimate needs."""

    def of_units(self, units: Indices) -> "Calibration":
        """Some of these units, for instance to choose a setting on the others."""

    def by_unit(self, learner: Any) -> Doubles:
        """The score of ``learner`` in each of the `units`. Lower is better."""

    def search(self, learner: Any) -> dict[str, Any]:
        """The values with which ``learner`` scores best, for the parameters that it was not given."""
