"""Factorisations against mpmath and SciPy, and the tests of their properties against wrong answers."""

import mpmath
import numpy as np
import pytest
import scipy.linalg
from oracles import gradient

from opconform import reference
from opconform.cases import _decompositions_answers as answers

EPS = 2.0**-23
every_form = pytest.mark.parametrize("shape", [(4, 4), (5, 3), (3, 5)])


def normal(*shape, seed=0):
    return np.random.default_rng([*shape, seed]).normal(size=shape)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-10, atol=1e-12, strict=True)


def test_cholesky():
    x, lower = (
        np.array([[4.0, 12, -16], [12, 37, -43], [-16, -43, 98]]),
        np.array([[2.0, 0, 0], [6, 1, 0], [-8, 5, 3]]),
    )
    assert_close(reference.cholesky(x), lower)
    assert_close(reference.cholesky(x, upper=True), lower.T)


@every_form
def test_lu_is_lapacks(shape):
    x = normal(*shape)
    for actual, expected in zip(reference.lu(x), scipy.linalg.lu(x), strict=True):
        assert_close(actual, expected)
    assert answers.is_lu(reference.lu(x), EPS, x)


def test_lu_needs_the_largest_pivot():
    x = np.array([[1.0, 1], [2, 1]])
    assert not answers.is_lu((np.eye(2), np.array([[1.0, 0], [2, 1]]), np.array([[1.0, 1], [0, -1]])), EPS, x)


@every_form
def test_qr_with_any_signs(shape):
    x, signs = normal(*shape), np.resize([1, -1], min(shape))
    q, r = reference.qr(x)
    assert_close(np.abs(r), np.abs(scipy.linalg.qr(x, mode="economic")[1]))
    assert answers.is_qr(reference.qr(x, mode="complete"), EPS, x)
    assert answers.is_qr((q * signs, r * signs[:, None]), EPS, x)
    assert not answers.is_qr((q * signs, r), EPS, x)
    assert not answers.is_qr((q * 1.0001, r / 1.0001), EPS, x)


@every_form
def test_svd_with_any_signs(shape):
    x, signs = normal(*shape), np.resize([1, -1], min(shape))
    with mpmath.workdps(30):
        exact = np.array(mpmath.svd_r(mpmath.matrix(x.tolist()), compute_uv=False).tolist(), float)[:, 0]
    u, s, vh = reference.svd(x, full_matrices=False)
    assert_close(s, exact)
    assert_close(reference.svdvals(x), exact)
    assert answers.is_svd((u * signs, s, vh * signs[:, None]), EPS, x)[0]
    assert not answers.is_svd((u * signs, s, vh), EPS, x)[0]


@pytest.mark.parametrize("upper", [False, True])
def test_eigh_reads_one_triangle(upper):
    x = normal(4, 4)
    half = np.triu(x) if upper else np.tril(x)
    with mpmath.workdps(30):
        exact = mpmath.eigsy(mpmath.matrix((half + half.T - np.diag(np.diag(x))).tolist()), eigvals_only=True)
    values, vectors = reference.eigh(x, upper=upper)
    assert_close(reference.eigvalsh(x, upper=upper), np.array(exact.tolist(), float)[:, 0])
    assert answers.is_eigh((values, -vectors), EPS, x, upper)[1]
    assert not answers.is_eigh((values, vectors), EPS, x, not upper)[1]


def slope(loss, x, direction, step=1e-6):
    return (loss(x + step * direction) - loss(x - step * direction)) / (2 * step)


def test_eigh_gradients_hold_in_symmetric_directions():
    x, direction = (each + each.T for each in (normal(4, 4), normal(4, 4, seed=1)))
    grad = normal(4), normal(4, 4, seed=2)

    def loss(x):
        return sum((g * y).sum() for g, y in zip(grad, reference.eigh(x), strict=True))

    assert (gradient(reference.eigh)(grad, x) * direction).sum() == pytest.approx(slope(loss, x, direction))
    by_values = slope(lambda x: grad[0] @ reference.eigvalsh(x), x, direction)
    assert (gradient(reference.eigvalsh)(grad[0], x) * direction).sum() == pytest.approx(by_values)


@pytest.mark.parametrize(
    ("name", "options", "flip"),
    [
        ("qr", {}, lambda s, q, r: (q * s, r * s[:, None])),
        ("svd", {}, lambda s, u, values, vh: (u * s, values, vh * s[:, None])),
        ("eigh", dict(upper=False), lambda s, values, vectors: (values, vectors * s)),
    ],
)
def test_a_gradient_may_follow_any_signs_and_nothing_else(name, options, flip):
    function, accepts = getattr(reference, name), getattr(answers, f"is_{name}_gradient")
    x = normal(4, 4) / 4 + np.diag([1.0, 2, 3, 4])
    grad = tuple(normal(*y.shape, seed=i + 1) for i, y in enumerate(function(x)))
    flipped = gradient(function)(flip(np.array([1, -1, -1, 1]), *grad), x)
    assert accepts((flipped,), grad, EPS, x, **options)
    assert not accepts((flipped + 0.01 * normal(4, 4, seed=9),), grad, EPS, x, **options)
    scaled = gradient(function)(flip(np.array([1, -1, -0.9, 1]), *grad), x)
    assert not accepts((scaled,), grad, EPS, x, **options)
