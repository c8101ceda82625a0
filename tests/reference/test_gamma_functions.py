from functools import partial

import mpmath
import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal
from oracles import assert_function_and_slope, assert_matches_mpmath, gradient

from opconform.reference import gamma_functions as reference

LINE = np.array([-40.25, -3.001, -1e-9, 1e-9, 0.3, 3.5, 1e6])
SHAPES, POINTS = np.array(
    [[1e-3, 0.5], [0.5, 1e-9], [0.5001, 1.1], [3, 2], [9.5, 30], [10.5, 4], [400, 410]]
).T


@pytest.fixture(autouse=True)
def few_digits():
    with mpmath.workdps(40):
        yield


def log_gamma(x):
    return mpmath.loggamma(x).real


def test_lgamma():
    assert_function_and_slope(reference.lgamma, log_gamma, LINE, ulps=16)
    assert_matches_mpmath(reference.lgamma, log_gamma, [1e-310, -1e-310, 2e305])
    assert_array_equal(reference.lgamma(np.array([-inf, -2, 0, 1, 2, inf])), [inf, inf, inf, 0, 0, inf])


@pytest.mark.parametrize("n", [0, 1, 2, 5, 6])
def test_polygamma_on_both_sides_of_zero(n):
    assert_matches_mpmath(partial(reference.polygamma, n=n), partial(mpmath.psi, n), LINE, ulps=16)


def test_poles():
    poles = np.array([0.0, -0.0, -3])
    assert_array_equal(reference.digamma(poles), [-inf, inf, nan])
    assert_array_equal(reference.polygamma(poles, n=1), [inf, inf, inf])


@pytest.mark.parametrize(
    ("function", "exact", "sign"),
    [
        (reference.gammainc, lambda a, x: mpmath.gammainc(a, 0, x, regularized=True), 1),
        (reference.gammaincc, lambda a, x: mpmath.gammainc(a, x, regularized=True), -1),
    ],
)
def test_incomplete_gamma_functions(function, exact, sign):
    def density(a, x):
        return x ** (a - 1) * mpmath.exp(-x) / mpmath.gamma(a)

    assert_matches_mpmath(function, exact, SHAPES, POINTS, ulps=32)
    assert_matches_mpmath(partial(gradient(function), sign), density, SHAPES, POINTS, ulps=32)
    assert_matches_mpmath(partial(gradient(function), sign), density, 2e-156, 2.2e-156)
