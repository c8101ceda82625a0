import itertools
import operator

import mpmath
import numpy as np
import pytest
from oracles import gradient
from scipy import special

from opconform.reference import cumulative as reference

X = np.random.default_rng(0).normal(size=(3, 4, 5))


@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)])
@pytest.mark.parametrize("keepdims", [False, True])
def test_logsumexp_matches_scipy(axis, keepdims):
    np.testing.assert_allclose(
        reference.logsumexp(500 * X, axis=axis, keepdims=keepdims),
        special.logsumexp(500 * X, axis, keepdims=keepdims),
        rtol=1e-14,
        strict=True,
    )


@np.errstate(all="ignore")
def test_logsumexp_of_infinities_and_of_nothing():
    rows = np.array([[-np.inf, -np.inf], [np.inf, 1], [np.inf, -np.inf], [np.nan, np.inf], [-np.inf, 2]])
    np.testing.assert_equal(reference.logsumexp(rows, axis=1), [-np.inf, np.inf, np.inf, np.nan, 2])
    assert reference.logsumexp(np.zeros(0)) == -np.inf


def test_logcumsumexp_and_its_gradient_match_mpmath():
    x, grad = np.array([-800.0, 3, 2.5, 900, 899, -5]), np.array([1.0, -2, 3, 0.5, 2, 1])
    powers = [mpmath.exp(value) for value in x]
    sums = list(itertools.accumulate(powers))
    slopes = [power * sum(grad[j] / sums[j] for j in range(i, 6)) for i, power in enumerate(powers)]
    np.testing.assert_allclose(reference.logcumsumexp(x), [float(mpmath.log(s)) for s in sums], rtol=1e-15)
    np.testing.assert_allclose(gradient(reference.logcumsumexp)(grad, x), np.float64(slopes), rtol=1e-14)


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_running_ops_match_a_loop(axis):
    def running(step):
        return np.apply_along_axis(lambda row: list(itertools.accumulate(row, step)), axis, X)

    np.testing.assert_allclose(reference.cumulative_prod(X, axis=axis), running(operator.mul))
    for function, step in ((reference.cummax, max), (reference.cummin, min)):
        values, positions = function(X, axis=axis)
        np.testing.assert_equal(values, running(step))
        np.testing.assert_equal(np.take_along_axis(X, positions, axis), values)


def test_running_product_has_a_gradient_at_zeros():
    # The results are a, ab, abc and abcd.
    np.testing.assert_equal(
        gradient(reference.cumulative_prod)(np.ones(4), np.array([2.0, 0, 3, 0])), [1, 2 + 6, 0, 0]
    )


@np.errstate(all="ignore")
def test_nan_keeps_the_lead():
    np.testing.assert_equal(reference.cummax(np.array([1, np.nan, 5])), ([1, np.nan, np.nan], [0, 1, 1]))
