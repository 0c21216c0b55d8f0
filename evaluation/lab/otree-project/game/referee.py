"""Looks payoffs up. The game's rules are all in design.json, and its protocol's are in schedules.json."""

import json
from array import array
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

DESIGN, SCHEDULES = (
    json.loads(Path(__file__).with_name(name).read_text("utf-8")) for name in ("design.json", "schedules.json")
)
OPTIONS = DESIGN["options"]
"""For each seat of a group, what participants call its actions."""
FEEDBACK = DESIGN["protocol"]["feedback"]
AGENTS = len(OPTIONS) * DESIGN["protocol"]["groups"]


def payoff(own_type: int, seat: int, actions: Sequence[int], draw: float | None = None) -> float:
    """What a seat earns, if the group's seats play these actions and nature draws this number."""
    table = DESIGN["payoffs"][own_type]
    if DESIGN["is_contest"]:
        bid = DESIGN["labels"][seat][actions[seat]]
        return float(table["endowment"] - bid + table["prize"] * (_winner(actions, draw, table["is_lottery"]) == seat))
    if (summary := DESIGN["summary"]) is not None:
        counted = actions if summary["ranks"] is None else [sorted(actions)[rank] for rank in summary["ranks"]]
        return float(table[actions[seat]][sum(counted)])
    if DESIGN["chance"] is not None:
        table = table[DESIGN["chance"]["values"].index(draw)]
    for index in (seat, *actions):
        table = table[index]
    return float(table)


def payoffs_of_each(own_type: int, seat: int, actions: Sequence[int], draw: float | None = None) -> list[float]:
    """What each of a seat's actions earns against what the others play, under the same draw."""
    profiles = ([*actions[:seat], own, *actions[seat + 1 :]] for own in range(len(OPTIONS[seat])))
    return [payoff(own_type, seat, each, draw) for each in profiles]


def _winner(bids: Sequence[int], draw: int, is_lottery: bool) -> int:
    """The draw's top 23 bits pick one of the tickets, which lie in seat order."""
    tickets = bids if is_lottery and any(bids) else [int(bid == max(bids)) for bid in bids]
    uniform = (draw % 2**32 // 2**9 + 0.5) / 2**23
    ticket = array("f", [uniform * sum(tickets)])[0]  # In single precision, as in the library.
    return bisect(list(accumulate(tickets)), ticket)
