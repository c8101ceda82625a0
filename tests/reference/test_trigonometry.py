import itertools
import math
from functools import partial

import mpmath
import numpy as np
import pytest
from numpy import inf, nan
from oracles import assert_function_and_slope, assert_matches_mpmath, assert_same_numbers, gradient

from opconform.reference import trigonometry as reference

LINE = np.array([-300.25, -3.3, -1e-9, 0.2, 0.26, 0.7, 1.5707963, 40.1])
WITHIN_ONE = np.array([-1 + 1e-12, -0.6, -1e-9, 0.3, 1 - 1e-7])


@pytest.mark.parametrize(
    ("function", "exact", "points"),
    [
        (reference.sin, mpmath.sin, [*LINE, 1e15]),
        (reference.cos, mpmath.cos, [*LINE, 1e15]),
        (reference.tan, mpmath.tan, LINE),
        (reference.asin, mpmath.asin, WITHIN_ONE),
        (reference.acos, mpmath.acos, WITHIN_ONE),
        (reference.atan, mpmath.atan, LINE),
        (reference.sinh, mpmath.sinh, [*LINE, 710.2]),
        (reference.cosh, mpmath.cosh, [*LINE, 710.2]),
        (reference.asinh, mpmath.asinh, LINE),
        (reference.acosh, mpmath.acosh, [1 + 1e-12, 1.5, 1e20]),
        (reference.atanh, mpmath.atanh, WITHIN_ONE),
        (reference.sinc, mpmath.sincpi, [*LINE, 1e9 + 0.25]),
    ],
)
def test_values_and_slopes(function, exact, points):
    assert_function_and_slope(function, exact, points, ulps=8)


def test_angles_change_units():
    assert_matches_mpmath(reference.deg2rad, mpmath.radians, LINE)
    assert_matches_mpmath(reference.rad2deg, mpmath.degrees, LINE)


def test_sinc_is_exact_at_the_integers():
    assert reference.sinc(np.array([0.0, 1, -2, 1e300])).tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("function", "exact"), [(reference.atan2, math.atan2), (reference.hypot, math.hypot)]
)
def test_special_pairs_follow_c(function, exact):
    x1, x2 = np.array(list(itertools.product([0.0, -0.0, 1, -1, inf, -inf, nan], repeat=2))).T
    assert_same_numbers(function(x1, x2), map(exact, x1, x2))


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_no_square_leaves_the_range(scale):
    x1, x2 = np.array(3.0 * scale), np.array(-4.0 * scale)
    close = partial(pytest.approx, rel=1e-15, abs=0)
    assert reference.hypot(x1, x2) == close(5 * scale)
    assert gradient(reference.hypot)(1, x1, x2) == close((0.6, -0.8))
    assert gradient(reference.atan2)(1, x1, x2) == close((-0.16 / scale, -0.12 / scale))
