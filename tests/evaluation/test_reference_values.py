"""Path MSD of constant play at Chen and Khoroshilov's parameters, against an independent simulation."""

import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import ModifiedEWA, PayoffAssessment, Reinforcement
from evaluation.scores.path import PathMSD

SYN, ASYN = (1, 1), (1, 5)


def constant_play_msd(env, learner, actions, groups):
    rows = [
        (1, 1, seat, seat, t + 1, action, 0) for seat, action in enumerate(actions) for t in range(env.protocol.rounds)
    ]
    table = pd.DataFrame(rows, columns=["session", "group", "subject", "role", "round", "action", "payoff"])
    scorer = PathMSD.of(evaluation.read_choices(table, env, actions="positions"))
    return scorer.deviations([evaluation.simulate(env, learner, runs=groups, seed=1).frequencies[None]]).item()


@pytest.mark.parametrize(
    ("pace", "learner", "reference"),
    [
        (SYN, PayoffAssessment(rate=0.8, noise=3), 0.316),
        (SYN, PayoffAssessment(rate=0.8, noise=1, shock="gumbel"), 0.369),
        (SYN, PayoffAssessment(rate=0.8, noise=1, shock="exponential"), 0.342),
        (SYN, ModifiedEWA(), 0.614),
        (SYN, Reinforcement(), 0.742),
        (ASYN, PayoffAssessment(rate=1, noise=2), 0.228),
        (ASYN, PayoffAssessment(rate=1, noise=1, shock="gumbel"), 0.332),
        (ASYN, PayoffAssessment(rate=1, noise=1, shock="exponential"), 0.287),
        (ASYN, ModifiedEWA(), 0.590),
        (ASYN, Reinforcement(), 0.727),
    ],
    ids=str,
)
def test_serial_cost_sharing(pace, learner, reference):
    assert constant_play_msd(lie.serial_cost(pace=pace), learner, (3, 5), 100_000) == pytest.approx(
        reference, abs=0.005
    )


@pytest.mark.parametrize(
    ("learner", "reference"),
    [
        (PayoffAssessment(rate=0.9, noise=0.1, initial=0.5, window=6), 0.858),
        (ModifiedEWA(delta=0.9, rho=0.1, precision=1.5, alpha=0.5, initial=0.5, window=6), 0.901),
        (Reinforcement(precision=1, initial=0.5, window=6), 0.961),
    ],
    ids=str,
)
def test_median_game(learner, reference):
    assert constant_play_msd(lie.median_game(), learner, [59] * 5, 10_000) == pytest.approx(reference, abs=0.01)
