"""The likelihood of a mixture in which each person keeps one type, as a function of the types' parameters."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baseline_learners import Learner, Mixture
from baseline_learners.strategies import FixedMachine
from evaluation.fitting.mixture.shares import NOT_HELD, best_shares
from evaluation.fitting.objective import RULED_OUT, Local, Objective
from evaluation.scores.score import Roster, Score
from limited_info_envs.core.compiled import Doubles, Indices

_FAINTEST = -200
"""Of a type's log-likelihood against the person's best type. A share of 0 then costs much, but not infinitely much."""


class Variants(NamedTuple):
    """Versions of one fit, which stand in the place of a score's parts. They can then descend side by side."""

    weights: Doubles
    """(variant, person)"""
    held: Indices
    """The type whose share is held, or `NOT_HELD`."""
    share: Doubles


class Solved(NamedTuple):
    """By case."""

    loss: Doubles
    shares: Doubles
    posterior: Doubles
    """(case, person, type)"""


@dataclass(frozen=True)
class MixtureObjective(Objective):
    """At each point the shares are the best ones, so they need no slots."""

    learner: Mixture
    variants: Variants | None = None

    @cached_property
    def people(self) -> tuple[Score, Roster]:
        return self.score.person_by_person()

    def losses(self, positions: Doubles, parts: Indices) -> Doubles:
        flat = positions.reshape(positions.shape[0] * positions.shape[1], -1)
        return self.solved(flat, np.tile(parts, len(positions))).loss.reshape(positions.shape[:2])

    def solved(self, positions: Doubles, parts: Indices) -> Solved:
        """At ``positions`` (case, slot)."""
        return self._solve(np.stack([each.losses(positions) for each in self._types], axis=-1), parts)

    def local(self, positions: Doubles, parts: Indices) -> Local:
        """The curvature is Louis's: the types' own, less what is lost by not knowing who is which."""
        found = [each.local(positions) for each in self._types]
        solved = self._solve(np.stack([each.loss for each in found], axis=-1), parts)
        weights, (cases, slots) = self._variants(parts).weights, positions.shape
        by_person, curvature = np.zeros((cases, weights.shape[1], slots)), np.zeros((cases, slots, slots))
        for kind, (each, (_, slope, own)) in enumerate(zip(self._types, found, strict=True)):
            posterior = solved.posterior[..., kind]
            by_person[..., each.slots] += posterior[..., None] * slope
            lessened = own - slope[..., None] * slope[..., None, :]
            curvature[:, each.slots[:, None], each.slots] += np.einsum("cp,cpij->cij", weights * posterior, lessened)
        curvature += np.einsum("cp,cpi,cpj->cij", weights, by_person, by_person)
        sizes, directions = np.linalg.eigh(curvature)  # Away from an optimum it may bend the wrong way.
        return Local(
            solved.loss,
            np.einsum("cp,cpi->ci", weights, by_person),
            directions * np.abs(sizes)[:, None] @ directions.mT,
        )

    def _solve(self, losses: Doubles, parts: Indices) -> Solved:
        least, variants = losses.min(axis=-1), self._variants(parts)
        likelihoods = np.exp(np.maximum(least[..., None] - losses, _FAINTEST))
        shares = best_shares(likelihoods, *variants)
        joint = likelihoods * shares[:, None]
        loss = (variants.weights * (least - np.log(joint.sum(axis=-1)))).sum(axis=1)
        ruled_out = (losses >= RULED_OUT).any(axis=(1, 2))
        return Solved(np.where(ruled_out, RULED_OUT, loss), shares, joint / joint.sum(axis=-1, keepdims=True))

    def _variants(self, parts: Indices) -> Variants:
        whole = Variants(np.ones((1, len(self.people[1].unit))), np.full(1, NOT_HELD), np.zeros(1))
        return Variants._make(each[parts] for each in self.variants or whole)

    @cached_property
    def _types(self) -> list["_Type"]:
        keys, found = [name for _, name in self.ranges], []
        alike = len({each.seat.actions for each in self.score.histories}) == 1
        for label, member in self.learner.types.items():
            names = {name: Mixture.key(label, member, name) for name in member.declared if name not in member.given}
            names = {name: key for name, key in names.items() if key in keys}
            ranges = {(0, name): self.ranges[0, key] for name, key in names.items()}
            stand_ins = {name: _member(each, label) for name, each in self.score.stand_ins.items()}
            own = Objective(replace(self.people[0], stand_ins=stand_ins), member, ranges, self.seed)
            kind = _Machine if isinstance(member, FixedMachine) and ranges and alike else _Type
            found.append(kind(own, np.array([keys.index(key) for key in names.values()], int)))
        return found


def _member(mixture: Learner, label: str) -> Learner:
    assert isinstance(mixture, Mixture)
    return mixture.types[label]


@dataclass(frozen=True)
class _Type:
    """Each person's loss under one type. Arrays are (case, person, ...)."""

    objective: Objective
    slots: Indices
    """Those of the mixture's that are this type's."""

    @property
    def _everybody(self) -> Indices:
        return np.arange(len(self.objective.score.parts))

    @cached_property
    def _constant(self) -> Doubles:
        return self.objective.losses(np.empty((1, len(self._everybody), 0)), self._everybody)

    def losses(self, positions: Doubles) -> Doubles:
        if not len(self.slots):
            return self._constant.repeat(len(positions), axis=0)
        return self.objective.losses(
            positions[:, None, self.slots].repeat(len(self._everybody), axis=1), self._everybody
        )

    def local(self, positions: Doubles) -> Local:
        shape = len(positions), len(self._everybody)
        if not len(self.slots):
            return Local(self.losses(positions), np.empty((*shape, 0)), np.empty((*shape, 0, 0)))
        found = self.objective.local(
            positions[:, self.slots].repeat(shape[1], axis=0), np.tile(self._everybody, shape[0])
        )
        return Local._make(each.reshape(*shape, *each.shape[1:]) for each in found)


class _Machine(_Type):
    """A machine's loss depends only on how often a person followed it and how often not, which two replays reveal."""

    @cached_property
    def _counts(self) -> Doubles:
        """(followed or not, person)"""
        places = np.array([0.5, 0.9])
        counts = np.linalg.solve(
            -np.log(self._chances(places)), super().losses(np.tile(places[:, None], self.slots[0] + 1))
        )
        return counts.round().astype(np.float64)

    def _chances(self, places: Doubles) -> Doubles:
        """(case, 2): of the machine's action, and of each other one."""
        error, actions = self.objective.ranges[0, "error"].at(places), self.objective.score.histories[0].seat.actions
        return np.column_stack([1 - error + error / actions, error / actions])

    def losses(self, positions: Doubles) -> Doubles:
        losses: Doubles = -np.log(self._chances(positions[:, self.slots[0]])) @ self._counts
        return losses

    def local(self, positions: Doubles) -> Local:
        places = positions[:, self.slots[0]]
        step = np.where(places > 0.5, -1e-6, 1e-6)
        chances, actions = self._chances(places), self.objective.score.histories[0].seat.actions
        slopes = np.log(self._chances(places + step) / chances) / step[:, None]
        information = (chances * slopes**2) @ [1, actions - 1]
        curvature = information[:, None] * self._counts.sum(axis=0)
        return Local(self.losses(positions), (-slopes @ self._counts)[..., None], curvature[..., None, None])
