"""oTree's exports: one app with a row a person and round, or all apps wide, with a row a person."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from evaluation.data.dataset import DRAW
from evaluation.data.files import cells
from evaluation.data.files.columns import Extract, column_key, require_action, select_columns
from evaluation.data.files.formats.limits import check_shape
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed, one_of
from limited_info_envs.core.compiled import Mask

PERSON = "participant.code"
_USUAL = {
    "session": "session.code",
    "group": "group.id_in_subsession",
    "subject": PERSON,
    "role": "player.id_in_group",
    "round": "subsession.round_number",
}
_FLAGS = {"demo": "session.is_demo", "bot": "participant._is_bot", "visited": "participant.visited"}
_DESIGN = "subsession.limited_info_design"
_OWN_FIELDS = {
    "treatment": "subsession.treatment",
    "role": "player.role_number",
    "match": "player.match_number",
    "round": "player.match_round",
    "action": "player.action",
    "payoff": "player.points",
    "scored": "player.scored",
}
"""Those of the project that ``limited-info otree`` writes."""
_PIECE = re.compile(r"part(\d+)_(\w+)", re.IGNORECASE)
_WIDE = re.compile(r"(\w+)\.(\d+)\.((?:player|group|subsession)\..+)", re.IGNORECASE)


def is_otree(table: pd.DataFrame) -> bool:
    keys = [column_key(name) for name in table.columns]
    return PERSON in keys and any(key.endswith(_USUAL["role"]) for key in keys)


def read_otree(table: pd.DataFrame, named: Mapping[str, str], app: str | None) -> Extract:
    table = table.rename(columns=lambda name: str(name).strip())
    wide = [match for name in table.columns if (match := _WIDE.fullmatch(name))]
    fields = [
        *dict.fromkeys(match[3] for match in wide),
        *(name for name in table.columns if not _WIDE.fullmatch(name)),
    ]
    carriers = [name for name in table.columns if column_key(name).endswith(_DESIGN)]
    designs = _designs(table, carriers)
    if carriers:
        named = {**_OWN_FIELDS, **named}
        app = app or next((match[1] for match in wide if match[0] in carriers), None)
    require_action(named, "oTree", (name for name in fields if column_key(name).startswith("player.")))
    keys = {column_key(name) for name in fields}
    named = {ours: f"player.{name}" if column_key(f"player.{name}") in keys else name for ours, name in named.items()}
    usual = {**_USUAL, **_FLAGS, **({DRAW: "player.draw"} if carriers else {})}
    if wide:
        rounds = _rounds_of(wide, named["action"], app)
        check_shape(len(table) * len(rounds))
        shared = {name: name for name in table.columns if not _WIDE.fullmatch(name)}
        shared |= _asked_once(wide, named.values(), rounds[0].values())
        rows = pd.concat(
            select_columns(table[[*shared, *names]].rename(columns=shared | names), named, usual) for names in rounds
        )
    else:
        rows = select_columns(table, named, usual)

    rows = rows[~cells.is_filler(rows["subject"], PERSON)]
    demo, bot = (_is(rows, flag, True) for flag in ("demo", "bot"))
    unplayed = _is(rows, "visited", False)
    dropped = {"demo": demo.sum(), "bot": (bot & ~demo).sum(), "unplayed": (unplayed & ~bot & ~demo).sum()}
    kept = rows[~(demo | bot | unplayed)].drop(columns=list(_FLAGS), errors="ignore")
    return Extract(kept, fields, dropped, from_lab_software=True, designs=designs)


def _designs(table: pd.DataFrame, carriers: list[str]) -> dict[str, str]:
    """Each session's packed design. It comes in numbered parts, one a round, so that each fits a spreadsheet's cell."""
    sessions = [name for name in table.columns if column_key(name) == _USUAL["session"]]
    parts: dict[str, dict[int, str]] = {}
    for name in carriers if sessions else ():
        for session, cell in table[[sessions[0], name]].drop_duplicates().itertuples(index=False):
            if piece := _PIECE.fullmatch(cells.text_of(cell)):
                parts.setdefault(cells.text_of(session).casefold(), {})[int(piece[1])] = piece[2]
    return {session: "".join(own[number] for number in sorted(own)) for session, own in parts.items()}


def _rounds_of(wide: list[re.Match[str]], action: str, app: str | None) -> list[dict[str, str]]:
    """For each round of the app, its columns and their names in a per-app export."""
    apps = list(dict.fromkeys(match[1] for match in wide if column_key(match[3]) == column_key(action)))
    if not apps:
        raise InputError(
            f"no app has a field {action!r}; they have {listed(dict.fromkeys(each[3] for each in wide), 60)}"
        )
    if app is None and len(apps) > 1:
        raise InputError(f"the apps {listed(apps)} all have {action!r}; choose one with --table or table=")
    chosen = one_of(f"the app that has {action!r}", app or apps[0], apps)
    rounds: dict[str, dict[str, str]] = {}
    for match in wide:
        if match[1] == chosen:
            rounds.setdefault(match[2], {})[match[0]] = match[3]
    return list(rounds.values())


def _asked_once(wide: list[re.Match[str]], wanted: Iterable[str], own: Iterable[str]) -> dict[str, str]:
    """Columns of other apps, such as a survey, that are wanted by their full name or by a field that only one has."""
    found = {}
    for key in {*map(column_key, wanted)} - {*map(column_key, own)}:
        matching = [match[0] for match in wide if key in (column_key(match[0]), column_key(match[3]))]
        if len(matching) == 1:
            found[matching[0]] = key
    return found


def _is(rows: pd.DataFrame, flag: str, value: bool) -> Mask:
    """False where the export has no such flag, or leaves it empty."""
    if flag not in rows:
        return np.zeros(len(rows), bool)
    written = rows[flag].astype(object).mask(cells.is_missing(rows[flag]), not value).rename(_FLAGS[flag])
    return cells.flags(written) if value else ~cells.flags(written)
