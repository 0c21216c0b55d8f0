"""The paper's treatments and models, its published figures, and how its symbols map to our learners."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

import pandas as pd

import limited_info_envs as lie
from baseline_learners import Learner, ModifiedEWA, PayoffAssessment, Reinforcement
from evaluation.fitting.grid import papers_grid
from limited_info_envs.core.compiled import Doubles

CITATION = 'Yan Chen and Yuri Khoroshilov (2002), "Learning Under Limited Information"'
GAMES = ("serial", "average", "median")
MAIN_MODELS = ("PA", "EWA", "RL")
SHOCKS = {"PA": "uniform", "PA_l": "gumbel", "PA_2e": "exponential"}
SYMBOLS = ["r", "a", "delta", "rho", "lambda"]
CASE = ["game", "treatment", "model", "window"]
"""The columns that identify a `Case` in a table."""

_MEDIAN_ROUNDS = {2.44: 75, 2.47: 40, 3.85: 75, 3.87: 40}
_PAIRS_A_SESSION = 6
_NAMES = {
    "RL": {"r": "discount", "lambda": "precision"},
    "EWA": {"delta": "delta", "rho": "rho", "lambda": "precision"},
}


class Treatment(NamedTuple):
    game: str
    name: str

    def __str__(self) -> str:
        return f"{self.game} {self.name}"

    @property
    def omega(self) -> float:
        return float(self.name.removeprefix("omega="))

    @property
    def rematched(self) -> bool:
        return self.name.endswith("_r")

    @property
    def calibrated_on(self) -> "Treatment":
        """Rematched sessions take the parameters of the fixed pairs."""
        return Treatment(self.game, self.name.replace("_r", "_f"))

    @property
    def env(self) -> lie.LimitedInfoEnv:
        if self.game == "median":
            return lie.median_game(omega=self.omega, rounds=_MEDIAN_ROUNDS[self.omega])
        make = lie.serial_cost if self.game == "serial" else lie.average_cost
        pace = (1, 5) if self.name.startswith("ASYN") else ()
        return make(pace=pace, matching="random", groups=_PAIRS_A_SESSION) if self.rematched else make(pace=pace)

    def cases(self) -> Iterator["Case"]:
        if self.game == "median":
            return (Case(self, model, window) for window in (1, 6) for model in MAIN_MODELS)
        return (Case(self, model, 1) for model in dict.fromkeys([*MAIN_MODELS, *SHOCKS]))


TREATMENTS = [
    *(Treatment(game, name) for game in GAMES[:2] for name in ("SYN_f", "ASYN_f", "SYN_r", "ASYN_r")),
    *(Treatment("median", f"omega={omega}") for omega in _MEDIAN_ROUNDS),
]


class Case(NamedTuple):
    """One model in one treatment."""

    treatment: Treatment
    model: str
    window: int

    def __str__(self) -> str:
        return f"{self.treatment}, {self.model}" + (f", h={self.window}" if self.treatment.game == "median" else "")

    @property
    def columns(self) -> dict[str, Any]:
        return dict(zip(CASE, (*self.treatment, self.model, self.window), strict=True))

    def table(self, split: str) -> str:
        """The number of the paper's table that holds this case's calibration or validation scores."""
        if self.treatment.game == "median":
            pair = ("VII", "VIII") if self.window == 1 else ("IX", "X")
        elif self.model not in MAIN_MODELS:
            pair = ("III", "IV")
        else:
            pair = ("I", "II") if self.treatment.game == "serial" else ("V", "VI")
        return pair[split == "validation"]

    @property
    def names(self) -> dict[str, str]:
        """The model's parameter for each of the paper's `SYMBOLS` that it has."""
        return _NAMES.get(self.model, {"r": "rate", "a": "noise"})

    def on_grid(self) -> tuple[Learner, dict[str, Doubles]]:
        """The model with what the paper holds fixed, and the values that it tries for the rest."""
        rule = {"RL": Reinforcement(), "EWA": ModifiedEWA()}.get(self.model) or PayoffAssessment(
            shock=SHOCKS[self.model]
        )
        return papers_grid(rule.replace(window=self.window), {self.treatment.env.design.name})

    def learner(self, symbols: Mapping[str, Any]) -> Learner:
        """The model with these values of the paper's `SYMBOLS`."""
        return self.on_grid()[0].replace(**{name: symbols[symbol] for symbol, name in self.names.items()})

    def published_symbols(self) -> dict[str, float]:
        game, name = self.treatment.calibrated_on
        estimates = published("parameters").set_index(CASE)[SYMBOLS].to_dict("index")
        row = estimates[game, name.removesuffix("_f"), self.model, self.window]
        return {str(symbol): value for symbol, value in row.items() if pd.notna(value)}


@cache
def published(name: Literal["parameters", "scores"]) -> pd.DataFrame:
    """The estimates, or the MSD of each pair, session or cohort, as printed in Tables I-X of `CITATION`."""
    with files(__package__).joinpath(f"published_{name}.csv").open() as file:
        return pd.read_csv(file)
