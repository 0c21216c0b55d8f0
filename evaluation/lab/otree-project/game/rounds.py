"""When rounds begin and end, and what they pay.

Those who wait keep a group going: each of their requests plays every round that is due, for absent people too. oTree's
own wait pages and timers need a second process for that, which can lock the default database and then lose a timeout.
"""

import random
import time

from otree.api import BasePlayer as Player

from .referee import AGENTS, OPTIONS, payoffs_of_each
from .schedules import last_round, moment_of, role_of, scheduled, seat_of
from .screens import ABSENT_AFTER, ABSENT_SECONDS, history_line

_SECONDS_TO_LOAD, _SECONDS_TO_SEND = 2, 1
_SERVER_STARTED = time.time()
"""After a restart, all clocks start again."""


def is_open(player: Player) -> bool:
    """Whether the player's round has begun, once all that is due has happened."""
    if player.field_maybe_none("opened_at") is None:
        if player.round_number == 1:
            _start(player)
        else:
            play(player.in_round(player.round_number - 1))
    return player.field_maybe_none("opened_at") is not None


def is_played(player: Player) -> bool:
    return player.field_maybe_none("action") is not None


def is_done(player: Player) -> bool:
    """Whether the player has nothing more to do in this round."""
    deadline = _deadline(player)
    is_late = deadline is not None and time.time() > deadline + _SECONDS_TO_SEND
    return is_played(player) or bool(player.field_maybe_none("confirmed")) or is_late


def has_had_its_time(player: Player) -> bool:
    deadline = _deadline(player)
    return deadline is not None and time.time() > deadline - _SECONDS_TO_LOAD


def seconds_left(player: Player) -> float | None:
    deadline = _deadline(player)
    return None if deadline is None else min(deadline - time.time(), player.seconds)


def play(player: Player) -> bool:
    """Play this round of the player's group if everybody is done, and say whether it has been played."""
    if is_played(player):
        return True
    players = player.group.get_players()
    if not all(is_open(each) and is_done(each) for each in players):
        return False
    for each in players:
        if scheduled(each, "decides", True):
            _decide(each)
    actions = [each.participant.vars["hold"]["action"] for each in players]
    for each in players:
        _pay(each, actions)
        if each.round_number < last_round(each):
            _open(each.in_round(each.round_number + 1))
    return True


def set_status(player: Player, progress: str) -> None:
    """For the pages Monitor and Payments."""
    own = player.participant.vars
    status = "dropped out" if own["missed_in_a_row"] >= ABSENT_AFTER else progress
    player.participant.status = f"{status}, missed {own['missed']}" if own["missed"] else status


def _start(player: Player) -> None:
    """Once everybody has read the instructions, or the slowest have had their time."""
    first, config = (player.participant.id_in_session - 1) // AGENTS * AGENTS, player.session.config
    players = player.subsession.get_players()[first : first + AGENTS]
    arrived = [at for each in players if (at := each.field_maybe_none("arrived_at"))]
    ready = [at for each in players if (at := each.field_maybe_none("ready_at"))]
    is_timed = config["reading_seconds"] and ready and len(arrived) == AGENTS
    is_late = is_timed and time.time() > max(min(ready), *arrived, _SERVER_STARTED) + config["reading_seconds"]
    if len(ready) == AGENTS or is_late:
        for each in players:
            _open(each)
            set_status(each, "not finished")


def _open(player: Player) -> None:
    seconds = player.session.config["timeout_seconds"]
    is_absent = player.participant.vars["missed_in_a_row"] >= ABSENT_AFTER
    player.opened_at, player.seconds = time.time(), min(seconds, ABSENT_SECONDS) if is_absent else seconds
    if not scheduled(player, "decides", True):
        player.confirmed = True


def _deadline(player: Player) -> float | None:
    if not player.field_maybe_none("seconds"):
        return None
    return max(player.opened_at, _SERVER_STARTED) + _SECONDS_TO_LOAD + player.seconds


def _decide(player: Player) -> None:
    own, count = player.participant.vars, len(OPTIONS[seat_of(player)])
    meant = player.field_maybe_none("chosen")
    if missed := meant is None:
        meant = own["hold"]["meant"] if own["hold"] else random.randrange(count)
    own["missed"] += missed
    own["missed_in_a_row"] = own["missed_in_a_row"] + 1 if missed else 0
    action = slip if (slip := scheduled(player, "slips", -1)) >= 0 else meant
    own["hold"] = {"meant": meant, "action": action, "missed": missed, "since": moment_of(player)["round"]}
    own["hold"]["owed"] = [0.0] * count
    set_status(player, "not finished")


def _pay(player: Player, actions: list[int]) -> None:
    own, moment, noise = player.participant.vars, moment_of(player), scheduled(player, "noise", 0.0)
    player.draw = draw = scheduled(player, "draw", None)
    hold, earned = own["hold"], payoffs_of_each(own["type"], seat_of(player), actions, draw)
    hold["owed"] = [owed + each + noise for owed, each in zip(hold["owed"], earned, strict=True)]
    player.schedule, player.role_number, player.payoff_type = own["schedule"], role_of(player), own["type"]
    player.match_number, player.match_round, player.action = moment["match"], moment["round"], hold["action"]
    player.timed_out, player.scored, player.points = hold["missed"], not hold["missed"], 0.0
    if scheduled(player, "paid", True):
        player.points = hold["owed"][hold["action"]]
        # A loss still counts, or letting the time run out would be a way to avoid one.
        is_unpaid = hold["missed"] and player.points > 0
        own["total"] += 0 if is_unpaid else player.points
        own["history"].append(history_line(player, is_unpaid, actions))
        player.participant.payoff = max(own["total"], 0)
