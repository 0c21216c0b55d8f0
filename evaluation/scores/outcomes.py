"""Where play ends up: equilibrium share, efficiency and time to converge, for people and simulated players alike."""

import numpy as np
import pandas as pd

from evaluation.data.dataset import HISTORY, MOMENT, Dataset, checked_dataset
from evaluation.data.meetings import profiles
from limited_info_envs import Game, InputError
from limited_info_envs.core.checks import whole_number
from limited_info_envs.solutions import can_list, in_equilibrium, pure_equilibria, total_payoff_range

OUTCOMES = ["equilibrium_share", "efficiency", "converged", "time_to_converge"]
STREAK = 5


def measure_outcomes(data: Dataset, *, streak: int = STREAK) -> pd.DataFrame:
    """Measure how close play comes to equilibrium and to efficiency, for people or simulated subjects.

    Only the rounds in which a whole group was recorded count. A treatment is left out if its game is not known, or if
    its players have private payoff types.

    Parameters
    ----------
    data
        The choices, from `load_dataset`, `read_choices` or `simulate_choices`.
    streak
        How many rounds in a row a match must spend in equilibrium to count as converged.

    Returns
    -------
    pandas.DataFrame
        One row for each ``treatment`` and independent ``unit``, with four measures.

        - ``equilibrium_share`` is the share of rounds in a pure Nash equilibrium of the stage game.
        - ``efficiency`` places the group's total payoff between the lowest possible, at 0, and the highest, at 1.
        - ``converged`` is the share of matches that have a streak of equilibrium rounds.
        - ``time_to_converge`` is the round in which the first streak starts, as a mean over the matches that have one.

        The three that concern equilibrium are NaN in a game that has no pure one.

    Examples
    --------
    Two defectors are in equilibrium from the first round, and earn the lowest total that the game allows.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.strategies import FixedMachine
    >>> data = evaluation.simulate_choices(lie.prisoners_dilemma(), FixedMachine("defector"), sessions=1)
    >>> evaluation.measure_outcomes(data).round(2)
      treatment unit  equilibrium_share  efficiency  converged  time_to_converge
    0       all    0                1.0         0.0        1.0               1.0
    """
    data, streak = checked_dataset(data), whole_number("streak", streak, 1)
    if not (treatments := _measurable(data)):
        raise InputError(f"outcomes need people's choices in a known game of one payoff type, which {data.name} lacks")
    parts = {name: _by_unit(rows, data.designs[name].game, streak) for name, rows in treatments.items()}
    return pd.concat(parts, names=["treatment"]).reset_index()


def outcomes_by_treatment(data: Dataset) -> dict[str, list[float]]:
    """Means over units, in the order of `OUTCOMES`, for the treatments that have outcomes."""
    treatments = _measurable(data).items()
    return {name: mean_outcomes(rows, data.designs[name].game) for name, rows in treatments}


def mean_outcomes(choices: pd.DataFrame, game: Game) -> list[float]:
    """Over units, in the order of `OUTCOMES`."""
    return _by_unit(choices, game, STREAK).mean().tolist()


def _measurable(data: Dataset) -> dict[str, pd.DataFrame]:
    rows = {name: data.choices[data.choices["treatment"] == name] for name in data.designs}
    return {name: each for name, each in rows.items() if len(each) and len(data.designs[name].games) == 1}


def _by_unit(choices: pd.DataFrame, game: Game, streak: int) -> pd.DataFrame:
    choices = choices.sort_values([*HISTORY, *MOMENT])
    played = profiles(choices, game)
    settled = in_equilibrium(game, played.actions)[played.meeting] & played.complete
    (low, high), totals = total_payoff_range(game), game.payoffs(played.actions).sum(axis=0)[played.meeting]
    efficiency = 1 - (high - totals) / (high - low if high - low > 1e-9 * abs(high) else np.inf)
    rounds = pd.DataFrame({"equilibrium_share": settled * 1.0, "efficiency": efficiency}, choices.index)

    match = choices.groupby([*HISTORY, "match"], observed=True, sort=False).ngroup().to_numpy()
    number = choices["round"].to_numpy()
    goes_on = settled & np.roll(settled, 1) & (np.diff(match, prepend=-1) == 0) & (np.diff(number, prepend=0) == 1)
    stretch = np.cumsum(~goes_on)
    starts = pd.Series(np.where(settled & (np.bincount(stretch)[stretch] >= streak), number, np.nan), choices.index)
    times = starts.groupby([choices["unit"], match], observed=True).min()
    matches = pd.DataFrame({"converged": times.notna() * 1.0, "time_to_converge": times})
    by_round = rounds[played.complete].groupby(choices["unit"], observed=True).mean()
    found = by_round.join(matches.groupby("unit", observed=True).mean())
    if not settled.any() and can_list(game) and not pure_equilibria(game):
        return found.assign(equilibrium_share=np.nan, converged=np.nan)
    return found
