"""A conformance checker for your own learners, to be called from a test."""

import cloudpickle
import numpy as np

from baseline_learners.core.conformance import check_draws, check_lanes
from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, make_learner
from baseline_learners.core.state import forecast_of
from limited_info_envs import Design, design_of, matrix_game
from limited_info_envs.core.checks import require
from limited_info_envs.core.compiled import Indices, Ints
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup
from limited_info_envs.lanes.policy import Task
from limited_info_envs.testing import global_random_state


def check_learner(learner: LearnerLike, env: object = None, rounds: int = 12) -> None:
    """Raise ``ConformanceError`` if a learner breaks a promise that simulation and fitting rely on.

    Its probabilities must be a distribution that its draws follow, and asking for them must change nothing. A seed must
    fix its play, lanes must not affect each other, and resets, skipped updates and pickles must be exact.

    This goes further than the automatic check before a learner's first use, because it also plays a real game. It
    checks a learner that is marked ``expensive`` too.

    Parameters
    ----------
    learner
        A learner, its class or its name.
    env
        The environment to check it in. By default it is a 2x3 game with the feedback that the learner needs.
    rounds
        The number of rounds of that game that are played at a time.

    Examples
    --------
    A sound learner passes in silence. This one forgets to pick out each lane's own entry.

    >>> from baseline_learners import LogitLearner, precision_parameter
    >>> from baseline_learners.testing import check_learner
    >>> check_learner("reinforcement")
    >>> class Faulty(LogitLearner):
    ...     precision = precision_parameter(1)
    ...
    ...     def update(self, feedback):
    ...         self.attractions[feedback.action] += feedback.payoff
    >>> try:
    ...     check_learner(Faulty)
    ... except AssertionError as error:
    ...     print(str(error).split(";")[0])
    Faulty: lanes affect each other in 'attractions'
    """
    model = make_learner(learner)
    if env is None:
        env = matrix_game([[1, 5, 3], [6, 2, 4]], [[9, 7, 12], [8, 11, 10]], ordered=True, feedback=model.needs)
    design = design_of(env).with_protocol(pace=())
    model = model.bound_to(Task(design=design))
    for seat in dict.fromkeys(design.role_seats()):
        check_lanes(model, seat)
        check_draws(model, seat)
    with global_random_state(0):
        played = (table := _Table(design, model, np.arange(40))).play(rounds)
    alone = _Table(design, model, np.arange(7, 10)).play(rounds)
    require((alone == played[..., 7:10]).all(), "choose() makes an unseeded draw, or lets lanes affect each other")
    twin: _Table = cloudpickle.loads(cloudpickle.dumps(table))
    require((twin.play(rounds) == table.play(rounds)).all(), "a pickled copy does not continue as the original does")


class _Table:
    """A learner in every seat of a game."""

    def __init__(self, design: Design, learner: Learner, lanes: Indices) -> None:
        self.engine = Engine(design, Streams(0, lanes))
        self.lineup = Lineup(self.engine, dict.fromkeys(range(design.game.players), learner), 0, lanes)

    def play(self, rounds: int) -> Ints:
        played = []
        for _ in range(rounds):
            forecast = forecast_of(self.lineup.learners[0])
            valid = (forecast >= 0).all() and np.allclose(forecast.sum(axis=0), 1, atol=1e-3)
            require(valid, f"probabilities() is no distribution in every lane; the first is {forecast[:, 0]}")
            self.lineup.choose()
            self.engine.step()
            self.lineup.learn()
            played.append(self.engine.by_agent(self.engine.actions))
        return np.array(played)
