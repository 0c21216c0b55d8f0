"""Who played with whom, where the file has groups, names each partner, or gives only the partner's choice."""

import numpy as np
import pandas as pd

from evaluation.data.dataset import MEETING, PARTNER_ACTION
from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.meaning.labels import label_key
from evaluation.data.files.meaning.log import Log
from evaluation.data.meetings import profiles
from limited_info_envs import Design, InputError

_MATCH = ["treatment", "session", "episode", "match"]
_BOTH = ("action", PARTNER_ACTION)
_ALONE = "If each person played against a program, say --columns group=subject."


def read_groups(table: pd.DataFrame, choices: pd.DataFrame, met_others: bool, log: Log) -> "Column | None":
    """None where people ``met_others`` in their session, but the file does not show whom."""
    if "partner" in table:
        return _pairs_by_name(choices["subject"], table["partner"])
    if "group" in table:
        return cells.names(table["group"])
    if PARTNER_ACTION in table:
        pairs = _pairs_by_play(table, choices)
        log.note(
            f"The partners' choices do not show fixed pairs, so only whole sessions count as independent. {_ALONE}"
            if pairs is None
            else "People were paired with those whose choices mirror theirs."
        )
        return pairs
    if met_others:
        log.note("Without groups, only whole sessions count as independent.")
        return None
    return choices["subject"]


def check_group_sizes(choices: pd.DataFrame, design: Design, log: Log) -> None:
    players, played = design.game.players, profiles(choices, design.game)
    if played.complete.all() or players == 1:
        return
    size = np.bincount(played.meeting)[played.meeting]
    if (wrong := size > players).any() or (wrong := (size == size.max()) & (size > 1) & (size < players)).any():
        raise InputError(
            f"{cells.place(choices.index, int(wrong.argmax()))}: the group has {size[wrong][0]} people in this round, "
            f"but {design.name} is a game for {players}. Check the game and the columns for session and group. If the "
            "file does not show who met whom, ignore its groups with --columns group= or columns={'group': None}"
        )
    groups = len(choices[~played.complete].drop_duplicates(MEETING))
    log.note(
        f"In {groups:,} rounds of a group, first at {cells.place(choices.index, int(played.complete.argmin()))}, not "
        f"each of the {players} players has a row, so the game's payoffs are not known there."
    )


def _pairs_by_name(subjects: Column, written: Column) -> Column:
    """A pair is named after the first of its two. Someone without a partner is alone."""
    own = subjects.to_numpy(str)
    partners = cells.names(written.astype(object).mask(cells.is_missing(written), own)).to_numpy(str)
    own, partners = np.strings.lower(own), np.strings.lower(partners)
    # A name that is nobody's subject is a program's, which links no one.
    first = np.where(np.isin(partners, own) & (partners < own), partners, own)
    return cells.names(pd.Series(first, subjects.index, name="group"))


def _pairs_by_play(table: pd.DataFrame, choices: pd.DataFrame) -> "Column | None":
    """Fixed pairs, if everyone has a mirror image. Among people who played alike, it does not matter who is whose."""
    rows = choices[[*_MATCH, "subject", "round"]].reset_index(drop=True)
    own, other = (cells.each_distinct(table[name], lambda cell: str(label_key(cell))).array for name in _BOTH)
    for name, (first, second) in {"seen": (own, other), "mirrored": (other, own)}.items():
        play = pd.DataFrame({"round": rows["round"], "first": first, "second": second})
        rows[name] = pd.util.hash_pandas_object(play, index=False)
    by_person = rows.groupby([*_MATCH, "subject"], observed=True)
    people = by_person[["seen", "mirrored"]].sum().reset_index()
    turn = people.groupby([*_MATCH, "seen"], observed=True).cumcount()
    people["turn"] = turn.where(people["seen"] != people["mirrored"], turn // 2)
    people["play"] = np.minimum(people["seen"], people["mirrored"])
    pairs = people.groupby([*_MATCH, "play", "turn"], observed=True)
    if (pairs.size() != 2).any():
        return None
    leader = pairs["subject"].transform("first").to_numpy()
    return cells.names(pd.Series(leader[by_person.ngroup()], choices.index, name="group"))
