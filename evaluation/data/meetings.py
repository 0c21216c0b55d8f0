"""What the rows of one group and round say together: the profile played, and who is independent of whom."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from evaluation.data.dataset import HISTORY, MEETING, PARTNER_ACTION
from limited_info_envs import Design, Game
from limited_info_envs.core.compiled import Doubles, Indices, Ints, Mask


class Profiles(NamedTuple):
    actions: Ints
    """(seat, meeting). Zero for those absent."""
    meeting: Indices
    """(row,): the row's meeting."""
    seat: Indices
    """(row,): the row's seat in it."""
    complete: Mask
    """(row,): whether the meeting has exactly one row for each seat."""


def profiles(choices: pd.DataFrame, game: Game) -> Profiles:
    if PARTNER_ACTION in choices:
        return _profiles_by_row(choices)
    meetings = choices.groupby(MEETING, observed=True)
    meeting = meetings.ngroup().to_numpy()
    seat = (choices["role"] if game.role_count > 1 else meetings.cumcount().clip(upper=game.players - 1)).to_numpy()
    actions = np.full((game.players, meetings.ngroups), -1, np.int32)
    actions[seat, meeting] = choices["action"]
    complete = (np.bincount(meeting) == game.players) & (actions >= 0).all(axis=0)
    return Profiles(np.maximum(actions, 0), meeting, seat, complete[meeting])


def _profiles_by_row(choices: pd.DataFrame) -> Profiles:
    """A row that has the partner's action is a whole meeting."""
    meeting, seat = np.arange(len(choices)), choices["role"].to_numpy()
    actions = np.empty((2, len(choices)), np.int32)
    actions[seat, meeting], actions[1 - seat, meeting] = choices["action"], choices[PARTNER_ACTION]
    return Profiles(np.maximum(actions, 0), meeting, seat, actions.min(axis=0) >= 0)


def computed_payoffs(choices: pd.DataFrame, game: Game) -> Doubles:
    """What the game pays each row, or NaN where the group's rows are incomplete."""
    played = profiles(choices, game)
    return np.where(played.complete, game.payoffs(played.actions)[played.seat, played.meeting], np.nan)


def circles(choices: pd.DataFrame, keys: list[str]) -> tuple[Indices, Mask]:
    """Each row's circle, the people linked by ever meeting, and whether they ever split into different groups.

    Rows that agree on ``keys`` are one person.
    """
    person = choices.groupby(keys, observed=True).ngroup().to_numpy()
    meeting = choices.groupby(MEETING, observed=True).ngroup().to_numpy()
    people = person.max() + 1
    nodes = people + meeting.max() + 1
    links = coo_array((np.ones(len(person), np.bool_), (person, people + meeting)), shape=(nodes, nodes))
    circle_of_node = connected_components(links, directed=False)[1]
    circle = circle_of_node[person]
    largest_meeting = pd.Series(np.bincount(meeting)[meeting]).groupby(circle).transform("max").to_numpy()
    return circle, np.bincount(circle_of_node[:people])[circle] > largest_meeting


def starts_decision(rows: pd.DataFrame, design: Design | None) -> Mask:
    """False for rows in which a slow player only went on holding its action. Rows must be in order of round."""
    if design is None or max(design.pace) == 1:
        return np.ones(len(rows), np.bool_)
    hold = (rows["round"] - 1) // np.array(design.pace)[rows["role"]]
    first: Mask = ~rows.assign(hold=hold).duplicated([*HISTORY, "match", "hold"]).to_numpy()
    return first
