"""Matrix factorisations. Leading axes hold a batch, and a matrix that is not finite gives NaN."""

import numpy as np

from opconform.reference._matrices import (
    finite,
    mirrored,
    require_square,
    singular_values,
    symmetric_part,
    transposed,
    unless_spoilt,
    with_singular_values,
)
from opconform.reference.base import Array, gradient_of
from opconform.reference.linalg import inv


def _triangular_inverse(matrices: Array) -> Array:
    """NaN for a singular matrix, where the factorisation has no derivative."""
    pivots = np.abs(np.diagonal(matrices, 0, -2, -1))
    singular = ~(pivots > 1e-14 * np.abs(matrices).max((-2, -1), initial=0)[..., None]).all(-1)
    return inv(np.where(singular[..., None, None], np.nan, matrices))


def cholesky(x: Array, *, upper: bool = False) -> Array:
    """The lower triangular L with a positive diagonal and L @ L.T = x, or with `upper` its transpose."""
    require_square(x)
    lower = unless_spoilt(np.linalg.cholesky(symmetric_part(finite(x))), x)
    return transposed(lower) if upper else lower


@gradient_of(cholesky)
def _(grad: Array, x: Array, *, upper: bool = False) -> Array:
    lower = cholesky(x)
    inner = mirrored(transposed(lower) @ (transposed(grad) if upper else grad), upper=False) / 2
    return transposed(inv(lower)) @ inner @ inv(lower)


def qr(x: Array, *, mode: str = "reduced") -> tuple[Array, Array]:
    """Q with orthonormal columns and an upper triangular R, with Q @ R = x. The signs are free.

    Q has as many columns as the shorter side of x, or if `mode` is "complete", is square.
    """
    if mode not in ("reduced", "complete"):
        raise ValueError("mode must be reduced or complete")
    q, r = np.linalg.qr(finite(x), mode)  # type: ignore[call-overload,unused-ignore]
    return unless_spoilt(q, x), unless_spoilt(r, x)


@gradient_of(qr)
def _qr_gradient(grad: tuple[Array, Array], x: Array, *, mode: str = "reduced") -> Array:
    (q, r), k = qr(x), min(x.shape[-2:])
    by_q, by_r = grad[0][..., :k], grad[1][..., :k, :]
    # The columns beyond a square are Q.T @ x, and do not change Q.
    by_q = by_q + x[..., k:] @ transposed(by_r[..., k:])
    inner = mirrored(r[..., :k] @ transposed(by_r[..., :k]) - transposed(by_q) @ q, upper=False)
    by_square = (by_q + q @ inner) @ transposed(_triangular_inverse(r[..., :k]))
    return np.concatenate([by_square, q @ by_r[..., k:]], -1)


def lu(x: Array) -> tuple[Array, Array, Array]:
    """A permutation P, a unit lower triangular L and an upper triangular U, with P @ L @ U = x.

    Each pivot is the largest in its column, so no element of L is above 1 in size.
    """
    *batch, m, n = x.shape
    k, each = min(m, n), np.arange(np.prod(batch, dtype=int))
    # An identity beside each matrix follows the exchanges of its rows.
    work = np.concatenate([finite(x), np.broadcast_to(np.eye(m), (*batch, m, m))], -1).reshape(
        len(each), m, n + m
    )
    for j in range(k):
        rows = j + np.abs(work[:, j:, j]).argmax(-1)
        work[each, j], work[each, rows] = work[each, rows], work[each, j]
        pivots = work[:, j, j, None]
        work[:, j + 1 :, j] /= np.where(pivots == 0, 1, pivots)
        work[:, j + 1 :, j + 1 : n] -= work[:, j + 1 :, j, None] * work[:, None, j, j + 1 : n]
    work = unless_spoilt(work.reshape(*batch, m, n + m), x)
    return transposed(work[..., n:]), np.tril(work[..., :k], -1) + np.eye(m, k), np.triu(work[..., :k, :n])


