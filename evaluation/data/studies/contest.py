"""Lottery contests and all-pay auctions between two people, one of whom may revise their bid."""

from dataclasses import replace

import numpy as np
import pandas as pd

from evaluation.data.amounts import on_grid, rounding_note
from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import Seat, contest

_USED = ["sessionid", "subjectid", "part", "Period", "Group", "Type", "alpha", "x", "Profit"]
_STEP, _LAST_LOTTERY = 5, 8


def load() -> Dataset:
    (path,) = fetch("contest")
    rows = pd.read_stata(path, columns=_USED, convert_categoricals=False).query("part in (3, 4)").astype(np.float64)
    pool, bids = rows["sessionid"].astype(int), rows["x"].to_numpy().round(2)
    choices = pd.DataFrame(
        {
            "treatment": np.where(pool <= _LAST_LOTTERY, "lottery", "all-pay"),
            **dict.fromkeys(("unit", "session"), pool.astype(str)),
            "group": rows["Group"].astype(int),
            "subject": rows["subjectid"].astype(int),
            "role": 0,
            "round": rows["Period"],
            "action": on_grid(bids, _STEP) / _STEP,
            "payoff": rows["Profit"].round(2),
            "may_revise": (rows["Type"] == 1).astype(int),
            "revision_counts": rows["alpha"],
        }
    )
    covariates = ("may_revise", "revision_counts")
    return Dataset(
        name="contest",
        designs={},
        seats={kind: (_seat(kind),) for kind in ("lottery", "all-pay")},
        unit="pool",
        choices=in_standard_form(choices, covariates),
        citation="Dechenaux and Mago, Contests with Revisions, in a third party's copy",
        notes=(
            "An action is a first bid. One of each pair could then revise theirs, which counted with the chance in the "
            "covariate revision_counts, and payoffs follow the bids that counted. So no path is scored.",
            "Learners get only their own payoff. Those that read the game are given the contest without revisions.",
            rounding_note(bids, _STEP),
        ),
        covariates=covariates,
    )


def _seat(kind: str) -> Seat:
    design = contest(kind, step=_STEP, rounds=40, groups=4, matching="random", knows_game=True).design
    return replace(design.seat(0), labels=design.game.labels[0])
