"""Rounds that are repeated from compiled code equal those that Python plays one by one."""

import numpy as np
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import LEARNERS, Reinforcement, make_learner
from baseline_learners.strategies import FixedMachine
from limited_info_envs.core import loop
from limited_info_envs.core.compiled import kernel

COMPILED = [name for name in LEARNERS if make_learner(name).hints.in_kernels]
TYPES = [{}, {"row_payoffs": [[0, 1, 2], [2, 1, 0]]}]
TABLES = {"row_payoffs": [[1, 5, 3], [6, 2, 4]], "column_payoffs": [[9, 7, 12], [8, 11, 10]]}


@pytest.fixture
def both_ways(monkeypatch):
    def check(env, learner, **options):
        tapes, tape = [], loop._Tape
        with monkeypatch.context() as patch:
            patch.setattr(loop, "_Tape", lambda calls: tapes.append(calls) or tape(calls))
            compiled = evaluation.simulate(env, learner, runs=70, workers=1, **options)
            compiled.regret  # noqa: B018
            patch.setattr(loop, "_WORTH_RECORDING", np.inf)
            plain = evaluation.simulate(env, learner, runs=70, workers=1, **options)
            assert tapes
            for name in ("counts", "mean_payoff", "regret", "equilibrium_distance", "rounds"):
                assert np.array_equal(getattr(compiled, name), getattr(plain, name)), name

    return check


@pytest.mark.parametrize("name", COMPILED)
def test_every_compiled_learner(name, both_ways):
    learner = FixedMachine(error=0.1) if name == "fixed-machine" else make_learner(name)
    both_ways(lie.chicken(rounds=20, matches=2, feedback=learner.needs), learner)
    # A long match keeps state in double precision, and watching for stability calls probabilities().
    both_ways(lie.chicken(rounds=2001, feedback=learner.needs), learner, until_stable=30)


@pytest.mark.parametrize(
    "env",
    [
        lie.matrix_game(**TABLES, continuation=0.9, matches=4, groups=3, payoff_noise=1, action_error=0.2),
        lie.matrix_game(**TABLES, rounds=130, pace=(2, 3), groups=2, matching="random", feedback="full", types=TYPES),
        lie.matrix_game(**TABLES, rounds=30, pace=(1, 3), matches=3, groups=2, feedback="forgone"),
        lie.median_game(players=4, rounds=20),
        lie.public_goods(rounds=20),
        lie.bertrand(players=3, rounds=20),
    ],
)
def test_every_protocol(env, both_ways):
    both_ways(env, Reinforcement(precision=0.1))


def test_a_machine_that_reads_its_payoffs(both_ways):
    both_ways(lie.prisoners_dilemma(rounds=15, matches=2, action_error=0.2), FixedMachine("tit-for-two-tats"))


def test_a_subclass_is_played_in_python():
    class Counting(Reinforcement):
        def reset(self):
            super().reset()
            self.updates = self.per_lane()

        def update(self, feedback):
            self.updates += 1

    result = evaluation.simulate(lie.chicken(rounds=50), Counting(), runs=3, keep_state=True)
    assert result.final_state["player_1"]["updates"].tolist() == [50] * 3


@kernel
def _count_up(total, parts, limit):
    total[0] += parts[0] + parts[1][0] * parts[2] + parts[3]
    return total[0] < limit


def test_arguments_of_every_kind_arrive_and_a_fault_stops_the_loop():
    total, parts = np.zeros(1), (np.float32(0.5), np.arange(4.0)[2::-2], -0.25, True)

    def body():
        if not _count_up(total, parts, 100):
            raise lie.InputError("too much")

    repeated = loop.Loop(body, in_kernels=True)
    repeated.run(60)
    assert total == 60
    with pytest.raises(lie.InputError, match="too much"):
        repeated.run(1000)
    assert total == 101
