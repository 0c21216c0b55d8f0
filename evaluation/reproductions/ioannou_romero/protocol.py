"""The two phases: players gain experience with changing partners, and then play the experiment in fixed pairs."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.strategies import Machine, StrategyLearner
from limited_info_envs import Design, Feedback, InputError, design_of
from limited_info_envs.core.checks import MAX_PLAYERS, MAX_ROUNDS, real_number, whole_number
from limited_info_envs.core.compiled import Doubles, Indices, Ints, kernel, lane_array
from limited_info_envs.core.loop import Loop
from limited_info_envs.core.streams import Streams, resolve_seed
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.seating import Seating
from limited_info_envs.lanes.some_lanes import require_lanes, update_lanes

MAX_PAIRS = 100_000
MAX_KEPT_ACTIONS = 2**28
STRETCH = 100
"""The rounds over which a pair's payoffs are averaged, to see whether they have settled."""
_SEATING = 3
"""The purpose of the random streams that seat players. The engine and the two roles have the ones below it."""


@dataclass(frozen=True, kw_only=True)
class FirstPhase:
    """The rules of the first phase, in which players gain experience before the experiment.

    A population is paired at random for each match. A pair's payoffs are averaged over stretches of 100 rounds, and
    the pair parts once these means have settled. The defaults have not been checked against the paper.

    Parameters
    ----------
    population
        The number of players who can meet each other. It must be even.
    matches
        The number of matches that each player plays. With 0 there is no first phase.
    longest
        The number of rounds after which a pair parts even if it has not settled.
    tolerance
        The largest move that counts as calm, as the Euclidean distance between a pair's mean payoffs in one stretch
        and in the next.
    calm
        The number of calm moves in a row after which a pair has settled.
    new_partners
        Whether pairs are drawn anew for the experiment. If not, each player keeps its last partner.

    Examples
    --------
    >>> from evaluation.reproductions.ioannou_romero import FirstPhase
    >>> FirstPhase(matches=2, longest=500)
    FirstPhase(population=30, matches=2, longest=500, tolerance=0.01, calm=20, new_partners=True)
    """

    population: int = 30
    matches: int = 10
    longest: int = 5_000
    tolerance: float = 0.01
    calm: int = 20
    new_partners: bool = True

    def __post_init__(self) -> None:
        if whole_number("population", self.population, 2, MAX_PLAYERS) % 2:
            raise InputError(f"population must be even; got {self.population}")
        whole_number("longest", self.longest, 1, MAX_ROUNDS)
        whole_number("matches", self.matches, 0, MAX_ROUNDS // self.longest)
        whole_number("calm", self.calm, 1)
        real_number("tolerance", self.tolerance, 0)


PAPER = FirstPhase()
NO_FIRST_PHASE = FirstPhase(population=2, matches=0)


@dataclass(frozen=True)
class Experiment:
    """What simulated pairs did in the second phase, as `two_phases` returns it.

    Parameters
    ----------
    actions
        An array (round, seat, pair) of every action.
    payoffs
        An array (seat, pair) of each player's mean payoff per round.
    population
        The number of each pair's population. Pairs of one population share a past, so only populations are independent.
    settled
        The share of the first phase's matches that settled, or NaN if there was no first phase.
    machines
        The two machines that each pair used in the last round, or None if the learner does not choose among machines.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from evaluation.reproductions.ioannou_romero import FirstPhase, two_phases
    >>> short = FirstPhase(population=4, matches=1, longest=100)
    >>> played = two_phases(lie.chicken(), "strategy-self-tuning-ewa", pairs=6, first_phase=short)
    >>> played.actions.shape, played.payoffs.shape, played.population.tolist()
    ((100, 2, 6), (2, 6), [0, 1, 2, 0, 1, 2])
    """

    actions: Ints
    payoffs: Doubles
    population: Indices
    settled: float
    machines: list[tuple[Machine, Machine]] | None


def two_phases(
    env: object, learner: LearnerLike, pairs: int = 1_000, seed: int | None = 0, first_phase: FirstPhase = PAPER
) -> Experiment:
    """Let players gain experience with changing partners, and then play one match in fixed pairs.

    Players have full feedback, whatever ``env`` says. In a symmetric game anyone can meet anyone, and otherwise
    players keep their seat.

    Parameters
    ----------
    env
        A two-player environment, or its design. It must have fixed pairs who act in every round, no private payoff
        types, and a known number of rounds, which is the length of the experiment.
    learner
        A learner or its short name, which every player follows separately.
    pairs
        The number of pairs in the experiment. As many populations are simulated as it takes to supply them.
    seed
        The seed of all random draws. None draws a fresh seed.
    first_phase
        The rules of the first phase.

    Returns
    -------
    Experiment
        What the pairs did in the second phase.

    Examples
    --------
    Players of Tit-for-Tat cooperate from the start, so every match settles and everyone earns 3.

    >>> import limited_info_envs as lie
    >>> from baseline_learners.strategies import FixedMachine
    >>> from evaluation.reproductions.ioannou_romero import FirstPhase, two_phases
    >>> short = FirstPhase(matches=2, calm=1)
    >>> played = two_phases(lie.prisoners_dilemma(), FixedMachine("tit-for-tat"), pairs=2, first_phase=short)
    >>> played.settled, played.payoffs.tolist()
    (1.0, [[3.0, 3.0], [3.0, 3.0]])
    """
    design, pairs = design_of(env), whole_number("pairs", pairs, 1, MAX_PAIRS)
    protocol = design.protocol
    plain = protocol.continuation is None and protocol.matching == "fixed" and max(design.pace) == 1
    if design.game.players != 2 or len(design.games) > 1 or not plain:
        raise InputError(
            "the two phases need fixed pairs of one payoff type that act every round, in matches of known length; "
            f"got {design.name} for {design.game.players} players under {protocol}"
        )
    whole_number("pairs x rounds", pairs * protocol.rounds, 1, MAX_KEPT_ACTIONS // 2)
    design = design.with_protocol(feedback="full", groups=1, matches=1)
    size = first_phase.population // 2
    lab = _Lab(design, make_learner(learner), math.ceil(pairs / size), size, resolve_seed(seed))
    settled = []
    for _ in range(first_phase.matches):
        lab.rematch()
        settled.append(lab.play_until_settled(first_phase))
    if first_phase.new_partners and first_phase.matches:
        lab.rematch()
    actions, payoffs = lab.play_experiment()
    machines = lab.machines()
    return Experiment(
        actions[..., :pairs],
        payoffs[:, :pairs],
        np.arange(pairs) % math.ceil(pairs / size),
        float(np.mean(settled)) if settled else math.nan,
        machines and machines[:pairs],
    )


class _Lab:
    """An engine with a lane a pair, and learners with a lane a player, who keeps it wherever it is seated."""

    def __init__(self, design: Design, learner: Learner, populations: int, size: int, seed: int) -> None:
        pairs, seats = populations * size, list(dict.fromkeys(design.seat(seat) for seat in range(2)))
        require_lanes(learner, 1)
        # The lab itself tells players what their partner did, and learners over machines need no more.
        shown = design.with_protocol(feedback="own" if isinstance(learner, StrategyLearner) else "forgone")
        self._engine = Engine(shown, Streams(seed, np.arange(pairs)))
        self._seating = Seating(2, len(seats), size, Streams(seed, np.arange(populations), _SEATING))
        self._choices, self._playing = lane_array(2 * pairs, np.int32), np.ones(2 * pairs, np.bool_)
        self._news = Feedback(
            lane_array(2 * pairs, np.int32),
            lane_array(2 * pairs),
            np.zeros(2 * pairs, np.bool_),
            lane_array((self._engine.forgone.shape[1], 2 * pairs)),
            lane_array((1, 2 * pairs), np.int32),
        )
        lanes = 2 * pairs // len(seats)
        self._roles = [
            (learner.start(seat, Streams(seed, np.arange(lanes), 1 + role)), slice(role * lanes, (role + 1) * lanes))
            for role, seat in enumerate(seats)
        ]
        self._partners = np.empty_like(self._engine.actions)
        self._step = Loop(self._act, type(learner).choose is StrategyLearner.choose and self._engine.in_kernels).once

    def rematch(self) -> None:
        self._seating.shuffle(np.ones(self._seating.occupant.shape[1], np.bool_))

    def play_until_settled(self, phase: FirstPhase) -> float:
        """One match. Pairs that have parted wait for the rest. Returns the share that settled."""
        totals, before = np.zeros_like(self._engine.payoffs), np.full(self._engine.payoffs.shape, np.inf)
        calm = np.zeros(self._engine.lanes, np.int64)
        self._playing[:] = self._all_playing = True
        for round_ in range(1, phase.longest + 1):
            self._step()
            totals += self._engine.payoffs
            if round_ % STRETCH and round_ < phase.longest:
                self._learn()
                continue
            means, totals = totals / STRETCH, np.zeros_like(totals)
            steady = np.hypot(*(means - before)) <= phase.tolerance * (1 + 1e-3)  # Float32 can land just above.
            calm, before = np.where(steady | (calm >= phase.calm), calm + 1, 0), means
            self._seating.to_players(
                np.tile((calm >= phase.calm) | (round_ == phase.longest), (2, 1)), self._news.match_over
            )
            self._learn()
            self._playing &= ~self._news.match_over
            self._news.match_over[:], self._all_playing = False, bool(self._playing.all())
            if not self._playing.any():
                break
        return float(np.mean(calm >= phase.calm))

    def play_experiment(self) -> tuple[Ints, Doubles]:
        engine, rounds = self._engine, self._engine.design.protocol.rounds
        actions, totals = np.empty((rounds, *engine.actions.shape), np.int32), np.zeros(engine.payoffs.shape)
        self._playing[:] = self._all_playing = True
        for round_ in range(rounds):
            if round_:
                self._learn()
            self._step()
            actions[round_] = engine.actions
            totals += engine.payoffs
        return actions, totals / rounds

    def machines(self) -> list[tuple[Machine, Machine]] | None:
        in_use = [
            learner.own_machines[machine]
            for learner, _ in self._roles
            if isinstance(learner, StrategyLearner)
            for machine in learner.in_use
        ]
        self._seating.to_places(np.arange(len(self._choices)), seated := np.empty(self._engine.actions.shape, int))
        return [(in_use[first], in_use[second]) for first, second in seated.T] if in_use else None

    def _act(self) -> None:
        engine, news = self._engine, self._news
        for learner, players in self._roles:
            learner.choose(self._choices[players])
        self._seating.to_places(self._choices, engine.choices)
        engine.step()
        _swap_seats(engine.actions, self._partners)
        for by_place, by_player in (
            (engine.actions, news.action),
            (engine.payoffs, news.payoff),
            (self._partners, news.others),
        ):
            self._seating.to_players(by_place, by_player)
        if news.forgone.size:
            self._seating.to_players(engine.forgone, by_seat := np.empty_like(engine.forgone))
            news.forgone[:] = np.hstack(list(by_seat))

    def _learn(self) -> None:
        news = self._news
        for learner, players in self._roles:
            own = news if len(self._roles) == 1 else _part(news, players, learner.seat.actions)
            if self._all_playing:
                learner.update(own)
            else:
                update_lanes(learner, own, self._playing[players])


@kernel
def _swap_seats(actions: Ints, swapped: Ints) -> None:
    for lane in range(actions.shape[1]):
        swapped[0, lane], swapped[1, lane] = actions[1, lane], actions[0, lane]


def _part(news: Feedback, players: slice, actions: int) -> Feedback:
    arrays: tuple[Any, ...] = news.action, news.payoff, news.match_over, news.forgone[:actions], news.others
    return Feedback(*(np.ascontiguousarray(each[..., players]) for each in arrays))
