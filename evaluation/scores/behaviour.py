"""Features of play that a good model should share with people. Each is a mean, with an interval over units."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from baseline_learners import Learner
from baseline_learners.core.state import checked_forecast
from evaluation.data.dataset import HISTORY, Dataset
from evaluation.data.meetings import starts_decision
from evaluation.scores.replay import watched
from evaluation.scores.score import Score, playing
from limited_info_envs import Design, Seat
from limited_info_envs.core.compiled import Doubles, Indices

CHECKS = ("switching", "runs", "spread", "matches", "calibration")
CHECK_COLUMNS = ["treatment", "source", "check", "x", "label", "value", "low", "high", "measure"]
_RUNS = {1: "1", 2: "2", 3: "3-4", 5: "5-8", 9: "9-16", 17: "17+"}
_FIFTHS = ("0-0.2", "0.2-0.4", "0.4-0.6", "0.6-0.8", "0.8-1")
_FEWEST_MATCHES, _BINS, _FEWEST_IN_BIN = 3, 10, 20

Point = tuple[str, float, str, float, float, float]
"""The check, x and its label, and the value with its interval."""


def measure_of(data: Dataset, treatment: str) -> str:
    """In words, the number from 0 to 1 that stands for an action."""
    seat, first = data.seats_of(treatment)[0], data.labels_of(treatment)[0][0]
    if seat.ordered and seat.actions > 2:
        return "mean action (0 lowest, 1 highest)"
    return f"share of {first if isinstance(first, str) else f'action {first}'}"


def behaviour(choices: pd.DataFrame, seats: Sequence[Seat], design: Design | None) -> list[Point]:
    """Of one treatment's ``choices``, which are in standard order."""
    rows = choices[starts_decision(choices, design)]
    action, payoff, scored, match, role = (
        rows[name].to_numpy() for name in ("action", "payoff", "scored", "match", "role")
    )
    unit, history = pd.factorize(rows["unit"])[0], rows.groupby(HISTORY, observed=True, sort=False).ngroup().to_numpy()
    goes_on = (np.diff(history, prepend=-1) == 0) & (np.diff(match, prepend=0) == 0)
    switched, change = action != np.roll(action, 1), np.sign(np.roll(payoff, 1) - np.roll(payoff, 2))
    judged = scored & goes_on & np.roll(goes_on, 1) & ~np.isnan(change)
    points = [
        *_means(
            "switching",
            ("a fall", "no change", "a rise"),
            change[judged].astype(int) + 1,
            unit[judged],
            switched[judged],
        )
    ]

    run = np.cumsum(switched | ~goes_on)
    lengths = np.searchsorted(list(_RUNS), np.bincount(run)[run], "right") - 1
    points += _shares("runs", list(_RUNS.values()), lengths[scored], unit[scored])

    tops, in_a_row = np.array([seat.actions - 1 for seat in seats])[role], seats[0].ordered and seats[0].actions > 2
    level = action / np.maximum(tops, 1) if in_a_row else (action == 0) * 1.0
    by_history = pd.DataFrame({"level": level, "unit": unit})[scored].groupby(history[scored]).mean()
    fifths = np.minimum(by_history["level"].to_numpy() * 5 + 1e-9, 4).astype(int)
    points += _shares("spread", _FIFTHS, fifths, by_history["unit"].to_numpy().round().astype(int))

    if len(np.unique(match[opening := scored & ~goes_on])) >= _FEWEST_MATCHES:
        numbers = list(map(str, range(match.max() + 1)))
        points += _means("matches", numbers, match[opening], unit[opening], level[opening])
    return points


def calibration(score: Score, learner: Learner, seed: int) -> dict[str, list[Point]]:
    """By treatment: among the actions that were given about the same probability, the share that were chosen."""
    sums: dict[str, Doubles] = {}
    for batch in score.batches:
        total = sums.setdefault(batch.treatment, np.zeros((3, _BINS * len(score.units))))
        unit, player = np.searchsorted(score.units, batch.unit), playing(learner, score.stand_ins, batch.treatment)
        for step, started in enumerate(watched(player, batch, seed)):
            forecast, some = checked_forecast(started)[:, batch.scored[step]], batch.scored[step]
            cells = (np.minimum(forecast * _BINS, _BINS - 1).astype(int) * len(score.units) + unit[some]).ravel()
            chosen = np.arange(len(forecast))[:, None] == batch.action[step, some]
            total[0] += np.bincount(cells, minlength=total.shape[1])
            total[1] += np.bincount(cells, chosen.ravel(), minlength=total.shape[1])
            total[2] += np.bincount(cells, forecast.ravel(), minlength=total.shape[1])
    return {
        treatment: [
            ("calibration", float(stated.sum() / counts.sum()), "", *_ratio(chosen, counts))
            for counts, chosen, stated in total.reshape(3, _BINS, -1).swapaxes(0, 1)
            if counts.sum() >= _FEWEST_IN_BIN
        ]
        for treatment, total in sums.items()
    }


def _shares(check: str, labels: Sequence[str], kinds: Indices, unit: Indices) -> Iterator[Point]:
    for place, label in enumerate(labels if len(kinds) else ()):
        yield check, float(place), label, *_ratio(np.bincount(unit, kinds == place), np.bincount(unit))


def _means(check: str, labels: Sequence[str], kinds: Indices, unit: Indices, values: Any) -> Iterator[Point]:
    by_kind = pd.DataFrame({"sum": values * 1.0, "count": 1}).groupby([kinds, unit]).sum()
    for place, each in by_kind.groupby(level=0):
        yield check, float(place), labels[place], *_ratio(each["sum"].to_numpy(), each["count"].to_numpy())  # type: ignore[arg-type, call-overload]


def _ratio(sums: Any, counts: Any) -> tuple[float, float, float]:
    """A mean from 0 to 1, from each unit's sum and count, with Student's 95% interval."""
    mean, units = sums.sum() / counts.sum(), np.count_nonzero(counts)
    if units < 2:
        return float(mean), np.nan, np.nan
    error = np.sqrt(((sums - mean * counts) ** 2).sum() * units / (units - 1)) / counts.sum()
    margin = special.stdtrit(units - 1, 0.975) * error
    return float(mean), float(max(mean - margin, 0)), float(min(mean + margin, 1))
