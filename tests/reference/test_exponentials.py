from functools import partial

import mpmath
import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal
from oracles import assert_function_and_slope, assert_matches_mpmath, assert_same_numbers, gradient

from opconform.reference import exponentials as reference

LINE = np.array([-45, -3.3, -1e-9, 0.7, 300])
POSITIVE = np.array([1e-20, 0.3, 1 + 1e-9, 7, 1e20])


@pytest.mark.parametrize(
    ("function", "exact", "points"),
    [
        (reference.expm1, mpmath.expm1, LINE),
        (reference.exp2, lambda x: 2**x, LINE),
        (reference.log2, lambda x: mpmath.log(x, 2), POSITIVE),
        (reference.log10, mpmath.log10, POSITIVE),
        (reference.rsqrt, lambda x: x**-0.5, POSITIVE),
        (reference.reciprocal, lambda x: 1 / x, LINE),
        (reference.logit, lambda p: mpmath.log(p / (1 - p)), [1e-20, 0.24, 0.26, 0.5 + 1e-12, 1 - 1e-12]),
    ],
)
def test_values_and_slopes(function, exact, points):
    assert_function_and_slope(function, exact, points)


@pytest.mark.parametrize(("function", "base"), [(reference.logaddexp, mpmath.e), (reference.logaddexp2, 2)])
def test_logarithm_of_a_sum(function, base):
    x1, x2 = [-2000, 0.5, 3000, 0], [-2001, 2, 2990, -60]
    assert_matches_mpmath(function, lambda a, b: mpmath.log(base**a + base**b, base), x1, x2)
    assert_array_equal(function(np.array([inf, -inf, inf]), np.array([inf, -inf, -inf])), [inf, -inf, inf])


def test_logit_is_flat_where_it_clamps():
    x = np.array([-1, 0.1, 0.5, 0.9, nan])
    assert_allclose(reference.logit(x, eps=0.25), np.log([1 / 3, 1 / 3, 1, 3, nan]), rtol=1e-15)
    assert_array_equal(partial(gradient(reference.logit), 1)(x, eps=0.25), [0, 0, 4, 0, nan])
    assert_array_equal(reference.logit(np.array([-0.5, 0, 1, 1.5])), [nan, -inf, inf, nan])


def test_rsqrt_keeps_the_sign_of_a_zero():
    assert_same_numbers(reference.rsqrt(np.array([0.0, -0.0, -1, inf])), [inf, -inf, nan, 0])


def test_a_zero_factor_silences_the_logarithm():
    assert_matches_mpmath(reference.xlogy, lambda a, b: a * mpmath.log(b), LINE, POSITIVE)
    assert_array_equal(reference.xlogy(np.zeros(4), np.array([0, -1, inf, nan])), [0, 0, 0, nan])
