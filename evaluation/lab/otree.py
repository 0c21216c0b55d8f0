"""Writing an oTree project that stands alone."""

import json
import os
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from evaluation.data.designs import MAX_PAYOFFS, as_data, packed
from evaluation.folder import write_files
from evaluation.lab.fragments import instructions_html, range_of, table_html
from evaluation.lab.schedules import schedules_of
from limited_info_envs import Design, design_of
from limited_info_envs.core.checks import real_number, whole_number
from limited_info_envs.core.streams import resolve_seed
from limited_info_envs.faces.protocol_words import known_length
from limited_info_envs.faces.wording import Wording
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.contest import Contest

_COPIED = (
    "README.md",
    "requirements.txt",
    "settings.py",
    "_static/game.css",
    *(f"_static/{name}.js" for name in ("choose", "server")),
    *(f"game/{name}.py" for name in ("__init__", "referee", "rounds", "schedules", "screens", "tests")),
    *(f"game/{name}.html" for name in ("Welcome", "Wait", "Choose", "Finish", "history")),
)
_LARGEST_EARNINGS, _READING_SECONDS = 20, 300
_CELL = 30_000
"""A spreadsheet program cuts a cell at 32,767 characters."""


def write_otree(
    env: object,
    folder: str | os.PathLike[str],
    *,
    seed: int | None = 0,
    schedules: int = 100,
    timeout: int = 60,
    money_per_point: float | None = None,
    labels: Sequence[str] | None = None,
) -> list[Path]:
    """Write an oTree project in which people play a game. It runs without this library.

    The project's export can be given to `read_choices` without options. Files that this library did not write, or that
    were edited since, are never overwritten: if one is in the way, nothing is written.

    Parameters
    ----------
    env
        An environment of this library, or its design. Its table may hold up to 250,000 payoffs, and a session may last
        up to 2,000 rounds.
    folder
        Where to write the project.
    seed
        The seed of the schedules. None draws a fresh one.
    schedules
        How many are drawn beforehand. A schedule says who meets whom, when matches end, and what nature draws. Each
        set of people who play one episode of ``env`` uses one.
    timeout
        The seconds that a decision may take. With 0 there is no limit.
    money_per_point
        What a point is worth. By default it is a round number at which nobody can earn much more than 20.
    labels
        What the actions are called. By default they are letters or, where actions lie in a row, their numbers.

    Returns
    -------
    list of Path
        The files that were written.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> evaluation.write_otree(lie.median_game(), "median")[0].as_posix()
    'median/README.md'
    """
    design, seed = design_of(env), resolve_seed(seed)
    data, timeout = as_data(design), whole_number("timeout", timeout, 0, 86_400)
    drawn = schedules_of(design, whole_number("schedules", schedules, 1, 100_000), seed)
    # In a symmetric game, seats can differ only in the order in which they are told the others' options.
    seats = 1 if isinstance(design.game, AggregateGame | Contest) else design.game.players
    by_seat = [Wording.of(design, seat, labels, MAX_PAYOFFS) for seat in range(seats)]
    wordings = by_seat[: design.game.role_count]
    rate = _usual_rate(design) if money_per_point is None else real_number("money_per_point", money_per_point, 0)
    text, rounds = packed(data), min(len(each["rounds"]) for each in drawn)
    size = max(_CELL, -(-len(text) // rounds))
    session = {
        "treatment": design.name,
        "participants": len(design.agents),
        "timeout_seconds": timeout,
        "reading_seconds": _READING_SECONDS if timeout else 0,
        "real_world_currency_per_point": rate,
        "participation_fee": 0.0,
    }
    game = {
        **data,
        "seed": seed,
        "options": [wordings[role].labels for role in design.game.roles],
        "ranges": [range_of(each.labels) for each in wordings],
        "tables": [[table_html(each.grids(number)) for each in by_seat] for number in range(len(design.games))],
        "known_length": known_length(design.protocol),
        "for_export": [f"part{first // size}_{text[first : first + size]}" for first in range(0, len(text), size)],
    }
    source = resources.files(__package__) / "otree-project"
    files = {name: source.joinpath(name).read_bytes() for name in _COPIED} | {
        ".gitignore": b".venv/\n__pycache__/\n*.sqlite3\nsecrets.json\n.limited-info.*\n",
        "session.json": json.dumps(session, indent=2).encode() + b"\n",
        "game/design.json": json.dumps(game).encode(),
        "game/schedules.json": json.dumps(drawn, separators=(",", ":")).encode(),
        "game/instructions.html": instructions_html(wordings).encode(),
    }
    return write_files(Path(folder), files, outdated=("_static/game.js", "game/table.html"))


def _usual_rate(design: Design) -> float:
    highest = max(high for game in design.games for _, high in game.payoff_ranges)
    return float(f"{_LARGEST_EARNINGS / (highest * design.protocol.expected_rounds):.0e}") if highest > 0 else 0.0
