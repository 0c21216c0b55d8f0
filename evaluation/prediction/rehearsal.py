"""A design played by simulated people: once as well as we can, and many times more to see how far that could be off."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from baseline_learners import Learner
from baseline_learners.networks.generalist.reasoner import Reasoner
from evaluation.data.dataset import Dataset
from evaluation.scores.outcomes import action_values, unit_means
from evaluation.simulation.subjects import simulated
from limited_info_envs import Design, InputError
from limited_info_envs.core.compiled import Doubles

POPULATIONS = 48
_PEOPLE_IN_EACH = 48
"""About as many as one treatment of an experiment has."""
_FEWEST_PEOPLE, _MOST_PEOPLE, _DECISIONS, _ACTIONS_WEIGHED = 300, 4000, 300_000, 5_000_000
_MOST_ROUNDS, _MOST_DECISIONS, _MOST_WEIGHED = 2000, 100_000, 10_000_000
_FEWEST_MATCHES_AS_TIME, _LEAST_PRESENT = 4, 0.1
_LEAST_SPREAD = 1e-3
"""As a share of all that is possible."""


class Estimates(NamedTuple):
    """Of several numbers, which are the rows."""

    value: pd.Series
    possible: pd.DataFrame
    """With a column for each population."""
    lowest: pd.Series
    highest: pd.Series

    @property
    def spread(self) -> pd.Series:
        """The root mean square by which the populations miss the ``value``."""
        typical = (self.possible.sub(self.value, axis=0) ** 2).mean(axis=1) ** 0.5
        return typical.fillna(self.highest - self.lowest).clip(lower=_LEAST_SPREAD * (self.highest - self.lowest))

    def interval(self, factor: float) -> pd.DataFrame:
        margin = factor * self.spread
        low, high = (self.value - margin).clip(lower=self.lowest), (self.value + margin).clip(upper=self.highest)
        return pd.DataFrame({"value": self.value, "low": low, "high": high})

    def less(self, other: "Estimates") -> "Estimates":
        """Both met the same populations, so errors that they share cancel."""
        both = self.value.index.intersection(other.value.index)
        gaps = self.value - other.value, self.possible - other.possible
        ends = self.lowest - other.highest, self.highest - other.lowest
        return Estimates(gaps[0][both], gaps[1].loc[both], ends[0][both], ends[1][both])


class Rehearsal(NamedTuple):
    design: Design
    expected: Dataset
    possible: Dataset
    """Each of its units is one population."""

    @classmethod
    def of(cls, design: Design, people: Learner, populations: Doubles, seed: int) -> "Rehearsal":
        """``populations`` holds positions of the reasoner, as (parameter, population)."""
        agents, rounds = len(design.agents), design.protocol.expected_rounds
        affordable = min(_DECISIONS, _ACTIONS_WEIGHED / max(design.game.actions)) / rounds
        sessions = int(np.ceil(np.clip(affordable, _FEWEST_PEOPLE, _MOST_PEOPLE) / agents))
        possible = simulated(design, Reasoner(populations), POPULATIONS * -(-_PEOPLE_IN_EACH // agents), seed + 1)
        choices = possible.choices.assign(unit=possible.choices["session"].astype(int) % POPULATIONS)
        return cls(design, simulated(design, people, sessions, seed), replace(possible, choices=choices))

    def outcomes(self, window: tuple[int, int] | None = None) -> Estimates:
        """Those that have a meaning in this design."""
        value = unit_means(self.expected, "all", window=window).mean().dropna()
        ends = outcome_ranges(self.design)[value.index]
        return Estimates(
            value, unit_means(self.possible, "all", window=window)[value.index].T, ends.iloc[0], ends.iloc[1]
        )

    def paths(self) -> Estimates:
        """By role, measure and time. Rounds that few matches reach are left out."""
        expected = path_means(self.expected.choices.assign(unit=0), self.design)
        counts = expected["count"]
        value = expected["mean"][counts >= _LEAST_PRESENT * counts.groupby(level="role").transform("max")].droplevel(
            "unit"
        )
        possible = path_means(self.possible.choices, self.design)["mean"].unstack("unit").reindex(value.index)
        ends = {(role, name): (each.min(), each.max()) for role, name, each in _measures(self.design)}
        lowest, highest = (pd.Series([ends[key[:2]][side] for key in value.index], value.index) for side in (0, 1))
        return Estimates(value, possible, lowest, highest)


def check_size(name: str, design: Design) -> None:
    rounds = round(design.protocol.expected_rounds)
    decisions = rounds * max(len(design.agents), _PEOPLE_IN_EACH)
    for amount, most, what in (
        (rounds, _MOST_ROUNDS, "rounds"),
        (decisions, _MOST_DECISIONS, "decisions in a session"),
        (
            decisions * max(design.game.actions),
            _MOST_WEIGHED,
            f"decisions times actions for {_PEOPLE_IN_EACH} people or more",
        ),
    ):
        if amount > most:
            raise InputError(f"{name!r} has {amount:,} {what}, and a prediction takes at most {most:,}")


def outcome_ranges(design: Design) -> pd.DataFrame:
    """The lowest and the highest that each could be."""
    values = np.concatenate([each for _, _, each in _measures(design)])
    payoffs = np.array([game.payoff_ranges for game in design.games])
    ends = {"mean_action": [values.min(), values.max()], "mean_payoff": [payoffs.min(), payoffs.max()]}
    return pd.DataFrame(ends | {"efficiency": [0.0, 1.0], "equilibrium_share": [0.0, 1.0]})


def time_of(design: Design) -> str:
    return "match" if design.protocol.matches >= _FEWEST_MATCHES_AS_TIME else "round"


def path_means(choices: pd.DataFrame, design: Design) -> pd.DataFrame:
    """The ``mean`` and the ``count`` of decisions by role, measure, time and unit."""
    parts = {}
    for role, rows in choices.groupby("role"):
        counts = rows.groupby([rows[time_of(design)].rename("time"), "unit", "action"], observed=True).size()
        by_action = counts.unstack("action", fill_value=0)
        total = by_action.sum(axis=1)
        for own, name, values in _measures(design):
            if own == role:
                mean = by_action @ values[by_action.columns] / total
                parts[role, name] = pd.DataFrame({"mean": mean, "count": total})
    return pd.concat(parts, names=["role", "measure"])


def _measures(design: Design) -> Iterator[tuple[int, str, Doubles]]:
    """A role, a title, and what each action counts for. Actions that have no mean each get their share."""
    for role, labels in enumerate(design.game.labels[: design.game.role_count]):
        names = [f"share of {each}" if isinstance(each, str) else f"share of action {each:g}" for each in labels]
        if (values := action_values(labels, design.game.ordered)) is not None:
            yield role, names[1] if len(labels) == 2 else "mean action", values
        else:
            yield from ((role, name, each) for name, each in zip(names, np.eye(len(labels)), strict=True))
