"""What `Learner.fit_to` is given: the choices of the calibration units, and nothing of the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.seat import Seat


@dataclass(frozen=True)
class Batch:
    """Recorded histories of similar length in one kind of seat, as `Calibration.batches` gives them.

    A history is one person's decisions in one episode. Arrays are (decision, history) unless they are described
    otherwise. A history that is shorter than the longest is padded with its last decision, so select with ``scored``.

    Parameters
    ----------
    treatment
        The name of the treatment that the histories come from.
    seat
        What these people knew about their place in the game.
    unit
        The number of each history's independent unit, as (history,).
    action
        The action that was chosen, counted from 0.
    payoff
        The payoff that followed, or 0 where it was not recorded.
    forgone
        What each action would have paid, as (decision, action, history). It is empty unless the learner needs forgone
        or full feedback.
    others
        What the others played, as (decision, other player, history). It is empty unless the learner needs full
        feedback.
    scored
        Whether the decision counts. It is false past the end of a history.
    seen
        Whether the feedback was recorded. Where it was not, a replay does not update the learner.
    match_over
        Whether the match ended with this decision.
    traits
        The ``"role"`` and the covariates by name, each as (history,). They are those of a history's first decision.
    row
        Each decision's position in the data's ``choices``.
    changing
        Those of the ``traits`` that change within some of these histories, at each decision.

    Examples
    --------
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners import Inertia
    >>> class Counted(Inertia):
    ...     def fit_to(self, calibration):
    ...         (batch,) = calibration.batches
    ...         repeated = batch.action[1:] == batch.action[:-1]
    ...         return {"stay": repeated[batch.scored[1:]].mean()}
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=50), Inertia(stay=0.9), sessions=10)
    >>> round(evaluation.fit(data, Counted, workers=1).learner.stay, 1)
    0.9
    """

    treatment: str
    seat: Seat
    unit: Indices
    action: Ints
    payoff: Floats
    forgone: Floats
    others: Ints
    scored: Mask
    seen: Mask
    match_over: Mask
    traits: Mapping[str, Any] = field(default_factory=dict)
    row: Indices | None = None
    changing: Mapping[str, Any] = field(default_factory=dict)

    def feedback(self, step: int) -> Feedback:
        """What followed this decision, counted from 0, in each history."""
        recorded: Any = self.action, self.payoff, self.match_over, self.forgone, self.others
        return Feedback(*(each[step].copy() for each in recorded))


class Calibration(Protocol):
    """The units that a learner is estimated on, and the score that it is estimated for.

    You do not construct one. Fitting passes it to `Learner.fit_to`, and it holds nothing of the held-out choices.

    Examples
    --------
    This learner picks the best of three values.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners import Inertia
    >>> class Coarse(Inertia):
    ...     def fit_to(self, calibration):
    ...         def loss(stay):
    ...             return calibration.by_unit(self.replace(stay=stay)).mean()
    ...
    ...         return {"stay": min([0.1, 0.5, 0.9], key=loss)}
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=50), Inertia(stay=0.85), sessions=10)
    >>> evaluation.fit(data, Coarse, workers=1).learner.stay
    0.9
    """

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
        """Some of these units, for instance to choose a setting on the others.

        Parameters
        ----------
        units
            Numbers taken from `units`.

        Returns
        -------
        Calibration
            The same score on those units alone.
        """

    def by_unit(self, learner: Any, rough: bool = False) -> Doubles:
        """The score of ``learner`` in each of the `units`. Lower is better.

        Parameters
        ----------
        learner
            A learner with the values to try, such as ``self.replace(rate=0.3)``.
        rough
            Whether a path score may simulate as few groups as the built-in search does, in place of 10,000. Step scores
            are the same either way.

        Returns
        -------
        ndarray
            One score for each unit.
        """

    def search(self, learner: Any) -> dict[str, Any]:
        """The values with which ``learner`` scores best, for the parameters that it was not given.

        Parameters
        ----------
        learner
            The learner to fit. Use `replace` to hold some of its parameters.

        Returns
        -------
        dict
            The estimates by parameter name.
        """
