"""The state of lanes where they stopped, from which they can play on.

State is whatever play has changed. What it has not is made afresh, and so follows any new parameters.
"""

import copy
from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from baseline_learners import Learner
from limited_info_envs import InputError, Seat
from limited_info_envs.core.compiled import Mask
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.game import Game
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup, Place

Leaves = dict[str, Any]


class Kept(TypedDict):
    """For some lanes. Paths start with the learner's number, or with "engine"."""

    arrays: dict[str, NDArray[Any]]
    """(..., lane or column). They are those that play changed, and the learners' public ones."""
    changed: list[str]


class Keeper:
    """Call `keep` for each lane at the moment when it stops."""

    def __init__(self, engine: Engine, lineup: Lineup, earlier: Kept | None) -> None:
        self._engine, self._lineup = engine, lineup
        self._fresh = {path: copy.deepcopy(value) for path, value, _ in self._leaves()}
        self.kept = Kept(arrays={}, changed=[])
        if earlier is not None:
            self._restore(earlier)

    def keep(self, lanes: Mask) -> None:
        arrays, changed = self.kept["arrays"], self.kept["changed"]
        for path, value, learner in self._leaves():
            fresh, by_lane = self._fresh.get(path, ()), isinstance(value, np.ndarray)
            width = self._engine.lanes if learner is None else learner.lanes
            by_lane = by_lane and value.shape[-1:] == (width,) and value.shape == np.shape(fresh)
            if not _same(value, fresh):
                if not by_lane:
                    assert learner is not None
                    raise InputError(
                        f"the state of {learner.name} cannot be kept, because {path.partition('.')[2]} is not an "
                        "array of a fixed shape with the lane last"
                    )
                if path not in changed:
                    changed.append(path)
            if by_lane and (path in changed or _is_public(path)):
                own = np.tile(lanes, width // len(lanes))
                arrays.setdefault(path, np.array(fresh))[..., own] = value[..., own]

    def _restore(self, earlier: Kept) -> None:
        present = {path: value for path, value, _ in self._leaves()}
        for path in earlier["changed"]:
            if np.shape(present.get(path, ())) != earlier["arrays"][path].shape:
                raise InputError(
                    f"the learners must be of the same kinds as before, but {path.partition('.')[2]} differs"
                )
            present[path][...] = earlier["arrays"][path]

    def _leaves(self) -> Iterator[tuple[str, Any, Learner | None]]:
        engine = self._engine
        own = {"streams": engine.streams.state, "seating": engine.seating.occupant, "types": engine.types}
        yield from ((f"engine.{name}", each.reshape(-1, engine.lanes), None) for name, each in own.items())
        for number, learner in enumerate(self._lineup.learners.values()):
            yield from ((path, value, learner) for path, value in _walk(str(number), learner, set()))


def by_agent(pieces: list[Kept], places: list[Place], agents: list[str], players: int) -> dict[str, Leaves]:
    """Each agent's public arrays (..., run)."""
    found: dict[str, Leaves] = {agent: {} for agent in agents}
    for path in filter(_is_public, pieces[0]["arrays"]):
        number, name = path.split(".")
        if all(path in each["arrays"] for each in pieces):
            place = places[int(number)]
            own = agents[place::players] if isinstance(place, int) else [agents[place[1] * players + place[0]]]
            split = [np.split(each["arrays"][path], len(own), axis=-1) for each in pieces]
            for agent, parts in zip(own, zip(*split, strict=True), strict=True):
                found[agent][name] = np.concatenate(parts, axis=-1)
    return found


def _is_public(path: str) -> bool:
    return path.count(".") == 1 and path[0].isdigit() and "._" not in path


def _same(value: Any, fresh: Any) -> bool:
    if isinstance(value, np.ndarray):
        return isinstance(fresh, np.ndarray) and value.shape == fresh.shape and value.tobytes() == fresh.tobytes()
    return type(value) is type(fresh) and repr(value) == repr(fresh)


def _walk(path: str, value: Any, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """The arrays and plain values within a started learner, but for its parameters."""
    if value is None or isinstance(value, np.ndarray | np.generic | int | float | str | set):
        yield path, value
    elif id(value) not in seen and not isinstance(value, type | Seat | Game) and not callable(value):
        seen.add(id(value))
        if isinstance(value, Mapping):
            parts = {str(key): each for key, each in value.items()}
        elif isinstance(value, Streams):
            parts = {"state": value.state}
        elif hasattr(value, "__dict__"):
            parts = {name: each for name, each in vars(value).items() if name not in getattr(value, "declared", ())}
        elif hasattr(value, "__len__"):
            parts = {"length": len(value), **{str(place): each for place, each in enumerate(value)}}
        else:
            parts = {}
        for name, each in parts.items():
            yield from _walk(f"{path}.{name}", each, seen)
