import mpmath
import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal
from oracles import assert_function_and_slope, assert_matches_mpmath, gradient

from opconform.reference import special_functions as reference

LINE = np.array([-6, -1.25, -1e-9, 0.5, 3, 8.5])


def scaled_bessel(order):
    return lambda x: mpmath.besseli(order, x) * mpmath.exp(-abs(x))


@pytest.mark.parametrize(
    ("function", "exact", "points"),
    [
        (reference.erf, mpmath.erf, LINE),
        (reference.erfc, mpmath.erfc, [*LINE, 20]),
        (reference.erfinv, mpmath.erfinv, [-0.999, -1e-9, 0.3, 0.9]),
        (reference.erfcinv, lambda x: mpmath.erfinv(1 - x), [1e-9, 0.3, 1.001, 1.9]),
        (reference.ndtr, mpmath.ncdf, LINE),
        (reference.log_ndtr, lambda x: mpmath.log(mpmath.ncdf(x)), [-1000, -6, -1e-9, 0.5, 3]),
        (reference.i0, lambda x: mpmath.besseli(0, x), [*LINE, 713]),
        (reference.i1, lambda x: mpmath.besseli(1, x), [*LINE, -713]),
        (reference.i0e, scaled_bessel(0), LINE),
        (reference.i1e, scaled_bessel(1), LINE),
    ],
)
def test_values_and_slopes(function, exact, points):
    assert_function_and_slope(function, exact, points, ulps=48)


def test_erfinv_is_accurate_next_to_its_poles():
    assert_matches_mpmath(reference.erfinv, mpmath.erfinv, [1 - 2**-53])
    assert_array_equal(reference.erfinv(np.array([-1, 1, 1.5])), [-inf, inf, nan])


def test_bessel_functions_at_the_ends():
    ends = np.array([-inf, 0, inf])
    assert_array_equal(reference.i0(ends), [inf, 1, inf])
    assert_array_equal(reference.i1(ends), [-inf, 0, inf])
    assert_array_equal(reference.i0e(ends), [0, 1, 0])
    assert gradient(reference.i1)(1, np.array(0.0)) == gradient(reference.i1e)(1, np.array(0.0)) == 0.5
