"""Two players steer towards a high or a low prize, and get nothing if they pick the same one."""

from pathlib import Path

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.meetings import computed_payoffs
from evaluation.data.studies.download import fetch
from limited_info_envs import Design, battle_of_the_sexes

_FIELDS = {0: "round", 2: "high_side", 3: "subject", 5: "y", 7: "points"}
_MIDDLE = 240


def load() -> Dataset:
    designs = {
        "high": battle_of_the_sexes(((0, 1), (4, 0)), rounds=50, feedback="full").design,
        "low": battle_of_the_sexes(((0, 1), (2, 0)), rounds=60, feedback="full").design,
    }
    positions = pd.concat([_last_positions(path) for path in fetch("battle_of_the_exes")], ignore_index=True)
    choices = pd.concat(_decoded(positions[positions["treatment"] == name], designs[name]) for name in designs)
    logged = choices["points"] - choices.groupby(["session", "subject"])["points"].shift(fill_value=0)
    differing = len(choices[logged != choices["payoff"]].drop_duplicates(["session", "round"]))
    return Dataset(
        name="battle_of_the_exes",
        designs=designs,
        unit="pair",
        choices=in_standard_form(choices),
        citation="Hawkins and Goldstone (2016)",
        notes=(
            "To insist is to head for the high prize. It changed side at random, a public signal that learners lack.",
            f"Choices are decoded from each round's last position, and payoffs computed from them. The logged points "
            f"differ in {differing} rounds.",
        ),
    )


def _last_positions(path: Path) -> pd.DataFrame:
    moves = pd.read_csv(path, header=None, usecols=list(_FIELDS)).rename(columns=_FIELDS)
    return moves.drop_duplicates(["round", "subject"], keep="last").assign(
        treatment=path.parents[1].name.partition("_")[0], session=path.stem.removeprefix("game_")[:8]
    )


def _decoded(positions: pd.DataFrame, design: Design) -> pd.DataFrame:
    choices = positions.assign(
        unit=positions["session"],
        group=positions["session"],
        episode=1,
        match=1,
        role=(positions["subject"] != "host").astype(int),
        action=((positions["y"] < _MIDDLE) == (positions["high_side"] == "top")).astype(int),
    )
    return choices.assign(payoff=computed_payoffs(choices, design.game))
