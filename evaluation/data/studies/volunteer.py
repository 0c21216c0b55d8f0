"""The Volunteer's Dilemma in groups of 2 to 12, which are drawn anew in each round."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import volunteer
from limited_info_envs.core.compiled import Indices

_NAMES = {
    "SessionID": "session",
    "Round": "round",
    "ID": "subject",
    "Decision (1=vol.)": "action",
    "Earnings": "payoff",
    "Other Id:": "others",
}
_KEYS = ["session", "round", "subject"]


def load() -> Dataset:
    (path,) = fetch("volunteer")
    rows = pd.read_csv(path, usecols=list(_NAMES)).rename(columns=_NAMES)
    group = _groups(rows)
    rows = rows.assign(size=np.bincount(group)[group], group=group)
    designs = {}
    for size, played in rows.groupby("size"):
        groups = int(played.groupby(["session", "round"])["group"].nunique().median())
        designs[f"groups of {size}"] = volunteer(size, groups=groups, matching="random", knows_game=True).design
    choices = rows.assign(treatment="groups of " + rows["size"].astype(str), unit=rows["session"].astype(str), role=0)
    return Dataset(
        name="volunteer",
        designs=designs,
        unit="session",
        choices=in_standard_form(choices),
        citation="Goeree, Holt and Smith (2017), in James Bland's copy",
        notes=("People knew the rule. They may also have seen how many volunteered, but learners do not.",),
    )


def _groups(rows: pd.DataFrame) -> Indices:
    """Each row names at most six of the others. Those who name each other, directly or not, are one group."""
    named = rows.assign(subject=rows["others"].str.findall(r"\d+")).explode("subject").astype({"subject": int})
    partner = pd.MultiIndex.from_frame(rows[_KEYS]).get_indexer_for(pd.MultiIndex.from_frame(named[_KEYS]))
    links = coo_array((np.ones(len(named)), (named.index.to_numpy(), partner)), shape=(len(rows), len(rows)))
    return connected_components(links, directed=False)[1]
