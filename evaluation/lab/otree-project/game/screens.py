"""All that a participant is shown, which is no more than the feedback allows."""

from typing import Any

from otree import settings
from otree.api import BasePlayer as Player

from .referee import AGENTS, DESIGN, FEEDBACK, OPTIONS
from .schedules import moment_of, role_of, seat_of

ABSENT_AFTER, ABSENT_SECONDS = 2, 3
"""After so many missed decisions in a row, a participant gets only so many seconds."""
DRAW_NAME = DESIGN["draw_name"] if FEEDBACK == "full" else ""
"""What participants call nature's draw, if they see it."""
_MOST_BUTTONS, _MOST_UNFOLDED = 30, 6


def shown_to(player: Player) -> dict[str, Any]:
    own, config, moment = player.participant.vars, player.session.config, moment_of(player)
    options, tables = OPTIONS[seat_of(player)], DESIGN["tables"][own["type"]]
    length = f" of {DESIGN['known_length']}" if DESIGN["known_length"] else ""
    return {
        "when": _when(moment["match"], f"{moment['round']}{length}"),
        "new_match": moment["match"] if moment["match"] > 1 and moment["round"] == 1 else 0,
        "new_group": DESIGN["protocol"]["groups"] > 1 and len(OPTIONS) > 1,
        "role": role_of(player),
        "type": own["type"] + 1 if len(DESIGN["payoffs"]) > 1 else 0,
        "options": [{"position": position, "name": name} for position, name in enumerate(options)],
        "selected": player.field_maybe_none("chosen"),
        "range": DESIGN["ranges"][role_of(player)],
        "many_options": len(options) > _MOST_BUTTONS,
        "fold_forgone": len(options) > _MOST_UNFOLDED,
        "history": own["history"][::-1],
        "total": _figure(own["total"]),
        "feedback": FEEDBACK,
        "sees_others": FEEDBACK == "full" and len(OPTIONS) > 1,
        "draw_name": DRAW_NAME,
        "table": tables[seat_of(player) % len(tables)],
        "seconds": config["timeout_seconds"],
        "reading_seconds": config["reading_seconds"] if AGENTS > 1 else 0,
        "absent_after": ABSENT_AFTER,
        "absent_seconds": min(ABSENT_SECONDS, config["timeout_seconds"]),
        "rate": f"{config['real_world_currency_per_point']:.12f}".rstrip("0").rstrip("."),
        "currency": settings.REAL_WORLD_CURRENCY_CODE,
    }


def history_line(player: Player, is_unpaid: bool, actions: list[int]) -> dict[str, Any]:
    hold, seat = player.participant.vars["hold"], seat_of(player)
    line = {
        "when": _when(player.match_number, hold["since"]),
        "option": OPTIONS[seat][hold["action"]],
        "points": _figure(player.points),
        "unpaid": is_unpaid,
        "missed": hold["missed"],
        "slipped": hold["action"] != hold["meant"],
    }
    if FEEDBACK != "own":
        paid = zip(OPTIONS[seat], hold["owed"], strict=True)
        line["forgone"] = "; ".join(f"{name}: {_figure(each)}" for name, each in paid)
    if FEEDBACK == "full":
        line["others"] = ", ".join(OPTIONS[other][action] for other, action in enumerate(actions) if other != seat)
    if DRAW_NAME:
        line["draw"] = _figure(player.draw)
    return line


def _when(match: int, round_: object) -> str:
    matches = DESIGN["protocol"]["matches"]
    return f"Match {match}, round {round_}" if matches > 1 else f"Round {round_}"


def _figure(number: float) -> str:
    decimals = max(6 - len(str(int(abs(number)))), 0)
    return f"{round(number, decimals) + 0.0:,.{decimals + 1}f}"[:-1].rstrip("0").rstrip(".")
