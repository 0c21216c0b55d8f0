"""A learner that stands for a whole population of people who follow one rule."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np

from baseline_learners.core.learner import Learner, too_many_cells
from baseline_learners.core.parameters import Range, Scale
from baseline_learners.core.state import copy_parameters
from baseline_learners.populations.population import Population, Spread
from baseline_learners.populations.posterior import Posterior, map_arrays
from baseline_learners.populations.wrapper import Wrapper, require_fitted
from limited_info_envs.core.checks import known_names
from limited_info_envs.core.compiled import Floats, Indices, Ints, Mask, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.some_lanes import only_in, reset_lanes, update_lanes

TYPE_COUNTS = tuple(2**power for power in range(3, 11))
_LONGEST_BACKLOG = 512
_NO_DRAW = -1


class People(Wrapper):
    """It forecasts by Bayes' rule over ``types``, and it plays as one of them.

    Subclasses declare ``types``, and say how large the spread of each parameter in ``varying`` is.
    """

    shared_names: tuple[str, ...]
    """The parameters that were declared to be the same for everybody."""
    varying: tuple[str, ...]

    def spread_over(self, inner: Learner, shared: str | Iterable[str], held: Iterable[str] = ()) -> None:
        """Call this from the constructor. People differ in all that fitting could search for, except for these."""
        require_fitted(inner, inner.name)
        self.shared_names = (shared,) if isinstance(shared, str) else tuple(shared)
        known_names(type(inner).__name__, self.shared_names, inner.declared)
        same = {*self.shared_names, *held}
        self.varying = tuple(
            name for name, each in inner.declared.items() if each.searched_by_lane and name not in same
        )

    def objection(self, seat: Seat) -> str | None:
        return self.centre.objection(seat) or too_many_cells(self._type_count(seat) * seat.actions)

    def reset(self) -> None:
        spreads = self._spreads(Scale.of([self.seat]))
        self._population = Population(self.centre, spreads, self._type_count(self.seat), self.lanes)
        self._keys = self.streams.state[0].astype(np.int64)
        self._person = self._population.members(self._draw_types()).start(self.seat, self.streams)
        self._drawn: Ints = lane_array(self.lanes, np.int32, _NO_DRAW)
        """What the person chose since the last update."""
        self._led: Mask = lane_array(self.lanes, np.bool_)
        """Whether the lane was fed a choice that was not its person's. The person then says nothing about it."""
        # The posterior costs as much as all the types together, so it waits until a forecast is asked for.
        self._posterior: Posterior | None = None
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
        update_lanes(self._person, feedback, lanes)
        self._defer(feedback, lanes.copy())

    def reset_lanes(self, lanes: Mask) -> None:
        blocks = self._population.blocks(self.streams.state[0].astype(np.int64))
        self._caught_up().reset_lanes(lanes, [streams for _, streams in blocks])
        with only_in(self, lanes):
            newcomers = self._population.members(self._draw_types())
        for name in self._population.spreads:
            np.copyto(getattr(self._person, name), getattr(newcomers, name), where=lanes)
        reset_lanes(self._person, lanes)
        self._drawn[lanes], self._led[lanes] = _NO_DRAW, False

    def retune(self, other: Learner) -> None:
        """Take the parameters of ``other``, and give each type its own around them. Only a replay may call this."""
        posterior = self._caught_up()
        copy_parameters(self, other)
        self._population.centre = self.centre
        posterior.retune([self._population.members(types) for types, _ in self._population.blocks(self._keys)])

    def shown_state(self) -> dict[str, Any]:
        """The types' state, averaged by how likely each type is by now."""
        return self._caught_up().mean_state()

    def _type_count(self, seat: Seat) -> int:
        if isinstance(types := self.parameters["types"], str):
            return 8 if seat.rounds < 16 else 16 if seat.rounds < 32 else 32
        return int(types)

    @abstractmethod
    def _deviation(self, name: str, span: Range) -> Floats:
        """Of a parameter between people, or of its logarithm if ``span`` is logarithmic."""

    def _spreads(self, scale: Scale) -> dict[str, Spread]:
        spans = {name: self.declared[name].search_range(scale) for name in self.varying}
        return {name: Spread(self._deviation(name, span), span.log) for name, span in spans.items() if span}

    def _draw_types(self) -> Indices:
        return (self.streams.uniform(1) * self._population.types).astype(np.intp)

    def _defer(self, feedback: Feedback, lanes: Mask | None) -> None:
        self._backlog.append((map_arrays(feedback, np.copy), lanes))
        if len(self._backlog) >= _LONGEST_BACKLOG:
            self._caught_up()

    def _caught_up(self) -> Posterior:
        if self._posterior is None:
            self._posterior = self._population.posterior(self.seat, self._keys)
        for feedback, lanes in self._backlog:
            self._posterior.update(feedback, lanes)
        self._backlog.clear()
        return self._posterior
