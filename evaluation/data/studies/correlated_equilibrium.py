"""The two games of Friedman, Rabanal, Rud and Zhao (2022), in fixed pairs, with and without the payoff table.

Partners change between games of 50 rounds. Each game came in two versions, which differ only in the order of actions.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import LimitedInfoEnv, chicken, matrix_game

# By whether people saw the table and their partner's action, and which averages were on display.
_TREATMENTS = {(False, 2): "own", (False, 3): "forgone", (True, 2): "full", (True, 3): "full-forgone"}
_LAST_PRACTICE_GAME = 2
_FIRST_ACTION = "The software drew each game's first action: learners see it, but it is not scored."
_USED = ["round", "max_info", "game", "regret", "session_code", "id_in_subsession", "tick"]
_USED += [f"p{player}_{field}" for player in (1, 2) for field in ("code", "strategy")]


def load_chicken() -> Dataset:
    versions = {"BM1": ((1, 0), (1, 0)), "BM2": ((0, 1), (0, 1))}
    return _load("chicken", partial(chicken, ((500, 200), (600, 100))), versions)


def load_moulin_vial() -> Dataset:
    versions = {"MV1": ((0, 1, 2), (0, 1, 2)), "MV2": ((0, 2, 1), (2, 1, 0))}
    return _load("moulin_vial", partial(matrix_game, ((0, 100, 200), (200, 0, 100), (100, 200, 0))), versions)


def _load(name: str, make: Callable[..., LimitedInfoEnv], versions: Mapping[str, Sequence[Sequence[int]]]) -> Dataset:
    """For each version and player, ``versions`` gives the game's action that each recorded strategy stands for."""
    pairs = pd.concat([pd.read_csv(path, usecols=_USED, index_col=False) for path in fetch(name)])
    played = pairs[pairs["round"] > _LAST_PRACTICE_GAME]
    pairs = played.drop_duplicates(ignore_index=True)
    repeats = [f"{len(played) - len(pairs)} rounds of pairs stand in two files, and are read once."]
    meanings, version = np.array(list(versions.values())), pairs["game"].map(list(versions).index)
    actions = [meanings[version, role, pairs[f"p{role + 1}_strategy"].astype(int)] for role in (0, 1)]
    payoffs = make().game.payoffs(actions)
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
        shared.assign(subject=pairs[f"p{role + 1}_code"], role=role, action=actions[role], payoff=payoffs[role])
        for role in (0, 1)
    )
    return Dataset(
        name=name,
        designs={each: make(rounds=50, feedback=each.partition("-")[0]).design for each in _TREATMENTS.values()},
        unit="session",
        choices=in_standard_form(choices),
        citation="Friedman, Rabanal, Rud and Zhao (2022), On the Empirical Relevance of Correlated Equilibrium",
        notes=(_FIRST_ACTION, *(repeats if len(played) > len(pairs) else ())),
    )
