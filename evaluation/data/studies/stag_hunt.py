"""Adults and school pupils play two matches of a Stag Hunt and two of a Battle of the Sexes, in fixed pairs."""

import numpy as np
import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import battle_of_the_sexes, stag_hunt

_USED = ["Session", "Game", "matchId", "roundId", "groupId", "clientId", "Grade", "role", "decision", "payoff"]
_FIRST_MATCH = 5
_TYPICAL_PAIRS = 5


def load() -> Dataset:
    (path,) = fetch("stag_hunt")
    rows = pd.read_csv(path, usecols=_USED, dtype={"Grade": str})
    hunts, (episode, match) = rows["Game"].str.startswith("SH"), np.divmod(rows["matchId"] - _FIRST_MATCH, 2)
    choices = rows.rename(columns={"groupId": "group", "clientId": "subject"}).assign(
        treatment=np.where(rows["Grade"] == "YA", "adults, ", "pupils, ") + np.where(hunts, "stag hunt", "battle"),
        unit=rows["Session"],
        session=rows["Session"],
        episode=episode + 1,
        match=match + 1,
        round=rows["roundId"] + 1,
        role=rows["role"].isin(["yellow", "red"]),
        # The second action is to stay out, or to insist on one's own colour.
        action=(rows["decision"] == "out") | (rows["decision"] == rows["role"]),
    )
    games = {"stag hunt": stag_hunt(((3, 1), (2, 2))), "battle": battle_of_the_sexes(((1, 3), (5, 1)))}
    designs = {
        f"{people}, {game}": env.design.with_protocol(rounds=24, matches=2, groups=_TYPICAL_PAIRS, feedback="full")
        for people in ("adults", "pupils")
        for game, env in games.items()
    }
    return Dataset(
        name="stag_hunt",
        designs=designs,
        unit="session",
        choices=in_standard_form(choices),
        citation="Brocas and Carrillo (2025), Dynamic Coordination in Efficient and Fair Strategies",
        notes=("Learners start each of the two games afresh, and carry on from its first match to its second.",),
    )
