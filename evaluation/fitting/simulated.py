"""The search on a simulated score, which is a sum of squared gaps between simulated shares and people's.

Very different parameters often give nearly the same shares. A slight pull toward the middle of each range settles
those, so that the estimate is one point, and the same on every seed. The pull fades as the data grow.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaluation.fitting.descent import newton_steps
from evaluation.fitting.objective import Local, Objective
from evaluation.fitting.starts import apart
from evaluation.results.statistics import NORMAL, student
from limited_info_envs.core.compiled import Doubles, Mask

PULL = 0.1
"""It costs this much of the score, divided by the number of players, to move a parameter by the whole of its range."""


class _Stage(NamedTuple):
    starts: int
    choosing: float
    """The effort with which the race for those starts begins."""
    steps: int
    effort: float
    reach: float
    """The longest step."""


_STAGES = (
    _Stage(16, 0.15, 3, 0.25, 0.2),
    _Stage(6, 2, 3, 0.6, 0.15),
    _Stage(3, 8, 3, 1.5, 0.1),
    _Stage(1, 32, 6, 5, 0.08),
)
_FIRST_WIDTH, _WIDTHS = 0.06, (0.005, 0.12)
_SAME_PLACE = 0.08
_SIGNAL = 4
"""Slopes are measured so far to either side that the shares change by this many times their simulation noise."""


class _Points(NamedTuple):
    position: Doubles
    """(start, slot)"""
    nudges: Doubles
    """(start, direction, slot): where slopes are measured. They are short across a valley, and long along it."""


@dataclass(frozen=True)
class _Simulator:
    objective: Objective
    random: np.random.Generator

    @property
    def pull(self) -> float:
        return PULL / self.objective.score.players

    def residuals(self, positions: Doubles, effort: float) -> Doubles:
        """(..., cell), at ``positions`` (..., slot). All of them meet the same random numbers, which are new."""
        objective, count = self.objective, positions[..., 0].size
        learners, seed = objective.learners(objective.values(positions)), int(self.random.integers(2**32))
        found = objective.score.at(effort * objective.effort.patience).residuals(learners, count, seed)
        return found.reshape(*positions.shape[:-1], -1)

    def losses(self, positions: Doubles, effort: float) -> tuple[Doubles, Doubles]:
        """And the two simulations behind them. A square of one would favour play that varies little."""
        both = np.array([self.residuals(positions, effort / 2) for _ in range(2)])
        return both.prod(axis=0).sum(axis=-1) + self.pull * ((positions - 0.5) ** 2).sum(axis=-1), both

    def best(self, points: _Points, count: int, effort: float) -> _Points:
        """The best that lie in different places. They race: half drop out at a time, and the rest get more groups."""
        while len(points.position) > count:
            losses, _ = self.losses(points.position, effort)
            spans = self.objective.ranges.values()
            places = np.transpose(
                [span.even.position_of(span.at(each)) for span, each in zip(spans, points.position.T, strict=True)]
            )
            order = losses.argsort(kind="stable")
            kept = order[apart(places[order], max(count, len(places) // 2), _SAME_PLACE)]
            points, effort = _Points(points.position[kept], points.nudges[kept]), 1.7 * effort
        return points

    def first_look(self) -> _Points:
        """Points that are spread evenly over the ranges."""
        from scipy.stats import qmc  # It takes half a second to load, and most searches do without it.

        slots = len(self.objective.ranges)
        position = qmc.Sobol(slots, rng=self.random).random(2 ** min(5 + slots, 9))
        return _Points(position, np.broadcast_to(_FIRST_WIDTH * np.eye(slots), (len(position), slots, slots)))

    def as_good_as(self, position: Doubles) -> Doubles:
        """(point, slot): ``position``, and places along the score's valleys that the units do not tell from it."""
        objective, stage = self.objective, _STAGES[0]
        path = self.descended(self.best(self.first_look(), stage.starts, stage.choosing), stage)
        points: Doubles = np.concatenate([position[None], *(each.position for each in path)])
        learners = objective.learners(objective.values(points))
        by_unit = objective.score.at(_STAGES[-2].effort).by_unit(learners, len(points), objective.seed)
        worse, units = by_unit - by_unit[0], by_unit.shape[1]
        # Near an optimum, twice this ratio is the distance from it in standard errors.
        alike: Mask = 2 * worse.mean(axis=1) <= student(units) * worse.std(axis=1, ddof=1) / np.sqrt(units)
        return points[alike]

    def slopes(self, points: _Points, effort: float) -> Doubles:
        """Of the residuals, as (start, slot, cell)."""
        ends = (points.position[:, None] + np.array([-points.nudges, points.nudges])).clip(0, 1)
        below, above = self.residuals(ends, effort)
        slopes: Doubles = np.linalg.pinv(ends[1] - ends[0], rcond=1e-3) @ (above - below)
        return slopes

    def descended(self, points: _Points, stage: _Stage) -> list[_Points]:
        """After each of Gauss and Newton's steps. It is the best of a long one, a short one and none."""
        (starts, slots), path = points.position.shape, []
        _, (one, other) = self.losses(points.position, 2 * stage.effort)
        for _ in range(stage.steps):
            position, slopes = points.position, self.slopes(points, stage.effort)
            slope = (slopes @ (one + other)[..., None])[..., 0] / 2 + self.pull * (position - 0.5)
            local = Local(np.empty(0), slope, slopes @ slopes.mT + self.pull * np.eye(slots))
            tried = np.array(
                [_stepped(position, local, stage.reach), _stepped(position, local, stage.reach / 4), position]
            )
            losses, both = self.losses(tried, stage.effort)
            chosen = losses.argmin(axis=0), np.arange(starts)
            one, other = both[:, *chosen]
            stiffness, directions = np.linalg.eigh(local.curvature)
            noise = ((one - other) ** 2).sum(axis=1, keepdims=True) / 4
            points = _Points(
                tried[chosen], np.sqrt(_SIGNAL * noise / stiffness).clip(*_WIDTHS)[..., None] * directions.mT
            )
            path.append(points)
        return path


