"""Twelve 2x2 games with mixed equilibria. Only the published shares of Up and Left are built in."""

from importlib import resources

import numpy as np
import pandas as pd

from evaluation.data.dataset import Dataset
from limited_info_envs import matrix_game

_CELLS = ("up_left", "up_right", "down_left", "down_right")


def load() -> Dataset:
    with resources.files(__package__).joinpath("selten_chmura_frequencies.csv").open("rb") as file:
        published = pd.read_csv(file)
    designs, shares = {}, []
    for game in published.to_dict("records"):
        name = f"game {game['game']}"
        tables = [np.reshape([game[f"{role}_{cell}"] for cell in _CELLS], (2, 2)) for role in ("row", "column")]
        labels = [("up", "down"), ("left", "right")]
        env = matrix_game(*tables, labels=labels, rounds=200, groups=4, matching="random", feedback="full")
        designs[name] = env.design
        for role, first in enumerate((game["share_up"], game["share_left"])):
            shares += [(name, name, role, 0, first), (name, name, role, 1, 1 - first)]
    return Dataset(
        name="selten_chmura",
        designs=designs,
        unit="game",
        frequencies=pd.DataFrame(shares, columns=["treatment", "unit", "role", "action", "share"]),
        citation="Selten and Chmura (2008), Stationary Concepts for Experimental 2x2-Games",
        notes=("Published shares over 200 rounds, from 864 people. Without their histories there are no step scores.",),
    )