@gradient_of(lu)
def _(grad: tuple[Array, Array, Array], x: Array) -> Array:
    (p, lower, upper), (_, by_lower, by_upper), k = lu(x), grad, min(x.shape[-2:])
    left, right = (transposed(_triangular_inverse(factor[..., :k, :k])) for factor in (lower, upper))
    # The rows below a square are those of x over U, and the columns beside it those of x under L.
    below, beside = by_lower[..., k:, :] @ right, left @ by_upper[..., k:]
    by_lower = np.tril(by_lower[..., :k, :] - beside @ transposed(upper[..., k:]), -1)
    by_upper = np.triu(by_upper[..., :k] - transposed(lower[..., k:, :]) @ below)
    inner = np.tril(transposed(lower[..., :k, :]) @ by_lower, -1) + np.triu(
        by_upper @ transposed(upper[..., :k])
    )
    square = left @ inner @ right
    tall = x.shape[-2] > k
    return p @ (np.concatenate([square, below], -2) if tall else np.concatenate([square, beside], -1))


def _over_gaps(matrices: Array, values: Array) -> Array:
    """Element i, j over values[j] - values[i], and zeros on the diagonal."""
    gaps = values[..., None, :] - values[..., None]
    return matrices / np.where(np.eye(values.shape[-1]), np.inf, gaps)


def _skew_part(matrices: Array) -> Array:
    return (matrices - transposed(matrices)) / 2


def svd(x: Array, *, full_matrices: bool = True) -> tuple[Array, Array, Array]:
    """U with orthonormal columns, descending S >= 0 and Vh with orthonormal rows, with U * S @ Vh = x.

    With `full_matrices`, U and Vh are completed to squares. The sign of each pair of vectors is free.
    The vectors that complete them count as constants in the gradient.
    """
    u, s, vh = np.linalg.svd(finite(x), full_matrices)
    return unless_spoilt(u, x), unless_spoilt(s, x), unless_spoilt(vh, x)


@gradient_of(svd)
def _svd_gradient(grad: tuple[Array, Array, Array], x: Array, *, full_matrices: bool = True) -> Array:
    (u, s, vh), k = svd(x, full_matrices=False), min(x.shape[-2:])
    by_u, by_s, by_vh = grad[0][..., :k], grad[1], grad[2][..., :k, :]
    left, right = transposed(u) @ by_u, vh @ transposed(by_vh)
    inner = _over_gaps(_skew_part(left + right), s) + _skew_part(left - right) / (
        s[..., None, :] + s[..., None]
    )
    within = u @ (inner + by_s[..., None] * np.eye(k)) @ vh
    if x.shape[-2] > k:
        return within + (by_u - u @ left) / s[..., None, :] @ vh
    return within + u / s[..., None, :] @ (by_vh - transposed(right) @ vh) if x.shape[-1] > k else within


def svdvals(x: Array) -> Array:
    """The singular values, in descending order."""
    return singular_values(x)


@gradient_of(svdvals)
def _(grad: Array, x: Array) -> Array:
    return with_singular_values(grad, x)


def eigh(x: Array, *, upper: bool = False) -> tuple[Array, Array]:
    """The ascending eigenvalues, and orthonormal eigenvectors in columns, of a symmetric matrix.

    Only the lower or the upper triangle is read, but the gradient is symmetric. The vectors' signs are free.
    """
    require_square(x)
    x = mirrored(x, upper)
    # LAPACK can fail to converge when the elements span most of the range.
    negligible = np.abs(x) < 1e-30 * np.abs(x).max((-2, -1), keepdims=True, initial=0)
    values, vectors = np.linalg.eigh(finite(np.where(negligible, 0, x)))
    return unless_spoilt(values, x), unless_spoilt(vectors, x)


@gradient_of(eigh)
def _eigh_gradient(grad: tuple[Array, Array], x: Array, *, upper: bool = False) -> Array:
    values, vectors = eigh(x, upper=upper)
    inner = _over_gaps(_skew_part(transposed(vectors) @ grad[1]), values)
    return vectors @ (inner + grad[0][..., None] * np.eye(x.shape[-1])) @ transposed(vectors)


def eigvalsh(x: Array, *, upper: bool = False) -> Array:
    """The eigenvalues of `eigh`."""
    return eigh(x, upper=upper)[0]


@gradient_of(eigvalsh)
def _(grad: Array, x: Array, *, upper: bool = False) -> Array:
    _, vectors = eigh(x, upper=upper)
    return vectors * grad[..., None, :] @ transposed(vectors)
