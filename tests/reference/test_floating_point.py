import itertools
import math

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal
from oracles import assert_same_numbers

from opconform.reference import floating_point as reference

X = np.array([-inf, -2.75, -0.5, -0.0, 0.0, 5e-324, 1, 1e300, inf])
PAIRS = np.array(list(itertools.product(X, repeat=2))).T


def test_sign_and_parts():
    x = np.array([-2.75, -0.5, 0, 3.25, inf, nan])
    assert_array_equal(reference.sign(x), [-1, -1, 0, 1, 1, nan])
    assert_same_numbers(reference.trunc(x), [-2, -0.0, 0, 3, inf, nan])
    assert_array_equal(reference.frac(x), [-0.75, -0.5, 0, 0.25, nan, nan])
    assert reference.trunc(np.array(2**62 + 1)).item() == 2**62 + 1


@pytest.mark.parametrize(
    ("function", "exact"),
    [
        (reference.isinf, math.isinf),
        (reference.isfinite, math.isfinite),
        (reference.signbit, lambda x: math.copysign(1, x) < 0),
    ],
)
def test_kinds_of_number(function, exact):
    assert function(np.append(X, nan)).tolist() == [*map(exact, X), exact(nan)]


def test_functions_of_two_follow_c():
    assert_same_numbers(reference.copysign(*PAIRS), map(math.copysign, *PAIRS))
    assert_same_numbers(reference.nextafter(*PAIRS, dtype="float64"), map(math.nextafter, *PAIRS))


@pytest.mark.parametrize(("dtype", "digits"), [("float32", 24), ("float16", 11), ("bfloat16", 8)])
def test_nextafter_steps_in_the_stored_dtype(dtype, digits):
    neighbours = reference.nextafter(np.ones(2), np.array([0.0, 2]), dtype=dtype)
    assert neighbours.tolist() == [1 - 2**-digits, 1 + 2 ** (1 - digits)]


def test_ldexp_undoes_frexp():
    fractions, exponents = reference.frexp(X[1:-1])
    assert list(zip(fractions, exponents, strict=True)) == [math.frexp(x) for x in X[1:-1]]
    assert_same_numbers(reference.ldexp(fractions, exponents), X[1:-1])
    assert reference.ldexp(np.array(2.0**-1000), np.array(2000)) == 2.0**1000


def test_nan_to_num_replaces_each_element_once():
    x = np.array([nan, inf, -inf, 2])
    assert reference.nan_to_num(x, dtype="float16").tolist() == [0, 65504, -65504, 2]
    assert reference.nan_to_num(x, nan=inf, posinf=0.0, neginf=-7.0).tolist() == [inf, 0, -7, 2]


def test_isclose_is_relative_to_the_second_operand():
    x1, x2 = np.array([[1, 2], [2, 1], [inf, inf], [1, inf], [nan, nan]]).T
    assert reference.isclose(x1, x2, rtol=0.5, atol=0).tolist() == [True, False, True, False, False]
    assert reference.isclose(x1, x2, equal_nan=True).tolist() == [False, False, True, False, True]
    assert not reference.isclose(np.array(2**53 + 1), np.array(2**53), rtol=0, atol=0.5)
