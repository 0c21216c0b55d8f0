"""Choices in the paper's treatments: a user's file, or simulated subjects."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from evaluation.data.dataset import UNNAMED, Dataset
from evaluation.data.files.choices import read_choices
from evaluation.data.files.delimited import read_delimited
from evaluation.reproductions.chen_khoroshilov.study import TREATMENTS, Case, Treatment, published
from evaluation.simulation.subjects import simulate_choices
from limited_info_envs.core.checks import InputError, listed, one_of

_COLUMNS = ["treatment", "session", "group", "subject", "role", "round", "action", "payoff", "source"]


class Subjects(NamedTuple):
    source: str
    """Whose choices these are. It heads every table and figure."""
    data: dict[Treatment, Dataset]


def read_subjects(choices: Path | pd.DataFrame, games: Sequence[str]) -> Subjects:
    """The choices in these games. The column ``source``, if there is one, says whose they are."""
    table = choices if isinstance(choices, pd.DataFrame) else read_delimited(choices, _COLUMNS)
    name = UNNAMED if isinstance(choices, pd.DataFrame) else choices.name
    known = {str(treatment): treatment for treatment in TREATMENTS}
    if "treatment" not in table:
        raise InputError(f"{name} needs a column named 'treatment', with any of {listed(known)}")
    labels = table["treatment"].astype(str).str.strip()
    present = {one_of(f"a treatment in {name}", label, known) for label in labels.unique() if label}
    treatments = [each for label, each in known.items() if label in present and each.game in games]
    if not treatments:
        raise InputError(f"{name} has no choices in the games {listed(games)}")
    data = {}
    for treatment in treatments:
        if treatment.calibrated_on not in treatments:
            raise InputError(f"{treatment} takes its parameters from {treatment.calibrated_on}, which {name} lacks")
        rows = table[labels == str(treatment)].drop(columns="treatment")
        try:
            data[treatment] = read_choices(rows, treatment.env, actions="labels")
        except InputError as error:
            raise InputError(
                f"{name}, {treatment} (its rows count from 0): {str(error).removeprefix(UNNAMED + ': ')}"
            ) from None
    sources = table["source"].astype(str).str.strip().unique().tolist() if "source" in table else []
    return Subjects(", ".join(filter(None, sources)) or name, data)


def simulated_choices(model: str, treatments: Sequence[Treatment], seed: int) -> pd.DataFrame:
    """As many simulated subjects as the paper had people, playing ``model`` at its published parameters.

    In the median game their window is 6.
    """
    units = published("scores").drop_duplicates(["game", "treatment", "split", "unit"]).groupby(["game", "treatment"])
    tables = []
    for number, treatment in enumerate(treatments):
        case, env = Case(treatment, model, 6 if treatment.game == "median" else 1), treatment.env
        sessions, own_seed = (
            len(units.get_group(tuple(treatment))),
            np.random.SeedSequence([seed, number]).generate_state(1),
        )
        rows = simulate_choices(env, case.learner(case.published_symbols()), sessions, int(own_seed[0])).choices
        rows = rows.assign(action=np.take(env.game.labels[0], rows["action"]), payoff=rows["payoff"].round(4))
        rows = rows.assign(treatment=str(treatment), session=rows["session"] + 1, source=f"simulated {model} subjects")
        tables.append(rows[_COLUMNS])
    return pd.concat(tables, ignore_index=True)
