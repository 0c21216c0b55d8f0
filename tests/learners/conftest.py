import numpy as np
import pytest

from baseline_learners import make_learner
from limited_info_envs import Feedback, Seat
from limited_info_envs.core.streams import Streams


@pytest.fixture(scope="session")
def taught():
    """Starts a learner and feeds every lane the same rounds: (action, payoff[, forgone payoffs[, other's action]])."""

    def teach(learner, rounds, actions=3, lanes=1, **seat):
        learner = make_learner(learner)
        facts = {"payoff_range": (0, 10), "rounds": 100, "ordered": True, "feedback": learner.needs, **seat}
        started = learner.start(Seat(actions, **facts), Streams(0, np.arange(lanes)))
        for action, payoff, *more in rounds:
            feedback = Feedback(
                np.full(lanes, action, np.int32), np.full(lanes, payoff, np.float32), np.zeros(lanes, bool)
            )
            if more:
                feedback.forgone = np.repeat(np.float32(more[0])[:, None], lanes, axis=1)
            if more[1:]:
                feedback.others = np.full((1, lanes), more[1], np.int32)
            started.update(feedback)
        return started

    return teach
