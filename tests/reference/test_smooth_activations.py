from functools import partial

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import assert_matches_mpmath, gradient
from scipy import special

from opconform.reference import smooth_activations as reference

X = np.array([-12, -3.3, -1e-9, 0.4, 0.99, 2, 25])


def gelu_by_tanh(x):
    return x * (1 + mpmath.tanh(mpmath.sqrt(2 / mpmath.pi) * (x + 0.044715 * x**3))) / 2


@pytest.mark.parametrize(
    ("function", "keywords", "exact", "ulps"),
    [
        # The rounding of its argument moves gelu's far tail by many ulps.
        (reference.gelu, {}, lambda x: x * mpmath.ncdf(x), 300),
        (reference.gelu, dict(approximate="tanh"), gelu_by_tanh, 300),
        (reference.silu, {}, lambda x: x * mpmath.sigmoid(x), 4),
        (reference.mish, {}, lambda x: x * mpmath.tanh(mpmath.log1p(mpmath.exp(x))), 8),
        (reference.elu, dict(alpha=0.3), lambda x: x if x > 0 else 0.3 * mpmath.expm1(x), 4),
        (reference.celu, dict(alpha=2.0), lambda x: x if x > 0 else 2 * mpmath.expm1(x / 2), 4),
        (reference.tanhshrink, {}, lambda x: x - mpmath.tanh(x), 4),
        (reference.softsign, {}, lambda x: x / (1 + abs(x)), 4),
        (reference.log_sigmoid, {}, lambda x: mpmath.log(mpmath.sigmoid(x)), 4),
    ],
)
def test_values_and_slopes_are_accurate_in_both_tails(function, keywords, exact, ulps):
    assert_matches_mpmath(partial(function, **keywords), exact, X, ulps=ulps)
    with mpmath.workdps(100):
        slope = partial(gradient(function), 1, **keywords)
        assert_matches_mpmath(slope, partial(mpmath.diff, exact), X, ulps=ulps)


def test_selu_keeps_the_mean_and_variance_of_a_standard_normal():
    x = np.linspace(-12, 12, 48001)
    y, density = reference.selu(x), np.exp(-x * x / 2)
    assert_allclose([np.average(y, weights=density), np.average(y * y, weights=density)], [0, 1], atol=1e-7)


@pytest.mark.parametrize("function", [reference.gelu, reference.silu, reference.mish])
def test_gated_activations_have_their_limits(function):
    assert_array_equal(function(np.array([-np.inf, np.inf])), [0, np.inf])


def test_glu_gates_the_first_half_by_the_second():
    assert_allclose(reference.glu(np.array([[2, 8], [0, np.log(3)]]), axis=0), [[1, 6]])


def test_softmin_is_the_softmax_of_the_negatives():
    x = np.array([[0.3, -1.2, 2], [0, 50, 800]])
    assert_allclose(reference.softmin(x, axis=0), special.softmax(-x, 0), rtol=1e-14)
