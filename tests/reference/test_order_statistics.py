import statistics

import numpy as np
import pytest
from scipy import stats

from opconform.reference import order_statistics as reference

rng = np.random.default_rng(0)
X = rng.normal(size=(3, 6, 5))
HOLED = np.where(np.arange(90).reshape(X.shape) % 7 == 3, np.nan, X)


@pytest.mark.parametrize("axis", [None, 1, -1, (0, 2)])
@pytest.mark.parametrize("method", ["linear", "midpoint", "lower", "higher", "nearest"])
def test_quantiles_match_numpy(axis, method):
    for ours, theirs in ((reference.quantile, np.quantile), (reference.nanquantile, np.nanquantile)):
        for x, q, keepdims in ((X, 0.3, False), (HOLED, (0, 0.5, 0.85, 1), True)):
            np.testing.assert_allclose(
                ours(x, q, axis=axis, keepdims=keepdims, interpolation=method),
                theirs(x, q, axis, method=method, keepdims=keepdims),
                rtol=1e-13,
                strict=True,
            )


@pytest.mark.parametrize(("lower", "middle"), [(False, statistics.median), (True, statistics.median_low)])
def test_medians_match_the_standard_library(lower, middle):
    np.testing.assert_allclose(reference.median(X, axis=1, lower=lower), np.apply_along_axis(middle, 1, X))
    np.testing.assert_allclose(
        reference.nanmedian(HOLED, axis=1, lower=lower),
        np.apply_along_axis(lambda row: middle(row[row == row]), 1, HOLED),
    )
    assert np.isnan(reference.median(HOLED, lower=lower))


def test_conventions_of_the_median():
    x = np.array([1, 2**24 + 1, 2**24 + 1, 2**25])
    medians = [reference.median(x, even=even) for even in ("mean", "mean_in_float32", "lower")]
    assert medians == [2**24 + 1, 2**24, 2**24 + 1]
    assert reference.median(np.array([1, 4]), even="lower") == 1


def test_kthvalue_counts_from_one_and_puts_nan_last():
    x = np.array([5, np.nan, -1, 2])
    np.testing.assert_equal([reference.kthvalue(x, k=k) for k in (1, 3, 4)], [(-1, 2), (5, 0), (np.nan, 1)])


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_mode_matches_scipy(axis):
    x = rng.integers(4, size=X.shape)
    values, positions = reference.mode(x, axis=axis, keepdims=True)
    np.testing.assert_equal(values, stats.mode(x, axis, keepdims=True).mode)
    np.testing.assert_equal(np.take_along_axis(x, positions, axis), values)


@pytest.mark.parametrize(("halves", "expected"), [("even", [0, 2]), ("down", [0, 1]), ("up", [1, 2])])
def test_conventions_of_the_nearest_place(halves, expected):
    found = reference.quantile(np.arange(3.0), (0.25, 0.75), interpolation="nearest", halves=halves)
    np.testing.assert_equal(found, expected)
