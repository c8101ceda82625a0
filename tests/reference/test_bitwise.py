import itertools
import operator

import numpy as np
import pytest

from opconform.reference import bitwise as reference

BYTES = [-128, -77, -1, 0, 1, 6, 127]
COUNTS = [0, 1, 7, 8, 9, 70]


def as_int8(number):
    return (number + 128) % 256 - 128


@pytest.mark.parametrize(
    ("function", "exact", "seconds"),
    [
        (reference.bitwise_and, operator.and_, BYTES),
        (reference.bitwise_or, operator.or_, BYTES),
        (reference.bitwise_xor, operator.xor, BYTES),
        (reference.bitwise_left_shift, operator.lshift, COUNTS),
        (reference.bitwise_right_shift, operator.rshift, COUNTS),
        (lambda *x: reference.bitwise_right_shift(*x, logical=True), lambda x, n: x % 256 >> n, COUNTS),
    ],
)
def test_against_unbounded_integers(function, exact, seconds):
    pairs = list(itertools.product(BYTES, seconds))
    result = function(*np.array(pairs, np.int8).T)
    assert result.dtype == np.int8
    assert result.tolist() == [as_int8(exact(*pair)) for pair in pairs]


def test_invert():
    assert reference.bitwise_invert(np.array(BYTES, np.int8)).tolist() == [-1 - x for x in BYTES]
    assert reference.bitwise_invert(np.array([True, False])).tolist() == [False, True]
