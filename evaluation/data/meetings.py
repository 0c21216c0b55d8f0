"""What the rows of one group and round say together: the profile played, and who is independent of whom."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from evaluation.data.dataset import DRAW, HISTORY, MEETING, PARTNER_ACTION
from limited_info_envs import Design, Game
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, Mask
from limited_info_envs.games.game import NO_DRAWS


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


def draws_of(choices: pd.DataFrame, game: Game, played: Profiles) -> tuple[Ints, Mask]:
    """Nature's draw for each meeting, in the form that the game takes, and whether it is known."""
    meetings = played.actions.shape[1]
    if game.chance is None or DRAW not in choices:
        return np.zeros(meetings, np.int32), np.zeros(meetings, np.bool_)
    numbers = np.full(meetings, np.nan)
    np.fmax.at(numbers, played.meeting, choices[DRAW].to_numpy(np.float64))
    return game.chance.draws_of(numbers)


def computed_payoffs(choices: pd.DataFrame, game: Game) -> Doubles:
    """What the game pays each row. It is NaN where the group's rows are incomplete, or nature's draw is not known."""
    played = profiles(choices, game)
    draws, is_drawn = draws_of(choices, game, played)
    known = played.complete & (is_drawn[played.meeting] | (game.chance is None))
    return np.where(known, game.payoffs_at(played.actions, draws)[played.seat, played.meeting], np.nan)


def likeliest_payoffs(choices: pd.DataFrame, game: Game) -> Doubles:
    """`computed_payoffs` or, where the draw is not known, the possible payoff that is nearest to the recorded one."""
    found, played, recorded = computed_payoffs(choices, game), profiles(choices, game), choices["payoff"].to_numpy()
    if game.is_drawn_anew or not len(rows := np.flatnonzero(np.isnan(found) & played.complete & ~np.isnan(recorded))):
        return found
    cases = np.vstack([played.actions[:, played.meeting[rows]], played.seat[rows], recorded[rows]])
    cases, case_of_row = np.unique(cases, axis=1, return_inverse=True)
    nearest, each = np.full((1, cases.shape[1]), np.inf), np.arange(cases.shape[1])
    for payoffs in game.possible_payoffs(cases[:-2].astype(int)):
        rivals = np.vstack([nearest, payoffs[:, cases[-2].astype(int), each]])
        nearest = rivals[np.abs(rivals - cases[-1]).argmin(axis=0), each][None]
    found[rows] = nearest[0, case_of_row.ravel()]
    return found


def forgone_payoffs(choices: pd.DataFrame, game: Game, played: Profiles) -> Floats:
    """(row, action), with NaN where the group's rows are incomplete.

    Where nature's draw is not known, the chosen action has its recorded payoff and the others their expected ones.
    """
    draws, is_drawn = draws_of(choices, game, played)
    by_seat = np.zeros((game.players, max(game.actions), len(draws)), np.float32)
    forgone = np.full((len(choices), max(game.actions)), np.nan, np.float32)
    for meetings, given in ((is_drawn, draws), (~is_drawn, NO_DRAWS)):
        if len(rows := np.flatnonzero(played.complete & meetings[played.meeting])):
            game.pay_forgone(played.actions, by_seat, given)
            forgone[rows] = by_seat[played.seat[rows], :, played.meeting[rows]]
    if game.chance is not None:
        rows = np.flatnonzero(played.complete & ~is_drawn[played.meeting])
        forgone[rows, choices["action"].to_numpy()[rows]] = choices["payoff"].to_numpy()[rows]
    return forgone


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
