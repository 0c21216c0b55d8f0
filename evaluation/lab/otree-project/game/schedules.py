"""Each participant's place in a schedule, which says who meets whom, when matches end, and what nature draws."""

import random
from typing import Any

from otree.api import BasePlayer as Player
from otree.database import db

from .referee import AGENTS, DESIGN, SCHEDULES


def deal_schedules(players: list[Player]) -> None:
    session, needed = players[0].session, len(players) // AGENTS
    earlier = [each for each in type(session).objects_filter() if not each.is_demo]
    used = {number for each in earlier for number in each.vars.get("schedules", ())}
    unused = [number for number in range(len(SCHEDULES)) if number not in used]
    if len(unused) < needed and all(each == SCHEDULES[0] for each in SCHEDULES):  # Chance decides nothing.
        unused = [0] * needed
    if len(unused) < needed:
        db.rollback()
        db.delete(session)  # Half a session would break the download of all apps.
        db.commit()
        raise ValueError(
            "Too few schedules are left. Write the project again with another --seed, or more --schedules."
        )
    # At random, so that sessions seldom share one even if the database was reset between them.
    session.vars["schedules"] = random.sample(unused, needed)
    for number, player in enumerate(players):
        schedule, agent = session.vars["schedules"][number // AGENTS], number % AGENTS
        player.participant.vars.update(schedule=schedule, agent=agent, type=SCHEDULES[schedule]["types"][agent])
        player.participant.vars.update(history=[], total=0.0, hold=None, missed=0, missed_in_a_row=0)


def last_round(player: Player) -> int:
    return len(SCHEDULES[player.participant.vars["schedule"]]["rounds"])


def is_scheduled(player: Player) -> bool:
    return player.round_number <= last_round(player)


def moment_of(player: Player) -> dict[str, Any]:
    return SCHEDULES[player.participant.vars["schedule"]]["rounds"][player.round_number - 1]


def scheduled(player: Player, what: str, usual: Any) -> Any:
    entries = moment_of(player).get(what)
    return usual if entries is None else entries[player.participant.vars["agent"]]


def seat_of(player: Player) -> int:
    return player.id_in_group - 1


def role_of(player: Player) -> int:
    return 0 if DESIGN["symmetric"] else seat_of(player)
