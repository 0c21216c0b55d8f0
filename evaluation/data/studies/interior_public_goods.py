"""A public good whose dominant contribution, 15 of 100, lies inside the range. Groups of four stay together."""

import numpy as np
import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import Design, Protocol
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.summaries import Total

_USED = ["session", "treatment", "phase", "period", "subject", "q", "profit"]
_PLAYERS, _PHASE = 4, 5


def load() -> Dataset:
    (path,) = fetch("interior_public_goods")
    rows = pd.read_csv(path, sep=";", encoding="latin1", usecols=_USED).query("treatment == 'base'")
    group = (rows["subject"] - 1) // _PLAYERS + 1
    choices = rows.rename(columns={"q": "action", "profit": "payoff"}).assign(
        unit=rows["session"] + ", group " + group.astype(str),
        group=group,
        role=0,
        round=_PHASE * (rows["phase"] - 1) + rows["period"],
    )
    own = np.arange(101)
    table = (140 - 0.4 * own - 0.02 * own**2)[:, None] + np.arange(_PLAYERS * own[-1] + 1)
    game = AggregateGame(table, Total(len(own)), own.tolist(), _PLAYERS, ordered=True)
    protocol = Protocol(rounds=25, feedback="forgone", knows_game=True)
    return Dataset(
        name="interior_public_goods",
        designs={"base": Design("interior_public_goods", (game,), protocol)},
        unit="group",
        choices=in_standard_form(choices),
        citation="Gallier and Sturm (2021), The Ratchet Effect in Social Dilemmas",
        notes=(
            "Only the base treatment is read, since the other two forbid going below one's earlier contribution.",
            "People played five phases of five rounds, and gave more at the start of each. Learners see one match.",
        ),
    )
