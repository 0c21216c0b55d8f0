"""Three rounds worked by hand from the papers' equations, and the choice rules against SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

from baseline_learners import Inertia, ModifiedEWA, PayoffAssessment, Reinforcement
from baseline_learners.core.choice.shocks import SHOCK_LAWS

# With a window of 2 the similarities are (1, 1/2, 0), then (1/2, 1, 1/2), then (0, 1/2, 1).
ROUNDS = [(0, 8), (1, 4), (2, -4)]
LAWS = {"uniform": stats.uniform, "gumbel": stats.gumbel_r, "exponential": stats.expon}


def test_reinforcement(taught):
    # (4, 4, 4) -> (10, 6, 2) -> (7, 7, 3) -> (3.5, 1.5, -2.5)
    learner = taught(Reinforcement(discount=0.5, precision=0.3, initial=4, window=2), ROUNDS)
    assert learner.attractions.ravel() == pytest.approx([3.5, 1.5, -2.5])
    assert learner.probabilities().ravel() == pytest.approx(special.softmax([1.05, 0.45, -0.75]), rel=1e-5)


def test_modified_ewa(taught):
    # round  b                    v                     w                N'    A
    # 1      (6, 5, 4)            (8, 6.5, 4)           (1, .75, .5)     1     (8, 4.875, 2)
    # 2      (5.5, 4.5, 4)        (4.75, 4, 4)          (.75, 1, .75)    1.5   (11.5625, 8.875, 5) / 1.5
    # 3      (5.5, 2.375, 0)      (5.5, -0.8125, -4)    (.5, .75, 1)     1.75  (14.3125, 8.265625, 1) / 1.75
    learner = taught(ModifiedEWA(delta=0.5, rho=0.5, alpha=0.5, initial=4, window=2), ROUNDS)
    assert learner.expected.ravel() == pytest.approx([5.5, 2.375, 0])
    assert learner.attractions.ravel() == pytest.approx(np.array([14.3125, 8.265625, 1]) / 1.75, rel=1e-5)


def test_payoff_assessment(taught):
    learner = taught(PayoffAssessment(rate=0.5, noise=5, initial=4, window=2), ROUNDS)
    assert learner.assessments.ravel() == pytest.approx([5.5, 2.375, 0])
    # The second action is 5/8 of the shocks' width behind, and wins on a triangle with sides of 3/8.
    assert learner.probabilities().ravel() == pytest.approx([1 - 9 / 128, 9 / 128, 0], abs=1e-6)


def test_inertia(taught):
    assert taught(Inertia(stay=0.6), []).probabilities().ravel() == pytest.approx([1 / 3] * 3)
    assert taught(Inertia(stay=0.6), ROUNDS).probabilities().ravel() == pytest.approx([0.2, 0.2, 0.6])


def integrated(values, law):
    scores = np.linspace(*values.max() + law.ppf([1e-12, 1 - 1e-12]), 100_001)[1:, None]
    below = law.cdf(scores - values)
    return integrate.trapezoid(law.pdf(scores - values) * below.prod(1, keepdims=True) / below, scores, axis=0)


@pytest.mark.parametrize("shock", LAWS)
@given(count=st.sampled_from([1, 2, 3, 7, 12, 101]), spread=st.sampled_from([0, 0.05, 0.5, 4]), seed=st.integers(0, 99))
def test_choice_probabilities_match_numerical_integration(shock, count, spread, seed):
    values = np.random.default_rng(seed).normal(0, spread, count).round(2).astype(np.float32)
    ours = SHOCK_LAWS[shock].probabilities(values[:, None].copy(), np.ones(1, np.float32)).ravel()
    assert ours.sum() == pytest.approx(1, abs=5e-5)
    if count <= 12 or seed < 10:
        assert ours == pytest.approx(integrated(values.astype(float), LAWS[shock]), abs=5e-4)


@pytest.mark.parametrize("shock", LAWS)
def test_ties_are_even_without_noise(taught, shock):
    learner = taught(PayoffAssessment(noise=0, shock=shock, initial=1e6), [(1, 0)], lanes=20_000)
    learner.choose(actions := np.empty(20_000, np.int32))
    assert learner.probabilities()[:, 0] == pytest.approx([0.5, 0, 0.5], abs=1e-5)
    assert np.bincount(actions) / 20_000 == pytest.approx([0.5, 0, 0.5], abs=0.015)
