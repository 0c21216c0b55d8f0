"""All that the generalist keeps of a player: its memory, its reasoner's thoughts, and its guess at their kind."""

from typing import NamedTuple

import numpy as np

from baseline_learners.networks.generalist.memory import Memory
from baseline_learners.networks.generalist.people import TRAITS, Guess, foresee, reconsider, weights_of
from baseline_learners.networks.generalist.reasoning import Reasoning, Thoughts
from limited_info_envs.core.compiled import Doubles, Floats
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.seat import Seat


class State(NamedTuple):
    memory: Memory
    thoughts: Thoughts
    guess: Guess

    def arrays(self) -> dict[str, Floats]:
        """Each has the lane last."""
        return {f"_{name}_{own}": each for name, part in self._asdict().items() for own, each in part._asdict().items()}

    @classmethod
    def of(cls, arrays: dict[str, Floats]) -> "State":
        """The reverse of `arrays`."""
        return cls(*(kind(*(arrays[f"_{name}_{own}"] for own in kind._fields)) for name, kind in _PARTS))


_PARTS = tuple(State.__annotations__.items())


class Mind:
    """Follows players in one seat, with the reasoner at this ``position``."""

    def __init__(self, seat: Seat, position: Doubles, lanes: int) -> None:
        self.seat, self.reasoning = seat, Reasoning(seat, position[:, None], lanes)
        self._by_kind = weights_of(self.reasoning.values, TRAITS).astype(np.float32)

    def blank(self) -> State:
        size = self.seat.actions, self.reasoning.lanes
        state = State(Memory.blank(*size), self.reasoning.blank(), Guess.blank(*size))
        foresee(state.thoughts.parts, self._by_kind, *state.guess)
        return state

    def take_in(self, state: State, feedback: Feedback) -> None:
        memory, thoughts, guess = state
        memory.take_in(feedback, self.seat)
        reconsider(thoughts.parts, self._by_kind, guess.shares, guess.norms, feedback.action)
        self.reasoning.take_in(thoughts, feedback)
        foresee(thoughts.parts, self._by_kind, *guess)
