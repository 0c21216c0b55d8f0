import numpy as np
import pytest

from baseline_learners.rl.storage import FOLDER_VARIABLE
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.policy import Task


@pytest.fixture(autouse=True)
def agents_folder(tmp_path, monkeypatch):
    """No test reads or writes the user's stored agents."""
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "agents"))
    return tmp_path / "agents"


@pytest.fixture
def start():
    """Starts a learner in one seat of an environment."""

    def started(learner, env, seat=0, lanes=1):
        return learner.bound_to(Task(design=env.design)).start(env.design.seat(seat), Streams(0, np.arange(lanes)))

    return started
