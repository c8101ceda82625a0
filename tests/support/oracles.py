"""Comparisons of references with independent sources."""

from functools import partial

import mpmath
import numpy as np

from opconform.reference.base import GRADIENTS

mpmath.mp.dps = 400


def assert_matches_mpmath(reference, exact, *operands, ulps=4):
    """Element by element, in float64, to a relative error of a few ulps."""
    arrays = np.broadcast_arrays(*(np.asarray(operand, float) for operand in operands))
    points = zip(*(array.ravel().tolist() for array in arrays), strict=True)
    expected = [float(exact(*map(mpmath.mpf, point))) for point in points]
    np.testing.assert_allclose(
        np.ravel(reference(*arrays)), expected, rtol=ulps * np.finfo(float).eps, atol=5e-324
    )


def gradient(reference):
    return GRADIENTS[reference].formula


def assert_function_and_slope(reference, exact, points, *, ulps=4):
    """Of one real. Fewer digits keep the numerical derivative of a special function quick."""
    with mpmath.workdps(60):
        assert_matches_mpmath(reference, exact, points, ulps=ulps)
        assert_matches_mpmath(
            partial(gradient(reference), 1.0), partial(mpmath.diff, exact), points, ulps=ulps
        )


def assert_same_numbers(actual, expected):
    """The signs of zeros count too."""
    assert list(map(repr, np.asarray(actual, float).tolist())) == [repr(float(each)) for each in expected]
