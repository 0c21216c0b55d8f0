"""The learner that stands for a whole population."""

import copy
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from baseline_learners.core.learner import Learner, too_many_cells
from baseline_learners.core.names import make_learner
from baseline_learners.core.parameters import Range, Scale, Value, option, parameter
from baseline_learners.core.state import only_in
from baseline_learners.populations.mixture import Mixture, map_arrays
from baseline_learners.populations.population import Population
from limited_info_envs.core.checks import InputError, known_names, listed
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask, lane_array
from limited_info_envs.core.feedback import Feedback, Seat
from limited_info_envs.games.design import Design

_LONGEST_BACKLOG = 512
_NO_DRAW = -1
_INHERITED = ("source", "needs", "reads", "blind", "adapts", "expensive", "most_lanes", "notes")


class IndividualDifferences(Learner):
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
    types: int | str = option("auto", *(2**power for power in range(3, 11)))

    def __init__(self, learner: Learner | str, shared: str | Iterable[str] = (), **given: Any) -> None:
        self.learner = inner = make_learner(learner)
        self.shared = (shared,) if isinstance(shared, str) else tuple(shared)
        known_names(type(inner).__name__, self.shared, inner.declared)
        if taken := [name for name in self.declared if name in inner.declared]:
            raise InputError(f"{inner.name} already has {listed(taken)}, so it cannot be given individual differences")
        still_open = [name for name, each in inner.declared.items() if not each.options and name not in inner.given]
        if type(inner).fit_to is not Learner.fit_to and still_open:
            raise InputError(f"{inner.name} estimates itself; fit it first, or give it {listed(still_open)}")
        vars(self).update(
            {fact: getattr(inner, fact) for fact in _INHERITED},
            name=f"individual-{inner.name}",
            declared={**inner.declared, **self.declared},
        )
        super().__init__()
        vars(self).update(inner.parameters, given=inner.given)
        self._set(given)

    def __repr__(self) -> str:
        shared = f", shared={self.shared!r}" if self.shared else ""
        own = f"heterogeneity={self.heterogeneity!r}, types={self.types!r}"
        return f"{type(self).__name__}({self.centre!r}{shared}, {own})"

    @property
    def centre(self) -> Learner:
        """The wrapped learner, with the parameters at the centre of the population."""
        centre = copy.copy(self.learner)
        vars(centre).update({name: getattr(self, name) for name in centre.declared})
        centre.given = self.given.intersection(centre.declared)
        return centre

    def search_ranges(self, scale: Scale) -> dict[str, Range]:
        """Where fitting looks for the centre and for ``heterogeneity``, unless they were given."""
        ranges = self.centre.search_ranges(scale)
        if self._varying(scale) and (heterogeneity := super().search_ranges(scale).get("heterogeneity")):
            ranges["heterogeneity"] = heterogeneity
        return ranges

    def prepared_for(self, design: Design | None, progress: bool = False) -> Learner:
        centre = self.centre
        return self if (prepared := centre.prepared_for(design, progress)) is centre else self._around(prepared)

    def unaware_of(self, data_set: str) -> Self:
        centre = self.centre
        return self if (unaware := centre.unaware_of(data_set)) is centre else self._around(unaware)

    def _around(self, centre: Learner) -> Self:
        own = {name: getattr(self, name) for name in self.given.difference(self.learner.declared)}
        return type(self)(centre, self.shared, **own)

    def objection(self, seat: Seat) -> str | None:
        return self.centre.objection(seat) or too_many_cells(self._type_count(seat) * seat.actions)

    def reset(self) -> None:
        scale = Scale.of([self.seat])
        self._population = Population(
            self.centre, self._varying(scale), self.heterogeneity, self._type_count(self.seat)
        )
        self._keys = self.streams.state[0].astype(np.int64)
        self._person = self._population.members(self._draw_types()).start(self.seat, self.streams)
        self._drawn: Ints = lane_array(self.lanes, np.int32, _NO_DRAW)
        """What the person chose since the last update."""
        self._led: Mask = lane_array(self.lanes, np.bool_)
        """Whether the lane was fed a choice that was not its person's. The person then says nothing about it."""
        # The posterior costs as much as all the types together, so it waits until a forecast is asked for.
        self._posterior: Mixture | None = None
        self._backlog: list[tuple[Feedback, Mask | None]] = []

    def probabilities(self) -> Floats:
        return self._caught_up().forecast()

    def choose(self, actions: Ints) -> None:
        before = self.streams.state.copy() if self._led.any() else None
        self._person.choose(actions)
        if before is not None:
            after, forecast_draws = self.streams.state.copy(), np.empty_like(actions)
            self.streams.state[:] = before
            super().choose(forecast_draws)
            np.copyto(actions, forecast_draws, where=self._led)
            np.copyto(self.streams.state, after, where=~self._led)
        # A slow player may be asked again while it holds its first answer.
        np.copyto(self._drawn, actions, where=self._drawn == _NO_DRAW)

    def update(self, feedback: Feedback) -> None:
        self._led |= feedback.action != self._drawn
        self._drawn.fill(_NO_DRAW)
        self._person.update(feedback)
        self._defer(feedback, None)

    def update_lanes(self, feedback: Feedback, lanes: Mask) -> None:
        self._led |= (feedback.action != self._drawn) & lanes
        self._drawn[lanes] = _NO_DRAW
        self._person.update_lanes(feedback, lanes)
        self._defer(feedback, lanes.copy())

    def reset_lanes(self, lanes: Mask) -> None:
        blocks = self._population.blocks(self.streams.state[0].astype(np.int64))
        self._caught_up().reset_lanes(lanes, [streams for _, streams in blocks])
        with only_in(self, lanes):
            newcomers = self._population.members(self._draw_types())
        for name in self._population.ranges:
            np.copyto(getattr(self._person, name), getattr(newcomers, name), where=lanes)
        self._person.reset_lanes(lanes)
        self._drawn[lanes], self._led[lanes] = _NO_DRAW, False

    def _type_count(self, seat: Seat) -> int:
        if isinstance(self.types, str):
            return 8 if seat.rounds < 16 else 16 if seat.rounds < 32 else 32
        return int(self.types)

    def _varying(self, scale: Scale) -> dict[str, Range]:
        free = self.centre
        free.given = frozenset(self.shared)
        return free.search_ranges(scale)

    def _draw_types(self) -> Indices:
        return (self.streams.uniform(1) * self._population.types).astype(np.intp)

    def _defer(self, feedback: Feedback, lanes: Mask | None) -> None:
        self._backlog.append((map_arrays(feedback, np.copy), lanes))
        if len(self._backlog) >= _LONGEST_BACKLOG:
            self._caught_up()

    def _caught_up(self) -> Mixture:
        if self._posterior is None:
            self._posterior = self._population.mixture(self.seat, self._keys)
        for feedback, lanes in self._backlog:
            self._posterior.update(feedback, lanes)
        self._backlog.clear()
        return self._posterior
