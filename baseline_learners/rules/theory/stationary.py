"""What the models of theory have in common."""

import copy
from abc import abstractmethod
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Parameter, error_parameter
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.game import Game
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task
from limited_info_envs.solutions.worth import Worth


def shared_by_all(parameter: Parameter) -> Any:
    """A theory describes a population, so by default a fit gives nobody noise of their own."""
    return replace(parameter, is_noise=False)


def shared_error() -> Any:
    return shared_by_all(error_parameter())


def with_error(play: Doubles, error: Doubles, worth: Worth) -> Doubles:
    """``play`` is (entry, 1 or case) and ``error`` is (case,)."""
    return (1 - error) * play + error * worth.uniform[:, None]


class Stationary(Learner):
    """It solves the stage game of the design that it is bound to, or else the game that its seat knows."""

    _games: tuple[Game, ...] | None = None
    """None until it is bound, and empty if there is no design."""
    _solved: tuple[Worth, Any] | str | None = None
    _roles: Indices | None = None
    """(decision, lane), where it stands for people in several roles."""

    @staticmethod
    @abstractmethod
    def solve(worth: Worth) -> Any:
        """All that does not depend on the parameters."""

    @abstractmethod
    def play(self, worth: Worth, solution: Any, **parameters: Doubles) -> Doubles:
        """Each role's mix, end to end, as an array (entry, case) for parameters (case,)."""

    def bound_to(self, task: Task) -> Self:
        """A copy that has solved the design's game, or that knows each lane's role."""
        has_roles = "role" in task.people and bool(self._games and self._games[0].role_count > 1)
        if not (task.settles_game or has_roles):
            return self
        bound = copy.copy(self)
        if task.settles_game:
            bound._games = task.design.games if task.design else ()
            bound._solved = _solved(type(self), bound._games) if task.design else None
        if has_roles and np.ndim(task.people["role"]):
            bound._roles = np.atleast_2d(task.people["role"])
        return bound

    def objection(self, seat: Seat) -> str | None:
        """Why it cannot solve this seat's game, if it cannot."""
        found = self._solution_for(seat)
        return found if isinstance(found, str) and (self._games is not None or seat.knows_game) else None

    def reset(self) -> None:
        """Work out the mix of each lane."""
        if isinstance(found := self._solution_for(self.seat), str):
            raise InputError(f"{self.name} {found}")
        worth, solution = found
        values = np.array([getattr(self, name) for name in self.declared], np.float64)
        cases, case = np.unique(values, axis=1, return_inverse=True)
        mixes = worth.by_role(self.play(worth, solution, **dict(zip(self.declared, cases, strict=True))))
        roles = np.full((1, 1), self.seat.role) if self._roles is None else self._roles
        self._by_role = {role: mixes[role][:, case.ravel()] for role in np.unique(roles).tolist()}
        # A population holds several copies of the lanes that it was bound to, end to end.
        self._schedule = [np.resize(each, self.lanes) for each in roles]
        self._mix = self.per_action()
        self._take_roles()

    def probabilities(self) -> Floats:
        """The same in every round."""
        return self._mix

    def update(self, feedback: Feedback) -> None:
        """There is nothing to learn, but recorded people may move on to another role."""
        if len(self._schedule) > 1:
            self._schedule = self._schedule[1:]
            self._take_roles()

    def update_where_seen(self, feedback: Feedback, seen: Mask) -> None:
        """A missing payoff changes nothing."""
        self.update(feedback)

    def _take_roles(self) -> None:
        for role, mix in self._by_role.items():
            np.copyto(self._mix, mix, where=self._schedule[0] == role)

    def _solution_for(self, seat: Seat) -> tuple[Worth, Any] | str:
        if self._solved is not None:
            return self._solved
        if seat.knowledge is None:
            return "works from the game, which is not known here"
        return _solved(type(self), seat.knowledge.games)


@lru_cache(32)
def _solved(model: type[Stationary], games: tuple[Game, ...]) -> tuple[Worth, Any] | str:
    """Or the reason why not."""
    if len(games) > 1 or games[0].is_drawn_anew:
        return "needs one stage game, and so cannot take payoff types or random games"
    try:
        worth = Worth(games[0])
        return worth, model.solve(worth)
    except InputError as error:
        return f"cannot be worked out, since {error}"
