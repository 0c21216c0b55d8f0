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
from limited_info_envs.games.summaries import Ranked, Total

FORMAT_VERSION = 1
MAX_PAYOFFS = 250_000
_MAX_BYTES = 2**26


def as_data(design: Design) -> dict[str, Any]:
    """``payoffs`` is indexed by type, and then by own action and summary or else by seat and each player's action."""
    game, summaries = design.game, {each.summary if isinstance(each, AggregateGame) else None for each in design.games}
    summary = summaries.pop() if len(summaries) == 1 else None
    tables = [each.by_summary for each in design.games if summary and isinstance(each, AggregateGame)]
    size = sum(each.size for each in tables) or len(design.games) * game.players * game.profiles
    if size > MAX_PAYOFFS:
        amount = f"{size:,}" if size < 10**15 else f"about 10^{math.log10(size):.0f}"
        raise InputError(
            f"{design.name} is too large to export: its table would hold {amount} payoffs, and the limit is "
            f"{MAX_PAYOFFS:,}. Use fewer players or actions"
        )
    return {
        "format_version": FORMAT_VERSION,
        "name": design.name,
        "labels": game.labels,
        "symmetric": game.role_count == 1,
        "ordered": bool(game.ordered),
        "summary": summary and {"ranks": summary.ranks if isinstance(summary, Ranked) else None},
        "payoffs": [each.tolist() for each in tables or (each.table for each in design.games)],
        "protocol": {name: np.asarray(value).tolist() for name, value in asdict(design.protocol).items()},
    }


def from_data(data: dict[str, Any]) -> Design:
    if (version := data["format_version"]) != FORMAT_VERSION:
        raise InputError(f"the design is in format version {version}, which needs a later limited-info-envs")
    labels, summary, games = data["labels"], data["summary"], list[Game]()
    for table in (np.array(each, np.float64) for each in data["payoffs"]):
        count, players = len(labels[0]), len(labels)
        if summary is None:
            shape = players, *map(len, labels)
            games.append(
                Game(
                    partial(_look_up, table),
                    labels,
                    symmetric=data["symmetric"],
                    ordered=data["ordered"],
                    positions=True,
                )
            )
        else:
            ranks = summary["ranks"]
            shape = count, (players if ranks is None else len(ranks)) * (count - 1) + 1
            if ranks is not None and not (ranks and {*ranks} <= {*range(players)}):
                raise ValueError(f"ranks {ranks}")
            kind = Total(count) if ranks is None else Ranked(tuple(ranks), count)
            games.append(AggregateGame(table, kind, labels[0], players, data["ordered"]))
        if table.shape != shape:
            raise ValueError(f"payoffs of shape {table.shape}")
    return Design(printable(str(data["name"])), tuple(games), Protocol(**data["protocol"]))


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
