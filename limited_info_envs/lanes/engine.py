"""One round of play in many lanes. Every environment and every simulation runs on this."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limited_info_envs.core.checks import InputError, fits_in_memory
from limited_info_envs.core.compiled import Floats, Ints, Mask, Words, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import any_lane, as_int, packs, where
from limited_info_envs.core.streams import Streams, next_uniform
from limited_info_envs.games.design import Design
from limited_info_envs.lanes.clock import Clock
from limited_info_envs.lanes.holding import Holding
from limited_info_envs.lanes.seating import Seating


class Engine:
    """Fill ``choices``, call `step`, read the rest.

    Arrays are (seat, group x lane): the player who starts in group g of lane l is column ``g * lanes + l``, wherever
    matching seats it later. They are written in place.
    """

    def __init__(self, design: Design, streams: Streams, works_out_forgone: bool | None = None) -> None:
        """By default it ``works_out_forgone`` payoffs if players are told them."""
        game, protocol = design.game, design.protocol
        self.design, self.streams = design, streams
        self.lanes, self.groups = streams.lanes, protocol.groups
        seats, columns = game.players, self.groups * self.lanes
        if works_out_forgone is None:
            works_out_forgone = protocol.feedback != "own"
        forgone_rows = max(game.actions) if works_out_forgone else 0
        other_rows = seats - 1 if protocol.feedback == "full" else 0
        # Four bytes a number, with room for copies by place, for holds, and for what an interface returns.
        fits_in_memory(f"{seats * columns:,} players", 16 * seats * columns * (4 + forgone_rows + other_rows))

        self.choices: Ints = lane_array((seats, columns), np.int32)
        self._has_slow_players = max(design.pace) > 1
        self.actions: Ints = lane_array((seats, columns), np.int32) if self._has_slow_players else self.choices
        self.payoffs: Floats = lane_array((seats, columns), np.float32)
        self.forgone: Floats = (lane_array if forgone_rows else np.empty)((seats, forgone_rows, columns), np.float32)
        self.others: Ints = np.zeros((seats, other_rows, columns), np.int32)
        self.types: Ints = np.zeros((seats, columns), np.int32)
        self.draws: Ints = lane_array(0 if game.chance is None else columns, np.int32)
        """Nature's, for each (group x lane). They belong to the place at which a group meets."""
        self.clock = Clock(protocol, streams)
        self.match_over = self.clock.players_match_over
        self.seating = Seating(seats, game.role_count, self.groups, streams)
        self.holding = Holding(design.pace, columns, [self.payoffs, self.forgone])
        self.due = self.holding.due

        self._game, self._protocol = game, protocol
        self._counts = np.array(game.actions, np.int32)
        self._every_lane = np.ones(self.lanes, np.bool_)
        self._has_types = len(design.games) > 1
        self._rematches = self.groups > 1 and protocol.matching == "random"
        self._moves_players = self._rematches or (self.groups > 1 and protocol.matches > 1)
        if self._moves_players:
            self._seated_actions, self._seated_types = self.actions.copy(), self.types.copy()
            self._seated_results = self.payoffs.copy(), self.forgone.copy(), self.others.copy()
        self._chance_each_round = None if game.is_drawn_anew else game.chance
        if self._has_types or game.is_drawn_anew:
            self.reset()

    @property
    def in_kernels(self) -> bool:
        """Whether a `Loop` can repeat `step`."""
        return all(game.pays_in_kernels(forgone=bool(self.forgone.size)) for game in self.design.games)

    def reset(self, lanes: Mask | None = None) -> None:
        """Start a new episode in these lanes, or in all."""
        lanes = self._every_lane if lanes is None else lanes
        columns = self.columns(lanes)
        self.clock.reset(lanes)
        if self._moves_players:
            self.seating.reset(lanes)
        if self._has_slow_players:
            self.holding.reset(columns)
        if self._has_types:
            with self._drawing_only_in(lanes):
                drawn = self.streams.uniform(len(self.seating.occupant)).reshape(self.types.shape)
            np.copyto(self.types, drawn * len(self.design.games), where=columns, casting="unsafe")
        if self._game.is_drawn_anew and self._game.chance is not None:
            with self._drawing_only_in(lanes):
                self._game.chance.draw(self.streams.state, games := np.empty(self.lanes, np.int32))
            np.copyto(self.draws.reshape(self.groups, self.lanes), games, where=lanes)

    def columns(self, by_lane: Mask) -> Mask:
        """Spread a mask over lanes to one over (group x lane)."""
        return by_lane if self.groups == 1 else np.tile(by_lane, self.groups)

    def by_agent(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        """A copy of an array (seat, group x lane, ...) as (agent, lane, ...), in the order of agents' names."""
        split = by_seat.reshape(len(by_seat), self.groups, self.lanes, *by_seat.shape[2:])
        return split.swapaxes(0, 1).copy().reshape(len(by_seat) * self.groups, *split.shape[2:])

    def feedback(self, seat: int, columns: slice = slice(None)) -> Feedback:
        """One seat's record, as views that follow play. It is news only where ``due[seat]`` holds."""
        shown = 0 if self._protocol.feedback == "own" else self._game.actions[seat]
        forgone = self.forgone[seat, :shown]
        record: tuple[Any, ...] = self.actions[seat], self.payoffs[seat], self.match_over, forgone, self.others[seat]
        return Feedback(*(each[..., columns] for each in record))

    def drawn_numbers(self) -> NDArray[Any]:
        """What nature drew for each player's group in the latest round, as (seat, group x lane)."""
        assert self._game.chance is not None
        by_place = self._game.chance.numbers_of(self.draws).reshape(self.groups, self.lanes)
        places = np.argsort(self.seating.occupant, axis=0) % self.groups
        return np.take_along_axis(by_place, places, axis=0).reshape(self.actions.shape)

    def step(self) -> None:
        """Play one round."""
        protocol = self._protocol
        if not _all_in_range(self.choices, self._counts):
            self._refuse_choices()
        if self._has_slow_players:
            self.holding.commit(self.choices, self.actions)
        if protocol.action_error:
            tremble(self.actions, self.due, self._counts, float(protocol.action_error), self.streams.state)
        if self._moves_players:
            self.seating.shuffle(self._every_lane if self._rematches else self.clock.between_matches)
        if self._chance_each_round is not None:
            self._chance_each_round.draw(self.streams.state, self.draws)
        self.pay(self.actions, self.payoffs, self.forgone, self.others)
        if protocol.payoff_noise:
            draws = self.streams.normal(len(self.seating.occupant)).reshape(self.payoffs.shape)
            shock(self.payoffs, self.forgone, float(protocol.payoff_noise), draws)
        self.clock.tick()
        if self._has_slow_players:
            self.holding.settle(self.match_over)

    def pay(self, actions: Ints, payoffs: Floats, forgone: Floats, others: Ints) -> None:
        """What these actions bring, before any noise, among the groups and under the draws of the latest round."""
        if not self._moves_players:
            self._pay(actions, self.types, payoffs, forgone, others)
            return
        self.seating.to_places(actions, self._seated_actions)
        if self._has_types:
            self.seating.to_places(self.types, self._seated_types)
        self._pay(self._seated_actions, self._seated_types, *self._seated_results)
        for by_place, by_player in zip(self._seated_results, (payoffs, forgone, others), strict=True):
            if by_place.size:
                self.seating.to_players(by_place, by_player)

    @contextmanager
    def _drawing_only_in(self, lanes: Mask) -> Iterator[None]:
        """Lanes that play on must not notice."""
        before = self.streams.state.copy()
        yield
        np.copyto(self.streams.state, before, where=~lanes)

    def _refuse_choices(self) -> None:
        seat, column = np.argwhere((self.choices < 0) | (self.choices >= self._counts[:, None]))[0]
        agent = self.design.agents[column // self.lanes * self._game.players + seat]
        last, given = self._counts[seat] - 1, self.choices[seat, column]
        raise InputError(f"the action of {agent} must be a whole number from 0 to {last}; got {given}")

    def _pay(self, actions: Ints, types: Ints, payoffs: Floats, forgone: Floats, others: Ints) -> None:
        self._game.pay(actions, payoffs, self.draws)
        if forgone.size:
            self._game.pay_forgone(actions, forgone, self.draws)
        if others.size:
            _list_others(actions, others)
        if self._has_types:
            typed_payoffs, typed_forgone = np.empty_like(payoffs), np.zeros_like(forgone)
            for number, game in enumerate(self.design.games[1:], start=1):
                game.pay(actions, typed_payoffs, self.draws)
                _copy_for_type(typed_payoffs[:, None], types, number, payoffs[:, None])
                if forgone.size:
                    game.pay_forgone(actions, typed_forgone, self.draws)
                    _copy_for_type(typed_forgone, types, number, forgone)


@kernel
def _all_in_range(choices: Ints, counts: Ints) -> bool:
    # A sign bit survives wherever a choice is below 0 or above the last action.
    signs = 0
    for seat in range(len(choices)):
        last = counts[seat] - 1
        for column in packs(choices.shape[1]):
            signs |= choices[seat, column] | (last - choices[seat, column])
    return not any_lane(signs < 0)


@kernel
def _list_others(actions: Ints, others: Ints) -> None:
    for seat in range(others.shape[0]):
        for other in range(others.shape[1]):
            source = other + (other >= seat)
            for column in range(others.shape[2]):
                others[seat, other, column] = actions[source, column]


@kernel
def _copy_for_type(source: Floats, types: Ints, number: int, target: Floats) -> None:
    for seat in range(len(source)):
        for row in range(source.shape[1]):
            for column in packs(types.shape[1]):
                own = types[seat, column] == number
                target[seat, row, column] = where(own, source[seat, row, column], target[seat, row, column])


@kernel
def tremble(actions: Ints, due: Mask, counts: Ints, probability: float, state: Words) -> None:
    """Replace each fresh decision, with this probability, by a uniform draw."""
    lanes = state.shape[1]
    for seat in range(len(actions)):
        for first in range(0, actions.shape[1], lanes):
            own, fresh = actions[seat, first : first + lanes], due[seat, first : first + lanes]
            for lane in packs(lanes):
                slips = fresh[lane] & (next_uniform(state, lane) < probability)
                own[lane] = where(slips, as_int(next_uniform(state, lane) * counts[seat]), own[lane])


@kernel
def shock(payoffs: Floats, forgone: Floats, deviation: float, draws: Floats) -> None:
    """Add one of the standard normal ``draws`` to each player's payoff and its forgone payoffs."""
    for seat in range(len(payoffs)):
        for column in packs(payoffs.shape[1]):
            payoffs[seat, column] += deviation * draws[seat, column]
            for action in range(forgone.shape[1]):
                forgone[seat, action, column] += deviation * draws[seat, column]
