"""Where play ends up: equilibrium share, efficiency and time to converge, for people and simulated players alike."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
import pandas as pd

from evaluation.data.dataset import HISTORY, MOMENT, Dataset, checked_dataset
from evaluation.data.meetings import Profiles, profiles
from limited_info_envs import Game, InputError
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.games.game import Label
from limited_info_envs.solutions import can_list, in_equilibrium, pure_equilibria, total_payoff_range

OUTCOMES = ["equilibrium_share", "efficiency", "converged", "time_to_converge"]
STREAK = 5

MeanName = Literal["mean_action", "mean_payoff", "efficiency", "equilibrium_share"]
MEANS: tuple[MeanName, ...] = get_args(MeanName)
"""The outcomes that are means over decisions, and so can be taken over any rounds."""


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
    return {name: each for name, each in rows.items() if len(each) and data.designs[name].has_one_game}


def action_values(labels: Sequence[Label], ordered: bool) -> Doubles | None:
    """What each action counts for in ``mean_action``. Several that have no order have no mean."""
    if len(labels) == 2:
        return np.arange(2.0)
    return amounts_of(labels) if ordered else None


def amounts_of(labels: Sequence[Label]) -> Doubles:
    """Of ordered actions. Those with names count by their place."""
    return np.array(range(len(labels)) if isinstance(labels[0], str) else labels, np.float64)


def unit_means(
    data: Dataset, treatment: str, outcomes: Sequence[str] = MEANS, window: tuple[int, int] | None = None
) -> pd.DataFrame:
    """A row for each unit and a column for each of the `MEANS`, over scored decisions. NaN if it has no meaning."""
    rows, design = data.choices[data.choices["treatment"] == treatment], data.designs.get(treatment)
    rows = rows if window is None else rows[rows["round"].between(*window)]
    found = pd.DataFrame({"mean_action": np.nan, "mean_payoff": rows["payoff"]}, rows.index)
    roles, actions = rows["role"].to_numpy(), rows["action"].to_numpy()
    by_role = [action_values(each, data.seats_of(treatment)[0].ordered) for each in data.labels_of(treatment)]
    if len(values := [each for each in by_role if each is not None]) == len(by_role):
        found["mean_action"] = np.concatenate(values)[np.cumsum([0, *map(len, values)])[roles] + actions]
    if design is not None and design.has_one_game and len(rows):
        played = profiles(rows, design.game)
        for name, measure in (("efficiency", _efficiency), ("equilibrium_share", _equilibrium)):
            found[name] = measure(design.game, played) if name in outcomes else np.nan
    scored = rows["scored"].to_numpy(bool)
    return found[scored].reindex(columns=[*outcomes]).groupby(rows["unit"][scored], observed=True).mean()


def _efficiency(game: Game, played: Profiles) -> Doubles:
    """By row, as is `_equilibrium`. Both are NaN where the group is incomplete."""
    (low, high), totals = total_payoff_range(game), game.payoffs(played.actions).sum(axis=0)[played.meeting]
    efficiency = 1 - (high - totals) / (high - low if high - low > 1e-9 * abs(high) else np.inf)
    return np.where(played.complete, efficiency, np.nan)


def _equilibrium(game: Game, played: Profiles) -> Doubles:
    """It is NaN throughout if the game has no pure equilibrium."""
    settled = in_equilibrium(game, played.actions)[played.meeting] & played.complete
    has_none = not settled.any() and can_list(game) and not pure_equilibria(game)
    return np.where(played.complete & (not has_none), settled, np.nan)


def _by_unit(choices: pd.DataFrame, game: Game, streak: int) -> pd.DataFrame:
    choices = choices.sort_values([*HISTORY, *MOMENT])
    played = profiles(choices, game)
    in_one = _equilibrium(game, played)
    rounds = pd.DataFrame({"equilibrium_share": in_one, "efficiency": _efficiency(game, played)}, choices.index)

    settled = in_one == 1
    match = choices.groupby([*HISTORY, "match"], observed=True, sort=False).ngroup().to_numpy()
    number = choices["round"].to_numpy()
    goes_on = settled & np.roll(settled, 1) & (np.diff(match, prepend=-1) == 0) & (np.diff(number, prepend=0) == 1)
    stretch = np.cumsum(~goes_on)
    starts = pd.Series(np.where(settled & (np.bincount(stretch)[stretch] >= streak), number, np.nan), choices.index)
    times = starts.groupby([choices["unit"], match], observed=True).min()
    matches = pd.DataFrame({"converged": times.notna() * 1.0, "time_to_converge": times})
    by_round = rounds[played.complete].groupby(choices["unit"], observed=True).mean()
    found = by_round.join(matches.groupby("unit", observed=True).mean())
    return found.assign(converged=np.nan) if np.isnan(in_one).all() else found
