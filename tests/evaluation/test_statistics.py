import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evaluation import permutation_test
from evaluation.results.statistics import holm, mean_interval


def test_complete_separation_gives_the_smallest_possible_p():
    assert permutation_test([1, 2, 3], [4, 5, 6]) == pytest.approx(1 / 20)
    assert permutation_test([4, 5, 6], [1, 2, 3]) == 1
    assert permutation_test([1, 2, 3, 9], [2, 3, 4, 10], paired=True) == 1 / 16


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=8))
def test_the_paired_test_agrees_with_scipy(pairs):
    first, second = np.transpose(pairs).astype(float)
    theirs = stats.permutation_test((first - second,), np.sum, permutation_type="samples", alternative="less").pvalue
    assert permutation_test(first / 10, second / 10, paired=True) == pytest.approx(theirs)


def test_a_sampled_paired_test_is_close_to_the_sign_test():
    differences = np.repeat([-1, 1], [20, 10])
    assert permutation_test(differences, np.zeros(30), paired=True) == pytest.approx(
        stats.binom.cdf(10, 30, 0.5), abs=0.003
    )


def test_holm_by_hand():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_the_interval_is_students():
    values = np.array([0.2, 0.29, 0.23, 0.28])
    assert mean_interval(values) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
