"""Determinants and the exponential against mpmath and SciPy, and norms and ranks on worked examples."""

import math

import mpmath
import numpy as np
import pytest
import scipy.linalg
from oracles import gradient

from opconform import reference


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


@pytest.mark.parametrize("scale", [1, -1e50, 1e-50])
def test_determinants(scale):
    x = normal(5, 5) * scale
    exact = mpmath.det(mpmath.matrix(x.tolist()))
    assert reference.det(x) == pytest.approx(float(exact), rel=1e-14, abs=0)
    assert reference.slogdet(x) == (mpmath.sign(exact), pytest.approx(float(mpmath.log(abs(exact)))))


def test_a_singular_matrix_has_cofactors():
    x = np.array([[1.0, 2], [0, 0]])
    assert reference.slogdet(x) == (0, -math.inf)
    np.testing.assert_allclose(gradient(reference.det)(np.array(1.0), x), [[0, 0], [-2, 1]], atol=1e-15)


def test_powers_of_the_fibonacci_matrix():
    x = np.array([[1, 1], [1, 0]])
    assert reference.matrix_power(x, 10).tolist() == [[89, 55], [55, 34]]
    assert reference.matrix_power(x, 0).tolist() == [[1, 0], [0, 1]]
    assert reference.matrix_power(x * 1.0, -3).tolist() == [[-1, 2], [2, -3]]


@pytest.mark.parametrize("scale", [1e-3, 1, 20])
def test_exponential(scale):
    x, grad = normal(3, 3) * scale, normal(3, 3, 1)[..., 0]
    with mpmath.workdps(30):
        exact = np.array(mpmath.expm(mpmath.matrix(x.tolist())).tolist(), float)
    np.testing.assert_allclose(reference.matrix_exp(x.astype(np.longdouble)), exact, rtol=1e-13)
    expected = scipy.linalg.expm_frechet(x.T, grad, compute_expm=False)
    np.testing.assert_allclose(gradient(reference.matrix_exp)(grad, x), expected, rtol=1e-10)


@pytest.mark.parametrize(
    ("order", "norm", "of_inverse"),
    [
        ("fro", 50**0.5, 50**0.5 / 15),
        ("nuc", 4 * 5**0.5, 4 * 5**0.5 / 15),
        (1, 7, 9 / 15),
        (-1, 5, 3 / 15),
        (2, 3 * 5**0.5, 5**-0.5),
        (-2, 5**0.5, 5**-0.5 / 3),
        (math.inf, 9, 7 / 15),
        (-math.inf, 3, 5 / 15),
    ],
)
def test_norms_and_condition_numbers(order, norm, of_inverse):
    x = np.array([[3.0, 0], [-4, 5]])
    assert reference.matrix_norm(x, ord=order) == pytest.approx(norm)
    turned = reference.matrix_norm(x.T[:, None], ord=order, axis=(2, 0), keepdims=True)
    np.testing.assert_allclose(turned, [[[norm]]], strict=False)
    assert reference.cond(x, p=order) == pytest.approx(norm * of_inverse)


def test_rank_takes_the_larger_tolerance():
    x = np.diag([10, 1, 0.1, 1e-17])
    tolerances = [{}, dict(atol=0.5), dict(rtol=0.5), dict(atol=1e-20), dict(atol=0.5, rtol=1e-3)]
    assert [reference.matrix_rank(x, **each) for each in tolerances] == [3, 2, 1, 4, 2]
