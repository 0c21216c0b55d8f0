"""An inspection game with a mixed equilibrium, told as an examiner and a student or in neutral words."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import matrix_game

_INSPECTOR, _INSPECTED = ((12, 11), (3, 14)), ((2, 10), (16, 14))
_LABELS = [("control", "trust"), ("cheat", "honest")]


def load() -> Dataset:
    (path,) = fetch("inspection")
    pairs = pd.read_csv(path)
    shared = pd.DataFrame(
        {
            "treatment": pairs["framing"].map({0: "unframed", 1: "framed"}),
            "round": pairs["round_number"],
            **dict.fromkeys(("unit", "session", "group"), pairs["game_id"]),
        }
    )
    choices = pd.concat(
        shared.assign(
            subject=pairs[f"participant_code_p{player}"],
            role=player - 1,
            action=pairs[f"p{player}s2"],
            payoff=pairs[f"payoff_round_p{player}"],
        )
        for player in (1, 2)
    )
    design = matrix_game(_INSPECTOR, _INSPECTED, labels=_LABELS, rounds=70, feedback="full").design
    return Dataset(
        name="inspection",
        designs=dict.fromkeys(("unframed", "framed"), design),
        unit="pair",
        choices=in_standard_form(choices),
        citation="Ferraz et al., Stationary Equilibria in Behavioral Game Theory",
    )
