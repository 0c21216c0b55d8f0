"""EWA and its kin: three rounds worked by hand, the direct definitions of its special cases, and QuantEcon."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import baseline_learners as bl
import evaluation
import limited_info_envs as lie
from baseline_learners.rules.forgone.memory import CAPACITY

# Action, payoff, what each action would have paid, the other's action.
ROUNDS = [(0, 8, (8, 4, 2), 0), (1, 2, (6, 2, 4), 0), (2, 6, (0, 8, 6), 1)]


@pytest.mark.parametrize(
    ("learner", "attractions"),
    [
        # N: 4, 2, 1.5, 1.375. N A: (8, 0, 0), (12, 2, 1), (9, 3, 2.5), (4.5, 5.5, 7.25).
        (bl.EWA(phi=0.5, delta=0.5, rho=0.25, experience=4, prior=[2, 0, 0]), np.array([4.5, 5.5, 7.25]) / 1.375),
        # (8, 0, 0), (4, 2, 0), (2, 1, 6); the average is half of that.
        (bl.CumulativeReinforcement(phi=0.5), [2, 1, 6]),
        (bl.AveragedReinforcement(phi=0.5), [1, 0.5, 3]),
        # The rounds weigh 1/4, 1/2 and 1.
        (bl.GammaBeliefs(gamma=0.5), np.array([5, 10, 8.5]) / 1.75),
        # phi: 1, 1, 5/9. N: 2, 3, 8/3. N A: (8, 0, 0), (14, 2, 4), (70/9, 10/9 + 8, 20/9 + 6).
        (bl.SelfTuningEWA(), np.array([70, 82, 74]) / 24),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_logit_rules_by_hand(taught, learner, attractions):
    started = taught(learner.replace(precision=0.4), ROUNDS, others=(2,))
    assert started.attractions.ravel() == pytest.approx(attractions, rel=1e-5)
    assert started.probabilities().ravel() == pytest.approx(softmax(0.4 * np.array(attractions)), rel=1e-4)


@pytest.mark.parametrize(
    ("learner", "best_replies"),
    [
        (bl.FictitiousPlay(), [(1, 0, 0), (1, 0, 0), (0.5, 0.5, 0)]),  # (8, 4, 2), (14, 6, 6), (14, 14, 12)
        (bl.WeightedFictitiousPlay(phi=0.9), [(1, 0, 0), (1, 0, 0), (0, 1, 0)]),  # ..., (11.88, 13.04, 11.22)
        (bl.Cournot(), [(1, 0, 0), (1, 0, 0), (0, 1, 0)]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_best_reply_rules_by_hand(taught, learner, best_replies):
    for rounds, best in enumerate(best_replies, start=1):
        stated = taught(learner.replace(error=0.3), ROUNDS[:rounds]).probabilities().ravel()
        assert stated == pytest.approx(0.7 * np.array(best) + 0.1)


def test_self_tuning_ewa_credits_an_ignored_action_with_the_lowest_payoff(taught):
    losses = {"rounds": [(0, -2, (-2, -6, -1), 0)], "others": (2,), "payoff_range": (-10, 0)}
    assert taught(bl.SelfTuningEWA(), **losses).attractions.ravel() == pytest.approx([-1, -5, -0.5])
    assert taught(bl.SelfTuningEWA(ignored="zero"), **losses).attractions.ravel() == pytest.approx([-1, 0, -0.5])


@given(phi=st.floats(0.05, 0.95), seed=st.integers(0, 999))
def test_special_cases_equal_ewa_and_their_direct_definitions(taught, phi, seed):
    random = np.random.default_rng(seed)
    table, own, other = random.uniform(0, 10, (3, 4)), random.integers(3, size=12), random.integers(4, size=12)
    rounds = [(k, table[k, o], table[:, o]) for k, o in zip(own, other, strict=True)]
    ages = np.arange(12)[::-1]

    def expected_payoffs(weights):
        return table @ np.bincount(other, weights, minlength=4) / weights.sum()

    def ewa(phi, delta, rho, experience):
        return taught(bl.EWA(phi=phi, delta=delta, rho=rho, experience=experience), rounds).attractions.ravel()

    earned = np.bincount(own, phi**ages * table[own, other], minlength=3)
    for learner, weights, direct in [
        (bl.FictitiousPlay(), (1, 1, 1, 0), expected_payoffs(np.ones(12))),
        (bl.Cournot(), (0, 1, 0, 1), table[:, other[-1]]),
        (bl.WeightedFictitiousPlay(phi=phi), (phi, 1, phi, 0), expected_payoffs(phi**ages)),
        (bl.GammaBeliefs(gamma=phi), (phi, 1, phi, 0), expected_payoffs(phi**ages)),
        (bl.CumulativeReinforcement(phi=phi), (phi, 0, 0, 1), earned),
        (bl.AveragedReinforcement(phi=phi), (phi, 0, phi, 1 / (1 - phi)), (1 - phi) * earned),
    ]:
        assert ewa(*weights) == pytest.approx(direct, rel=1e-4, abs=1e-6)
        choice = softmax(direct) if "precision" in learner.declared else np.arange(3) == direct.argmax()
        assert taught(learner, rounds).probabilities().ravel() == pytest.approx(1.0 * choice, abs=1e-4)


def test_fictitious_play_agrees_with_quantecon():
    from quantecon import game_theory

    # Shapley's game, which cycles for ever, with payoffs nudged so that nothing ties.
    random = np.random.default_rng(0)
    tables = np.array([np.eye(3), np.roll(np.eye(3), 1, axis=1)]) + random.uniform(0, 0.1, (2, 3, 3))
    beliefs, rounds = random.dirichlet(np.ones(3), 2), 300
    theirs = game_theory.FictitiousPlay(game_theory.NormalFormGame([game_theory.Player(each) for each in tables]))
    paths = theirs.time_series(rounds + 1, init_actions=tuple(beliefs))
    expected = np.diff(np.array(paths) * np.arange(1, rounds + 2)[:, None], axis=1).argmax(axis=2)

    learners = [bl.FictitiousPlay(prior=tables[0] @ beliefs[1]), bl.FictitiousPlay(prior=tables[1] @ beliefs[0])]
    env = lie.matrix_game(tables[0], tables[1].T, rounds=rounds, feedback="forgone")
    assert evaluation.simulate(env, learners, runs=1, trajectories=True).actions[..., 0].T.tolist() == expected.tolist()
    assert np.count_nonzero(np.diff(expected)) > 8


def drawn_shares(learner):
    learner.choose(actions := np.empty(learner.lanes, np.int32))
    return np.bincount(actions, minlength=learner.seat.actions) / learner.lanes


def test_isaw_by_hand(taught):
    # Gap is 2 and then (14 + 15) / 6, against a MeanGap of 0.02. The means are (14/3, 14/3, 4), so a sample of round 1
    # or 2 favours the first action and one of round 3, which comes up with probability 1/4 + 3/4 x 1/3, the second.
    learner = bl.ISAW(epsilon=0.3, pi=0.5, mu=1, rho=0.25, omega=0.5, traits="shared", samples=1)
    surprise = (29 / 6) / (29 / 6 + 0.02001)
    repeat = 0.5**surprise
    expected = 0.1 + 0.7 * np.array([(1 - repeat) / 2, (1 - repeat) / 2, repeat])
    started = taught(learner, ROUNDS, lanes=40_000)
    assert started.surprise[0] == pytest.approx(surprise)
    assert started.probabilities().mean(axis=1) == pytest.approx(expected, abs=0.004)
    assert drawn_shares(started) == pytest.approx(expected, abs=0.008)
    assert taught(learner, ROUNDS[:1]).probabilities().ravel() == pytest.approx([0.8, 0.1, 0.1])
    assert taught(learner.replace(exploring=[3, 1, 0]), []).probabilities().ravel() == pytest.approx([0.75, 0.25, 0])


def test_isaw_forecasts_a_stranger_as_the_mean_of_its_population(taught):
    started = taught(bl.ISAW(epsilon=0.5, rho=0.9, samples=4), ROUNDS, lanes=40_000)
    assert started.own_traits.mean(axis=1) == pytest.approx([0.25, 0.3, 1.5, 0.45, 0.4], rel=0.02)
    assert started.probabilities().mean(axis=1) == pytest.approx(drawn_shares(started), abs=0.008)


def test_isaw_samples_all_rounds_alike_once_its_memory_is_full(taught):
    rounds = [(0, 1, (1, 0))] * CAPACITY + [(0, 0, (0, 1))] * (3 * CAPACITY)
    started = taught(bl.ISAW(epsilon=0, pi=0, mu=1, rho=0, omega=0, traits="shared"), rounds, actions=2, lanes=64)
    assert started.probabilities().mean(axis=1) == pytest.approx([0.25, 0.75], abs=0.03)
