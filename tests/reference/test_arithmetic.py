import itertools
import math

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal
from oracles import assert_same_numbers

from opconform.reference import arithmetic as reference


def test_positive_changes_nothing():
    assert_same_numbers(reference.positive(np.array([-2, -0.0, 3, nan])), [-2, -0.0, 3, nan])


def test_heaviside_takes_the_second_operand_at_zero():
    x1, x2 = np.array([[-2, nan], [-0.0, 0.5], [0, 7], [1e-300, nan], [nan, 0.5]]).T
    assert_array_equal(reference.heaviside(x1, x2), [0, 0.5, 7, 1, nan])


def test_nan_is_skipped_unless_both_are():
    x1, x2 = np.array([[1, 2], [nan, 3], [4, nan], [nan, nan]]).T
    assert_array_equal(reference.fmax(x1, x2), [2, 3, 4, nan])
    assert_array_equal(reference.fmin(x1, x2), [1, 3, 4, nan])


@pytest.mark.parametrize(("function", "exact"), [(reference.gcd, math.gcd), (reference.lcm, math.lcm)])
def test_divisibility(function, exact):
    pairs = list(itertools.product([-18, -1, 0, 12, 35, 6 * 2**53 + 6], repeat=2))
    assert function(*np.array(pairs).T).tolist() == [exact(*pair) for pair in pairs]


def test_lerp_extrapolates():
    assert reference.lerp(np.array(2.0), np.array(6.0), np.array([-1, 0, 0.25, 1, 2])).tolist() == [
        -2,
        2,
        3,
        6,
        10,
    ]


def test_addcmul_scales_the_product_alone():
    assert reference.addcmul(np.array(1.0), np.array([2.0, 3]), np.array(5.0), value=-0.5).tolist() == [
        -4,
        -6.5,
    ]
