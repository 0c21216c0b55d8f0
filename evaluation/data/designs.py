"""A design as plain data, so that it can go to a laboratory and come back with the choices."""

import base64
import binascii
import json
import math
import zlib
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from limited_info_envs import Design, Game, InputError, Protocol
from limited_info_envs.core.checks import printable
from limited_info_envs.core.compiled import Doubles, Ints
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.chance import Chance
from limited_info_envs.games.contest import Contest
from limited_info_envs.games.summaries import Ranked, Total

FORMAT_VERSION = 2
_ADDED_IN_2 = {"is_contest": False, "chance": None, "draw_name": "", "rule": ""}
MAX_PAYOFFS = 250_000
_MAX_BYTES = 2**26


def as_data(design: Design) -> dict[str, Any]:
    """``payoffs`` is indexed by type, and then by own action and summary or else by seat and each player's action.

    Under ``chance``, the draw comes before the seat. A contest has its terms in place of a table.
    """
    game, summaries = design.game, {each.summary if isinstance(each, AggregateGame) else None for each in design.games}
    if game.is_drawn_anew:
        raise InputError("random games cannot be exported; export one of them, from env.game_of(copy)")
    summary = summaries.pop() if len(summaries) == 1 else None
    return {
        "format_version": FORMAT_VERSION,
        "name": design.name,
        "labels": game.labels,
        "symmetric": game.role_count == 1,
        "ordered": bool(game.ordered),
        "summary": summary and {"ranks": summary.ranks if isinstance(summary, Ranked) else None},
        "is_contest": isinstance(game, Contest),
        "chance": asdict(game.chance) if isinstance(game.chance, Chance) else None,
        "draw_name": game.draw_name,
        "rule": game.rule,
        "payoffs": _payoffs(design, by_summary=summary is not None),
        "protocol": {name: np.asarray(value).tolist() for name, value in asdict(design.protocol).items()},
    }


def from_data(data: dict[str, Any]) -> Design:
    if (version := data["format_version"]) not in range(1, FORMAT_VERSION + 1):
        raise InputError(f"the design is in format version {version}, which needs a later limited-info-envs")
    games = tuple(_game(_ADDED_IN_2 | data, each) for each in data["payoffs"])
    return Design(printable(str(data["name"])), games, Protocol(**data["protocol"]))


def _payoffs(design: Design, by_summary: bool) -> list[Any]:
    game = design.game
    if contests := [each for each in design.games if isinstance(each, Contest)]:
        return [{"prize": each.prize, "endowment": each.endowment, "is_lottery": each.is_lottery} for each in contests]
    tables = [each.by_summary for each in design.games if by_summary and isinstance(each, AggregateGame)]
    size = sum(each.size for each in tables) or len(design.games) * game.players * game.profiles * game.draw_count
    if size > MAX_PAYOFFS:
        amount = f"{size:,}" if size < 10**15 else f"about 10^{math.log10(size):.0f}"
        raise InputError(
            f"{design.name} is too large to export: its table would hold {amount} payoffs, and the limit is "
            f"{MAX_PAYOFFS:,}. Use fewer players or actions{' or draws' if game.chance else ''}"
        )
    return [
        each.tolist()
        for each in tables or (each.table_by_draw() if each.chance else each.table for each in design.games)
    ]


def _game(data: dict[str, Any], payoffs: Any) -> Game:
    labels, summary, chance = data["labels"], data["summary"], data["chance"]
    count, players = len(labels[0]), len(labels)
    if data["is_contest"]:
        return Contest(labels[0], players, float(payoffs["prize"]), float(payoffs["endowment"]), payoffs["is_lottery"])
    table = np.array(payoffs, np.float64)
    if summary is not None:
        ranks = summary["ranks"]
        if ranks is not None and not (ranks and {*ranks} <= {*range(players)}):
            raise ValueError(f"ranks {ranks}")
        _require_shape(table, count, (players if ranks is None else len(ranks)) * (count - 1) + 1)
        kind = Total(count) if ranks is None else Ranked(tuple(ranks), count)
        return AggregateGame(table, kind, labels[0], players, data["ordered"])
    _require_shape(table, *([len(chance["values"])] if chance else []), players, *map(len, labels))
    return Game(
        partial(_look_up_by_draw, table, np.array(chance["values"])) if chance else partial(_look_up, table),
        labels,
        symmetric=data["symmetric"],
        ordered=data["ordered"],
        positions=True,
        chance=chance and dict(zip(chance["values"], chance["probabilities"], strict=True)),
        draw_name=data["draw_name"],
        rule=data["rule"],
    )


def _require_shape(table: Doubles, *shape: int) -> None:
    if table.shape != shape:
        raise ValueError(f"payoffs of shape {table.shape}")


def packed(data: dict[str, Any]) -> str:
    """Letters and digits alone, which a spreadsheet leaves as they are."""
    return base64.b32encode(zlib.compress(json.dumps(data).encode(), 9)).decode().rstrip("=")


def unpacked(text: str) -> Design:
    try:
        stream = zlib.decompressobj()
        content = stream.decompress(base64.b32decode(text + "=" * (-len(text) % 8), casefold=True), _MAX_BYTES)
        if not stream.eof:
            raise ValueError("it is cut short")
        return from_data(json.loads(content))
    except InputError:
        raise
    except (binascii.Error, zlib.error, ValueError, KeyError, TypeError, IndexError) as error:
        raise InputError(
            f"the design in the export is damaged ({error}); download it again, or give the game"
        ) from None


def _look_up(table: Doubles, actions: Ints) -> Doubles:
    payoffs: Doubles = table[:, *actions]
    return payoffs


def _look_up_by_draw(table: Doubles, values: Doubles, actions: Ints, draw: Doubles) -> Doubles:
    return _look_up(table.swapaxes(0, 1), np.vstack([np.searchsorted(values, draw), actions]))
