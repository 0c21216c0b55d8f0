"""A learner of its own for each role."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, make_learner, name_as_given
from baseline_learners.core.state import forecast_of
from baseline_learners.populations.composite import Composite
from baseline_learners.populations.posterior import map_arrays
from baseline_learners.populations.wrapper import require_fitted
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Floats, Indices, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import in_lanes, update_where_seen


class ByRole(Composite):
    """One entry on a leaderboard or in a tournament, in which each role follows a learner of its own.

    Parameters that the learners were not given are fitted as usual, under names such as ``role 0.precision``.

    Parameters
    ----------
    learners : list
        One learner, or its name, for each role in the game's order.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> from baseline_learners import ByRole
    >>> pair = ByRole(["inertia(stay=1)", "random"])
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=2), pair, sessions=1)
    >>> evaluation.forecasts(data, pair)["p_chosen"].tolist()
    [0.5, 1.0, 0.5, 0.5]
    """

    _roles: Indices | None = None
    """By lane, in a replay of people who have several roles."""

    def __init__(self, learners: Sequence[LearnerLike] = (), **given: Any) -> None:
        if not isinstance(learners, list | tuple) or not learners:
            raise InputError(f"ByRole takes a list with a learner for each role; got {learners!r:.80}")
        members = {f"role {role}": make_learner(each) for role, each in enumerate(learners)}
        for label, member in members.items():
            require_fitted(member, f"{member.name}, in {label},")
        self.compose(members, {})
        self._set(given)
        vars(self)["name"] = " & ".join(map(name_as_given, learners, members.values()))

    def __repr__(self) -> str:
        return f"ByRole({list(self.members.values())})"

    def bound_to(self, task: Task) -> Learner:
        """The learner of the task's people, or else this one with each role's learner bound."""
        design = task.design
        if design is not None and (roles := design.game.role_count) != len(self._members):
            raise InputError(f"{self.name} has learners for {len(self._members)} roles, but {design.name} has {roles}")
        bound = self._with_members_bound(task)
        return bound.for_people(task.people) if task.people else bound

    def for_people(self, traits: Mapping[str, Any]) -> Learner:
        """The learner of the ``"role"`` among these ``traits``, which is one number or one for each lane."""
        roles = np.asarray(traits["role"])
        if roles.ndim == 2:
            raise InputError(f"{self.name} has a learner for each role, but people change roles within an episode")
        if roles.min() == roles.max():
            return self._member(int(roles.min()))
        mixed = copy.copy(self)
        mixed._roles = roles
        return mixed

    def objection(self, seat: Seat) -> str | None:
        """That of the seat's learner."""
        if seat.role >= len(self._members):
            return f"has no learner for role {seat.role}"
        member = self._member(seat.role)
        why = member.objection(seat)
        return why and f"has {member.name} in role {seat.role}, which {why}"

    def start(self, seat: Seat, streams: Streams) -> Any:
        """The learner of the seat's role, started."""
        return self._member(seat.role).start(seat, streams) if self._roles is None else super().start(seat, streams)

    def reset(self) -> None:
        """Start each role's learner in the lanes of its people."""
        assert self._roles is not None
        self._sides = []
        for role in np.unique(self._roles).tolist():
            lanes, seat = np.flatnonzero(self._roles == role), replace(self.seat, role=role)
            self._sides.append((lanes, in_lanes(self._member(role), lanes).start(seat, self.streams.take(lanes))))

    def probabilities(self) -> Floats:
        """Each lane's are those of its role's learner."""
        probabilities = self.per_action()
        for lanes, side in self._sides:
            probabilities[:, lanes] = forecast_of(side)
        return probabilities

    def update(self, feedback: Feedback) -> None:
        """Let each role's learner learn in its lanes."""
        self.update_where_seen(feedback, np.ones(self.lanes, np.bool_))

    def update_where_seen(self, feedback: Feedback, seen: Mask) -> None:
        """Let each role's learner deal with its own missing payoffs."""
        for lanes, side in self._sides:
            own = _in_lanes(feedback, lanes)
            if side.hints.blind or seen[lanes].all():
                side.update(own)
            else:
                update_where_seen(side, own, seen[lanes])

    def _member(self, role: int) -> Learner:
        return self.members[f"role {role}"]


def _in_lanes(feedback: Feedback, lanes: Indices) -> Feedback:
    return map_arrays(feedback, lambda each: each.take(lanes, axis=-1) if each.shape[-1] else each)
