"""Simulated players who each stand in for a real person, with that person's gaps and endings."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from baseline_learners import Learner
from evaluation.data.dataset import HISTORY, MOMENT
from evaluation.simulation.subjects import simulated
from limited_info_envs import Design
from limited_info_envs.core.compiled import Indices, Ints

_DECISIONS, _GROUPS = 100_000, (100, 1000)
"""Enough for the means of simulated play to be stable."""


def played_like(people: pd.DataFrame, design: Design, seats: Sequence[Learner], seed: int) -> pd.DataFrame:
    """The choices of a learner in each seat. Each player takes on the record of one of the ``people`` in their role.

    Their matches last as long as that person's. They lose the rounds and the payoffs that the person lacks, and are
    scored where the person is.
    """
    protocol = design.protocol
    groups = np.clip(_DECISIONS / (protocol.expected_rounds * design.game.players), *_GROUPS)
    sessions = math.ceil(groups / protocol.groups)
    people = people.assign(record=people.groupby(HISTORY, observed=True, sort=False).ngroup())
    openings = people.drop_duplicates("record").sort_values(["session", "episode", "group"], kind="stable")
    by_role = {role: each.to_numpy() for role, each in openings.groupby("role")["record"]}
    lengths = None if protocol.continuation is None else _match_lengths(people, protocol.matches)
    of_sessions = None if lengths is None else lengths[:, _dealt(next(iter(by_role.values())), sessions)]
    choices = simulated(design, seats, sessions, seed, of_sessions).choices

    player = choices.groupby(HISTORY, observed=True, sort=False).ngroup().to_numpy()
    records = np.full(player.max() + 1, -1)
    for role, theirs in by_role.items():
        ours = np.unique(player[choices["role"] == role])
        records[ours] = _dealt(theirs, len(ours))
    keys = choices[MOMENT].assign(record=records[player])
    if lengths is not None:  # Where real groups stopped at different times, a match may still outlast the record's.
        keys["round"] = np.minimum(keys["round"], lengths[keys["match"] - 1, keys["record"]])
    row = pd.MultiIndex.from_frame(people[keys.columns]).get_indexer_for(pd.MultiIndex.from_frame(keys))
    is_found = row >= 0
    scored, unpaid = people["scored"].to_numpy()[row] & is_found, people["payoff"].isna().to_numpy()[row] & is_found
    # A role of which nobody was recorded stays, to complete the groups.
    return choices.assign(scored=scored, payoff=choices["payoff"].mask(unpaid))[is_found | (keys["record"] < 0)]


def _dealt(records: Indices, count: int) -> Indices:
    """Neighbours get neighbouring records, so that the members of a group lack the same rounds where real ones do."""
    return records[np.arange(count) * len(records) // count]


def _match_lengths(people: pd.DataFrame, matches: int) -> Ints:
    """(match, record): the last round of anybody in the person's group, or 1 in a match that the person lacks."""
    last = people.groupby(["session", "episode", "match", "group"], observed=True)["round"].transform("max")
    lengths = np.ones((max(matches, people["match"].max()), people["record"].max() + 1), np.int32)
    np.maximum.at(lengths, (people["match"].to_numpy() - 1, people["record"].to_numpy()), last.to_numpy())
    return lengths
