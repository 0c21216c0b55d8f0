"""Chicken in fixed pairs, with and without the payoff table. Partners change between games of 50 rounds."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import chicken

_PAYOFFS = ((500, 200), (600, 100))
# By whether people saw the table and their partner's action, and which averages were on display.
_TREATMENTS = {(False, 2): "own", (False, 3): "forgone", (True, 2): "full", (True, 3): "full-forgone"}
_LAST_PRACTICE_GAME = 2
_USED = ["round", "max_info", "game", "regret", "session_code", "id_in_subsession", "tick"]
_USED += [f"p{player}_{field}" for player in (1, 2) for field in ("code", "strategy")]


def load() -> Dataset:
    pairs = pd.concat([pd.read_csv(path, usecols=_USED, index_col=False) for path in fetch("chicken")])
    pairs = pairs[pairs["round"] > _LAST_PRACTICE_GAME].reset_index(drop=True)
    # Strategy 0 is hawk in game BM1 and dove in BM2.
    hawks = [((pairs[f"p{player}_strategy"] == 0) == (pairs["game"] == "BM1")).astype(int) for player in (1, 2)]
    payoffs = chicken(_PAYOFFS).game.payoffs(hawks)
    shared = pd.DataFrame(
        {
            "treatment": [_TREATMENTS[key] for key in zip(pairs["max_info"], pairs["regret"], strict=True)],
            "unit": pairs["session_code"],
            "session": pairs["session_code"],
            "group": pairs["id_in_subsession"],
            "episode": pairs["round"],
            "round": pairs["tick"] + 1,
            "scored": pairs["tick"] > 0,
        }
    )
    choices = pd.concat(
        shared.assign(subject=pairs[f"p{role + 1}_code"], role=role, action=hawks[role], payoff=payoffs[role])
        for role in (0, 1)
    )
    designs = {
        "own": chicken(_PAYOFFS, rounds=50).design,
        "forgone": chicken(_PAYOFFS, rounds=50, feedback="forgone").design,
    }
    designs["full"] = designs["full-forgone"] = chicken(_PAYOFFS, rounds=50, feedback="full").design
    return Dataset(
        name="chicken",
        designs=designs,
        unit="session",
        choices=in_standard_form(choices),
        citation="Friedman, Rabanal, Rud and Zhao (2022), On the Empirical Relevance of Correlated Equilibrium",
        notes=("The software drew each game's first action: learners see it, but it is not scored.",),
    )
