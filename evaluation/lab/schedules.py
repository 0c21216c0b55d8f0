"""All that chance and the protocol decide in a session, drawn beforehand by the engine."""

from dataclasses import replace
from typing import Any

import numpy as np

from limited_info_envs import Design, Game, InputError
from limited_info_envs.core.compiled import Floats, Ints
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.game import NO_DRAWS
from limited_info_envs.lanes.engine import Engine

MAX_ROUNDS = 2_000
MAX_CELLS = 2_000_000


class _Unpaid(Game):
    """It has the actions and the draws of ``game``."""

    def __init__(self, game: Game) -> None:
        super().__init__(np.zeros_like, game.labels, symmetric=game.role_count == 1, positions=True)
        self.chance = game.chance

    def pay(self, actions: Ints, payoffs: Floats, draws: Ints = NO_DRAWS) -> None:
        payoffs[:] = 0


def schedules_of(design: Design, count: int, seed: int) -> list[dict[str, Any]]:
    """Schedule k is that of copy k of a ``BatchedEnv`` with this seed. Its lists run over agents, in their order.

    Nobody's choices change what the engine draws, so it plays a game that pays nothing. Payoffs are then the noise, and
    where two opposite choices end as the same action, that is a slip.
    """
    game, protocol, agents = design.game, design.protocol, len(design.agents)
    _check_size(design, protocol.expected_rounds, count)
    blank = replace(design, games=(_Unpaid(game),) * len(design.games)).with_protocol(feedback="own")
    paced, lowest, highest = (
        Engine(each, Streams(seed, np.arange(count))) for each in (blank, *[blank.with_protocol(pace=())] * 2)
    )
    schedules: list[dict[str, Any]] = [{"types": own, "rounds": []} for own in paced.by_agent(paced.types).T.tolist()]
    agent_of_player = np.arange(agents).reshape(protocol.groups, game.players).T.ravel()
    while (running := np.flatnonzero(~paced.clock.finished)).size:
        _check_size(design, len(schedules[running[0]]["rounds"]) + 1, len(running))
        moments, decides = np.c_[paced.clock.match, paced.clock.round] + 1, paced.by_agent(paced.due)
        lowest.choices[:], highest.choices[:] = 0, np.array(game.actions)[:, None] - 1
        for engine in (paced, lowest, highest):
            engine.step()
        by_agent = {}
        if max(design.pace) > 1:
            by_agent = {"decides": decides.astype(int), "paid": paced.by_agent(paced.due).astype(int)}
        if protocol.action_error:
            by_agent["slips"] = paced.by_agent(np.where(lowest.actions == highest.actions, lowest.actions, -1))
        if protocol.payoff_noise:
            by_agent["noise"] = paced.by_agent(lowest.payoffs)
        if game.chance is not None:
            by_agent["draw"] = paced.by_agent(lowest.drawn_numbers())
        groups = agent_of_player[paced.seating.occupant].reshape(game.players, protocol.groups, count).T
        for lane in running:
            own = {name: each[:, lane].tolist() for name, each in by_agent.items()}
            match, round_ = moments[lane].tolist()
            schedules[lane]["rounds"].append({"match": match, "round": round_, "groups": groups[lane].tolist(), **own})
    return schedules


def _check_size(design: Design, rounds: float, count: int) -> None:
    if rounds > MAX_ROUNDS:
        raise InputError(
            f"a session of {design.name} would last {rounds:,.0f} rounds or more; the limit is {MAX_ROUNDS:,}"
        )
    if (cells := rounds * count * len(design.agents)) > MAX_CELLS:
        raise InputError(
            f"{count:,} schedules would hold {cells:,.0f} decisions, above the limit of {MAX_CELLS:,}; ask for fewer"
        )
