"""People who follow different rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, make_learner, name_as_given
from baseline_learners.core.parameters import Parameter, error_parameter
from baseline_learners.populations.composite import Composite
from baseline_learners.populations.posterior import Posterior
from baseline_learners.populations.wrapper import require_fitted
from baseline_learners.strategies.fixed import FixedMachine
from baseline_learners.strategies.machines.machine import Machine
from baseline_learners.strategies.machines.named import name_of
from baseline_learners.strategies.types import machine_type
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Floats, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.seat import Seat

MAX_TYPES = 32
TypeLike = LearnerLike | Machine
Types = Sequence[TypeLike] | Mapping[str, TypeLike]


class Mixture(Composite):
    """Each person is one of several types, which may be learners or machines.

    This is the model behind ``fit_mixture``. A forecast averages the types' probabilities, each weighted by its share
    and by the likelihood of this person's earlier choices in the episode.

    Its parameters are named after the types, as in ``reinforcement.share`` and ``reinforcement.discount``. All machines
    have one ``error`` between them. Grim Trigger, Win-Stay-Lose-Shift and ``"t2"`` move on both actions as they were
    played, as in Dal Bó and Fréchette (2011).

    Parameters
    ----------
    types : list or dict
        Learners, machines or the names of either. A dict gives each type the name to show. A learner may be listed
        more than once, and then has parameters of its own each time.

    Examples
    --------
    Somebody who defects against a cooperator is probably a defector.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Mixture, Player
    >>> people = Mixture(["defector", "tit-for-tat"], error=0.1)
    >>> player = Player(people, lie.prisoners_dilemma(feedback="full"), "player_0")
    >>> player.observe(4, {"action": 1, "forgone": [3, 4], "others": [0]})
    >>> print(player.probabilities().round(2))
    [0.1 0.9]
    """

    def __init__(self, types: Types = (), **given: Any) -> None:
        members = _labelled(types)
        self.compose(members, {label: {share_of(label): Parameter(1 / len(members), 0, 1)} for label in members})
        if "error" in self.declared:
            self.declared["error"], vars(self)["error"] = error_parameter(0.1), 0.1
        self._set(given)

    @property
    def hints(self) -> Hints:
        """One estimate, from the likelihood, serves every score."""
        return replace(super().hints, one_estimate=True)

    @staticmethod
    def key(label: str, member: Learner, name: str) -> str:
        """What the mixture calls the parameter ``name`` of the type ``member``, whose ``label`` that is."""
        return name if isinstance(member, FixedMachine) else Composite.key(label, member, name)

    @property
    def types(self) -> dict[str, Learner]:
        """Each type by its name, with this mixture's values of its parameters."""
        return self.members

    def objection(self, seat: Seat) -> str | None:
        """The first objection of any type."""
        found = (
            f"has the type {label}, which {why}" for label, each in self.types.items() if (why := each.objection(seat))
        )
        return next(found, None)

    def reset(self) -> None:
        """Give every type its share."""
        shares = np.array([getattr(self, share_of(label)) for label in self._members], np.float32)
        members = [
            each.start(self.seat, own) for each, own in zip(self.types.values(), self._own_streams(), strict=True)
        ]
        self._posterior = Posterior(members, self.lanes, shares)

    def probabilities(self) -> Floats:
        """The types' probabilities, averaged by how likely each type is by now."""
        return self._posterior.forecast()

    def update(self, feedback: Feedback) -> None:
        """Let every type learn, and judge which the person is."""
        self._posterior.update(feedback)

    def update_lanes(self, feedback: Feedback, lanes: Mask) -> None:
        """`update` only these lanes."""
        self._posterior.update(feedback, lanes)

    def reset_lanes(self, lanes: Mask) -> None:
        """`reset` only these lanes."""
        self._posterior.reset_lanes(lanes, self._own_streams())

    def _own_streams(self) -> list[Streams]:
        return [Streams(number, self.streams.state[0].astype(np.int64)) for number in range(len(self._members))]


def share_of(label: str) -> str:
    return f"{label}.share"


def _labelled(types: Types) -> dict[str, Learner]:
    if isinstance(types, str) or not isinstance(types, Iterable) or not 0 < len(types) <= MAX_TYPES:
        raise InputError(
            f"a mixture takes a list of 1 to {MAX_TYPES} types, such as ['defector', 'inertia']; got {types!r}"
        )
    given = list(types.values() if isinstance(types, Mapping) else types)
    members = [machine_type(each, isinstance(types, Mapping)) or make_learner(each) for each in given]  # type: ignore[arg-type]
    names = [str(each) for each in types] if isinstance(types, Mapping) else list(map(_name, given, members))
    for name, member in zip(names, members, strict=True):
        require_fitted(member, f"the type {name}")
    kinds = [repr(each) for each in members if isinstance(each, FixedMachine)]
    if repeated := [name for name, each in zip(names, members, strict=True) if kinds.count(repr(each)) > 1]:
        raise InputError(f"the machine {repeated[0]} is listed twice, and no data could tell the two apart")
    labels = [
        f"{name} {names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]
    return dict(zip(labels, members, strict=True))


def _name(given: TypeLike, member: Learner) -> str:
    return name_of(given) if isinstance(given, Machine) else name_as_given(given, member)
