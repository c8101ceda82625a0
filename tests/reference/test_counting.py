import numpy as np
import pytest

from opconform.reference import counting as reference

X = np.random.default_rng(0).normal(size=200)


def test_nan_is_not_zero_and_both_zeros_are():
    x = np.array([[0, -0.0, np.nan], [1, 0, 5e-324]])
    np.testing.assert_equal(reference.count_nonzero(x, axis=1), [1, 2])


@pytest.mark.parametrize(("low", "high"), [(0, 0), (-1, 1.5)])
def test_histc_matches_numpy(low, high):
    expected, _ = np.histogram(X, 7, (low, high) if low < high else None)
    np.testing.assert_equal(reference.histc(X, bins=7, min=low, max=high), expected)


def test_histc_at_edges_and_on_a_single_point():
    np.testing.assert_equal(reference.histc(np.array([0, 1, 2, 3, np.nan]), bins=2, min=0, max=2), [1, 2])
    np.testing.assert_equal(reference.histc(np.full(4, 7.0), bins=3), [0, 4, 0])


def test_bincount_counts_or_adds_weights():
    x = np.array([3, 0, 3])
    np.testing.assert_equal(reference.bincount(x, minlength=2), [1, 0, 0, 2])
    np.testing.assert_equal(reference.bincount(x, np.array([0.5, 2, 1]), minlength=5), [2, 0, 0, 1.5, 0])
