"""Choices in the paper's treatments: a user's file, or simulated subjects."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from evaluation.data.dataset import UNNAMED, Dataset
from evaluation.data.files.sources import values_of
from evaluation.reproductions.chen_khoroshilov.study import TREATMENTS, Case, Treatment, published
from evaluation.reproductions.files import read_as_it_is
from evaluation.simulation.subjects import simulate_choices
from limited_info_envs.core.checks import InputError, listed, one_of

_COLUMNS = ["treatment", "session", "group", "subject", "role", "round", "action", "payoff", "source"]


class Subjects(NamedTuple):
    source: str
    """Whose choices these are. It heads every table and figure."""
    data: dict[Treatment, Dataset]


def read_subjects(choices: Path | pd.DataFrame, games: Sequence[str]) -> Subjects:
    """The choices in these games. The column ``source``, if there is one, says whose they are."""
    name = UNNAMED if isinstance(choices, pd.DataFrame) else choices.name
    known = {str(treatment): treatment for treatment in TREATMENTS}
    if not (labels := values_of(choices, "treatment")):
        raise InputError(f"{name} needs a column named 'treatment', with any of {listed(known)}")
    present = {one_of(f"a treatment in {name}", label, known) for label in labels}
    treatments = [each for label, each in known.items() if label in present and each.game in games]
    if not treatments:
        raise InputError(f"{name} has no choices in the games {listed(games)}")
    data = {}
    for treatment in treatments:
        if treatment.calibrated_on not in treatments:
            raise InputError(f"{treatment} takes its parameters from {treatment.calibrated_on}, which {name} lacks")
        try:
            data[treatment] = read_as_it_is(choices, treatment.env, actions="labels", treatment=str(treatment))
        except InputError as error:
            raise InputError(f"among the rows of {treatment} in {error}") from None
    return Subjects(", ".join(values_of(choices, "source")) or name, data)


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
        rows = simulate_choices(env, case.learner(case.published_symbols()), sessions, seed=int(own_seed[0])).choices
        rows = rows.assign(action=np.take(env.game.labels[0], rows["action"]), payoff=rows["payoff"].round(4))
        rows = rows.assign(treatment=str(treatment), session=rows["session"] + 1, source=f"simulated {model} subjects")
        tables.append(rows[_COLUMNS])
    return pd.concat(tables, ignore_index=True)
