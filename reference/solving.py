"""Linear systems and least squares. Leading axes hold a batch, and a matrix that is not finite gives NaN."""

import numpy as np

from opconform.reference._matrices import (
    finite,
    not_finite,
    require_square,
    symmetric_part,
    transposed,
    triangle,
)
from opconform.reference.base import Array, convention, gradient_of
from opconform.reference.linalg import inv


def _solved(a: Array, b: Array, left: bool = True) -> Array:
    if b.ndim < 2:
        raise ValueError("the right-hand side must be a matrix")
    if not left:
        return transposed(_solved(transposed(a), transposed(b)))
    return np.where(not_finite(a), np.nan, np.linalg.solve(finite(a), b))


def _solved_gradient(grad: Array, a: Array, b: Array, left: bool = True) -> tuple[Array, Array]:
    by_b, solution = _solved(transposed(a), grad, left), transposed(_solved(a, b, left))
    return -(by_b @ solution if left else solution @ by_b), by_b


def solve(a: Array, b: Array, *, left: bool = True) -> Array:
    """The x with a @ x = b, or without `left`, x @ a = b. Batches broadcast, and b may be one vector."""
    return _solved(a, b[:, None])[..., 0] if b.ndim == 1 and left else _solved(a, b, left)


@gradient_of(solve)
def _(grad: Array, a: Array, b: Array, *, left: bool = True) -> tuple[Array, Array]:
    if b.ndim > 1:
        return _solved_gradient(grad, a, b, left)
    by_a, by_b = _solved_gradient(grad[..., None], a, b[:, None])
    return by_a, by_b[..., 0]


def _triangular(a: Array, upper: bool, unit_diagonal: bool) -> Array:
    require_square(a)
    return triangle(a, upper, strict=unit_diagonal) + unit_diagonal * np.eye(a.shape[-1])


def solve_triangular(
    a: Array, b: Array, *, upper: bool = True, left: bool = True, unit_diagonal: bool = False
) -> Array:
    """`solve` that reads one triangle of `a` alone, and with `unit_diagonal` takes its diagonal for ones."""
    return _solved(_triangular(a, upper, unit_diagonal), b, left)


@gradient_of(solve_triangular)
def _(
    grad: Array, a: Array, b: Array, *, upper: bool = True, left: bool = True, unit_diagonal: bool = False
) -> tuple[Array, Array]:
    by_a, by_b = _solved_gradient(grad, _triangular(a, upper, unit_diagonal), b, left)
    return triangle(by_a, upper, strict=unit_diagonal), by_b


def _lower(factor: Array, upper: bool) -> Array:
    return transposed(factor) if upper else factor


def cholesky_solve(factor: Array, b: Array, *, upper: bool = False) -> Array:
    """`solve(L @ L.T, b)`, given the lower Cholesky factor L, or with `upper` its transpose."""
    lower = _lower(factor, upper)
    return _solved(transposed(lower), _solved(lower, b))


@gradient_of(cholesky_solve)
def _cholesky_solve_gradient(
    grad: Array, factor: Array, b: Array, *, upper: bool = False
) -> tuple[Array, Array]:
    lower = _lower(factor, upper)
    by_transpose, by_halfway = _solved_gradient(grad, transposed(lower), _solved(lower, b))
    by_lower, by_b = _solved_gradient(by_halfway, lower, b)
    return _lower(by_lower + transposed(by_transpose), upper), by_b


def cholesky_inverse(factor: Array, *, upper: bool = False) -> Array:
    """The inverse of L @ L.T, given the lower Cholesky factor L, or with `upper` its transpose."""
    inverse = inv(_lower(factor, upper))
    return transposed(inverse) @ inverse


@gradient_of(cholesky_inverse)
def _(grad: Array, factor: Array, *, upper: bool = False) -> Array:
    return _cholesky_solve_gradient(grad, factor, np.eye(factor.shape[-1]), upper=upper)[0]


def _pseudo_inverse(x: Array, rtol: float | None) -> tuple[Array, Array, Array]:
    """Also the projections onto what the kept columns, and the kept rows, do not span."""
    left, values, right = np.linalg.svd(finite(x))
    k = values.shape[-1]
    kept = values > (rtol or 1e-15) * values[..., :1]
    reciprocals = kept / np.where(kept, values, 1)
    inverse = transposed(left[..., :k] * reciprocals[..., None, :] @ right[..., :k, :])
    rank = kept.sum(-1)[..., None, None]
    left, right = (each * (np.arange(each.shape[-1]) >= rank) for each in (left, transposed(right)))
    return np.where(not_finite(x), np.nan, inverse), left @ transposed(left), right @ transposed(right)


@convention(
    "slope",
    general="`hermitian` leaves the gradient as it is",
    symmetric="`hermitian` makes the gradient symmetric",
)
def pinv(x: Array, *, rtol: float | None = None, hermitian: bool = False, slope: str = "general") -> Array:
    """The Moore-Penrose inverse, in which singular values up to `rtol` times the largest count as zero.

    The default `rtol` is at the level of rounding. `hermitian` promises that x is symmetric.
    """
    return _pseudo_inverse(symmetric_part(x) if hermitian and slope == "symmetric" else x, rtol)[0]


@gradient_of(pinv)
def _(
    grad: Array, x: Array, *, rtol: float | None = None, hermitian: bool = False, slope: str = "general"
) -> Array:
    """Golub and Pereyra's formula, which holds while the rank stays the same."""
    inverse, beside_columns, beside_rows = _pseudo_inverse(x, rtol)
    turned, back = transposed(inverse), transposed(grad)
    total = beside_columns @ back @ inverse @ turned + turned @ (inverse @ back @ beside_rows - grad @ turned)
    return symmetric_part(total) if hermitian and slope == "symmetric" else total


def lstsq(a: Array, b: Array, *, rtol: float | None = None, driver: str | None = None) -> Array:
    """The shortest x among those that minimise the norm of a @ x - b, with `rtol` as in `pinv`.

    `driver` names a LAPACK routine. Each gives this result, but "gels" needs `a` to have full rank.
    """
    return pinv(a, rtol=rtol) @ b


@gradient_of(lstsq)
def _(
    grad: Array, a: Array, b: Array, *, rtol: float | None = None, driver: str | None = None
) -> tuple[Array, Array]:
    inverse, beside_columns, beside_rows = _pseudo_inverse(a, rtol)
    solution, by_b = inverse @ b, transposed(inverse) @ grad
    by_residual = beside_columns @ b @ transposed(inverse @ by_b)
    by_length = transposed(inverse) @ solution @ transposed(beside_rows @ grad)
    return by_residual + by_length - by_b @ transposed(solution), by_b
