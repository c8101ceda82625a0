"""Solutions against mpmath, SciPy and Penrose's conditions."""

import mpmath
import numpy as np
import pytest
import scipy.linalg

from opconform import reference


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-10, atol=1e-12, strict=True)


def test_solve_on_either_side():
    a, b = normal(4, 4), normal(2, 4, 4)
    inverse = np.array((mpmath.matrix(a.tolist()) ** -1).tolist(), float)
    assert_close(reference.solve(a, b), inverse @ b)
    assert_close(reference.solve(a, b, left=False), b @ inverse)
    assert_close(reference.solve(a[None], b[0, 0]), (inverse @ b[0, 0])[None])


@pytest.mark.parametrize("upper", [True, False])
@pytest.mark.parametrize("unit", [True, False])
def test_one_triangle_is_read(upper, unit):
    a, b = normal(4, 4), normal(4, 2)
    expected = scipy.linalg.solve_triangular(a, b, lower=not upper, unit_diagonal=unit)
    a[(3, 0) if upper else (0, 3)] = np.nan
    assert_close(reference.solve_triangular(a, b, upper=upper, unit_diagonal=unit), expected)


@pytest.mark.parametrize("upper", [True, False])
def test_cholesky_factors(upper):
    a, b = normal(4, 6) @ normal(4, 6).T, normal(4, 2)
    factor = scipy.linalg.cholesky(a, lower=not upper)
    assert_close(a @ reference.cholesky_solve(factor, b, upper=upper), b)
    assert_close(a @ reference.cholesky_inverse(factor, upper=upper), np.eye(4))


@pytest.mark.parametrize(("m", "rank", "n"), [(5, 3, 3), (3, 3, 5), (5, 2, 4)])
def test_least_squares(m, rank, n):
    a, b = normal(m, rank) @ normal(rank, n), normal(m, 1)
    inverse = reference.pinv(a, rtol=1e-9)
    assert_close(a @ inverse @ a, a)
    assert_close(inverse @ a @ inverse, inverse)
    for projection in (a @ inverse, inverse @ a):
        assert_close(projection, projection.T)
    assert_close(reference.lstsq(a, b, rtol=1e-9), scipy.linalg.lstsq(a, b, 1e-9, lapack_driver="gelsy")[0])


def test_pinv_drops_small_singular_values():
    assert_close(reference.pinv(np.diag([4.0, 0.01]), rtol=0.01), np.diag([0.25, 0]))
