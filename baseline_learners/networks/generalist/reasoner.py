"""The generalist's reasoner alone, with a position for each lane. It is only ever simulated, to be fitted."""

import numpy as np

from baseline_learners.core.choice.logit import LogitLearner
from baseline_learners.core.hints import Hints
from baseline_learners.networks.generalist.people import KINDS, TRAITS, weigh, weights_of
from baseline_learners.networks.generalist.reasoning import Reasoning
from limited_info_envs.core.compiled import Doubles, lane_array
from limited_info_envs.core.feedback import Feedback


class Reasoner(LogitLearner):
    """``position`` is (parameter, lane). Where several groups play, it serves each."""

    reads = "full"
    hints = Hints(in_kernels=True)

    def __init__(self, position: Doubles) -> None:
        super().__init__()
        self._position = position

    def reset(self) -> None:
        self._reasoning = Reasoning(
            self.seat, np.tile(self._position, self.lanes // self._position.shape[1]), self.lanes
        )
        self._thoughts, kinds = self._reasoning.blank(), (self.streams.uniform() * KINDS).astype(int)
        self._weights = lane_array((3, self.lanes), fill=weights_of(self._reasoning.values, TRAITS[:, kinds]))
        self.attractions, self.precision = lane_array((self.seat.actions, self.lanes)), lane_array(self.lanes, fill=1)
        weigh(self._thoughts.parts, self._weights, self.attractions)

    def update(self, feedback: Feedback) -> None:
        self._reasoning.take_in(self._thoughts, feedback)
        weigh(self._thoughts.parts, self._weights, self.attractions)