def _stepped(position: Doubles, local: Local, reach: float) -> Doubles:
    """With as little damping as keeps each step within ``reach``."""
    damping, held = np.zeros(len(position)), np.zeros(position.shape, np.bool_)
    while (too_long := np.linalg.norm(step := newton_steps(position, local, damping, held)[0], axis=1) > reach).any():
        damping[too_long] = np.maximum(2 * damping, np.linalg.eigvalsh(local.curvature)[:, 0] / 2)[too_long]
    moved: Doubles = position + step
    return moved


def simulated_optimum(objective: Objective, random: np.random.Generator) -> Doubles:
    """Many points get a first look, and ever fewer of them descend, with ever more simulated groups."""
    simulator = _Simulator(objective, random)
    points = simulator.first_look()
    for stage in _STAGES:
        path = simulator.descended(simulator.best(points, stage.starts, stage.choosing), stage)
        points = path[-1]
    # The later steps only wander around the optimum.
    mean: Doubles = np.mean([each.position[0] for each in path[len(path) // 2 :]], axis=0)
    return mean


def simulated_intervals(objective: Objective, position: Doubles) -> Doubles:
    """(slot, 3): a standard error and a 95% interval, from straight lines through the shares around ``position``.

    They hold the noise between units, and what the pull may have cost a truth that lies anywhere in the ranges. A
    valley bends away from those lines, so the interval also takes in the places along it that fit as well.
    """
    score, slots, stage = objective.score, len(position), _STAGES[-1]
    if (units := len(score.units)) < 2:
        return np.full((slots, 3), np.nan)
    simulator = _Simulator(objective, np.random.default_rng(objective.seed))
    points = _Points(position[None], _FIRST_WIDTH * np.eye(slots)[None])
    points = simulator.descended(points, stage._replace(steps=1))[0]._replace(position=points.position)
    (one,), (other,) = (simulator.slopes(points, stage.effort) for _ in range(2))
    stiffness, directions = np.linalg.eigh((one @ other.T + other @ one.T) / 2)
    inverse = directions / (stiffness.clip(min=0) + simulator.pull) @ directions.T

    ends = (position + np.array([-points.nudges[0], points.nudges[0]])).clip(0, 1)
    by_unit = score.at(stage.effort).by_unit(objective.learners(objective.values(ends)), 2 * slots, objective.seed)
    moves = inverse @ np.linalg.pinv(ends[1] - ends[0], rcond=1e-3) @ (by_unit[slots:] - by_unit[:slots]) / 2
    noise, bias = (
        moves.std(axis=1, ddof=1) / np.sqrt(units - 1),
        np.linalg.norm(simulator.pull * inverse, axis=1) / 12**0.5,
    )
    margins, errors = np.hypot(student(units) * noise, NORMAL * bias), np.hypot(noise, bias)
    rivals, found = simulator.as_good_as(position), []
    for slot, span in enumerate(objective.ranges.values()):
        at, error, margin = position[slot], errors[slot], margins[slot]
        limits = min(at - margin, rivals[:, slot].min()), max(at + margin, rivals[:, slot].max())
        below, above, low, high = span.at(np.clip([at - error, at + error, *limits], 0, 1))
        found.append(((above - below) / 2, low, high))
    return np.array(found)
