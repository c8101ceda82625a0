import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import gradient

from opconform.reference import rectifiers as reference

X = np.array([-np.inf, -4, -1.5, -0.5, 0, 0.25, 1.5, 7, np.inf, np.nan])
inf, nan = np.inf, np.nan


@pytest.mark.parametrize(
    ("function", "keywords", "expected"),
    [
        (reference.leaky_relu, dict(negative_slope=0.5), [-inf, -2, -0.75, -0.25, 0, 0.25, 1.5, 7, inf, nan]),
        (reference.hardtanh, dict(min_val=-1, max_val=2), [-1, -1, -1, -0.5, 0, 0.25, 1.5, 2, 2, nan]),
        (reference.relu6, {}, [0, 0, 0, 0, 0, 0.25, 1.5, 6, 6, nan]),
        (reference.hardsigmoid, {}, [0, 0, 1 / 4, 5 / 12, 1 / 2, 13 / 24, 3 / 4, 1, 1, nan]),
        (reference.hardswish, {}, [0, 0, -3 / 8, -5 / 24, 0, 13 / 96, 9 / 8, 7, inf, nan]),
        (reference.hardshrink, {}, [-inf, -4, -1.5, 0, 0, 0, 1.5, 7, inf, nan]),
        (reference.softshrink, {}, [-inf, -3.5, -1, 0, 0, 0, 1, 6.5, inf, nan]),
        (reference.threshold, dict(threshold=0.25, value=9), [9, 9, 9, 9, 9, 9, 1.5, 7, inf, nan]),
    ],
)
def test_worked_examples(function, keywords, expected):
    assert_allclose(function(X, **keywords), expected, rtol=1e-15)


def test_prelu_has_one_slope_for_each_channel():
    x, weight = np.array([[[-1.0, 2], [-3, -4]]]), np.array([0.5, -2])
    assert_array_equal(reference.prelu(x, weight), [[[-0.5, 2], [6, 8]]])
    of_x, of_weight = gradient(reference.prelu)(np.ones_like(x), x, weight)
    assert_array_equal(of_x, [[[0.5, 1], [-2, -2]]])
    assert_array_equal(of_weight.sum((0, 1)), [-1, -7])


def test_rrelu_has_the_mean_slope():
    assert_array_equal(reference.rrelu(np.array([-8.0, 3]), lower=0.25, upper=0.5), [-3, 3])


def test_maxout_pools_neighbouring_channels():
    x = np.array([[1.0, 5, 2, -1, -7, -3]])
    assert_array_equal(reference.maxout(x, size=3), [[5, -1]])
    assert_array_equal(reference.maxout(x.T, size=2, axis=0), [[5], [2], [-3]])
